"""Runs, in a project's shards."""

import random
import re
from collections.abc import Callable, Iterator
from itertools import islice

from toolroll.domain import limits
from toolroll.domain.base import new_id
from toolroll.domain.collections import CHATS
from toolroll.domain.paging import Page, Paging
from toolroll.domain.runs import TRIAL_RUN, Run, StoredRun
from toolroll.storage import bucket, items, pages, records, shards, table, traces
from toolroll.storage.chats import ChatStore
from toolroll.storage.slots import Slot
from toolroll.storage.table import Item, Key, Write

_LAST_REAL = f"run_{table.LAST}"
_SHARDED = re.compile("run_[0-9a-f]{24}([0-9])")


def new_run_id() -> str:
    """Its last digit names its shard. The ids of format 1 and of trials have none, and are in the first."""
    return f"{new_id('run')}{random.randrange(shards.COUNT)}"


def run(project: str, id: str) -> Slot[StoredRun]:
    shard = int(found[1]) if (found := _SHARDED.fullmatch(id)) else 0
    key = Key(shards.partition(f"runs#{project}", shard), id)
    return Slot(key, lambda item: None if items.has_expired(item) else _open(item))


def _open(item: Item) -> StoredRun:
    found = items.unpack(item, StoredRun)
    proposals = [
        each.model_copy(update={"applied": item.get(f"applied_{n}")})
        for n, each in enumerate(found.proposals)
    ]
    return found.model_copy(update={"proposals": proposals})


def mark_applied(project: str, id: str, proposal: int, record: str) -> Write:
    """Beside the document, so that two proposals can be applied at once."""
    return table.update(run(project, id).key, table.PRESENT, set={f"applied_{proposal}": record})


def page(
    project: str,
    paging: Paging,
    wanted: Callable[[str, str | None], bool],
    shown: Callable[[StoredRun], Run | None],
) -> Page[Run]:
    """`wanted` is given a run's user and agent, which are known without fetching a large run."""

    def read(item: Item) -> Run | None:
        return shown(_open(item)) if wanted(item["user"], item["agent"]) else None

    return pages.page(f"runs#{project}", paging, read, high=_LAST_REAL, query=shards.query)


def latest_of(project: str, agent: str) -> Iterator[StoredRun]:
    stored = islice(shards.query(f"runs#{project}", high=_LAST_REAL, descending=True), limits.PAGE_EXAMINED)
    return (_open(item) for item in stored if item["agent"] == agent)


def folder(project: str, id: str) -> str:
    return f"{'trials' if id.startswith(TRIAL_RUN) else 'runs'}/{project}/{id}"


def save(project: str, state: StoredRun) -> Write:
    overflow = None if state.text_removed else folder(project, state.id)
    item = items.pack(state, overflow, terse=True) | {"user": state.user, "agent": state.agent}
    item |= items.expiry(state.created_at, limits.EVIDENCE_DAYS) if state.id.startswith(TRIAL_RUN) else {}
    return table.put(run(project, state.id).key, item)


def remove_text(project: str, id: str) -> None:
    """Safe to repeat. A run that is still going does this for itself when it ends."""
    if (found := run(project, id).read()) and not found.text_removed:
        table.commit(save(project, found.without_text()))
    if found and records.record(CHATS, project, found.chat).read():
        traces.erase_from(ChatStore(project, found.chat), id)
    _remove_objects(project, id)


def remove(project: str, id: str) -> None:
    table.commit(table.delete(run(project, id).key))
    _remove_objects(project, id)


def _remove_objects(project: str, id: str) -> None:
    bucket.delete([traces.key(project, id), *bucket.keys_in(folder(project, id))])
