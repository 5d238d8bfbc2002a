"""Runs, in one partition per project."""

from collections.abc import Callable

from toolroll.documents.paging import Page, Paging
from toolroll.documents.runs import Run
from toolroll.storage import items, pages, table
from toolroll.storage.slots import Slot, slot
from toolroll.storage.table import Item, Write


def run(project: str, id: str) -> Slot[Run]:
    return slot(f"runs#{project}", id, Run)


def page(project: str, paging: Paging, wanted: Callable[[str, str | None], bool]) -> Page[Run]:
    """`wanted` is given a run's user and agent, which are known without fetching a large run."""

    def read(item: Item) -> Run | None:
        return items.unpack(item, Run) if wanted(item["user"], item["agent"]) else None

    return pages.page(f"runs#{project}", paging, read)


def folder(project: str, id: str) -> str:
    return f"runs/{project}/{id}"


def save(project: str, state: Run) -> Write:
    item = items.pack(state, folder(project, state.id)) | {"user": state.user, "agent": state.agent}
    return table.put(run(project, state.id).key, item)
