from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from decimal import Decimal

import pytest

from tests.rig.client import ok, refused
from tests.rig.provider import call, say
from toolroll.domain.base import now


def test_a_row_has_the_exact_catalog_cost_and_an_estimate_for_the_model_really_sent(api, provider):
    provider.will(say("Hi", usage=(1234, 567)))
    run = api.run()
    report = api.read("usage")
    [row] = report["items"]
    assert (row["model"], row["provider_id"], row["run"]) == ("gpt-1", "gpt-6-luna", run["id"])
    assert row["cost_usd"] == run["usage"]["cost_usd"] == report["cost_usd"] == "0.0002885"
    assert row["provider_cost_usd"] == report["budget_used_usd"] == "0.0004069"


def test_a_call_with_no_count_is_a_flagged_estimate(api, provider):
    provider.will(say("x" * 400, usage=None))
    api.run("y" * 4000)
    [row] = api.all("usage")
    assert (row["estimated"], row["output_tokens"]) == (True, 100)
    assert 1000 <= row["input_tokens"] < 1050


def test_usage_is_totalled_over_the_period_and_grouped(api, provider):
    provider.always = lambda _: say("Hi", usage=(1000, 100))
    api.run(), api.run(), api.run(model="gpt-4")
    today = now().date()
    assert api.read("usage", limit=1)["cost_usd"] == "0.00338"
    assert len(api.all("usage", limit=1, **{"from": str(today), "to": str(today)})) == 3

    def grouped(by):
        return [(g["key"], g["calls"], g["cost_usd"]) for g in api.all("usage", group_by=by, limit=1)]

    assert grouped("model") == [("gpt-1", 2, "0.00018"), ("gpt-4", 1, "0.0032")]
    for by, key in [("day", str(today)), ("channel", "api"), ("agent", None)]:
        assert grouped(by) == [(key, 3, "0.00338")]
    for period in ({"to": str(today - timedelta(1))}, {"from": str(today + timedelta(1))}):
        assert api.read("usage", **period).items() >= {"cost_usd": "0", "items": []}.items()


@pytest.mark.parametrize(
    ("query", "field"),
    [
        ({"from": "1/2/2027"}, "from"),
        ({"from": "2027-02-01", "to": "2027-01-01"}, "from"),
        ({"group_by": "x"}, "group_by"),
    ],
)
def test_a_bad_period_or_grouping_is_refused(api, query, field):
    refused(api.get("/v1/usage", params=query), 422, field)


def test_a_spent_budget_refuses_the_turn_and_changes_nothing(new_project, admin, provider):
    api = new_project(monthly_budget_usd="0.6")
    provider.always = lambda _: say("Hi", usage=(1_000_000, 1_000_000))
    chat = api.run()["chat"]
    assert api.read("usage")["cost_usd"] == "0.45"  # The budget counts the provider's higher 0.60.
    refused(api.post("/v1/runs", json={"input": "More", "chat": chat, "stream": True}), 402)
    assert len(api.said(chat)) == 2
    ok(admin.patch(f"/v1/projects/{api.project}", json={"monthly_budget_usd": 1}))
    assert api.run(chat=chat)["status"] == "completed"


def test_a_budget_that_runs_out_between_steps_fails_the_run(new_project, provider):
    api = new_project(monthly_budget_usd="0.5")
    provider.will(call("anything", usage=(0, 1_000_000)))
    assert api.run()["error"]["code"] == "over_budget"


def test_the_budget_holds_when_concurrent_turns_all_use_their_most(new_project, provider):
    api = new_project(monthly_budget_usd="2")
    provider.always = lambda request: say("Hi", usage=(10, request["max_output_tokens"]))
    with ThreadPoolExecutor(20) as pool:
        statuses = [
            a.status_code
            for a in pool.map(
                lambda _: api.post("/v1/runs", json={"input": "Hi", "model": "gpt-5"}), range(30)
            )
        ]
    report = api.read("usage")
    assert set(statuses) == {200, 402}
    assert statuses.count(200) == len(provider.requests) == len(report["items"])
    assert Decimal("1.9") < Decimal(report["cost_usd"]) == Decimal(report["budget_used_usd"]) <= 2


def test_under_fifty_concurrent_turns_the_ledger_matches_the_providers_own_count(api, provider):
    served = [(100 + number, 7 * number) for number in range(50)]
    provider.will(*(say("Hi", usage=usage) for usage in served))
    with ThreadPoolExecutor(50) as pool:
        assert {run["status"] for run in pool.map(api.run, map(str, range(50)))} == {"completed"}
    assert sorted((row["input_tokens"], row["output_tokens"]) for row in api.all("usage")) == served
    [total] = api.all("usage", group_by="model")
    assert (total["calls"], total["input_tokens"], total["output_tokens"]) == (
        50,
        *map(sum, zip(*served, strict=True)),
    )
    assert api.read("usage")["budget_used_usd"] == total["provider_cost_usd"]
