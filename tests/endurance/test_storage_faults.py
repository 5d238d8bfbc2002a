"""Throttling and transaction conflicts, injected at random: each request is retried or clearly refused."""

import random
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from decimal import Decimal

import pytest

from tests.rig.client import refused
from tests.rig.provider import call, say
from tests.storage.test_table import CONFLICT, fault, writes
from toolroll.storage import budgets

THROTTLED = fault("ProvisionedThroughputExceededException")


@pytest.mark.parametrize("share", [0.1, 0.6])
def test_work_is_done_whole_or_refused_whole(api, aws, provider, shop, http_tool, monkeypatch, share):
    agent, contact, chance = (
        api.agent(http_tool(method="POST")),
        api.create("contacts")["id"],
        random.Random(0),
    )
    provider.always = lambda r: (
        say("Done.") if len(r["input"]) > 1 else call("order", {"id": r["input"][0]["content"]})
    )

    def misbehave(trip):
        if trip.needs[0][0].startswith("dynamodb") and chance.random() < share:
            return CONFLICT if writes(trip) and chance.random() < 0.5 else THROTTLED
        return None

    def work(number):
        return [
            api.post("/v1/profiles", json={"name": str(number)}),
            api.patch(f"/v1/contacts/{contact}", json={"notes": str(number)}),
            api.post("/v1/runs", json={"input": str(number), "agents": [agent]}),
        ]

    aws.intercept = misbehave
    with ThreadPoolExecutor(8) as pool:
        creates, edits, runs = zip(*pool.map(work, range(40)), strict=True)
    aws.intercept = None

    for response in (*creates, *edits, *runs):
        assert response.is_success or refused(response, 503)
    outcomes = Counter(
        (r.json()["error"] or {}).get("code", "completed") if r.is_success else "refused" for r in runs
    )
    print(share, outcomes, Counter(response.status_code for response in (*creates, *edits)))
    assert outcomes.keys() <= {"completed", "refused", "storage_busy"}
    assert len(api.all("profiles")) == sum(response.is_success for response in creates)
    assert api.read(f"contacts/{contact}")["revision"] == 1 + sum(response.is_success for response in edits)
    assert len(api.all("chats")) == sum(response.is_success for response in runs)
    assert max(Counter(request.path for request in shop.received).values()) == 1

    monkeypatch.setattr(budgets, "now", lambda real=budgets.now: real() + timedelta(minutes=20))
    report = api.read("usage")
    assert len(api.ledger()) >= len(provider.requests)  # A hold that could not be released counts as a call.
    assert Decimal(report["cost_usd"]) == sum(Decimal(row["cost_usd"]) for row in api.all("usage"))
