"""The five collections: one partition per project and collection, sorted by id and so by age."""

from collections.abc import Callable, Iterator
from typing import Any

from boto3.dynamodb.conditions import Attr

from toolroll.documents.collections import Collection, R, Record
from toolroll.documents.paging import Page, Paging
from toolroll.storage import items, pages, table
from toolroll.storage.slots import Slot, slot
from toolroll.storage.table import Item, Write


def _partition(collection: Collection[Any], project: str) -> str:
    return f"{collection.name}#{project}"


def record(collection: Collection[R], project: str, id: str) -> Slot[R]:
    return slot(_partition(collection, project), id, collection.record)


def page(collection: Collection[R], project: str, paging: Paging, wanted: Callable[[R], bool]) -> Page[R]:
    def read(item: Item) -> R | None:
        found = items.unpack(item, collection.record)
        return found if wanted(found) else None

    return pages.page(_partition(collection, project), paging, read)


def every(collection: Collection[R], project: str) -> Iterator[R]:
    return (items.unpack(item, collection.record) for item in table.query(_partition(collection, project)))


def save(collection: Collection[Any], new: Record) -> Write:
    """Holds only if the stored record is the revision before this one."""
    key = record(collection, new.owner, new.id).key
    item = items.pack(new) | {"revision": new.revision}
    if new.revision == 1:
        return table.put(key, item, table.ABSENT)
    return table.update(key, Attr("revision").eq(new.revision - 1), set=item)


def remove(collection: Collection[Any], old: Record) -> Write:
    return table.delete(record(collection, old.owner, old.id).key, Attr("revision").eq(old.revision))
