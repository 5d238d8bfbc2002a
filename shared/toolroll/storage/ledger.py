"""The ledger's rows, and their daily totals."""

from collections.abc import Iterator
from datetime import date

from toolroll.domain.ledger import Amounts, DailyTotal, LedgerRow
from toolroll.domain.paging import Page, Paging
from toolroll.storage import items, pages, shards, table, trial_costs
from toolroll.storage.table import Item, Key, Stale

# A total is raised in its row's transaction, and transactions that touch one item conflict.
_TOTALS = 64


def add(project: str, row: LedgerRow, allowance: int = 0) -> LedgerRow:
    """Write a call's row unless it has one. Returns the row that stands.

    A project has more allowances the more calls it makes at once, so their numbers spread rows and totals.
    """
    key = Key(shards.partition(f"ledger#{project}", allowance), f"{row.at:%Y-%m-%d}#{row.id}")
    dimensions = {"day": f"{row.at:%Y-%m-%d}", "agent": row.agent, "model": row.model, "channel": row.channel}
    if row.plan:  # Reports take their costs from these totals too.
        dimensions |= {"plan": row.plan, "local_day": str(row.local_day)}
    name = "#".join(map(str, [*dimensions.values(), allowance % _TOTALS]))
    total = Key(shards.partition(f"totals#{project}", allowance), name)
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

    low, high = str(first), f"{last}{table.LAST}"
    return pages.page(f"ledger#{project}", paging, read, low=low, high=high, query=shards.query)


def totals(project: str, first: date, last: date) -> Iterator[DailyTotal]:
    for item in shards.query(f"totals#{project}", str(first), f"{last}{table.LAST}", batch=2000):
        yield DailyTotal(**{name: item[name] for name in DailyTotal.model_fields if name in item})
