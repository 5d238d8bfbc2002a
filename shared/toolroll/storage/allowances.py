"""The items that budgets are counted on, and the writes that move money between them.

A *counter* belongs to a project's month or to a plan's day. Its `used` is all that has been taken from
that budget, and never passes it. `lent` is the part of that which allowances still account for, and
`lent_under` has the budgets that they were taken under: see `Allowance.taken_under`.

An *allowance* is money taken from the counters in advance: `free`, in one of its holds, or `spent`.
Calls write to allowances, of which a busy project has many, so no one item or partition is hot.
"""

import time
from dataclasses import dataclass
from datetime import datetime
from decimal import Decimal
from typing import Self

from boto3.dynamodb.conditions import Attr, ConditionBase

from toolroll.domain.ledger import Budgets, Hold
from toolroll.storage import items, shards, table
from toolroll.storage.table import Item, Key, Write

HOLDS = 6  # on one allowance, since a write is billed by the size of its whole item
_PREFIX = "with#"  # It sorts after the months, so a query reads a counter before its allowances.


@dataclass(frozen=True)
class Payer:
    """A project's people in one month, or one of its plans on one day."""

    project: str
    plan: str | None
    period: str

    @classmethod
    def at(cls, project: str, plan: str | None, at: datetime) -> Self:
        return cls(project, plan, f"{at:%Y-%m-%d}" if plan else f"{at:%Y-%m}")

    @property
    def month(self) -> Key:
        return Key(partition(self.project), self.period[:7])

    @property
    def day(self) -> Key | None:
        return Key(f"{partition(self.project)}#{self.plan}", self.period) if self.plan else None

    @property
    def counters(self) -> list[Key]:
        return [key for key in (self.month, self.day) if key]

    def allowance(self, number: int) -> Key:
        shard = shards.partition(partition(self.project), number)
        return Key(shard, f"{_PREFIX}{self.period}#{self.plan or ''}#{number}")


@dataclass(frozen=True)
class Allowance:
    payer: Payer
    number: int
    free: Decimal = Decimal(0)
    spent: Decimal = Decimal(0)
    holds: tuple[Hold, ...] = ()
    closed: bool = False
    taken_under: Budgets | None = None  # What is free counts only while these are the budgets.

    @classmethod
    def of(cls, project: str, item: Item) -> Self | None:
        if not item["sk"].startswith(_PREFIX):
            return None
        _, period, plan, number = item["sk"].split("#")
        payer = Payer(project, plan or None, period)
        under = Budgets(*map(Decimal, item["budgets"].split())) if item["budgets"] else None
        return cls(payer, int(number), item["free"], item["spent"], holds_on(item), "expires" in item, under)


def partition(project: str) -> str:
    return f"spend#{project}"


def stored(project: str) -> dict[str, Item]:
    """The months' counters and all allowances, by sort key. The counters are read first."""
    found = {item["sk"]: item for item in table.query(partition(project), batch=1000)}
    if any("sharded" in item for item in found.values()):
        others = shards.query(partition(project), batch=4000, among=range(1, shards.COUNT))
        found |= {item["sk"]: item for item in others}
    return found


def holds_on(item: Item) -> tuple[Hold, ...]:
    return tuple(items.parse(text, Hold) for name, text in item.items() if name.startswith("hold_"))


def hold_from(payer: Payer, hold: Hold, budgets: Budgets, otherwise: Exception | None = None) -> Write:
    """From what its allowance has free."""
    when = Attr("free").gte(hold.amount) & Attr("budgets").eq(_spelt(budgets)) & _takes(hold)
    moved = {"free": -hold.amount, "holds": 1}
    return table.update(_key(payer, hold), when, otherwise, set=_entry(hold), add=moved)


def top_up_and_hold(payer: Payer, hold: Hold, budgets: Budgets, amount: Decimal) -> list[Write]:
    enough: ConditionBase = Attr("free").gte(hold.amount - amount)
    if amount >= hold.amount:
        enough |= table.ABSENT
    sharded = {"sharded": True} if hold.allowance else {}  # A quiet project is read in one query.
    return [
        *(
            table.update(
                counter,
                table.ABSENT | Attr("used").lte(budget - amount),
                set=items.STAMP | sharded,
                add={"used": amount, "lent": amount, "lent_under": {budget}},
            )
            for counter, budget in zip(payer.counters, budgets.each, strict=True)
        ),
        table.update(
            _key(payer, hold),
            enough & _takes(hold),
            set=items.STAMP | _entry(hold) | {"budgets": _spelt(budgets)},
            add={"free": amount - hold.amount, "holds": 1, "spent": 0},
            remove=["expires"],
        ),
    ]


def forget_budgets(counter: Key, passed: set[Decimal]) -> Write:
    return table.update(counter, Attr("used").gt(max(passed)), discard={"lent_under": passed})


def renew(payer: Payer, hold: Hold) -> Write:
    return table.update(_key(payer, hold), Attr(_name(hold)).exists(), set=_entry(hold))


def release(payer: Payer, hold: Hold, spent: Decimal) -> Write:
    moved = {"free": hold.amount - spent, "spent": spent, "holds": -1}
    return table.update(_key(payer, hold), Attr(_name(hold)).exists(), add=moved, remove=[_name(hold)])


def release_from_counters(payer: Payer, hold: Hold, spent: Decimal) -> list[Write]:
    """Format 1 kept its holds on the counters. The month comes last, since it is there that one is found."""
    moved = {"used": spent - hold.amount}
    return [
        table.update(counter, Attr(_name(hold)).exists(), add=moved, remove=[_name(hold)])
        for counter in reversed(payer.counters)
    ]


def give_back(allowance: Allowance) -> list[Write]:
    """Return what is free to the counters. An allowance that is left with nothing expires."""
    free, spent, payer = allowance.free, allowance.spent, allowance.payer
    as_read = Attr("free").eq(free) & Attr("spent").eq(spent) & Attr("holds").eq(len(allowance.holds))
    emptied = {"free": 0, "spent": 0, "budgets": ""} | (
        {} if allowance.holds else {"expires": int(time.time())}
    )
    return [
        table.update(payer.allowance(allowance.number), as_read, set=emptied),
        *(table.update(counter, add={"used": -free, "lent": -free - spent}) for counter in payer.counters),
    ]


def _key(payer: Payer, hold: Hold) -> Key:
    return payer.allowance(hold.allowance or 0)


def _name(hold: Hold) -> str:
    return f"hold_{hold.estimate.id}"


def _entry(hold: Hold) -> Item:
    return {_name(hold): hold.model_dump_json(exclude_defaults=True)}


def _takes(hold: Hold) -> ConditionBase:
    return (table.ABSENT | Attr("holds").lt(HOLDS)) & Attr(_name(hold)).not_exists()


def _spelt(budgets: Budgets) -> str:
    return " ".join(map(str, budgets.each))
