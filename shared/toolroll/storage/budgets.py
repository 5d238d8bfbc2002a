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
# Higher numbers take less, or the hundreds that a rush needs would take it all.
_SPARE = Decimal("0.01")
_ROOMY = allowances.HOLDS // 2  # With no more holds than this, an allowance is given to another process.


@dataclass(frozen=True)
class Standing:
    """One budget, as it was read."""

    used: Decimal  # by its counter, with what allowances have free
    spent: Decimal
    held: Decimal
    lent_under: set[Decimal]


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
        attempt, numbers = next(attempts), _some_numbers()
        books = _glance(payer, hold, budgets, numbers) or _read(payer)
        # boto3 repeats a write whose answer was lost, and the repeat finds the hold already there.
        for placed in (each for allowance in books.allowances for each in allowance.holds):
            if placed.estimate.id == hold.estimate.id:
                return placed
        if hold.amount > books.left_of(budgets, "spent", "held").least:
            return books.left_of(budgets, "spent")
        chosen = _choose(payer, books, hold.amount, numbers, attempt)
        needed, unlent = max(hold.amount - chosen.free, Decimal(0)), books.left_of(budgets, "used").least
        if needed > unlent:
            _give_back(each for each in books.allowances if each.free)
            continue
        spare = round((unlent - needed) * _SPARE / (1 + chosen.number // 8), 6)
        amount = min(needed + spare, unlent) if needed else needed
        if outgrown := [
            each for each in books.allowances if _is_outgrown(each, payer, budgets, books, amount)
        ]:
            _give_back(outgrown)
            continue
        hold = hold.model_copy(update={"allowance": chosen.number})
        with suppress(Stale):
            _forget_passed_budgets(payer, books)
            if needed or not chosen.taken_under:
                table.commit(*allowances.top_up_and_hold(payer, hold, budgets, amount))
            else:
                table.commit(allowances.hold_from(payer, hold, budgets))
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


def _some_numbers() -> list[int]:
    """Two from each doubling. However many allowances are busy, some of these are just past them."""
    return sorted({0, *(random.randrange(2**power, 2 ** (power + 1)) for power in [*range(11)] * 2)})


def _glance(payer: Payer, hold: Hold, budgets: Budgets, numbers: list[int]) -> _Books | None:
    """The counters and a few allowances. None where the others matter: near a budget, or to be swept."""
    keys = [payer.allowance(number) for number in (hold.allowance or 0, *numbers)]
    stored = table.get_many([*payer.counters, *keys])
    if any(counter not in stored for counter in payer.counters):
        return None
    if any(each.expires_at < now() for item in stored.values() for each in allowances.holds_on(item)):
        return None
    found = [each for item in stored.values() if (each := Allowance.of(payer.project, item))]
    month, *day = standings = [_standing(stored[counter], found) for counter in payer.counters]
    books = _Books(month, day[0] if day else None, found)
    most = hold.amount + max(books.left_of(budgets, "used").least, Decimal(0)) * _SPARE
    is_near = any(
        standing.used + most > min({budget, *standing.lent_under})
        for standing, budget in zip(standings, budgets.each, strict=True)
    )
    return None if is_near else books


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
        lent_under=counter.get("lent_under", set()),
    )


def _choose(payer: Payer, books: _Books, amount: Decimal, numbers: list[int], attempt: int) -> Allowance:
    """One with room and money, or else the first with room. Each lost race looks wider."""
    own = {each.number: each for each in books.allowances if each.payer == payer}
    funded = [each for each in own.values() if len(each.holds) <= _ROOMY and each.free >= amount]
    seen = [own.get(number) or Allowance(payer, number) for number in numbers]
    seen.sort(key=lambda each: max(len(each.holds), _ROOMY))
    return random.choice(funded if funded and not attempt else seen[: 1 + 3 * attempt])


def _is_outgrown(other: Allowance, payer: Payer, budgets: Budgets, books: _Books, amount: Decimal) -> bool:
    """Whether a top-up would pass a lower budget that `other` counts on, such as auto-replies' share."""
    if not other.taken_under or other.payer.month != payer.month:
        return False
    if other.payer == payer:
        return other.taken_under != budgets
    return other.taken_under.month < books.month.used + amount


def _forget_passed_budgets(payer: Payer, books: _Books) -> None:
    """Once nothing is outgrown. Until then, every glance would find the counter near a budget."""
    for counter, standing in zip(payer.counters, (books.month, books.day), strict=False):
        if standing and (passed := {each for each in standing.lent_under if each < standing.used}):
            table.commit(allowances.forget_budgets(counter, passed))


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
