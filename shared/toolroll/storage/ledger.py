"""The ledger's rows, their daily totals, and each month's count against the budget.

A call first puts a hold on the month for the most that it can cost, so concurrent calls cannot
overspend together. The hold carries the row to write if the call never reports back, so a killed
process still leaves exactly one.
"""

import random
from collections.abc import Iterator
from contextlib import suppress
from datetime import date, datetime
from decimal import Decimal

from boto3.dynamodb.conditions import Attr

from toolroll.documents.base import now
from toolroll.documents.ledger import Amounts, DailyTotal, Hold, LedgerRow
from toolroll.documents.paging import Page, Paging
from toolroll.storage import items, pages, table
from toolroll.storage.table import Item, Key, Stale

# A total is raised in its row's transaction, and transactions that touch one item conflict.
_SHARDS = 8


def _month(project: str, at: datetime) -> Key:
    return Key(f"spend#{project}", f"{at:%Y-%m}")


def _attribute(hold: Hold) -> str:
    return f"hold_{hold.estimate.id}"


def _row_key(project: str, row: LedgerRow) -> Key:
    return Key(f"ledger#{project}", f"{row.at:%Y-%m-%d}#{row.id}")


def _day(project: str, plan: str, at: datetime) -> Key:
    return Key(f"spend#{project}#{plan}", f"{at:%Y-%m-%d}")


def place(project: str, hold: Hold, budget: Decimal, daily_budget: Decimal = Decimal(0)) -> bool:
    """Set the hold's amount aside, unless that would pass the month's budget or its plan's daily one."""
    if not (month := _set_aside(_month(project, hold.estimate.at), hold, budget)):
        return False
    _settle_abandoned(project, month)
    if hold.plan and not _set_aside(_day(project, hold.plan, hold.estimate.at), hold, daily_budget):
        release(project, hold)
        return False
    return True


def _set_aside(key: Key, hold: Hold, budget: Decimal) -> Item | None:
    if hold.amount > budget:
        return None
    fits = Attr("used").not_exists() | Attr("used").lte(budget - hold.amount)
    held = items.STAMP | {_attribute(hold): hold.model_dump_json()}
    try:
        return table.commit_and_read(
            table.update(key, fits & Attr(_attribute(hold)).not_exists(), set=held, add={"used": hold.amount})
        )
    except Stale:
        # boto3 repeats a write whose answer was lost, and the repeat finds the hold already there.
        return item if _attribute(hold) in (item := table.get(key) or {}) else None


def settle(project: str, hold: Hold, row: LedgerRow) -> None:
    """Write the call's row, and turn its hold into what it cost. Safe to repeat."""
    key = _row_key(project, row)
    dimensions = {"day": f"{row.at:%Y-%m-%d}", "agent": row.agent, "model": row.model, "channel": row.channel}
    total = Key(f"totals#{project}", "#".join(map(str, [*dimensions.values(), random.randrange(_SHARDS)])))
    amounts = {"calls": 1} | {name: getattr(row, name) for name in Amounts.model_fields}
    try:
        table.commit(
            table.put(key, items.pack(row), table.ABSENT),
            table.update(total, set=items.STAMP | dimensions, add=amounts),
        )
    except Stale:
        if written := table.get(key):
            row = items.unpack(written, LedgerRow)
    release(project, hold, row.against_budget)


def release(project: str, hold: Hold, spent: Decimal = Decimal(0)) -> None:
    name, at = _attribute(hold), hold.estimate.at
    # The month last, because it is there that a hold which was left behind is found.
    for key in [*([_day(project, hold.plan, at)] if hold.plan else []), _month(project, at)]:
        with suppress(Stale):
            table.commit(
                table.update(key, Attr(name).exists(), add={"used": spent - hold.amount}, remove=[name])
            )


def used_today(project: str, plan: str) -> Decimal:
    return Decimal((table.get(_day(project, plan, now())) or {}).get("used", 0))


def used(project: str) -> Decimal:
    """This month's count against the budget, once the calls that died have been settled."""
    this_month = _month(project, now())
    months = {item["sk"]: item for item in table.query(this_month.pk)}
    if sum(_settle_abandoned(project, month) for month in months.values()):
        return used(project)
    return Decimal(months.get(this_month.sk, {}).get("used", 0))


def rows(project: str, first: date, last: date, paging: Paging) -> Page[LedgerRow]:
    def read(item: Item) -> LedgerRow:
        return items.unpack(item, LedgerRow)

    return pages.page(f"ledger#{project}", paging, read, low=str(first), high=f"{last}{table.LAST}")


def totals(project: str, first: date, last: date) -> Iterator[DailyTotal]:
    for item in table.query(f"totals#{project}", str(first), f"{last}{table.LAST}", batch=2000):
        yield DailyTotal(**{name: item[name] for name in DailyTotal.model_fields})


def _settle_abandoned(project: str, month: Item) -> int:
    holds = [items.parse(text, Hold) for name, text in month.items() if name.startswith("hold_")]
    abandoned = [hold for hold in holds if hold.expires_at < now()]
    for hold in abandoned:
        settle(project, hold, hold.estimate)
    return len(abandoned)
