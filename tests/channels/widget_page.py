"""A shop's page with the widget on it, in a real browser."""

import html
import re
from contextlib import ExitStack

import pytest
from playwright.sync_api import expect

from tests.rig.browser import chromium
from tests.rig.client import ok

GREETING = "Hello! How can we help?"
CHANNEL = re.compile("/v1/channels/widget/")
PHONE = {"viewport": {"width": 375, "height": 667}, "is_mobile": True, "has_touch": True}


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


class Visitor:
    """Someone with the shop's page open."""

    def __init__(self, page, plan):
        self.plan = plan
        self.page, self.requests, self.errors = page, [], []
        page.on("request", lambda request: CHANNEL.search(request.url) and self.requests.append(request))
        page.on("pageerror", lambda error: self.errors.append(error))
        self.launcher = page.locator(".launcher")
        self.panel = page.get_by_role("dialog")
        self.input = page.get_by_role("textbox", name="Message")
        self.typing = page.get_by_role("img", name="Writing a reply")
        self.retry = page.get_by_role("button", name="Try again")
        self.bubbles = page.locator(".row:not(.typing) .bubble")
        self.announced = page.locator(".unseen[aria-live] p")

    def write(self, text):
        if not self.panel.is_visible():
            self.launcher.click()
        self.input.fill(text)
        self.input.press("Enter")

    def sees(self, *texts):
        expect(self.bubbles).to_have_text([GREETING, *texts])

    def is_answered(self, text):
        """Only a finished reply is announced."""
        expect(self.announced.last).to_contain_text(text)

    def sent(self):
        return [request.post_data_json for request in self.requests if request.method == "POST"]


@pytest.fixture
def visit(browser, stack, api, shop):
    visitors = []
    with ExitStack() as contexts:

        def visit(plan=None, data=None, css="", headers=None, before=None, lang=None, **device):
            fields = {"channel": "widget", "agent": api.agent(), "active": True, "origins": [shop.url]}
            plan = api.create("plans", **fields | (plan or {}))
            data = {"plan": plan["id"]} | (data or {})
            attributes = " ".join(f'data-{name}="{html.escape(value)}"' for name, value in data.items())
            root = f'<html lang="{lang}">' if lang else ""
            document = f"""<!doctype html>{root}<title>Shop</title><link rel="stylesheet" href="/shop.css">
                <meta name="viewport" content="width=device-width, initial-scale=1">
                <h1>Shop</h1><script src="{stack.url}/widget.js" {attributes} async></script>"""
            shop.on("/", document, content_type="text/html; charset=utf-8", **headers or {})
            shop.on("/shop.css", css, content_type="text/css")
            visitor = Visitor(contexts.enter_context(browser.new_context(**device)).new_page(), plan)
            visitors.append(visitor)
            if before:
                visitor.page.add_init_script(before)
            visitor.page.goto(shop.url)
            expect(visitor.launcher).to_be_visible()
            return visitor

        yield visit
    assert not [error for visitor in visitors for error in visitor.errors]


def reply_as_staff(api, text):
    ok(api.post(f"/v1/chats/{api.all('chats')[0]['id']}/messages", json={"text": text}))
