"""A trial costs what the ledger says."""

from decimal import Decimal

from tests.rig.client import eventually
from tests.rig.provider import say
from toolroll.domain import limits
from toolroll.providers.holds import LiveHold


def test_a_call_that_died_is_in_its_trials_cost_and_in_no_others(api, provider, stack, monkeypatch):
    def die(hold, _):
        monkeypatch.setattr(LiveHold, "settle", settle)
        hold.heartbeat.stop()
        raise SystemExit

    provider.always, settle = lambda _: say("Hi"), LiveHold.settle
    api.check(agent := api.agent())
    unharmed = api.trial(agent)
    monkeypatch.setattr(stack.drivers.machines["Trying"], "patience", 0)
    monkeypatch.setattr(limits, "LEASE_SECONDS", 0.2)
    monkeypatch.setattr(LiveHold, "settle", die)
    cut = api.trial(agent)
    assert cut["all_passed"]
    eventually(lambda: Decimal(api.read(f"trials/{cut['id']}")["cost_usd"]) > Decimal(unharmed["cost_usd"]))
    for trial, calls in zip(api.all("trials"), (2, 1), strict=True):
        costs = [Decimal(row["cost_usd"]) for row in api.all("usage") if row["trial"] == trial["id"]]
        assert (len(costs), sum(costs)) == (calls, Decimal(trial["cost_usd"]))
