"""A customer's chat: what they wrote, the agent's drafts, and a person's replies."""

import pytest
from playwright.sync_api import expect

from tests.channels.test_mail_loses_nothing import sample
from tests.console.test_chat import MARKUP, lose_the_next_answer
from tests.rig.provider import refuse, say


@pytest.fixture
def plan(customers):
    return customers.plan("email", mode="draft")


@pytest.fixture
def drafted(api, customers, provider, plan):
    provider.will(say("It ships soon."))
    customers.mail(plan, customers.letter("Where is it?"))
    return api.all("inbox")[0]["chat"]


def sent_by(customers):
    return [mail.get_content().strip() for mail in customers.outbox()]


def test_an_edited_draft_survives_a_reload_and_is_sent_without_taking_over(console, api, customers, drafted):
    console.sign_in(api, f"chats/{drafted}")
    expect(console.messages).to_contain_text("Not answered: held as a draft")
    expect(console.messages.locator(".subject")).to_have_text("My order")
    expect(console.field("Reply")).to_have_value("It ships soon.")
    console.field("Reply").fill("It ships today.")
    console.page.reload()
    console.click("Send the draft")
    expect(console.messages.locator("article").last).to_contain_text("Sent")
    expect(console.field("Reply")).to_have_value("")
    expect(console.field("Reply")).to_be_focused()
    assert (sent_by(customers), api.read(f"chats/{drafted}")["auto_reply"]) == (["It ships today."], True)


def test_a_reply_whose_response_was_lost_goes_out_once(console, api, customers, drafted):
    console.sign_in(api, f"chats/{drafted}")
    lose_the_next_answer(console, "**/messages")
    console.click("Send the draft")
    expect(console.messages).to_contain_text("Approved")
    console.page.reload()
    expect(console.field("Reply")).to_have_value("It ships soon.")
    console.click("Send and take over")
    expect(console.field("Reply")).to_have_value("")
    assert sent_by(customers) == ["It ships soon."]


def test_a_member_discards_a_draft(console, customers, drafted, new_key):
    console.sign_in(new_key(), f"chats/{drafted}")
    console.click("Discard the draft")
    console.answer("Discard")
    expect(console.messages).to_contain_text("Discarded")
    expect(console.field("Reply")).to_have_value("")
    expect(console.button("Take over")).to_have_count(0)
    assert sent_by(customers) == []


def test_a_new_message_and_its_draft_appear_without_touching_typed_text(console, api, customers, provider):
    plan = customers.plan("chat", mode="draft")
    provider.will(say("First draft."), say("Second draft."))
    console.sign_in(api, f"chats/{customers.chat(plan)}")
    console.field("Reply").fill("My own words")
    customers.chat(plan, MARKUP)
    expect(console.messages).to_contain_text(MARKUP)
    console.sees("The agent has written a new draft")
    expect(console.field("Reply")).to_have_value("My own words")
    console.click("Use the new draft")
    console.answer("Use the new draft")
    expect(console.field("Reply")).to_have_value("Second draft.")


def test_a_person_takes_over_and_hands_back(console, api, customers, provider):
    provider.will(say("We have mugs."))
    chat = customers.chat(customers.plan("chat"), "Any mugs?")
    console.sign_in(api, f"chats/{chat}")
    console.field("Reply").fill("I will set one aside.")
    console.click("Send and take over")
    console.sees("A person has taken over")
    console.field("Reply").fill("I will set one aside.")
    console.click("Send")
    expect(console.messages.locator(".staff")).to_have_count(2)
    console.click("Hand back to the agent")
    console.sees("The agent answers this chat")
    assert api.read(f"chats/{chat}")["auto_reply"]
    console.click("Take over")
    console.sees("A person has taken over")
    assert not api.read(f"chats/{chat}")["auto_reply"]


def test_a_forwarded_mail_and_why_it_was_not_answered_are_shown(console, api, customers, provider):
    provider.will(refuse(400, "invalid_request_error", "Filtered."))
    customers.mail(customers.plan("email"), sample("forward"))
    console.sign_in(api, f"chats/{api.all('inbox')[0]['chat']}")
    expect(console.field("Quoted or forwarded")).to_contain_text("Parcel 9914 was returned")
    expect(console.messages).to_contain_text("Not answered: the run failed")
    expect(console.button("Retry")).to_have_count(0)


@pytest.mark.parametrize("look", [{}, {"language": "es", "dark": True, "phone": True}])
def test_a_customers_chat_is_accessible(open_console, api, drafted, look):
    console = open_console(**look)
    console.sign_in(api, f"chats/{drafted}")
    expect(console.page.locator("textarea")).to_have_value("It ships soon.")
    assert console.is_accessible()
