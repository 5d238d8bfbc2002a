"""docs/quickstart.md, as it is written. Its `sh` blocks are run. The test stands in for its two servers."""

import json
import os
import re
import subprocess
import sys

import pytest
from playwright.sync_api import expect

from tests.channels.widget_page import Visitor
from tests.rig.browser import chromium
from tests.rig.client import eventually
from tests.rig.dev_server import clean_environment
from tests.rig.provider import call, say
from tests.rig.site import HTML, Site
from toolroll.local.template import ROOT

PAGE = (ROOT / "docs/quickstart.md").read_text()
QUESTION = "How long do I have to return a product?"


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


def model(request):
    """It searches, and repeats the best passage."""
    last = request["input"][-1]
    if last.get("type") != "function_call_output":
        return call("file_search", {"query": last["content"]})
    return say(f"{last['output'].splitlines()[1]} [ref:1]")


def help_site(shop):
    site = Site(shop)
    site.page("/help/", "Help", "Welcome to the help centre.", "returns", "delivery", "payment")
    site.page("/help/returns", "Returns", "You have 45 days to return a product.")
    site.page("/help/delivery", "Delivery", "Delivery is free.")
    site.page("/help/payment", "Payment", "We accept cards.")
    return site


@pytest.mark.parametrize("source", ["site", "folder"])
def test_the_quick_start_goes_as_it_says(tmp_path, browser, stack, api, provider, shop, source):
    provider.always, site = model, help_site(shop)
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    (tmp_path / ".venv").symlink_to(sys.prefix)
    (tmp_path / ".toolroll").mkdir()
    (tmp_path / ".toolroll/credentials.json").write_text(json.dumps({"url": stack.url, "api_key": api.key}))
    describe, from_site, from_folder, apply, make_page = re.findall(r"```sh\n(.*?)```", PAGE, re.DOTALL)
    [promised] = re.findall(r"```text\n(.*?)```", PAGE, re.DOTALL)
    script = describe + (from_site if source == "site" else from_folder) + apply + make_page
    script = script.replace("https://help.example.com/", f"{site.url}/help/")
    script = script.replace("http://127.0.0.1:8000", site.url)

    ran = subprocess.run(
        ["bash", "-ec", f"exec 2>&1\n{script}"],
        cwd=tmp_path,
        env=clean_environment(PATH=os.defpath),
        capture_output=True,
        text=True,
    )
    assert ran.returncode == 0, ran.stdout
    [plan] = api.all("plans")
    promised = promised.replace("http://127.0.0.1:8080", stack.url).replace("plan_...", plan["id"])
    assert [line for line in promised.splitlines() if line not in ran.stdout] == [], ran.stdout

    with browser.new_context() as tabs:
        shop.on("/", (tmp_path / "my-page/index.html").read_text(), content_type=HTML)
        visitor = Visitor(tabs.new_page(), plan)
        visitor.page.goto(site.url)
        visitor.write(QUESTION)
        visitor.sees(QUESTION, "You have 45 days to return a product.")
        published = site.url if source == "site" else "https://shop.example.com"
        expect(visitor.panel.get_by_role("link")).to_have_attribute("href", f"{published}/help/returns")

        visitor.page.get_by_role("button", name="Talk to a person").click()
        console = tabs.new_page()
        console.goto(f"{stack.url}/console#key={api.key}")
        console.get_by_role("link", name="Inbox").click()
        console.get_by_role("link", name="The customer asked for a person").click()
        console.get_by_label("Reply", exact=True).fill("I can help.")
        console.get_by_role("button", name="Send", exact=True).click()
        visitor.is_answered("Our team: I can help.")
        console.get_by_role("button", name="Hand back to the agent").click()
        expect(console.locator("body")).to_contain_text("The agent answers this chat")
        [mail] = eventually(lambda: api.get("/_local/outbox").json()["items"])
        assert "To: team@example.com" in mail["raw"]
