"""Spreading what every turn of a project writes over several partitions.

A partition takes 1,000 write units a second, and DynamoDB cannot split one whose keys only ever grow, as
ids and times do. Shard 0 is the plain partition, where format 1 kept everything.
"""

import heapq
from collections.abc import Iterator
from functools import partial
from itertools import chain, islice

from toolroll.domain.deadline import at_once
from toolroll.storage import table
from toolroll.storage.table import Item

COUNT = 8  # Stored keys depend on it.


def partition(pk: str, number: int) -> str:
    return f"{pk}#{shard}" if (shard := number % COUNT) else pk


def query(
    pk: str,
    low: str = " ",
    high: str = table.LAST,
    *,
    descending: bool = False,
    batch: int = 200,
    among: range = range(COUNT),
) -> Iterator[Item]:
    """As `table.query`, over these shards. Their first pages are fetched at the same time."""
    share = min(batch, batch * 2 // len(among) + 1)
    each = [table.query(partition(pk, n), low, high, descending=descending, batch=share) for n in among]
    firsts = at_once([partial(list[Item], islice(shard, 1)) for shard in each])
    yield from heapq.merge(*map(chain, firsts, each), key=lambda item: item["sk"], reverse=descending)
