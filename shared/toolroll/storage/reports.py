"""The reports' counters: a few items for each day, plan and agent. They name no chat and no customer."""

import zlib
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from datetime import date

from toolroll.domain.counting import Counted, counters_of
from toolroll.domain.reports import DailyCounters
from toolroll.storage import items, table
from toolroll.storage.table import Key, Write

# A counter is raised in its chat's transaction, and transactions that touch one item conflict.
_SHARDS = 32
_NOT_COUNTERS = {*Key._fields, *items.STAMP}


def recount(
    project: str, plan: str, chat: str, old: Sequence[Counted], new: Sequence[Counted]
) -> list[Write]:
    """None, if they count as they did."""
    changes = defaultdict[str, Counter[str]](Counter)
    shard = zlib.crc32(chat.encode()) % _SHARDS
    for conversations, apply in ((new, Counter.update), (old, Counter.subtract)):
        for each in conversations:
            apply(changes[f"{each.day}#{plan}#{each.agent}#{shard}"], counters_of(each))
    return [
        table.update(Key(f"reports#{project}", name), set=items.STAMP, add=added)
        for name, change in changes.items()
        if (added := {counter: amount for counter, amount in change.items() if amount})
    ]


def counters(project: str, first: date, last: date) -> Iterator[DailyCounters]:
    for item in table.query(f"reports#{project}", str(first), f"{last}{table.LAST}", batch=5000):
        day, plan, agent, _ = item["sk"].split("#")
        amounts = Counter({name: int(value) for name, value in item.items() if name not in _NOT_COUNTERS})
        yield DailyCounters(date.fromisoformat(day), plan, agent, amounts)


def first_day(project: str) -> date | None:
    item = next(table.query(f"reports#{project}", batch=1), None)
    return date.fromisoformat(item["sk"].partition("#")[0]) if item else None
