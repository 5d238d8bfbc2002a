import re
from typing import get_args

import pytest
from playwright.sync_api import expect

from tests.rig.client import eventually, ok
from tests.rig.provider import call, say
from toolroll.domain.messages import Unanswered

MARKUP = '<img src=x onerror="reportError(1)"><b>bold</b>'


@pytest.fixture
def plan(api):
    """It is off, so every chat needs a person."""
    return api.create("plans", channel="chat", agent=api.agent(), wait_seconds=0)["id"]


def customer_writes(api, plan, name, text="Hello", **more):
    message = {"contact": name, "name": name, "message_id": name, "text": text} | more
    return ok(api.post(f"/v1/channels/chat/{plan}", json=message), 202)["chat"]


def rows_of(console):
    return console.page.locator("a.row")


def test_the_filter_keeps_the_chats_that_need_a_person_and_says_why(console, api, plan, provider):
    customer_writes(api, plan, "Ana", MARKUP)
    api.change("plans", plan, active=True, escalate_to="boss@shop.example")
    provider.will(say("Hi."), call("ask_for_a_person", {"reason": "A refund."}), say("One moment."))
    for name in ("Bo", "Cy"):
        chat = customer_writes(api, plan, name)
        eventually(lambda chat=chat: len(api.said(chat)) == 2)
    console.sign_in(api, "inbox")
    expect(rows_of(console)).to_have_count(3)
    console.page.get_by_role("link", name="Needs a person").click()
    expect(rows_of(console)).to_have_text(
        [re.compile("Cy.*The agent asked for a person"), re.compile("Ana.*The plan was not active")]
    )
    console.sees(MARKUP)
    assert console.is_accessible()


@pytest.mark.parametrize(("language", "vague"), [("en", "Needs a person"), ("es", "Necesita a una persona")])
def test_every_reason_has_words_of_its_own(open_console, api, plan, language, vague):
    codes = [*get_args(Unanswered), "escalated", "delivery_failed", "delivery_unknown"]
    customer_writes(api, plan, "Ana")
    [entry] = api.all("inbox")
    console = open_console(language=language)
    entries = [entry | {"chat": code, "attention": code} for code in codes]
    console.page.route("**/v1/inbox?*", lambda route: route.fulfill(json={"items": entries}))
    console.sign_in(api, "inbox")
    badges = rows_of(console).locator(".badge.warn")
    expect(badges).to_have_count(len(codes))
    assert len(set(badges.all_inner_texts()) - {vague}) == len(codes)


def test_it_refreshes_by_itself_and_the_keyboard_stays_on_its_chat(console, api, plan):
    first = customer_writes(api, plan, "Ana")
    console.page.clock.install()
    console.sign_in(api, "inbox")
    rows_of(console).focus()
    customer_writes(api, plan, "Ana", contact="another", message_id="another")
    console.page.clock.run_for(6_000)
    expect(rows_of(console)).to_have_count(2)
    console.page.keyboard.press("Enter")
    console.page.wait_for_url(f"**#/inbox/{first}")
    expect(console.region("Conversation")).to_be_focused()


def test_a_reply_beside_the_list_takes_the_chat_off_it(console, api, plan):
    customer_writes(api, plan, "Bo")
    chat = customer_writes(api, plan, "Ana", "Any mugs?")
    console.sign_in(api, "inbox/attention")
    rows_of(console).first.click()
    console.field("Reply").fill("I will set one aside.")
    console.page.reload()
    expect(rows_of(console).first).to_have_attribute("aria-current", "true")
    assert console.is_accessible()
    console.click("Send and take over")
    console.sees("A person has taken over")
    expect(rows_of(console)).to_have_text([re.compile("Bo")])
    assert api.said(chat)[-1] == ("staff", "I will set one aside.")


@pytest.mark.parametrize("phone", [False, True])
def test_the_filter_and_the_place_are_kept_on_the_way_back(open_console, api, plan, phone):
    for number in range(28):
        customer_writes(api, plan, f"Buyer {number}", f"Order {number}.")
    console = open_console(phone=phone)
    page, oldest = console.page, rows_of(console).filter(has_text="Order 0.")
    console.sign_in(api, "inbox/attention")
    console.click("Show more")
    for go_back in (page.go_back, page.get_by_role("link", name="Back to the inbox").click):
        oldest.click()
        expect(console.messages).to_contain_text("Order 0.")
        expect(console.field("Reply")).to_be_in_viewport()
        expect(rows_of(console)).to_have_count(0 if phone else 28)
        if not phone:
            expect(oldest).to_be_in_viewport()
        go_back()
        expect(page.get_by_role("heading", name="Inbox")).to_be_attached()
        expect(oldest).to_be_in_viewport()
        expect(page.get_by_role("link", name="Needs a person")).to_have_attribute("aria-current", "page")


def test_a_confined_member_sees_only_the_chats_that_they_posted_to(console, api, plan, new_key):
    member = new_key(agents=[api.read(f"plans/{plan}")["agent"]])
    customer_writes(api, plan, "Ana")
    customer_writes(member, plan, "Bo")
    console.sign_in(member, "inbox")
    expect(rows_of(console)).to_have_text([re.compile("Bo")])


def test_it_reads_well_on_a_dark_phone_in_spanish(open_console, api, plan):
    console = open_console(language="es", dark=True, phone=True)
    console.sign_in(api, "inbox")
    console.sees("Todavía no ha escrito ningún cliente")
    customer_writes(api, plan, "Ana " * 20, "Hola " * 50)
    console.click("Actualizar")
    expect(rows_of(console)).to_be_visible()
    assert console.page.locator("main").evaluate("(main) => main.scrollWidth <= main.clientWidth")
    assert console.is_accessible()
    rows_of(console).click()
    expect(console.messages).to_contain_text("Hola")
    assert console.is_accessible()
