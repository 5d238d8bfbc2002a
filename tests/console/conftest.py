from contextlib import ExitStack

import pytest
from playwright.sync_api import expect

from console import build
from tests.rig.browser import chromium

AXE = build.HERE / "node_modules/axe-core/axe.min.js"
REPORT_VIOLATIONS = """
    addEventListener("securitypolicyviolation", (event) => reportError(new Error(event.violatedDirective)))
"""


class Console:
    """Someone with the console open. While a dialog is open, that is where they look."""

    def __init__(self, page, url):
        self.page, self.url = page, url
        self.dialog = page.get_by_role("dialog")
        self.messages = page.get_by_role("log")

    def sign_in(self, api, at=None):
        self.page.goto(f"{self.url}#key={api.key}")
        self.page.wait_for_url("**#/agents")
        expect(self.page.locator(".shell h1")).to_be_visible()
        if at:
            self.visit(at)

    def visit(self, path):
        self.page.goto(f"{self.url}#/{path}")

    def button(self, name, within=None):
        return (within or self.page).get_by_role("button", name=name, exact=True)

    def click(self, name):
        self.button(name).click()

    def field(self, label):
        return self.page.get_by_label(label, exact=True)

    def answer(self, verb, **fields):
        for label, value in fields.items():
            self.dialog.get_by_label(label, exact=True).fill(value)
        self.button(verb, self.dialog).click()

    def region(self, name):
        return self.page.get_by_role("region", name=name, exact=True)

    def choose_file(self, button, name, content):
        with self.page.expect_file_chooser() as chooser:
            self.click(button)
        chooser.value.set_files({"name": name, "mimeType": "text/csv", "buffer": content.encode()})

    def say(self, text):
        self.field("Message").fill(text)
        self.field("Message").press("Enter")

    def sees(self, text):
        expect(self.page.locator("body")).to_contain_text(text)

    def second_tab(self):
        """In the same browser. A key lasts as long as its tab, so this one is not signed in."""
        return Console(self.page.context.new_page(), self.url)

    def is_accessible(self):
        """True, or fails with axe-core's serious and critical findings on what is showing."""
        self.page.evaluate(AXE.read_text())
        # Preloading would fetch the style sheet again, and what fades in has no contrast yet.
        found = self.page.evaluate("axe.run({exclude: ['.loading']}, {preload: false})")["violations"]
        grave = [
            (finding["id"], node["html"], node["failureSummary"])
            for finding in found
            if finding["impact"] in ("serious", "critical")
            for node in finding["nodes"]
        ]
        assert not grave
        return True


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture
def open_console(browser, stack, api):
    """Each call is another browser, with storage of its own."""
    errors = []
    with ExitStack() as contexts:

        def open_console(language="en-US", dark=False, phone=False):
            context = browser.new_context(
                locale=language,
                color_scheme="dark" if dark else "light",
                viewport={"width": 375, "height": 667} if phone else {"width": 1280, "height": 720},
            )
            contexts.enter_context(context)
            context.add_init_script(REPORT_VIOLATIONS)
            context.on("weberror", lambda event: errors.append(event.error.stack or event.error.message))
            return Console(context.new_page(), f"{stack.url}/console")

        yield open_console
    assert not errors


@pytest.fixture
def console(open_console):
    return open_console()
