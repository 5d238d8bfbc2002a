import json
import re

import pytest
from playwright.sync_api import expect


def open_studio(console, api, path):
    console.sign_in(api, path)
    console.click("Studio")
    return console.field("Document").input_value()


def test_only_writable_fields_are_shown_and_a_save_is_listed_as_studios(console, api):
    agent = api.agent(instructions="Be brief.", guide="Old")
    text = open_studio(console, api, f"agents/{agent}")
    fields = ["name", "model", "instructions", "guide", "description", "suggestions", "tools"]
    assert re.findall(r"^(\w+):", text, re.MULTILINE) == fields
    console.answer("Save", Document=text.replace("Be brief.", "007").replace("guide: Old\n", ""))
    console.sees("Saved")
    expect(console.region("Instructions")).to_contain_text("007")
    assert api.read(f"agents/{agent}")["guide"] is None
    assert api.all(f"agents/{agent}/history")[0]["source"] == "studio"


@pytest.mark.parametrize(
    ("added", "said"),
    [
        ("revision: 9", "This field is read-only"),
        ("note:", "There is no such field"),
        ("name: Again", "The YAML has a fault on line 5"),
    ],
)
def test_an_edit_that_would_be_ignored_is_refused_at_its_line(console, api, added, said):
    contact = api.create("contacts", name="Ann")["id"]
    text = open_studio(console, api, f"contacts/{contact}")
    console.answer("Save", Document=f"{text.replace('Ann', 'Anna')}{added}\n")
    expect(console.field("Document")).to_have_accessible_description(re.compile(said))
    expect(console.dialog.locator(".marked")).to_have_text("5")
    assert api.read(f"contacts/{contact}")["revision"] == 1


def test_a_save_that_changes_nothing_does_not_say_saved(console, api):
    text = open_studio(console, api, f"contacts/{api.create('contacts', name='Ann')['id']}")
    console.answer("Save", Document=text.replace("Ann", "'Ann '"))
    expect(console.page.locator("#toasts")).to_have_text("There was nothing new to store.")


def test_a_fault_in_code_points_at_its_line_in_the_document(console, api):
    app = api.create("apps", code="a = 1\nb = 2\n")["id"]
    text = open_studio(console, api, f"apps/{app}")
    console.answer("Save", Document=text.replace("b = 2", "b = = 2"))
    expect(console.dialog.locator(".marked")).to_have_text(str(text.split("\n").index("  b = 2") + 1))


def test_a_fault_in_a_tool_points_at_its_line_in_json_too(console, api, http_tool):
    text = open_studio(console, api, f"agents/{api.agent(http_tool(name='orders'))}")
    console.field("Document").fill(text.replace("name: orders", "name: my orders"))
    console.click("JSON")
    expect(console.field("Document")).to_have_value(re.compile('"my orders"'))
    lines = console.field("Document").input_value().split("\n")
    console.answer("Save")
    line = next(at for at, each in enumerate(lines, 1) if "my orders" in each)
    expect(console.dialog.locator(".marked")).to_have_text(str(line))


def test_a_draft_that_is_older_than_the_record_merges_by_field(console, api):
    contact = api.create("contacts", name="Ann", notes="Old")["id"]
    text = open_studio(console, api, f"contacts/{contact}")
    console.field("Document").fill(text.replace("Old", "Mine").replace("Ann", "Anna"))
    api.change("contacts", contact, email="ann@example.com")
    console.page.reload()
    console.click("Studio")
    console.sees("draft was restored")
    api.change("contacts", contact, notes="Theirs")
    console.answer("Save")
    expect(console.page.locator(".clash pre")).to_have_text(["Mine", "Theirs"])
    console.field("Keep theirs").check()
    console.click("Save my choice")
    expect(console.dialog).to_have_count(0)
    saved = api.read(f"contacts/{contact}")
    assert (saved["name"], saved["email"], saved["notes"]) == ("Anna", "ann@example.com", "Theirs")


def test_what_the_api_returned_can_be_pasted_whole(console, api):
    contact = api.create("contacts", name="Ann")
    open_studio(console, api, f"contacts/{contact['id']}")
    console.click("JSON")
    console.answer("Save", Document=json.dumps(contact | {"name": "Añá 🫖"}))
    expect(console.page.get_by_role("heading", level=1)).to_have_text("Añá 🫖")
