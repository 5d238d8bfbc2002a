"""The five collections: one partition per project and collection, sorted by id and so by age."""

from collections.abc import Callable, Iterator
from typing import Any

from boto3.dynamodb.conditions import Attr

from toolroll.documents.collections import Agent, Collection, R, Record
from toolroll.documents.paging import Page, Paging
from toolroll.documents.preparation import Prepared
from toolroll.storage import items, needs, pages, preparation, table
from toolroll.storage.slots import Slot
from toolroll.storage.table import Item, Key, Write


def _partition(collection: Collection[Any], project: str) -> str:
    return f"{collection.name}#{project}"


def _open(collection: Collection[R], item: Item) -> R:
    found = items.unpack(item, collection.record)
    return found.model_copy(update=dict(preparation.prepared(item))) if isinstance(found, Agent) else found


def record(collection: Collection[R], project: str, id: str) -> Slot[R]:
    return Slot(Key(_partition(collection, project), id), lambda item: _open(collection, item))


def page(collection: Collection[R], project: str, paging: Paging, wanted: Callable[[R], bool]) -> Page[R]:
    def read(item: Item) -> R | None:
        return found if wanted(found := _open(collection, item)) else None

    return pages.page(_partition(collection, project), paging, read)


def every(collection: Collection[R], project: str) -> Iterator[R]:
    return (_open(collection, item) for item in table.query(_partition(collection, project)))


def save(collection: Collection[Any], new: Record, beside: Item | None = None) -> Write:
    item = items.pack(new, exclude=set(Prepared.model_fields)) | (beside or {})
    return items.revise(record(collection, new.owner, new.id).key, item, new.revision)


def remove(collection: Collection[Any], old: Record) -> Write:
    unchanged = Attr("revision").eq(old.revision)
    return table.delete(record(collection, old.owner, old.id).key, unchanged & needs.UNNEEDED)
