"""What a customer wrote reaches the model and the staff, or leaves a mark where it was cut."""

import json
from pathlib import Path

import pytest

from tests.rig.client import ok
from tests.rig.provider import names_of, said_in, say

MAILER = "mailer@platform.example.com"


def sample(name):
    return (Path(__file__).with_name("mail") / f"{name}.eml").read_bytes()


@pytest.fixture
def plan(customers, provider):
    provider.always = lambda _: say("Which colour?\nWhich size?")
    return customers.plan("email", escalate_to="boss@shop.example")


def told(provider):
    return said_in(provider.requests[-1])[-1][1]


def recipients(customers):
    return [mail["To"] for mail in customers.outbox()]


@pytest.mark.parametrize(
    ("name", "field", "words"),
    [
        ("subject", "subject", "Please cancel order 7731, wrong size"),
        ("inline-answers", "quoted", "Which colour? Blue, please.\nWhich size? Size 42."),
        ("forward", "quoted", "Parcel 9914 was returned to the sender."),
    ],
)
def test_the_model_and_the_staff_see_the_subject_and_what_is_quoted(
    customers, provider, plan, name, field, words
):
    customers.mail(plan, sample(name))
    message = customers.messages()[0]
    assert (words in message[field], words in told(provider), message["text"] in told(provider)) == (
        True,
    ) * 3


def test_only_what_the_chat_already_holds_is_removed(customers, provider, plan):
    answers = sample("inline-answers")
    customers.mail(plan, customers.letter("Shoes, please.", From="mara9@example.com", Subject="Shoes"))
    customers.mail(plan, answers.replace(b" Blue, please.", b"").replace(b" Size 42.", b""))
    assert told(provider) == "Subject: RE: Shoes\n\nHi, I have put my answers next to your questions."
    customers.mail(plan, answers)
    assert [bool(m["quoted"]) for m in customers.messages() if m["role"] == "user"] == [False, False, True]


def test_a_mail_that_is_forwarded_as_an_attachment_is_read(customers, provider, plan):
    letter = customers.letter("See this.")
    letter.add_attachment(customers.letter("Parcel 9914 is lost.", From="depot@example.com"))
    customers.mail(plan, letter)
    assert all(part in told(provider) for part in ("depot@example.com", "Parcel 9914 is lost."))


def test_what_is_past_a_limit_leaves_a_mark(customers, provider, plan):
    letter = customers.letter("word " * 21_000)
    for number in range(21):
        letter.add_attachment(b"x" * number, maintype="image", subtype="png", filename=f"{number}.png")
    customers.mail(plan, letter)
    message = customers.messages()[0]
    assert message["text"].split("\n\n")[1:] == [
        "[This mail is too long, and was cut after 100,000 characters.]",
        "[Attachments past the first 20 were not kept: 1 (20.png).]",
        "[The attachment 0.png was not kept: it is empty.]",
    ]
    assert (len(message["files"]), "[cut:" in told(provider), "20.png" in told(provider)) == (19, True, True)


def test_every_mail_of_a_flood_is_stored_and_its_owner_is_told_once(api, customers, plan):
    api.change("plans", plan["id"], max_per_sender=0)
    for number in range(102):
        letter = customers.letter(f"Number {number}").as_bytes()
        ok(api.post("/_local/mail", params={"to": plan["address"], "dmarc": "GRAY"}, content=letter))
    assert sorted(recipients(customers)) == ["boss@shop.example", "buyer@example.com"]
    assert [entry["attention"] for entry in api.all("inbox")] == ["sender_cap"] * 102


@pytest.mark.parametrize("sender", [MAILER, "no-reply@platform.example.com"])
@pytest.mark.parametrize("field", ["relays", "forwarded_from"])
def test_each_customer_of_a_listed_relay_is_answered_in_a_chat_of_their_own(
    api, customers, provider, http_tool, plan, sender, field
):
    agent = api.agent(http_tool(bind={"email": "contact.email"}), {"type": "web_search"})
    api.change(
        "plans", plan["id"], agent=agent, armed=True, **{field: [sender] if field == "relays" else sender}
    )
    for name in ("relay-1", "relay-2"):
        customers.mail(plan, sample(name).replace(MAILER.encode(), sender.encode()))
    assert [(mail["To"], mail["Subject"]) for mail in customers.outbox()] == [
        ("ola@example.com", "Re: Your message"),
        ("ines@example.com", "Re: Your message"),
    ]
    assert ("Ola" in json.dumps(provider.requests[1]), names_of(provider.requests[1])[0]) == (
        False,
        "web_search",
    )
    assert [contact["name"] for contact in api.all("contacts")] == ["Ines Roca", "Ola Berg"]


def test_a_relays_customer_has_the_forms_caps_and_gets_no_fallback(api, customers, plan):
    api.change("plans", plan["id"], relays=[MAILER], escalate_to=None)
    for number in range(5):
        customers.mail(plan, customers.letter(From=MAILER, Reply_To=f"vic.tim+{number}@example.org"))
    assert (len(customers.outbox()), customers.reasons()[3:]) == (3, ["sender_cap"] * 2)


@pytest.mark.parametrize(("relays", "dmarc"), [([], "PASS"), ([MAILER], "FAIL")])
def test_any_other_reply_to_gets_a_draft_that_is_written_with_the_gate_shut(
    api, customers, provider, http_tool, plan, relays, dmarc
):
    agent = api.agent(http_tool(method="POST"), {"type": "web_search"})
    api.change("plans", plan["id"], agent=agent, armed=True, relays=relays)
    customers.mail(plan, sample("relay-1"), dmarc=dmarc), customers.mail(plan, sample("relay-2"), dmarc=dmarc)
    assert (customers.reasons(), recipients(customers)) == (["draft"] * 2, ["boss@shop.example"] * 2)
    assert ("Ola" in json.dumps(provider.requests[1]), "order" in names_of(provider.requests[1])) == (
        False,
        False,
    )
    chat = api.all("inbox", attention=True)[0]["chat"]
    ok(api.post(f"/v1/chats/{chat}/messages", json={"draft": customers.messages()[-1]["id"]}))
    assert recipients(customers)[-1] == "ines@example.com"


@pytest.mark.parametrize("reply_to", [b"", b"Reply-To: ola at example\n"])
def test_a_relays_mail_that_names_nobody_shares_no_chat_and_goes_to_a_person(api, customers, plan, reply_to):
    api.change("plans", plan["id"], relays=[MAILER])
    for text in (b"One", b"Two"):
        customers.mail(plan, b"From: %s\n%s\n%s" % (MAILER.encode(), reply_to, text))
    assert [entry["attention"] for entry in api.all("inbox")] == ["cannot_send"] * 2


@pytest.mark.parametrize("reply_to", [b"Tom Weil <tom@example.com>", b"help@shop.example.com"])
def test_mail_that_a_group_rewrote_is_answered_to_its_writer(api, customers, plan, reply_to):
    api.change("plans", plan["id"], forwarded_from="help@shop.example.com")
    customers.mail(plan, sample("group").replace(b"To: Tom Weil <tom@example.com>", b"To: " + reply_to))
    assert recipients(customers) == ["tom@example.com"]


def test_what_may_be_a_persons_is_put_before_one_and_what_is_a_machines_is_not(api, customers, plan):
    customers.mail(plan, sample("loop-alert"))
    customers.mail(plan, customers.letter(Subject="Undeliverable: my parcel"))
    customers.mail(plan, sample("group"))  # The plan does not name this group.
    assert (customers.reasons(), recipients(customers)) == (["machine"] * 3, ["boss@shop.example"] * 2)
    assert [entry["attention"] for entry in api.all("inbox")] == ["machine", "machine", None]


def test_a_spam_verdict_in_the_middle_of_a_conversation_is_put_before_a_person(api, customers, plan):
    customers.mail(plan), customers.mail(plan, customers.letter("Size 42"), spam="FAIL")
    assert [entry["attention"] for entry in api.all("inbox")] == ["spam"]


def test_a_form_with_a_real_website_field_goes_to_a_person_until_the_plan_names_its_honeypot(
    api, customers, plan
):
    form = customers.plan("form", escalate_to="boss@shop.example")
    customers.form(form, website="https://buyer.example"), customers.form(form, website="https://b.example")
    assert [entry["attention"] for entry in api.all("inbox")] == ["spam"] * 2
    api.change("plans", form["id"], honeypot="fax")
    customers.form(form, website="https://buyer.example/shop")
    assert recipients(customers) == ["boss@shop.example", "buyer@example.com"]
