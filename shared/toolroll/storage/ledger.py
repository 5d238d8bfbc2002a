"""The ledger's rows, and their daily totals."""

import random
from collections.abc import Iterator
from datetime import date

from toolroll.domain.ledger import Amounts, DailyTotal, LedgerRow
from toolroll.domain.paging import Page, Paging
from toolroll.storage import items, pages, table, trial_costs
from toolroll.storage.table import Item, Key, Stale

# A total is raised in its row's transaction, and transactions that touch one item conflict.
_SHARDS = 8


def add(project: str, row: LedgerRow) -> LedgerRow:
    """Write a call's row unless it has one. Returns the row that stands."""
    key = Key(f"ledger#{project}", f"{row.at:%Y-%m-%d}#{row.id}")
    dimensions = {"day": f"{row.at:%Y-%m-%d}", "agent": row.agent, "model": row.model, "channel": row.channel}
    if row.plan:  # Reports take their costs from these totals too.
        dimensions |= {"plan": row.plan, "local_day": str(row.local_day)}
    total = Key(f"totals#{project}", "#".join(map(str, [*dimensions.values(), random.randrange(_SHARDS)])))
    amounts = {"calls": 1} | {name: getattr(row, name) for name in Amounts.model_fields}
    try:
        table.commit(
            table.put(key, items.pack(row), table.ABSENT),
            table.update(total, set=items.STAMP | dimensions, add=amounts),
            *trial_costs.add(project, row),
        )
    except Stale:
        if written := table.get(key):
            return items.unpack(written, LedgerRow)
    return row


def rows(project: str, first: date, last: date, paging: Paging) -> Page[LedgerRow]:
    def read(item: Item) -> LedgerRow:
        return items.unpack(item, LedgerRow)

    return pages.page(f"ledger#{project}", paging, read, low=str(first), high=f"{last}{table.LAST}")


def totals(project: str, first: date, last: date) -> Iterator[DailyTotal]:
    for item in table.query(f"totals#{project}", str(first), f"{last}{table.LAST}", batch=2000):
        yield DailyTotal(**{name: item[name] for name in DailyTotal.model_fields if name in item})
