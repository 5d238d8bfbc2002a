"""Holding budget for a call, and settling it.

A call first holds the most that it can cost, so concurrent calls cannot overspend together. A hold is
not spending: most of it comes back. It carries the row to write if the call never reports back, so a
killed process still leaves exactly one.
"""

import random
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, timedelta
from decimal import Decimal
from functools import lru_cache

from toolroll.domain.base import now
from toolroll.domain.ledger import Budgets, Hold, LedgerRow
from toolroll.storage import allowances, ledger, table
from toolroll.storage.allowances import Allowance, Payer
from toolroll.storage.table import Item, Stale, Write

# A top-up also takes this share of what the counters have left, so that few calls need one.
_SPARE = Decimal("0.01")


@dataclass(frozen=True)
class Standing:
    """One budget, as it was read."""

    used: Decimal  # by its counter, with what allowances have free
    spent: Decimal
    held: Decimal


@dataclass(frozen=True)
class _Books:
    month: Standing
    day: Standing | None
    allowances: list[Allowance]

    def left_of(self, budgets: Budgets, *taken: str) -> Budgets:
        def left(budget: Decimal, standing: Standing) -> Decimal:
            return budget - Decimal(sum(getattr(standing, name) for name in taken))

        day = left(budgets.day, self.day) if self.day and budgets.day is not None else None
        return Budgets(left(budgets.month, self.month), day)


class NoRoom(Stale):
    """An allowance could not carry the hold that it was offered. Another attempt will look further."""


@dataclass
class _Habit:
    allowance: int = 0
    released: bool = False  # It has given a hold back there since it last offered one.


@lru_cache(maxsize=1024)
def _habit(payer: Payer) -> _Habit:
    """A process goes back to the allowance that it last used, which spreads processes over them."""
    return _Habit()


def offer(project: str, hold: Hold, budgets: Budgets) -> tuple[Hold, Write] | None:
    """A hold and its write, for someone else's transaction. None unless it is likely to fit."""
    payer = _payer(project, hold)
    if not (habit := _habit(payer)).released:
        return None
    hold, habit.released = hold.model_copy(update={"allowance": habit.allowance}), False
    return hold, allowances.hold_from(payer, hold, budgets, NoRoom())


def place(project: str, hold: Hold, budgets: Budgets) -> Hold | Budgets:
    """The hold as it was placed. If it does not fit, what is unspent: holds can free up to that much."""
    payer = _payer(project, hold)
    habit = _habit(payer)
    hold = hold.model_copy(update={"allowance": habit.allowance})
    with suppress(Stale):
        table.commit(allowances.hold_from(payer, hold, budgets))
        return hold
    attempts = table.attempts()
    while True:
        attempt, books = next(attempts), _read(payer)
        # boto3 repeats a write whose answer was lost, and the repeat finds the hold already there.
        for placed in (each for allowance in books.allowances for each in allowance.holds):
            if placed.estimate.id == hold.estimate.id:
                return placed
        if hold.amount > books.left_of(budgets, "spent", "held").least:
            return books.left_of(budgets, "spent")
        chosen = _choose(payer, books, hold.amount, attempt)
        needed, unlent = max(hold.amount - chosen.free, Decimal(0)), books.left_of(budgets, "used").least
        if needed > unlent:
            _give_back(each for each in books.allowances if each.free)
            continue
        amount = min(needed + round((unlent - needed) * _SPARE, 6), unlent) if needed else needed
        if outgrown := [
            each for each in books.allowances if _is_outgrown(each, payer, budgets, books, amount)
        ]:
            _give_back(outgrown)
            continue
        hold = hold.model_copy(update={"allowance": chosen.number})
        with suppress(Stale):
            table.commit(*allowances.top_up_and_hold(payer, hold, budgets, amount))
            habit.allowance = chosen.number
            return hold


def renew(project: str, hold: Hold) -> None:
    """Stale if it has been taken for dead."""
    table.commit(allowances.renew(_payer(project, hold), hold))


def settle(project: str, hold: Hold, row: LedgerRow) -> None:
    """Write the call's row, and turn its hold into what it cost. Safe to repeat."""
    spent = ledger.add(project, row, hold.allowance or 0).against_budget
    release(project, hold, spent)
    if spent > hold.amount:  # What other allowances have free may no longer be there to spend.
        _give_back(each for each in _read(_payer(project, hold), sweep=False).allowances if not each.closed)


def release(project: str, hold: Hold, spent: Decimal = Decimal(0)) -> None:
    payer = _payer(project, hold)
    if hold.allowance is None:
        for write in allowances.release_from_counters(payer, hold, spent):
            with suppress(Stale):
                table.commit(write)
        return
    with suppress(Stale):
        allowance = table.commit_and_read(allowances.release(payer, hold, spent))
        _habit(payer).released |= _habit(payer).allowance == hold.allowance
        _settle_abandoned(project, allowances.holds_on(allowance))


def this_month(project: str) -> Standing:
    return _read(Payer.at(project, None, now())).month


def today(project: str, plan: str) -> Standing | None:
    return _read(Payer.at(project, plan, now()), sweep=False).day


def before_today(project: str, plan: str, since: date) -> Decimal:
    """What was spent or is held on the days from `since` to yesterday."""
    days = (now() - timedelta(days=n + 1) for n in range((now().date() - since).days))
    books = (_read(Payer.at(project, plan, day), sweep=False).day for day in days)
    return sum((day.spent + day.held for day in books if day), Decimal(0))


def _payer(project: str, hold: Hold) -> Payer:
    return Payer.at(project, hold.plan, hold.estimate.at)


def _read(payer: Payer, *, sweep: bool = True) -> _Books:
    """Counters first: money that moves meanwhile is then missed, and never counted twice."""
    day = (table.get(payer.day) or {}) if payer.day else None
    stored = allowances.stored(payer.project)
    found = [each for item in stored.values() if (each := Allowance.of(payer.project, item))]
    if sweep:
        holds = [hold for item in stored.values() for hold in allowances.holds_on(item)]
        over = [a for a in found if a.payer != Payer.at(payer.project, a.payer.plan, now())]
        if _settle_abandoned(payer.project, holds) + _give_back(a for a in over if not (a.holds or a.closed)):
            return _read(payer, sweep=False)
    return _Books(
        _standing(stored.get(payer.month.sk, {}), [a for a in found if a.payer.month == payer.month]),
        None if day is None else _standing(day, [each for each in found if each.payer == payer]),
        found,
    )


def _standing(counter: Item, lent_to: list[Allowance]) -> Standing:
    used, its_own = Decimal(counter.get("used", 0)), sum(h.amount for h in allowances.holds_on(counter))
    return Standing(
        used=used,
        spent=used - counter.get("lent", 0) - its_own + sum(each.spent for each in lent_to),
        held=Decimal(its_own + sum(hold.amount for each in lent_to for hold in each.holds)),
    )


def _choose(payer: Payer, books: _Books, amount: Decimal, attempt: int) -> Allowance:
    """One that has the money, or else any of enough to be half full. Each lost race looks wider."""
    own = {each.number: each for each in books.allowances if each.payer == payer}
    wanted = 1 + 2 * sum(len(each.holds) for each in own.values()) // allowances.HOLDS + attempt**2
    roomy = [
        each
        for each in (own.get(number) or Allowance(payer, number) for number in range(wanted))
        if len(each.holds) < allowances.HOLDS
    ]
    return random.choice([each for each in roomy if each.free >= amount and not attempt] or roomy)


def _is_outgrown(other: Allowance, payer: Payer, budgets: Budgets, books: _Books, amount: Decimal) -> bool:
    """Whether a top-up would pass a lower budget that `other` counts on, such as auto-replies' share."""
    if not other.taken_under or other.payer.month != payer.month:
        return False
    if other.payer == payer:
        return other.taken_under != budgets
    return other.taken_under.month < books.month.used + amount


def _give_back(idle: Iterable[Allowance]) -> int:
    returned = 0
    for allowance in idle:
        with suppress(Stale):  # It is in use.
            table.commit(*allowances.give_back(allowance))
            returned += 1
    return returned


def _settle_abandoned(project: str, holds: Iterable[Hold]) -> int:
    abandoned = [hold for hold in holds if hold.expires_at < now()]
    for hold in abandoned:
        settle(project, hold, hold.estimate)
    return len(abandoned)
