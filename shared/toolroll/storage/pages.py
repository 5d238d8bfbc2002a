"""Paging through a partition."""

from collections.abc import Callable, Iterator
from itertools import islice
from typing import TypeVar

from toolroll.domain import limits
from toolroll.domain.paging import Page, Paging
from toolroll.storage import items, table
from toolroll.storage.table import Item

T = TypeVar("T")


def page(
    pk: str,
    paging: Paging,
    read: Callable[[Item], T | None],
    *,
    low: str = " ",
    high: str = table.LAST,
    newest_first: bool = True,
    complete: Callable[[list[Item]], list[Item]] = list,
    query: Callable[..., Iterator[Item]] = table.query,
) -> Page[T]:
    """One page. `read` returns None for an item that the caller does not want.

    A page ends early once it is heavy or a filter has looked at many items, so only a null cursor
    means that there is no more.
    """
    if start := paging.position():
        low, high = (low, min(high, start)) if newest_first else (max(low, start), high)
    found: list[T] = []
    weight = 0
    batch = max(paging.limit + 1, 50)
    stored = completed(query(pk, low, high, descending=newest_first, batch=batch), complete, batch)
    for examined, item in enumerate(stored):
        full = len(found) == paging.limit or (found and weight + items.size(item) > limits.PAGE_BYTES)
        value = read(item)
        if examined >= limits.PAGE_EXAMINED or (full and value is not None):
            return Page(items=found, next_cursor=Paging.cursor_at(item["sk"]))
        if value is not None:
            found.append(value)
            weight += items.size(item)
    return Page(items=found)


def completed(
    stored: Iterator[Item], complete: Callable[[list[Item]], list[Item]], batch: int
) -> Iterator[Item]:
    """Items with what they point at, which is fetched a batch at a time."""
    while some := list(islice(stored, batch)):
        yield from complete(some)
