import pytest

from tests.rig.client import ok, refused
from tests.rig.provider import say

BOUNCE = "message/delivery-status\n\nReporting-MTA: dns; mx.test\n\n"
BOUNCE += "Action: {}\nStatus: {}\nFinal-Recipient: rfc822; {}"
COMPLAINT = "message/feedback-report\n\nFeedback-Type: abuse\nVersion: 1"


@pytest.fixture
def plan(customers, provider):
    provider.always = lambda _: say("Gladly.")
    plan = customers.plan("email", escalate_to="boss@shop.example")
    customers.mail(plan), customers.mail(plan, customers.letter("And another thing."))
    return plan


def report(part, returned):
    return (
        "From: MAILER-DAEMON@mx.test\nContent-Type: multipart/report; boundary=b\n\n--b\n\nIt failed.\n"
        f"--b\nContent-Type: {part}\n\n--b\nContent-Type: text/rfc822-headers\n\n{returned}\n\n--b--\n"
    ).encode()


def deliveries(customers):
    return [message["delivery"] for message in customers.messages() if message["role"] == "assistant"]


def is_written_to(customers, plan):
    before = len(deliveries(customers))
    customers.mail(plan, customers.letter("Hello again"))
    return len(deliveries(customers)) > before


def test_a_hard_bounce_fails_its_message_and_blocks_the_address_until_an_owner_lifts_that(
    api, customers, plan
):
    first = customers.outbox()[0]
    bounce = report(BOUNCE.format("failed", "5.1.1", first["To"]), f"Message-ID: {first['Message-ID']}")
    customers.mail(plan, bounce), customers.mail(plan, bounce)
    [entry] = api.all("inbox")
    assert (deliveries(customers), entry["attention"]) == (["failed", "sent"], "delivery_failed")
    assert (is_written_to(customers, plan), customers.reasons()[-1]) == (False, "cannot_send")
    refused(api.post(f"/v1/chats/{entry['chat']}/messages", json={"text": "Hello?"}), 409)
    assert [mail["To"] for mail in customers.outbox()[2:]] == ["boss@shop.example"]

    ok(api.delete("/v1/blocked-addresses/Buyer@example.com"), 204)
    assert is_written_to(customers, plan)


def test_a_complaint_that_hides_its_sender_is_traced_by_our_own_id(customers, plan):
    customers.mail(
        plan, report(COMPLAINT, f"To: redacted\nReferences: {customers.outbox()[1]['References']}")
    )
    assert (deliveries(customers), is_written_to(customers, plan)) == (["sent", "failed"], False)


@pytest.mark.parametrize(
    ("action", "status", "ours"),
    [("delayed", "4.4.1", True), ("failed", "5.1.1", False)],
    ids=["delay", "forged"],
)
def test_a_delay_or_a_bounce_of_mail_that_we_never_sent_blocks_nobody(customers, plan, action, status, ours):
    id = customers.outbox()[0]["Message-ID"] if ours else "<guess@email.amazonses.com>"
    customers.mail(plan, report(BOUNCE.format(action, status, "buyer@example.com"), f"Message-ID: {id}"))
    assert (deliveries(customers), is_written_to(customers, plan)) == (["sent", "sent"], True)


@pytest.mark.parametrize(
    ("detail", "blocks"),
    [
        ({"eventType": "Bounce", "bounce": {"bounceType": "Permanent"}}, True),
        ({"eventType": "Bounce", "bounce": {"bounceType": "Transient"}}, False),
        ({"eventType": "Complaint", "complaint": {}}, True),
    ],
)
def test_sess_events_do_the_same(api, stack, customers, provider, monkeypatch, detail, blocks):
    requests, send = [], stack.drivers.post_office.send
    monkeypatch.setattr(stack.drivers.post_office, "send", lambda sent: requests.append(sent) or send(sent))
    provider.always = lambda _: say("Gladly.")
    customers.mail(plan := customers.plan("email"))
    tags = {tag["Name"]: [tag["Value"]] for tag in requests[0]["EmailTags"]}
    event = {"detail": detail | {"mail": {"tags": tags, "destination": ["buyer@example.com"]}}}
    for _ in "12":
        stack.lambdas.invoke("EmailFunction", event).result()
    assert (deliveries(customers), api.all("inbox")[0]["attention"]) == (["failed"], "delivery_failed")
    assert is_written_to(customers, plan) != blocks
