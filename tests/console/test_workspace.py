"""The five lists, and creating and editing their records."""

import re

import pytest
from playwright.sync_api import expect

from tests.rig.client import ok

MARKUP = '<img src=x onerror="reportError(1)"><b>bold</b>'
CODE = 'def greet(name: str) -> str:\n    """Greet someone."""\n    return name\n'


def verbs(console):
    return console.page.locator(".verbs").get_by_role("button")


def test_a_list_keeps_its_length_search_and_place_on_back(console, api):
    for number in range(30):
        api.create("contacts", name=f"Buyer {number}")
    page = console.page
    rows = page.locator("a.row")
    console.sign_in(api, "contacts")
    with page.expect_response(re.compile("q=buyer")):
        console.field("Search contacts").fill("buyer")
    console.click("Show more")
    expect(rows).to_have_count(30)
    rows.last.click()
    expect(page.get_by_role("heading", level=1)).to_have_text("Buyer 0")
    page.go_back()
    expect(rows).to_have_count(30)
    expect(rows.last).to_be_in_viewport()
    expect(console.field("Search contacts")).to_have_value("buyer")
    rows.first.click()
    page.locator("a.back").click()
    expect(console.field("Search contacts")).to_have_value("buyer")


def test_contacts_are_found_by_address_phone_and_without_accents(console, api):
    api.create("contacts", name="José Muñoz", email="pepe@tienda.example", phone="+34 612 345 678")
    api.create("contacts", name="Ann")
    console.sign_in(api, "contacts")
    for search in ("jose munoz", "@tienda", "612-345"):
        console.field("Search contacts").fill("nobody")
        console.sees("No matches")
        console.field("Search contacts").fill(search)
        expect(console.page.locator("a.row .title")).to_have_text(["José Muñoz"])


@pytest.mark.parametrize("noun", ["app", "contact", "profile"])
def test_the_first_record_is_created_from_the_empty_list_and_its_markup_stays_text(console, api, noun):
    console.sign_in(api, f"{noun}s")
    console.sees(f"No {noun}s yet")
    console.click(f"Create your first {noun}")
    console.answer("Create")
    expect(console.field("Name")).to_have_accessible_description("This is required.")
    console.answer("Create", Name=MARKUP, **({"Code": CODE} if noun == "app" else {}))
    expect(console.page.get_by_role("heading", level=1)).to_have_text(MARKUP)
    console.click("History")
    console.dialog.get_by_text("Created").click()
    expect(console.dialog.locator("ins").first).to_have_text(MARKUP)
    expect(console.page.locator("b, img")).to_have_count(0)
    assert [record["name"] for record in api.all(f"{noun}s")] == [MARKUP]


def test_two_tabs_that_edit_different_fields_both_land(console, api):
    contact = api.create("contacts", name="Ann")["id"]
    tabs = [console, console.second_tab()]
    for tab in tabs:
        tab.sign_in(api, f"contacts/{contact}")
        tab.click("Edit")
    for tab, typed in zip(tabs, [{"Notes": "Prefers tea"}, {"Phone": "+1 202 555 0100"}], strict=True):
        tab.answer("Save", **typed)
        expect(tab.dialog).to_have_count(0)
    expect(tabs[1].region("Details")).to_contain_text("Prefers tea")
    assert api.read(f"contacts/{contact}")["phone"] == "+1 202 555 0100"


def test_a_clash_shows_both_texts(console, api):
    agent = api.agent(instructions="Be brief.")
    console.sign_in(api, f"agents/{agent}")
    console.click("Edit")
    api.change("agents", agent, instructions="Theirs.")
    console.answer("Save", Instructions="Mine.")
    expect(console.page.locator(".clash pre")).to_have_text(["Mine.", "Theirs."])
    console.field("Keep mine").check()
    console.click("Save my choice")
    expect(console.region("Instructions")).to_contain_text("Mine.")


def test_a_double_click_on_a_slow_link_lands_once(console, api):
    waiting = []
    console.sign_in(api, "contacts")
    console.click("New contact")
    console.field("Name").fill("Ann")
    console.page.route("**/v1/contacts", lambda route: waiting.append(route))
    with console.page.expect_request("**/v1/contacts"):
        console.button("Create").dblclick()
    expect(console.button("Create")).to_have_attribute("aria-busy", "true")
    [request] = waiting
    request.continue_()
    console.sees("Revision 1")
    assert len(api.all("contacts")) == 1


@pytest.mark.parametrize(("opener", "label"), [("Edit", "Code"), ("Studio", "Document")])
def test_typed_text_outlasts_escape_back_and_reload(console, api, opener, label):
    api.create("apps", name="Greeter", code=CODE)
    page = console.page
    console.sign_in(api, "apps")
    page.get_by_role("link", name="Greeter").click()
    console.click(opener)
    console.field(label).fill("half a thought")
    for leave in (lambda: page.keyboard.press("Escape"), page.reload, page.go_back):
        leave()
        expect(console.dialog).to_have_count(0)
        if leave == page.go_back:
            page.get_by_role("link", name="Greeter").click()
        console.click(opener)
        expect(console.field(label)).to_have_value("half a thought")
    console.click("Discard the draft")
    expect(console.field(label)).to_have_value(re.compile("def greet"))


def test_a_fault_in_code_points_at_its_line(console, api):
    console.sign_in(api, "apps")
    console.click("New app")
    console.answer("Create", Name="Greeter", Code=f"{CODE}def broken(:\n")
    expect(console.dialog.locator(".marked")).to_have_text("4")
    expect(console.field("Code")).to_be_focused()
    assert console.field("Code").evaluate("area => area.selectionStart") == len(CODE)


def test_a_member_is_offered_only_what_the_role_may_do(console, api, new_key):
    profile = api.create("profiles")["id"]
    api.change("profiles", profile, name="Formal")
    console.sign_in(new_key(), "profiles")
    console.sees("Formal")
    expect(console.button("New profile")).to_have_count(0)
    console.visit(f"profiles/{profile}")
    expect(verbs(console)).to_have_text(["Studio", "History"])
    console.sees("Nothing yet.")
    console.click("History")
    console.sees("Revision 1")
    expect(console.dialog.get_by_role("button", name="Restore")).to_have_count(0)
    console.answer("Close")
    console.click("Studio")
    expect(console.field("Document")).not_to_be_editable()
    expect(console.button("Save")).to_have_count(0)


def test_a_confined_member_has_two_tabs_and_can_create_a_chat(console, api, new_key):
    clerk = new_key(agents=[api.agent(name="Desk")])
    console.sign_in(clerk, "chats")
    tabs = console.page.get_by_role("navigation", name="Collections").get_by_role("link")
    expect(tabs).to_have_text(["AI Chats", "AI Agents"])
    console.button("New chat", console.page.locator("main")).click()
    console.field("Agent").select_option(label="Desk")
    expect(console.field("Profile")).to_have_count(0)
    console.answer("Create", Name="Mine")
    console.page.wait_for_url("**/chats/chat_*")
    assert [chat["name"] for chat in clerk.all("chats")] == ["Mine"]


@pytest.mark.parametrize("dark", [False, True])
def test_every_screen_is_accessible_and_fits_a_phone(open_console, api, new_project, dark):
    console = open_console(dark=dark, phone=dark)
    app = api.create("apps", name="A long name " * 8, code=CODE)["id"]
    api.change("apps", app, code=f"{CODE}# More\n")
    api.share("apps", app, new_project(name="Friend"))
    agent = api.agent({"type": "plugin", "app": app}, name="Accessible")
    ok(api.post("/v1/marketplace", json={"agent": agent}))

    def check(text):
        console.sees(text)
        expect(console.page.locator(".loading")).to_have_count(0)
        assert console.is_accessible()
        overflows = "nodes => nodes.some(node => node.scrollWidth > node.clientWidth)"
        assert not console.page.locator("main, dialog .body").evaluate_all(overflows)

    console.sign_in(api, "marketplace?q=accessible")
    check("Yours")
    console.visit("apps")
    check("No permissions")
    console.visit(f"apps/{app}")
    check("Used by")
    shown = {
        "Edit": "Edit app",
        "Studio": "YAML",
        "History": "# More",
        "Share": "Who",
        "Delete": "Take it out",
    }
    for verb, text in shown.items():
        console.button(verb).press("Enter")
        check(text)
        console.page.keyboard.press("Escape")
        expect(console.button(verb)).to_be_focused()
