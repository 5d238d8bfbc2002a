"""A visitor asks for a person, leaves an address, rates an answer, and comes back."""

import time
from concurrent.futures import ThreadPoolExecutor

import jwt
import pytest

from tests.rig.client import eventually, ok, refused
from tests.rig.customers import SITE
from tests.rig.provider import held, say

BOSS, BUYER = "boss@shop.example", "buyer@example.com"


@pytest.fixture
def plan(customers, provider):
    provider.always = lambda _: say("Hi")
    return customers.plan("widget", escalate_to=BOSS)


@pytest.fixture
def act(api, plan):
    def act(action, method="POST", **body):
        url = api.base_url.join(f"/v1/channels/widget/{plan['id']}/{action}")
        return api.keyless(method, url, json=body, headers={"Origin": SITE})

    return act


def shown(customers, plan, visitor):
    return ok(customers.public("GET", plan, params={"visitor": visitor}))


def identity(plan, sub):
    return jwt.encode({"sub": sub, "exp": int(time.time()) + 600}, plan["identity_secret"])


def test_asking_for_a_person_hands_over_once(api, customers, plan, act):
    visitor = customers.widget(plan)[0]["visitor"]
    assert act("person", "OPTIONS").headers["access-control-allow-origin"] == SITE
    for _ in range(2):
        assert ok(act("person", visitor=visitor, language="es"))["with_a_person"]
    [entry], seen = api.all("inbox"), shown(customers, plan, visitor)
    assert (entry["attention"], entry["auto_reply"], seen["can_leave_address"]) == (
        "asked_for_a_person",
        False,
        True,
    )
    assert [item["text"] for item in seen["items"]][2:] == [
        "Gracias por tu mensaje. Una persona te responderá."
    ]
    assert [mail["To"] for mail in customers.outbox()] == [BOSS]
    refused(act("person", visitor=visitor[:-1]), 404)


def test_asking_for_a_person_stops_the_agent(api, customers, plan, act, provider):
    visitor = customers.widget(plan)[0]["visitor"]
    provider.will(held(say("Too late.")))
    with ThreadPoolExecutor() as pool:
        ended = pool.submit(customers.widget, plan, "Useless!", visitor=visitor)
        eventually(lambda: len(provider.requests) == 2)
        ok(act("person", visitor=visitor))
    assert ended.result()[-1]["message"] == shown(customers, plan, visitor)["items"][-1]["id"]
    assert "Too late" not in str(customers.messages())


def test_an_address_gets_only_a_persons_words_and_its_answer_stays_out_of_the_widget(
    api, customers, plan, act
):
    visitor = customers.widget(plan, "Buy pills at spam.example")[0]["visitor"]
    refused(act("address", visitor=visitor, email=BUYER), 409)
    ok(act("person", visitor=visitor))
    refused(act("address", visitor=visitor, email="no-reply@example.com"), 422, "email")
    (
        ok(act("address", visitor=visitor, email="typo@example.com")),
        ok(act("address", visitor=visitor, email=BUYER)),
    )
    customers.widget(plan, "More pills", visitor=visitor)
    [entry] = api.all("inbox")
    assert entry["customer"] == {"name": BUYER, "address": BUYER, "proven": False}
    ok(api.post(f"/v1/chats/{entry['id']}/messages", json={"text": "How can I help?"}))
    api.change("chats", entry["id"], auto_reply=True), customers.widget(plan, visitor=visitor)
    [mail] = [mail for mail in customers.outbox() if mail["To"] != BOSS]
    assert (mail["To"], mail.get_content().strip(), "pills" in mail.as_string()) == (
        BUYER,
        "How can I help?",
        False,
    )

    reply = customers.letter("My card is 1234", Subject=mail["Subject"], References=mail["References"])
    customers.mail({"address": mail["From"]}, reply)
    assert "1234" not in str(shown(customers, plan, visitor))
    [by_mail] = api.all("inbox", attention=True)
    ok(api.post(f"/v1/chats/{by_mail['id']}/messages", json={"text": "Thanks."}))
    assert (by_mail["contact"], customers.outbox()[-1]["To"]) == (entry["contact"], BUYER)
    ok(api.delete(f"/v1/contacts/{entry['contact']}?erase=true"))
    assert api.all("inbox") == []


def test_one_address_can_be_left_three_times_a_day(customers, plan, act):
    statuses = []
    for number in range(4):
        ok(act("person", visitor=(visitor := customers.widget(plan)[0]["visitor"])))
        statuses.append(act("address", visitor=visitor, email=f"victim+{number}@example.com").status_code)
    assert statuses == [200, 200, 200, 429]


def test_an_answer_is_rated_and_the_rating_can_be_taken_back(api, customers, plan, act):
    accepted, *_, ended = customers.widget(plan)
    for rating in ("bad", "good", None):
        ok(act("rating", visitor=ended["visitor"], message=ended["message"], rating=rating))
        assert (
            shown(customers, plan, ended["visitor"])["items"][1]["rating"]
            == api.all("inbox")[0]["rating"]
            == rating
        )
    refused(act("rating", visitor=ended["visitor"], message=accepted["message"], rating="bad"), 404)
    refused(
        act("rating", visitor=customers.widget(plan)[0]["visitor"], message=ended["message"], rating="bad"),
        404,
    )


def test_a_signed_in_visitor_comes_back_to_their_history_and_acts_only_with_their_identity(
    api, customers, plan, act
):
    old_token = customers.widget(plan, identity=identity(plan, "7"))[0]["visitor"]
    ok(api.post(f"/v1/chats/{api.all('inbox')[0]['id']}/messages", json={"text": "A person here."}))
    visitor = ok(act("resume", identity=identity(plan, "7")))["visitor"]
    seen = shown(customers, plan, visitor)
    assert ([item["text"] for item in seen["items"]], seen["can_leave_address"]) == (
        ["Hello", "Hi", "A person here."],
        False,
    )
    assert ok(act("resume", identity=identity(plan, "8"))) == {"visitor": None}
    refused(act("resume"), 403), refused(act("person", visitor=old_token), 404)
    ok(act("person", identity=identity(plan, "7")))
