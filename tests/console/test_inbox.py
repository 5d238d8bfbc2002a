"""The inbox's list: views, filters, search, and staying up to date."""

import re
from typing import get_args

import pytest
from playwright.sync_api import expect

from tests.rig.client import eventually, ok
from tests.rig.provider import call, say
from toolroll.domain import limits
from toolroll.domain.messages import Unanswered

MARKUP = '<img src=x onerror="reportError(1)"><b>bold</b>'
POLL_MS = 3_000


@pytest.fixture
def plan(api):
    """It is off, so every chat needs a person."""
    return api.create("plans", channel="chat", agent=api.agent(), wait_seconds=0)["id"]


def customer_writes(api, plan, name, text="Hello", **more):
    message = {"contact": name, "name": name, "message_id": f"{name} {text}"[:60], "text": text} | more
    return ok(api.post(f"/v1/channels/chat/{plan}", json=message), 202)["chat"]


def rows_of(console):
    return console.page.locator("a.row")


def names_in(console):
    return rows_of(console).locator(".title")


def view(console, name):
    return console.page.get_by_role("navigation", name="Views").get_by_role("link", name=name)


def requests_of(console):
    made = []
    console.page.on("request", lambda request: made.append(request.url.partition("/v1/")[2]))
    return made


def test_a_view_keeps_the_chats_that_need_a_person_and_says_why(console, api, plan, provider):
    customer_writes(api, plan, "Ana", MARKUP)
    api.change("plans", plan, active=True, escalate_to="boss@shop.example")
    provider.will(say("Hi."), call("ask_for_a_person", {"reason": "A refund."}), say("One moment."))
    for name in ("Bo", "Cy"):
        chat = customer_writes(api, plan, name)
        eventually(lambda chat=chat: len(api.said(chat)) >= 2)
    console.sign_in(api, "inbox")
    expect(rows_of(console)).to_have_count(3)
    view(console, "Needs a person 2").click()
    expect(rows_of(console)).to_have_text(
        [re.compile("Cy.*The agent asked for a person"), re.compile("Ana.*The plan was not active")]
    )
    expect(console.page.get_by_role("link", name="Inbox 2 need a person")).to_be_visible()
    console.sees(MARKUP)
    assert console.is_accessible()


@pytest.mark.parametrize(("language", "vague"), [("en", "Needs a person"), ("es", "Necesita a una persona")])
def test_every_reason_has_words_of_its_own(open_console, api, plan, language, vague):
    codes = [*get_args(Unanswered), "escalated", "asked_for_a_person", "draft_discarded"]
    codes += ["delivery_failed", "delivery_unknown"]
    customer_writes(api, plan, "Ana")
    [entry] = api.all("inbox")
    console = open_console(language=language)
    entries = [entry | {"id": code, "attention": code} for code in codes]
    console.page.route("**/v1/inbox?*", lambda route: route.fulfill(json={"items": entries}))
    console.sign_in(api, "inbox")
    badges = rows_of(console).locator(".badge.warn")
    expect(badges).to_have_count(len(codes))
    assert len(set(badges.all_inner_texts()) - {vague}) == len(codes)


def test_with_nothing_new_each_poll_is_one_request(console, api, customers, plan):
    chat, page = customer_writes(api, plan, "Ana"), console.page
    customers.settle()
    page.clock.install()
    console.sign_in(api, f"inbox/{chat}")
    console.sees("This is their only chat")

    def poll():
        with page.expect_response("**/inbox/summary"):
            page.clock.run_for(POLL_MS)

    poll()
    made = requests_of(console)
    for _ in range(3):
        poll()
    assert made == ["inbox/summary"] * 3
    customer_writes(api, plan, "Ana", "Anyone?")
    poll()
    expect(console.messages).to_contain_text("Anyone?")
    expect(rows_of(console)).to_contain_text("Anyone?")


def test_an_early_customer_who_writes_again_rises_but_not_under_the_reader(console, api, plan):
    for name in ("Ana", "Bo", "Cy"):
        customer_writes(api, plan, name)
    console.sign_in(api, "inbox")
    rows_of(console).first.hover()
    customer_writes(api, plan, "Ana", "Anyone?")
    customer_writes(api, plan, "Di")
    expect(view(console, "Open 4")).to_be_visible(timeout=10_000)
    console.sees("Anyone?")
    expect(names_in(console)).to_have_text(["Cy", "Bo", "Ana"])
    console.click("Show new activity")
    expect(names_in(console)).to_have_text(["Di", "Ana", "Cy", "Bo"])
    console.page.mouse.move(900, 400)
    customer_writes(api, plan, "Bo", "And me?")
    expect(names_in(console)).to_have_text(["Bo", "Di", "Ana", "Cy"], timeout=10_000)


def test_a_chat_stays_open_when_a_reply_takes_it_out_of_the_view(console, api, plan):
    customer_writes(api, plan, "Bo")
    chat = customer_writes(api, plan, "Ana", "Any mugs?")
    console.sign_in(api, "inbox/attention")
    rows_of(console).first.click()
    console.field("Reply").fill("I will set one aside.")
    console.page.reload()
    expect(rows_of(console).first).to_have_attribute("aria-current", "true")
    console.click("Send and take over")
    console.sees("A person has taken over")
    expect(names_in(console)).to_have_text(["Bo"])
    expect(console.messages).to_contain_text("I will set one aside.")
    assert api.said(chat)[-1] == ("staff", "I will set one aside.")


def test_filters_and_search_survive_a_reload(console, api, plan, new_key):
    new_key("ana", role="staff")
    other = api.create("plans", name="Shop", channel="chat", agent=api.agent(), wait_seconds=0)["id"]
    api.change("chats", customer_writes(api, plan, "Bo", "A blue mug"), assignee="ana")
    customer_writes(api, plan, "Cy", "A red mug")
    for name, text in (("Di", "A green mug"), ("Di", "Thanks"), ("Ed", "A plate")):
        customer_writes(api, other, name, text)
    console.sign_in(api, "inbox")
    console.field("Filter by assignee").select_option(label="ana")
    expect(names_in(console)).to_have_text(["Bo"])
    console.field("Filter by assignee").select_option(label="Unassigned")
    console.field("Filter by plan").select_option(label="Shop")
    expect(names_in(console)).to_have_text(["Ed", "Di"])
    console.field("Search the inbox").fill("mug")
    expect(names_in(console)).to_have_text(["Di"])
    console.page.reload()
    expect(rows_of(console)).to_have_text([re.compile("Di.*A green mug")])
    expect(console.field("Search the inbox")).to_have_value("mug")


def test_a_search_says_no_matches_only_once_it_has_looked_everywhere(console, api, plan, monkeypatch):
    monkeypatch.setattr(limits, "SEARCHED_CHATS", 10)
    for number in range(12):
        customer_writes(api, plan, f"Buyer {number}")
    console.sign_in(api, "inbox?q=teapot")
    console.sees("Searched 10 chats, back to")
    expect(console.page.get_by_text("No matches")).to_have_count(0)
    console.click("Look further back")
    console.sees("Searched this whole view: 12 chats.")
    console.sees("No matches")


def test_an_upgrade_is_shown_in_place_of_an_empty_inbox(console, api):
    upgrading = api.read("inbox") | {"upgrading": True}
    console.page.route(re.compile("/v1/inbox"), lambda route: route.fulfill(json=upgrading))
    console.sign_in(api, "inbox")
    console.sees("are still being added")
    expect(console.page.locator(".desk-rows .list-end")).to_be_attached()
    expect(console.page.locator(".desk-rows .empty")).to_have_count(0)


def test_a_phone_shows_one_pane_and_keeps_the_place_in_the_list(open_console, api, plan):
    for number in range(32):
        customer_writes(api, plan, f"Buyer {number}", f"Order {number}.")
    console = open_console(phone=True)
    page, oldest = console.page, rows_of(console).filter(has_text="Order 0.")
    console.sign_in(api, "inbox/attention")
    console.click("Show more")
    for go_back in (page.go_back, page.get_by_role("link", name="Back to the inbox").click):
        oldest.click()
        expect(console.field("Reply")).to_be_in_viewport()
        expect(oldest).to_be_hidden()
        go_back()
        expect(oldest).to_be_focused()
        expect(oldest).to_be_in_viewport()
        expect(view(console, "Needs a person")).to_have_attribute("aria-current", "page")


def test_a_confined_member_sees_only_the_chats_that_they_posted_to(console, api, plan, new_key):
    member = new_key(agents=[api.read(f"plans/{plan}")["agent"]])
    customer_writes(api, plan, "Ana")
    customer_writes(member, plan, "Bo")
    console.sign_in(member, "inbox")
    expect(names_in(console)).to_have_text(["Bo"])
    rows_of(console).click()
    expect(console.field("Reply")).to_be_visible()
    expect(console.button("Write a note").or_(console.field("Assignee"))).to_have_count(0)


def test_it_reads_well_on_a_dark_phone_in_spanish(open_console, api, plan):
    console = open_console(language="es", dark=True, phone=True)
    console.sign_in(api, "inbox")
    console.sees("Todavía no ha escrito ningún cliente")
    customer_writes(api, plan, "Ana " * 20, "Hola " * 50)
    expect(rows_of(console)).to_be_visible(timeout=10_000)
    assert console.page.locator("main").evaluate("(main) => main.scrollWidth <= main.clientWidth")
    assert console.is_accessible()
    rows_of(console).click()
    expect(console.messages).to_contain_text("Hola")
    assert console.is_accessible()
    console.click("Cliente")
    expect(console.region("Cliente")).to_contain_text("Este es su único chat")
    expect(console.messages).to_be_hidden()
    assert console.is_accessible()
