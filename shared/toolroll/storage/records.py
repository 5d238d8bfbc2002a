"""The five collections: one partition per project and collection, sorted by id and so by age.

An item holds either a record or a pointer to another project's.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Any, Generic

from boto3.dynamodb.conditions import Attr

from toolroll.domain.collections import Agent, Collection, R, Record
from toolroll.domain.consent import Consent
from toolroll.domain.creation import Prepared
from toolroll.domain.paging import Page, Paging
from toolroll.domain.sharing import Pointer
from toolroll.storage import creation, items, pages, references, table
from toolroll.storage.slots import Slot
from toolroll.storage.table import Item, Key, Write


@dataclass(frozen=True)
class Resolved(Generic[R]):
    """What a project holds under an id. A pointer with no record has lost its original."""

    record: R | None
    pointer: Pointer | None = None


def key(collection: Collection[Any], project: str, id: str) -> Key:
    return Key(f"{collection.name}#{project}", id)


def record(collection: Collection[R], project: str, id: str) -> Slot[R]:
    """A project's own record. A pointer does not count."""
    return Slot(
        key(collection, project, id), lambda item: None if "owner" in item else _open(collection, item)
    )


def entry(collection: Collection[Any], project: str, id: str) -> Slot[Item]:
    """A record or a pointer, to hand to `follow`."""
    return Slot(key(collection, project, id), lambda item: item)


def follow(collection: Collection[R], entries: Iterable[Item | None]) -> dict[str, Resolved[R]]:
    """By id. It takes one more round trip if there is a pointer among them."""
    found = with_originals([item for item in entries if item])
    return {item["sk"]: _held(collection, item) for item in found}


def held(collection: Collection[R], project: str, id: str) -> Resolved[R] | None:
    return follow(collection, [entry(collection, project, id).read()]).get(id)


def page(collection: Collection[R], project: str, paging: Paging, wanted: Callable[[R], bool]) -> Page[R]:
    def read(item: Item) -> R | None:
        found = _held(collection, item).record
        return found if found and wanted(found) else None

    return pages.page(key(collection, project, "").pk, paging, read, complete=with_originals)


def every(collection: Collection[R], project: str) -> Iterator[Resolved[R]]:
    stored = table.query(key(collection, project, "").pk)
    return (_held(collection, item) for item in pages.completed(stored, with_originals, 100))


def save(collection: Collection[Any], new: Record, beside: Item | None = None) -> Write:
    kept_beside = Prepared.model_fields if isinstance(new, Prepared) else ()
    item = items.pack(new, exclude={"via", *kept_beside}) | (beside or {})
    return items.revise(key(collection, new.owner, new.id), item, new.revision)


def remove(collection: Collection[Any], old: Record) -> Write:
    return table.delete(
        key(collection, old.owner, old.id), Attr("revision").eq(old.revision) & references.UNNEEDED
    )


def with_originals(entries: list[Item]) -> list[Item]:
    def target(item: Item) -> Key:
        return Key(f"{item.get('collection') or item['pk'].partition('#')[0]}#{item['owner']}", item["sk"])

    originals = table.get_many(target(item) for item in entries if "owner" in item)
    return [item | {"original": originals.get(target(item))} if "owner" in item else item for item in entries]


def original_of(collection: Collection[R], item: Item) -> R | None:
    original = item["original"]
    if not original or ("listing" in item and item["listing"] != original.get("listing")):
        return None
    return _open(collection, original)


def _held(collection: Collection[R], item: Item) -> Resolved[R]:
    if "owner" not in item:
        return Resolved(_open(collection, item))
    pointer = Pointer(
        id=item["sk"],
        owner=item["owner"],
        listing=item.get("listing"),
        asked_for="asked_for" in item,
        consent=items.parse(item["consent"], Consent) if "consent" in item else None,
    )
    original = original_of(collection, item)
    return Resolved(original and original.as_received("install" if pointer.listing else "share"), pointer)


def _open(collection: Collection[R], item: Item) -> R:
    found = items.unpack(item, collection.record)
    return found.model_copy(update=dict(creation.prepared(item))) if isinstance(found, Agent) else found
