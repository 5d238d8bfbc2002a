"""Working the inbox with a staff key, alone and beside a colleague."""

import re

import pytest
from playwright.sync_api import expect

from tests.console.test_chat_customers import sent_by
from tests.console.test_inbox import rows_of, view
from tests.rig.client import ok
from tests.rig.customers import SITE
from tests.rig.provider import call, refuse, say
from toolroll.storage import mailer

A_POLL = {"timeout": 10_000}


@pytest.fixture
def staff(open_console, new_key):
    """Signs somebody in at an address. A request that their key may not make fails the test."""
    forbidden = []

    def sign_in(user="ana", at="inbox?filter=attention", **look):
        console = open_console(**look)
        console.page.on("response", lambda got: got.status == 403 and forbidden.append(got.url))
        console.page.goto(f"{console.url}#/{at}" if at else console.url)
        console.page.locator("[type=password]").fill(new_key(user, role="staff").key)
        console.page.keyboard.press("Enter")
        expect(console.page.locator(".desk")).to_be_visible()
        return console

    yield sign_in
    assert not forbidden


@pytest.fixture
def off(customers):
    """Its customers are left to a person."""
    return customers.plan("chat", active=False)


@pytest.fixture
def drafts(customers, provider):
    provider.always = lambda _: say("It ships soon.")
    return customers.plan("email", name="Support mail", mode="draft")


def latest(api):
    return f"inbox/{api.all('inbox')[0]['id']}"


def press(console, *keys):
    for key in keys:
        console.page.keyboard.press(key)


def test_staff_land_in_the_inbox_and_see_nothing_that_they_may_not_use(staff, customers, drafts):
    customers.mail(drafts)
    ana = staff(at=None)
    menu = ana.page.get_by_role("navigation", name="Sections").get_by_role("link")
    expect(menu).to_have_text([re.compile("Inbox"), "Contacts"])
    rows_of(ana).click()
    expect(ana.field("Reply")).to_have_value("It ships soon.")
    expect(ana.page.get_by_text("Run details")).to_have_count(0)
    ana.page.get_by_role("link", name="Contact: Buyer").click()
    expect(ana.page.locator(".verbs button")).to_have_text(["Edit"])
    ana.page.locator(".dependents a").click()
    expect(ana.region("Conversation")).to_contain_text("My order")


def test_a_mails_link_opens_a_closed_chat_and_says_who_the_customer_is(staff, api, customers, drafts):
    customers.mail(drafts, customers.letter(Subject="An invoice"))
    customers.mail(drafts)
    entry = api.all("inbox")[0]
    api.change("chats", entry["id"], status="closed")
    ana = staff(at=f"inbox/{entry['id']}")
    for fact in ("Buyer", "buyer@example.com", "Identity proven", "Support mail", "An invoice"):
        expect(ana.region("Customer")).to_contain_text(fact)
    ana.click("Edit the contact notes")
    ana.answer("Save", **{"Contact notes": "Prefers mornings."})
    expect(ana.region("Customer")).to_contain_text("Prefers mornings.")
    assert api.read(f"contacts/{entry['contact']}")["notes"] == "Prefers mornings."
    ana.click("Reopen")
    expect(rows_of(ana)).to_have_count(2)
    assert ana.is_accessible()


def test_chats_that_cannot_be_answered_are_closed_without_writing(staff, api, customers, drafts, off):
    customers.mail(drafts, virus="FAIL")
    customers.chat(off, "Thanks, bye")
    ok(api.delete(f"/v1/plans/{off['id']}"), 204)
    ana = staff()
    rows_of(ana).first.click()
    ana.sees("This chat's plan has been deleted")
    expect(ana.field("Reply")).to_have_count(0)
    ana.click("Close")
    expect(ana.messages).to_contain_text("it had a virus")
    ana.click("Close")
    ana.sees("Nobody is waiting")
    assert sent_by(customers) == []
    ana.click("Undo")
    expect(ana.messages).to_contain_text("it had a virus")
    expect(rows_of(ana)).to_have_count(1)


def test_two_subjects_are_answered_each_in_its_thread_and_an_emptied_draft_is_not(staff, customers, drafts):
    for subject in ("First", "Second"):
        customers.mail(drafts, customers.letter(Subject=subject))
    ana = staff()
    rows_of(ana).first.click()
    expect(ana.field("Reply")).to_have_value("It ships soon.")
    ana.field("Reply").fill("")
    ana.click("Send the draft")
    ana.sees("The box is empty, so nothing was sent")
    assert sent_by(customers) == []
    ana.field("Reply").fill("Tomorrow.")
    ana.click("Send and close")
    expect(ana.messages.locator(".subject")).to_have_text("First")
    ana.click("Send and close")
    ana.sees("Nobody is waiting")
    assert [(mail["Subject"], mail.get_content().strip()) for mail in customers.outbox()[2:]] == [
        ("Re: Second", "Tomorrow."),
        ("Re: First", "It ships soon."),
    ]


def test_a_draft_lists_its_calls_and_sending_it_leaves_a_handed_over_chat_waiting(
    staff, api, customers, provider
):
    provider.will(call("ask_for_a_person", {"reason": "A refund."}), say("One moment."))
    customers.chat(customers.plan("chat", mode="draft", escalate_to="boss@shop.example"))
    ana = staff(at=latest(api))
    expect(ana.messages.locator(".draft")).to_contain_text("These actions are already taken")
    expect(ana.messages.locator(".draft")).to_contain_text("ask_for_a_person")
    ana.click("Send the draft")
    expect(ana.messages).to_contain_text("Approved")
    expect(rows_of(ana)).to_contain_text("The agent asked for a person")
    ana.click("Hand back to the agent")
    expect(ana.dialog).to_contain_text("still waiting for an answer")
    ana.answer("Hand back anyway")
    ana.sees("The agent answers this chat")


def test_a_reply_to_spam_that_failed_says_why_and_is_sent_again(staff, api, customers, drafts, monkeypatch):
    def refuse_it(*_):
        raise mailer.NotSent("The address is not verified.", passing=False)

    customers.mail(drafts, spam="FAIL")
    ana = staff(at=latest(api))
    with monkeypatch.context() as broken:
        broken.setattr(mailer, "send", refuse_it)
        ana.field("Reply").fill("Here it is.")
        press(ana, "Control+Enter")
        expect(ana.messages).to_contain_text("or the plan's webhook refused it", **A_POLL)
    ana.click("Send again")
    expect(ana.messages.locator(".staff .badge")).to_have_text("Sent", **A_POLL)
    assert sent_by(customers) == ["Here it is."]


def test_a_chat_of_a_plan_that_is_newer_than_the_page_can_be_answered(staff, customers):
    ana = staff()
    ana.sees("Nobody is waiting")
    ana.visit(f"inbox/{customers.chat(customers.plan('chat', name='Brand new', active=False))}")
    expect(ana.region("Customer")).to_contain_text("Brand new")
    expect(ana.field("Reply")).to_be_visible()


def test_staff_ask_for_a_draft_and_are_told_if_it_fails(staff, api, customers, provider, off):
    provider.will(refuse(400, "invalid_request_error", "Filtered."), say("We have mugs."))
    ana = staff(at=f"inbox/{customers.chat(off)}")
    ana.click("Ask for a draft")
    expect(ana.region("Conversation")).to_contain_text("could not write a draft", **A_POLL)
    ana.click("Ask for a draft")
    expect(ana.field("Reply")).to_have_value("We have mugs.", **A_POLL)


def test_the_keys_work_a_chat_and_a_note_never_becomes_a_reply(staff, api, customers, off):
    older, newer = (customers.chat(off, f"From {name}", contact=name) for name in ("Bo", "Cy"))
    ana = staff()
    expect(rows_of(ana)).to_have_count(2)
    for key, name in (("j", "Cy"), ("j", "Bo"), ("k", "Cy")):
        press(ana, key)
        expect(ana.messages).to_contain_text(f"From {name}")
    press(ana, "a")
    expect(view(ana, "Mine 1")).to_be_visible()
    press(ana, "n")
    expect(ana.field("Note")).to_be_focused()
    ana.page.keyboard.type("jerk a/z?")
    press(ana, "Escape", "r")
    expect(ana.field("Reply")).to_be_focused()
    expect(ana.field("Reply")).to_have_value("")
    ana.page.reload()
    expect(ana.field("Note")).to_have_value("jerk a/z?")
    ana.field("Note").press("Control+Enter")
    expect(ana.messages.locator(".note")).to_contain_text("Internal note")
    expect(ana.button("Add the note")).not_to_have_attribute("aria-busy", "true")
    assert ana.is_accessible()
    written = [each for each in api.all(f"chats/{newer}/messages") if each["role"] == "staff"]
    assert [(each["text"], each["note"]) for each in written] == [("jerk a/z?", True)]
    press(ana, "Escape", "e")
    expect(ana.messages).to_contain_text("From Bo")
    assert [api.read(f"chats/{chat}")["status"] for chat in (older, newer)] == ["open", "closed"]
    press(ana, "?")
    expect(ana.dialog).to_contain_text("Assign to me")
    press(ana, "Escape")
    expect(ana.dialog).to_have_count(0)
    press(ana, "/")
    expect(ana.field("Search the inbox")).to_be_focused()


def test_nobody_answers_or_closes_over_words_that_they_have_not_seen(staff, api, customers, off):
    chat = customers.chat(off)
    ana = staff(at=f"inbox/{chat}")
    ana.field("Reply").fill("We have blue ones.")
    customers.chat(off, "In red, please")
    expect(ana.page.locator(".composer")).to_contain_text("wrote while you were typing", **A_POLL)
    unchanged = api.read("inbox/summary")  # So that no poll brings what follows.
    ana.page.route("**/inbox/summary", lambda route: route.fulfill(json=unchanged))
    for text, button in (("Or green", "Send and take over"), ("Or pink", "Close")):
        ana.page.wait_for_event("requestfinished", lambda request: request.url.endswith("summary"))
        customers.chat(off, text)
        ana.click(button)
        expect(ana.messages).to_contain_text(text)
        ana.sees("Read that first")
        expect(ana.field("Reply")).to_have_value("We have blue ones.")
    ana.click("Send and close")
    ana.sees("Closed:")
    assert [text for role, text in api.said(chat) if role == "staff"] == ["We have blue ones."]


def test_two_people_work_a_mixed_inbox_down_to_zero(staff, api, customers, provider, drafts, off):
    shared = customers.chat(off, "Any mugs?", name="Cy")
    customers.widget(customers.plan("widget", mode="draft"), "Any plates?")
    customers.mail(drafts)
    customers.form(customers.plan("form", mode="draft"), email="di@example.com", name="Di")
    provider.will(call("ask_for_a_person", {"reason": "A refund."}), say("One moment."))
    customers.call(customers.plan("phone", escalate_to="boss@shop.example"), "My money back")
    chats = {entry["channel"]: entry["id"] for entry in api.all("inbox")}
    ana, ben = staff("ana", f"inbox/{shared}"), staff("ben", f"inbox/{shared}")
    expect(view(ben, "Open 5")).to_be_visible()

    ana.field("Reply").fill("Yes, in blue.")
    ben.field("Reply").fill("Yes.")
    ben.click("Send and take over")
    expect(ana.page.locator(".composer")).to_contain_text("ben wrote while you were typing", **A_POLL)
    ana.field("Reply").fill("")
    ana.click("Close")

    expect(ana.messages).to_contain_text("My money back")
    ana.sees("A phone call cannot be written to")
    ana.field("Note").fill("Called back.")
    ana.click("Add the note")
    expect(ana.button("Add the note")).not_to_have_attribute("aria-busy", "true")
    ben.visit(f"inbox/{chats['widget']}")
    ben.sees("sees a reply only in the widget")
    expect(ben.messages.locator(".system")).to_contain_text("Automatic notice")
    ben.click("Send and close")
    ana.click("Close")
    expect(ana.region("Customer")).to_contain_text("di@example.com")
    ben.sees("Closed:")
    ben.visit(f"inbox/{chats['email']}")
    expect(ben.region("Customer")).to_contain_text("buyer@example.com")
    ben.field("Assignee").select_option("ben")
    ben.click("Send and close")
    ana.click("Send and close")

    for person in (ana, ben):
        expect(view(person, "Closed 5")).to_be_visible(**A_POLL)
        person.sees("No chat is open")
    for channel, chat in chats.items():
        replies = [m for m in api.all(f"chats/{chat}/messages") if m["role"] == "staff" and not m["note"]]
        assert len(replies) == (channel != "phone")
    assert api.read("inbox/summary")["counts"]["attention"] == 0


def test_a_visitors_rating_request_for_a_person_and_address_arrive_in_the_open_chat(
    staff, api, customers, provider
):
    def act(action, **given):
        url = api.base_url.join(f"/v1/channels/widget/{plan['id']}/{action}")
        ok(api.keyless("POST", url, headers={"Origin": SITE}, json={"visitor": ended["visitor"]} | given))

    provider.will(say("We have mugs."))
    *_, ended = customers.widget(plan := customers.plan("widget"))
    ana = staff(at=latest(api))
    ana.sees("sees a reply only in the widget")
    act("rating", message=ended["message"], rating="bad")
    expect(ana.messages).to_contain_text("Rated unhelpful", **A_POLL)
    act("person")
    act("address", email="di@example.com")
    expect(ana.region("Customer")).to_contain_text("di@example.com", **A_POLL)
    expect(ana.region("Customer")).to_contain_text("Identity not proven")
    expect(rows_of(ana)).to_contain_text("The customer asked for a person")
    expect(ana.page.get_by_text("sees a reply only in the widget")).to_have_count(0)
