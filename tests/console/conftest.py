import pytest
from playwright.sync_api import expect

from tests.rig.browser import chromium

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
        expect(self.page.get_by_role("heading", name="AI Agents")).to_be_visible()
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


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture
def console(browser, stack, api):
    errors = []
    with browser.new_context() as context:
        context.add_init_script(REPORT_VIOLATIONS)
        page = context.new_page()
        page.on("pageerror", lambda error: errors.append(error.stack or error.message))
        yield Console(page, f"{stack.url}/console")
    assert not errors
