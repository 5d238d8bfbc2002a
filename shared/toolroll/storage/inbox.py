"""The inbox: four lists in order of last activity, and their counts.

A chat is in exactly one list, so every view is a merge of some of them, and costs the same however many
chats the others hold. The counts are spread over a few items, so that no item is in every transaction.
"""

import heapq
import json
import zlib
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from typing import get_args

from toolroll.domain.conversation import Listing, ListName
from toolroll.domain.inbox import InboxEntry
from toolroll.storage import items, shards, table
from toolroll.storage.table import Item, Key, Write

_COUNTERS = 64  # Together they are two read units.
_OPEN_SHARDS = 4  # Only that list moves as fast as agents answer.
_OLD_ENTRIES = "chat_"  # Format 1 kept its entries beside the counters, in order of creation.


@dataclass(frozen=True)
class Tally:
    lists: Counter[str]
    assigned: Counter[str]  # open chats, by user
    version: int
    has_old_entries: bool


def listing_of(entry: InboxEntry) -> Listing:
    position = f"{entry.last_at:%Y%m%d%H%M%S%f}#{entry.id}"
    if entry.status == "closed":
        return Listing(list="closed", position=position, assignee=None)
    name: ListName = "attention" if entry.attention else "assigned" if entry.assignee else "open"
    return Listing(list=name, position=position, assignee=entry.assignee)


def relist(project: str, old: Listing | None, entry: InboxEntry, *, is_new: bool) -> list[Write]:
    key = _key(project, new := listing_of(entry))
    before = _key(project, old) if old else None if is_new else _old_key(project, entry.id)
    dropped = [table.delete(before)] if before and before != key else []
    return [table.put(key, items.pack(entry, terse=True)), *dropped, _count(project, entry.id, old, new)]


def unlist(project: str, chat: str, old: Listing | None) -> list[Write]:
    """Stale if the chat has moved since `old` was read."""
    key = _key(project, old) if old else _old_key(project, chat)
    return [table.delete(key, table.PRESENT), _count(project, chat, old, None)]


def walk(project: str, lists: Iterable[ListName], start: str | None, batch: int) -> Iterator[InboxEntry]:
    """Latest activity first, from the position `start`."""
    queries = [
        shards.query(
            f"inbox#{project}#{name}",
            high=start or table.LAST,
            descending=True,
            batch=batch,
            among=range(_shards_of(name)),
        )
        for name in lists
    ]
    seen = set()  # A chat can move from one list to another between two reads.
    for item in heapq.merge(*queries, key=lambda item: item["sk"], reverse=True):
        if (entry := items.unpack(item, InboxEntry)).id not in seen:
            seen.add(entry.id)
            yield entry


def tally(project: str) -> Tally:
    """One small read."""
    stored = list(islice(table.query(f"inbox#{project}", batch=_COUNTERS + 1), _COUNTERS + 1))
    sums = Counter[str]()
    for item in (item for item in stored if item["sk"] < _OLD_ENTRIES):
        sums.update({name: int(value) for name, value in item.items() if name not in Key._fields})
    return Tally(
        Counter({name: sums[name] for name in get_args(ListName)}),
        Counter({name.removeprefix("to:"): n for name, n in sums.items() if name.startswith("to:")}),
        sums["changes"],
        any(item["sk"] >= _OLD_ENTRIES for item in stored),
    )


def old_entries(project: str) -> Iterator[str]:
    """The chats that format 1 stored and that no list has yet, newest first."""
    return (item["sk"] for item in table.query(f"inbox#{project}", _OLD_ENTRIES, descending=True))


def drop_old_entry(project: str, chat: str) -> None:
    table.commit(table.delete(_old_key(project, chat)))


def unfinished(project: str) -> list[str]:
    old = (json.loads(item["document"]) for item in table.query(f"inbox#{project}", _OLD_ENTRIES))
    listed = walk(project, get_args(ListName), None, 1000)
    return [each["chat"] for each in old if each["in_progress"]] + [e.id for e in listed if e.in_progress]


def _key(project: str, listing: Listing) -> Key:
    shard = zlib.crc32(listing.position.partition("#")[2].encode()) % _shards_of(listing.list)
    return Key(shards.partition(f"inbox#{project}#{listing.list}", shard), listing.position)


def _shards_of(name: ListName) -> int:
    return _OPEN_SHARDS if name == "open" else 1


def _old_key(project: str, chat: str) -> Key:
    return Key(f"inbox#{project}", chat)


def _count(project: str, chat: str, old: Listing | None, new: Listing | None) -> Write:
    def counted_as(listing: Listing | None) -> list[str]:
        return [listing.list, *([f"to:{listing.assignee}"] if listing.assignee else [])] if listing else []

    changes = Counter(["changes", *counted_as(new)])
    changes.subtract(counted_as(old))
    added: Item = {name: amount for name, amount in changes.items() if amount}
    counter = Key(f"inbox#{project}", f"{zlib.crc32(chat.encode()) % _COUNTERS:02}")
    return table.update(counter, set=items.STAMP, add=added)
