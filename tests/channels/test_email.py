import pytest

from tests.rig.client import ok
from tests.rig.provider import call, names_of, said_in, say
from toolroll.local.engines import Reply


@pytest.fixture
def plan(customers, provider):
    provider.always = lambda _: say("أهلا 🎉")
    return customers.plan("email")


def test_the_answer_goes_to_from_in_the_same_thread(api, admin, customers, plan):
    ok(admin.patch(f"/v1/projects/{api.project}", json={"mail_addresses": ["help@shop.example"]}))
    assert api.change("plans", plan["id"], **{"from": "help@shop.example"})["from"] == "help@shop.example"
    customers.mail(plan, customers.letter(Reply_To="BUYER@example.com"))
    [sent] = customers.outbox()
    assert (sent["To"], sent["From"], sent["Reply-To"]) == (
        "buyer@example.com",
        "help@shop.example",
        plan["address"],
    )
    assert (sent["Subject"], sent["In-Reply-To"], sent["Auto-Submitted"]) == (
        "Re: My order",
        "<0@example.com>",
        "auto-replied",
    )
    assert (sent.get_content().strip(), customers.messages()[1]["delivery"]) == ("أهلا 🎉", "sent")


@pytest.mark.parametrize("header", ["In-Reply-To", "References"])
def test_a_reply_resumes_its_chat_by_sess_id_or_ours_but_only_from_the_same_address(
    api, customers, plan, header
):
    customers.mail(plan, dmarc="GRAY")
    [sent] = customers.outbox()
    thread = {header: sent["Message-ID" if header == "In-Reply-To" else "References"]}
    quoted = "مرحبا 😀\n\nOn Thu, 31 Dec 2026 at 09:00, Shop <help@shop.example> wrote:\n> أهلا 🎉\n"
    customers.mail(plan, customers.letter(quoted, **thread), dmarc="GRAY")
    [chat] = api.all("chats")
    assert api.said(chat["id"])[2] == ("user", "مرحبا 😀")
    customers.mail(plan, customers.letter(From="thief@example.org", **thread))
    assert len(api.all("chats")) == 2


def test_only_a_proven_sender_resumes_without_a_token_or_gets_a_bound_tool(
    api, customers, provider, shop, http_tool
):
    contact = api.create("contacts", name="Known", email="Buyer@Example.com")
    agent = api.agent(http_tool(bind={"email": "contact.email"}), {"type": "web_search"})
    plan = customers.plan("email", agent, armed=True)
    provider.will(call("order", {"id": "7"}), say("Shipped."), say("Again."), say("Who are you?"))
    customers.mail(plan), customers.mail(plan)
    customers.mail(plan, customers.letter("Forged", From="Impostor <buyer@example.com>"), dmarc="FAIL")
    assert shop.received[0].query == {"email": ["Buyer@Example.com"]}
    assert (names_of(provider.requests[3]), said_in(provider.requests[3])) == (
        ["web_search"],
        [("user", "Subject: My order\n\nForged")],
    )
    assert (len(api.all("chats")), api.all("contacts")) == (2, [contact])
    assert api.preview(plan=plan["id"], contact=contact["id"])["agents"][0]["withheld"] == []


def test_attachments_are_saved_as_files(api, customers, provider, plan):
    letter = customers.letter()
    letter.add_attachment(b"%PDF", maintype="application", subtype="pdf", filename="../reçu.pdf")
    customers.mail(plan, letter)
    [file] = customers.messages()[0]["files"]
    assert (api.download(file).content, api.read(f"files/{file}")["name"]) == (b"%PDF", "reçu.pdf")
    assert f"reçu.pdf ({file})" in said_in(provider.requests[0])[0][1]


@pytest.mark.parametrize(
    ("headers", "verdicts", "reason"),
    [
        ({"Auto_Submitted": "auto-replied"}, {}, "machine"),
        ({"From": "plan_1@toolroll.test"}, {}, "machine"),
        ({}, {"spam": "FAIL"}, "spam"),
        ({}, {"virus": "FAIL"}, "virus"),
    ],
)
def test_machines_spam_and_viruses_are_stored_and_never_answered(
    api, customers, plan, headers, verdicts, reason
):
    letter = customers.letter(**headers)
    letter.add_attachment(b"x", maintype="application", subtype="zip", filename="a.zip")
    customers.mail(plan, letter, **verdicts)
    assert (customers.reasons(), customers.outbox(), len(api.all("files"))) == (
        [reason],
        [],
        reason != "virus",
    )


def test_a_mailbox_that_ses_cannot_send_to_is_stored_with_the_reason(customers, plan):
    customers.mail(plan, "From: käufer@example.com\r\nSubject: Hi\r\n\r\nHello".encode())
    assert customers.reasons() == ["cannot_send"]


def test_two_auto_responders_stop_at_the_cap(customers, plan):
    """The other side marks nothing, keeps no thread, and answers every mail."""
    answered = -1
    while answered < len(customers.outbox()) < 50:
        answered += 1
        customers.mail(plan, customers.letter("Thank you for your mail."), dmarc="GRAY")
    texts = [mail.get_content().strip() for mail in customers.outbox()]
    assert texts == ["أهلا 🎉"] * 10 + [plan["fallback_text"]]


@pytest.mark.parametrize(
    ("statuses", "delivery", "sent"), [([429, None], "sent", 1), ([400], "failed", 0), ([500], "unknown", 0)]
)
def test_a_mail_is_sent_again_only_if_ses_certainly_did_not_take_it(
    api, aws, customers, plan, statuses, delivery, sent
):
    left = list(statuses)
    aws.intercept = lambda trip: (
        trip.needs[0][0].startswith("ses:") and (status := left.pop(0)) and Reply(status, {}, b"{}")
    )
    customers.mail(plan)
    assert (customers.messages()[1]["delivery"], len(customers.outbox()), left) == (delivery, sent, [])
    assert api.all("chats")[0]["auto_reply"] == (delivery != "unknown")
