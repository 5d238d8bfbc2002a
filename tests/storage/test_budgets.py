from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from decimal import Decimal

import pytest
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st

from toolroll.domain.base import new_id, now
from toolroll.domain.ledger import Budgets, Hold, LedgerRow
from toolroll.storage import allowances, budgets, ledger, table

HUNDRED = Budgets(Decimal(100))


def hold_of(amount, plan=None, at=None):
    fields = {"model": "gpt-1", "provider_id": "x", "purpose": "answer", "user": "owner"}
    estimate = LedgerRow(id=new_id("call"), at=at or now(), cost_usd=min(amount, 1), estimated=True, **fields)
    return Hold(amount=amount, expires_at=estimate.at + timedelta(minutes=1), estimate=estimate, plan=plan)


def costing(hold, cost):
    return hold.estimate.model_copy(update={"cost_usd": Decimal(cost), "estimated": False})


def standing(api):
    report = api.read("usage")
    return report["budget_used_usd"], report["budget_held_usd"]


@pytest.mark.parametrize("died_after_its_row", [False, True])
def test_a_call_whose_process_died_leaves_exactly_one_row(api, monkeypatch, died_after_its_row):
    hold = budgets.place(api.project, hold_of(50), HUNDRED)
    if died_after_its_row:
        ledger.add(api.project, costing(hold, 3))
    assert standing(api) == ("0", "50")

    monkeypatch.setattr(budgets, "now", lambda: hold.expires_at + timedelta(seconds=1))
    report, cost = api.read("usage"), "3" if died_after_its_row else "1"
    assert [(row["cost_usd"], row["estimated"]) for row in report["items"]] == [
        (cost, not died_after_its_row)
    ]
    assert (report["cost_usd"], "0") == standing(api) == (cost, "0")


def test_a_hold_whose_write_is_repeated_is_held_once(api):
    hold = hold_of(1)
    assert budgets.place(api.project, hold, HUNDRED) == budgets.place(api.project, hold, HUNDRED)
    assert standing(api) == ("0", "1")


def test_what_format_1_spent_and_held_carries_over(api, monkeypatch):
    hold, payer = hold_of(4, "plan_1"), allowances.Payer.at(api.project, "plan_1", now())
    item = {"format": 1, "used": 6, f"hold_{hold.estimate.id}": hold.model_dump_json(exclude={"allowance"})}
    table.commit(*(table.put(counter, item) for counter in payer.counters))
    limits = Budgets(Decimal(80), Decimal(8))
    assert (budgets.place(api.project, hold_of(3, "plan_1"), limits), standing(api)) == ((78, 6), ("2", "4"))
    monkeypatch.setattr(budgets, "now", lambda: hold.expires_at + timedelta(seconds=1))
    assert (standing(api), budgets.place(api.project, hold_of(6, "plan_1"), limits)) == (("3", "0"), (77, 5))


def test_a_new_day_has_its_own_budget_and_yesterday_still_counts_in_the_month(api, monkeypatch):
    limits, first = Budgets(Decimal(8), Decimal(5)), now().replace(day=1)
    for day, expected in enumerate([Hold, Budgets]):
        monkeypatch.setattr(budgets, "now", lambda day=day: first + timedelta(day))
        hold = budgets.place(api.project, hold_of(5, "plan_1", budgets.now()), limits)
        assert type(hold) is expected
        if not day:
            budgets.settle(api.project, hold, costing(hold, 4))
    assert hold == (4, 5)


STEP = st.one_of(
    st.tuples(st.just("place"), st.sampled_from([None, "plan_1", "plan_2"]), st.integers(1, 4)),
    st.tuples(st.just("settle"), st.integers(0, 20), st.sampled_from(["0", "0.25", "1", "3"])),
    st.tuples(st.just("budget"), st.sampled_from([5, 20, 40]), st.none()),
)


@settings(max_examples=15, phases=[Phase.generate], suppress_health_check=list(HealthCheck))
@given(st.lists(STEP, min_size=20, max_size=40))
def test_a_hold_is_placed_exactly_when_it_fits_beside_what_is_spent_and_held(stack, steps):
    project, month, holds, spent = new_id("project"), Decimal(20), [], Counter()
    for step, first, second in steps:
        if step == "budget":
            month = Decimal(first)
        elif step == "settle" and holds:
            hold = holds.pop(first % len(holds))
            budgets.settle(project, hold, costing(hold, cost := hold.amount * Decimal(second)))
            spent[hold.plan] += cost
        elif step == "place":
            left = Budgets(month - spent.total(), 9 - spent[first] if first else None)
            held = [sum(h.amount for h in holds if of(h)) for of in (bool, lambda h, p=first: h.plan == p)]
            fits = second <= left.month - held[0] and (not first or second <= left.day - held[1])
            result = budgets.place(project, hold_of(second, first), Budgets(month, first and Decimal(9)))
            assert isinstance(result, Hold) if fits else result == left
            holds += [result] * fits
    assert budgets.this_month(project).spent == spent.total()


def test_many_calls_at_once_fill_the_budget_exactly_and_no_item_grows_with_them(api):
    with ThreadPoolExecutor(8) as pool:
        results = list(pool.map(lambda _: budgets.place(api.project, hold_of(1), HUNDRED), range(110)))
    assert (sum(isinstance(each, Hold) for each in results), standing(api)) == (100, ("0", "100"))
    assert max(len(str(item)) for item in table.query(allowances.partition(api.project))) < 2_500


def test_what_was_lent_under_a_lower_budget_is_not_spent_past_it_by_a_process_that_kept_away(
    api, monkeypatch
):
    habit = budgets._habit(allowances.Payer.at(api.project, None, now()))
    monkeypatch.setattr(budgets, "_some_numbers", lambda: [7])
    budgets.release(api.project, budgets.place(api.project, hold_of(1), HUNDRED))
    habit.allowance = 0
    monkeypatch.setattr(budgets, "_some_numbers", lambda: [0])
    assert type(budgets.place(api.project, hold_of(100), Budgets(Decimal(1000)))) is Hold
    habit.allowance = 7
    assert budgets.place(api.project, hold_of(1), HUNDRED) == HUNDRED
