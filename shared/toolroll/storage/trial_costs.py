"""What each trial has cost. It is raised with each ledger row, so it has the calls that died too."""

import random
from collections import defaultdict
from collections.abc import Collection
from decimal import Decimal

from toolroll.domain import limits
from toolroll.domain.ledger import LedgerRow
from toolroll.storage import items, table
from toolroll.storage.table import Key, Write


def add(project: str, row: LedgerRow) -> list[Write]:
    if not row.trial:
        return []
    # Past the daily totals, in as many parts as the trial has calls at once.
    key = Key(f"totals#{project}", f"{row.trial}#{random.randrange(limits.TRIAL_CONCURRENCY)}")
    expiry = items.expiry(row.at, limits.EVIDENCE_DAYS)
    return [table.update(key, set=items.STAMP | expiry, add={"cost_usd": row.cost_usd})]


def of(project: str, trials: Collection[str]) -> dict[str, Decimal]:
    costs = defaultdict[str, Decimal](Decimal)
    for part in table.query(f"totals#{project}", min(trials), max(trials) + table.LAST, batch=2_000):
        costs[part["sk"].partition("#")[0]] += part["cost_usd"]
    return {id: costs[id] for id in trials}
