import json

import pytest

from tests.rig.client import ok, refused
from tests.rig.provider import call, say
from toolroll.local.engines import Reply
from toolroll.storage import formats, items, table


def fault(kind, **details):
    return Reply(400, {}, json.dumps({"__type": kind, "message": kind} | details).encode())


CONFLICT = fault("TransactionCanceledException", CancellationReasons=[{"Code": "TransactionConflict"}])


def writes(trip):
    return trip.needs[0][0] not in ("dynamodb:GetItem", "dynamodb:BatchGetItem", "dynamodb:Query")


def test_a_turn_rides_out_a_conflict_on_every_write(api, aws, provider):
    turn = iter([CONFLICT, None] * 50)
    aws.intercept = lambda trip: writes(trip) and next(turn)
    provider.will(say("Hi"))
    run = api.run()
    assert len(api.said(run["chat"])) == 2
    assert api.read("usage")["cost_usd"] == run["usage"]["cost_usd"] == "0.000013"


def test_endless_conflicts_are_a_clear_refusal(api, aws, monkeypatch):
    monkeypatch.setattr(table, "_ATTEMPTS", 2)
    aws.intercept = lambda trip: writes(trip) and CONFLICT
    response = api.post("/v1/contacts", json={"name": "A"})
    refused(response, 503)
    assert (response.headers["retry-after"], api.all("contacts")) == ("1", [])


def test_every_item_carries_the_format_version(api, stack, provider, shop, http_tool):
    api.secret("token", "value", shop.host)
    provider.will(call("order", {"id": "7"}), say("Hi"))
    request = {"input": "Hi", "agents": [api.agent(http_tool())]}
    ok(api.post("/v1/runs", json=request, headers={"Idempotency-Key": "k"}))
    with stack.aws.dynamodb._lock:
        stored = list(stack._journal.items())
    assert len({pk.partition("#")[0] for pk, _, _ in stored}) >= 12
    assert [pk for pk, _, item in stored if "format" not in item] == []


def test_data_from_a_newer_release_is_refused_and_not_misread(api):
    contact = api.create("contacts")["id"]
    table.commit(
        table.update(table.Key(f"contacts#{api.project}", contact), set={"format": formats.CURRENT + 1})
    )
    assert "Upgrade" in refused(api.get(f"/v1/contacts/{contact}"), 500)["remedy"]


def test_each_step_since_an_items_format_is_applied_in_order_also_to_its_history(api, monkeypatch):
    def appending(text):
        return lambda kind, _, old: old | {"notes": old["notes"] + text} if kind == "contacts" else old

    contact, stored = api.create("contacts", notes="a")["id"], formats.CURRENT
    api.change("contacts", contact, notes="x")
    steps = {stored - 1: [appending("!")], stored: [appending("b")], stored + 1: [appending("c")]}
    monkeypatch.setattr(formats, "STEPS", formats.STEPS | steps)
    monkeypatch.setattr(formats, "CURRENT", stored + 2)
    monkeypatch.setitem(items.STAMP, "format", stored + 2)
    assert api.read(f"contacts/{contact}")["notes"] == "xbc"
    ok(api.post(f"/v1/contacts/{contact}/restore", json={"revision": 1}))
    assert api.read(f"contacts/{contact}")["notes"] == "abc"


@pytest.mark.parametrize("descending", [False, True])
def test_a_query_pages_through_exactly_its_range(api, descending):
    keys = [table.Key(f"test#{api.project}", sk) for sk in ["a", "b", "c", "d", "e", "f", "é", "🎉"]]
    table.commit(*(table.put(key, items.STAMP) for key in keys))
    found = [table.key_of(item) for item in table.query(keys[0].pk, "b", "é", descending=descending, batch=2)]
    assert found == sorted(keys[1:-1], reverse=descending)
    assert table.get_many([*keys, table.Key("test", "absent")]).keys() == set(keys)
