"""The inbox's order, filters, counts and search, and what a poll costs."""

import pytest

from tests.rig.client import ok, refused
from tests.rig.provider import say
from toolroll.domain import limits


@pytest.fixture
def plan(customers):
    return customers.plan("chat", active=False)


def test_an_early_customer_who_writes_again_is_at_the_top(customers, desk, plan):
    chats = [customers.chat(plan, contact=str(number), wait=False) for number in range(60)]
    customers.chat(plan, "Anyone?", contact="1")
    assert desk.api.read("inbox")["items"][0]["last_text"] == "Anyone?"
    assert desk.ids(limit=7) == [chats[1], *chats[:1:-1], chats[0]]


def test_filters_and_counts_follow_closing_assigning_and_deleting(api, customers, desk, provider, plan):
    provider.always = lambda _: say("Hi")
    live = customers.plan("chat")
    waiting, mine, closed = (customers.chat(plan, contact=who) for who in "abc")
    answered, watched = (customers.chat(live, contact=who) for who in "de")
    desk.set(mine, assignee="ana"), desk.set(watched, assignee="ana")
    desk.set(closed, status="closed", assignee="ana")
    assert desk.ids(limit=2) == [watched, answered, closed, mine, waiting]
    assert desk.ids(status="open") == [watched, answered, mine, waiting]
    assert (desk.ids(status="closed"), desk.ids(attention=True)) == ([closed], [mine, waiting])
    assert desk.ids(assignee="ana", status="open") == [watched, mine]
    assert (desk.ids(unassigned=True), desk.ids(plan=live["id"])) == (
        [answered, waiting],
        [watched, answered],
    )
    assert desk.counts() == {"open": 4, "attention": 2, "closed": 1, "mine": 2}
    for chat in (mine, closed):
        ok(api.delete(f"/v1/chats/{chat}"))
    assert desk.counts() == {"open": 3, "attention": 1, "closed": 0, "mine": 1}
    assert desk.ids() == [watched, answered, waiting]


def test_a_renamed_chat_and_a_replaced_document_show_in_the_list(api, customers, desk, plan):
    chat = customers.chat(plan)
    desk.set(chat, assignee="ana")
    ok(api.put(f"/v1/chats/{chat}", json={"name": "Refund"}))
    assert (desk.only()["name"], desk.only()["assignee"]) == ("Refund", "ana")


def test_a_poll_is_one_read_and_its_version_moves_with_every_change(aws, customers, desk, plan):
    chat, seen = customers.chat(plan), set()
    for change in (
        lambda: customers.chat(plan, "More"),
        lambda: desk.post(chat, text="Hm", note=True),
        lambda: desk.set(chat, assignee="ana"),
        lambda: desk.set(chat, status="closed"),
    ):
        change(), customers.settle()
        seen.add(desk.api.read("inbox/summary")["version"])
    before = len(aws.trips)
    assert desk.api.read("inbox/summary")["version"] in seen
    assert (len(seen), len(aws.trips) - before) == (4, 2)  # The other finds the key.


def test_an_entry_says_who_the_customer_is_and_their_other_chats_are_found(api, customers, desk):
    mail, form = customers.plan("email", active=False), customers.plan("form", active=False)
    customers.mail(mail), customers.mail(mail, customers.letter(From="other@example.com"))
    customers.form(form, name="Somebody")
    typed, _, proven = desk.api.all("inbox")
    desk.api.change("contacts", proven["contact"], name="Bea Buyer")
    assert [entry["customer"] for entry in desk.api.all("inbox", contact=proven["contact"], limit=1)] == [
        {"name": "Somebody", "address": "buyer@example.com", "proven": False},
        {"name": "Bea Buyer", "address": "buyer@example.com", "proven": True},
    ]
    assert desk.entry(typed["id"]) == typed


@pytest.mark.parametrize("q", ["PAGUÉ", "pague 4711", "munoz", "pepe@", "muñoz taza", "difícil"])
def test_search_finds_words_in_any_message_and_the_customer(customers, desk, plan, q):
    chat = customers.chat(plan, "Ya pagué la taza", name="José Muñoz", email="pepe@example.com")
    customers.chat(plan, "Pedido 4711"), customers.chat(plan, "Otra cosa", contact="other")
    desk.post(chat, text="Cliente difícil", note=True)
    page = desk.api.read("inbox", q=q)
    assert ([entry["id"] for entry in page["items"]], page["searched"]["complete"]) == ([chat], True)


def test_search_says_how_far_it_looked_and_goes_on_from_there(customers, desk, plan, monkeypatch):
    monkeypatch.setattr(limits, "SEARCHED_CHATS", 10)
    oldest = customers.chat(plan, f"{'Before. ' * 20}A needle here.")
    for number in range(12):
        customers.chat(plan, "Hay", contact=str(number), wait=False)
    first = desk.api.read("inbox", q="needle")
    assert (first["items"], first["searched"]["chats"], first["searched"]["complete"]) == ([], 10, False)
    assert first["searched"]["back_to"] == desk.api.all("inbox")[9]["last_at"]
    rest = desk.api.read("inbox", q="needle", cursor=first["next_cursor"])
    [found] = rest["items"]
    assert (found["id"], rest["searched"]["complete"]) == (oldest, True)
    assert (found["match"][0], found["match"][-14:]) == ("…", "A needle here.")


def test_a_confined_key_gets_no_counts_and_finds_no_notes(api, customers, desk, new_key, plan):
    backend = new_key("site", agents=[plan["agent"]])
    body = {"contact": "c", "message_id": "1", "text": "Hello"}
    chat = ok(backend.post(f"/v1/channels/chat/{plan['id']}", json=body))["chat"]
    customers.chat(plan, contact="other"), desk.post(chat, text="Fraud?", note=True)
    assert (backend.read("inbox")["counts"], len(backend.all("inbox"))) == (None, 1)
    assert (backend.all("inbox", q="fraud"), backend.said(chat)) == ([], [("user", "Hello")])
    refused(backend.get("/v1/team"), 403)


def test_a_plan_says_its_caps_and_that_its_budget_has_stopped_it(api, customers, provider):
    provider.always = lambda _: say("Hi")
    plan = customers.plan("chat", max_per_day=3)
    customers.chat(plan)
    today = api.read(path := f"plans/{plan['id']}/today")
    assert float(today.pop("spent_usd")) > 0
    assert today == {
        "max_per_sender": 50,
        "max_per_chat": 50,
        "max_per_day": 3,
        "messages": 1,
        "stopped": None,
        "notifies": None,
    }
    api.change("plans", plan["id"], daily_budget_usd="0.00003"), customers.chat(plan)
    assert api.read(path)["stopped"] == "daily_budget"
    api.change("plans", plan["id"], daily_budget_usd="5")
    assert api.read(path)["stopped"] is None
    customers.chat(plan)
    assert api.read(path)["stopped"] == "daily_cap"
