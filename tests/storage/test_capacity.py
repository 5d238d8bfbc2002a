from collections import Counter
from decimal import Decimal

import pytest

from benchmarks.ordinary_turn import ANSWER, QUESTION
from tests.rig.capacity import Capacity
from tests.rig.provider import call, say
from tests.storage.test_budgets import costing, hold_of
from toolroll.domain import limits
from toolroll.domain.base import new_id
from toolroll.domain.ledger import Budgets
from toolroll.storage import budgets, shards, table
from toolroll.storage.table import Key, Stale


def test_units_are_counted_as_dynamodb_bills_them(stack):
    pk = f"counts#{new_id('plan')}"
    small, large = Key(pk, "a"), Key(pk, "b")
    with Capacity(stack.aws) as capacity:
        table.commit(table.put(large, {"text": "é" * 2500}))
        table.commit(table.put(small, {"text": "x"}), table.update(large, set={"more": 1}))
        with pytest.raises(Stale):
            table.commit(table.put(large, {}, table.ABSENT))
        table.get_many([small, large, Key(pk, "none")])
        list(table.query(pk))
        table.delete_many([small, large])
    uses = [use for use in capacity.uses if use.pk == pk]
    assert [use.written for use in uses if use.written] == [5, 2, 10, 5, 1, 5]
    assert [use.read for use in uses if use.read] == [1, 2, 1, 2]
    assert sum(use.grown for use in uses) == 0


@pytest.mark.parametrize(("way", "most"), [("api", 48), ("widget", 86)])
def test_a_turn_deep_in_a_chat_writes_only_itself(
    stack, api, customers, provider, shop, http_tool, monkeypatch, way, most
):
    """A turn that takes six seconds also renews its lease and a hold, at a unit each."""
    monkeypatch.setattr(limits, "HISTORY_TURNS", 5)
    shop.on("/orders/7", {"status": "shipped", "history": "x" * 970})
    agent, chat, visitor = api.agent(http_tool()), api.create("chats")["id"], None
    plan = customers.plan("widget", agent, armed=True)
    for _ in range(limits.HISTORY_TURNS + 2):
        provider.will(call("order", {"id": "7"}), say(ANSWER))
        with Capacity(stack.aws) as capacity:
            if way == "api":
                api.run(QUESTION, agents=[agent], chat=chat)
            else:
                visitor = customers.widget(plan, QUESTION, visitor=visitor)[-1]["visitor"]
    assert sum(item.get("content") == ANSWER for item in provider.requests[-1]["input"]) == 5
    assert capacity.total("written") <= most


def test_calls_at_once_spread_their_writes_over_the_shards_and_are_all_counted(stack, api):
    holds = [budgets.place(api.project, hold_of(Decimal("0.1")), Budgets(Decimal(100))) for _ in range(64)]
    assert api.read("usage")["budget_held_usd"] == "6.4"
    with Capacity(stack.aws) as capacity:
        for hold in holds:
            budgets.settle(api.project, hold, costing(hold, "0.01"))
    for kind in ("spend", "ledger", "totals"):
        writes = Counter(use.pk for use in capacity.uses if use.pk.startswith(kind))
        assert len(writes) >= shards.COUNT / 2
        assert max(writes.values()) <= len(holds) / 2
    usage = api.read("usage")
    assert (usage["cost_usd"], usage["budget_used_usd"], usage["budget_held_usd"]) == ("0.64", "0.64", "0")
    assert [row["id"] for row in api.all("usage", limit=9)] == [hold.estimate.id for hold in holds][::-1]


@pytest.mark.parametrize("raised", [False, True], ids=["one budget", "a budget that was raised"])
def test_a_new_process_finds_room_among_many_calls_without_reading_them_all(stack, api, raised):
    budgets.place(api.project, hold_of(1), Budgets(Decimal(2 if raised else 10_000)))
    for _ in range(150):
        budgets._habit.cache_clear()
        with Capacity(stack.aws) as capacity:
            budgets.place(api.project, hold_of(1), Budgets(Decimal(10_000)))
    assert [use.operation for use in capacity.uses if use.sk is None] == []
    assert 0 < capacity.total("read") <= 24
    assert api.read("usage")["budget_held_usd"] == "151"


def test_runs_are_spread_and_still_listed_newest_first(api, aws, provider):
    provider.always = lambda _: say("Hi")
    runs = [api.run()["id"] for _ in range(12)]
    put = {key for trip in aws.trips for action, key in trip.needs if action == "dynamodb:PutItem"}
    assert len({key for key in put if key.startswith("runs#")}) > 1
    assert [run["id"] for run in api.all("runs", limit=5)] == runs[::-1]
