"""List, create, read, change and delete: one implementation for all five collections."""

from collections.abc import Mapping
from typing import Any

from pydantic import ValidationError

from toolroll.documents.access import Caller, forbidden
from toolroll.documents.base import new_id, now
from toolroll.documents.collections import CHATS, Agent, Chat, Collection, Fields, R, Record
from toolroll.documents.messages import Message
from toolroll.documents.paging import Page, Paging
from toolroll.documents.problems import Problem, invalid, not_found
from toolroll.records import checks, needs, preparation
from toolroll.storage import purges, receipts, records, table
from toolroll.storage.chats import ChatStore
from toolroll.storage.preparation import asking, folder
from toolroll.storage.purges import Purge
from toolroll.storage.receipts import AlreadyDone, Receipt
from toolroll.storage.table import Item, Write


def list_records(caller: Caller, collection: Collection[R], paging: Paging, q: str = "") -> Page[R]:
    def wanted(record: R) -> bool:
        return may_read(caller, record) and q.casefold() in record.name.casefold()

    return records.page(collection, caller.project, paging, wanted)


def get_record(caller: Caller, collection: Collection[R], id: str) -> R:
    return readable(caller, collection, id, records.record(collection, caller.project, id).read())


def list_messages(caller: Caller, chat: str, paging: Paging) -> Page[Message]:
    return ChatStore(get_record(caller, CHATS, chat).owner, chat).messages(paging)


def create_record(
    caller: Caller, collection: Collection[R], fields: Fields, receipt: Receipt | None = None
) -> R:
    record = draft(caller, collection, fields)
    _require_right_to_write(caller, collection, record)
    try:
        return _store(caller, collection, None, record, receipt)
    except AlreadyDone as done:
        return get_record(caller, collection, done.made())


def change_record(
    caller: Caller,
    collection: Collection[R],
    id: str,
    changes: Mapping[str, Any],
    if_match: int | None = None,
) -> R:
    """Change the given fields. Null puts a field back to its default."""

    def attempt() -> R:
        old = for_writing(caller, collection, id, if_match)
        given = old.model_dump(include=set(collection.fields.model_fields)) | dict(changes)
        known = list(collection.fields.model_fields)
        try:
            fields = collection.fields.model_validate(
                {name: value for name, value in given.items() if value is not None or name not in known}
            )
        except ValidationError as error:
            raise invalid(error.errors(), known) from None
        return _revise(caller, collection, old, fields)

    return table.until_it_lands(attempt)


def replace_record(
    caller: Caller, collection: Collection[R], id: str, fields: Fields, if_match: int | None = None
) -> R:
    return table.until_it_lands(
        lambda: _revise(caller, collection, for_writing(caller, collection, id, if_match), fields)
    )


def delete_record(caller: Caller, collection: Collection[Any], id: str, if_match: int | None = None) -> None:
    def attempt() -> None:
        old = for_writing(caller, collection, id, if_match)
        needs.require_unneeded(old.owner, collection.kind, records.record(collection, old.owner, id).key)
        writes = [records.remove(collection, old), *needs.changes(old, None)]
        if isinstance(old, Agent):
            writes.append(purges.note(old.owner, "records", Purge(folders=[folder(old.owner, old.id)])))
        if isinstance(old, Chat):
            chat = ChatStore(old.owner, old.id)
            purge = Purge(partitions=[chat.partition], folders=[chat.folder])
            # Without its lease, a turn in progress stops and adds nothing more to the chat.
            writes += [table.delete(chat.holder.key), purges.note(old.owner, "records", purge)]
        table.commit(*writes)

    table.until_it_lands(attempt)
    purges.carry_on(caller.project, "records")


def may_read(caller: Caller, record: Record) -> bool:
    match record:
        case Agent():
            return caller.may_use(record.id)
        case Chat():
            return caller.may_see_work_of(record.created_by)
    return True


def readable(
    caller: Caller, collection: Collection[R], id: str, found: R | None, field: str | None = None
) -> R:
    if found is None:
        raise not_found(collection.kind, id, field=field)
    if not may_read(caller, found):
        raise forbidden(
            f"This key is confined to some agents, and cannot use this {collection.kind}.", field=field
        )
    return found


def draft(caller: Caller, collection: Collection[R], fields: Fields) -> R:
    """A new record that is not stored yet."""
    at = now()
    stamp = {"owner": caller.project, "created_by": caller.user, "created_at": at, "updated_at": at}
    return collection.record.model_validate(
        dict(fields) | stamp | {"id": new_id(collection.kind), "revision": 1}
    )


def saving(
    caller: Caller, collection: Collection[R], old: R | None, new: R, beside: Item | None = None
) -> list[Write]:
    """The writes that store a revision, once it has passed its checks."""
    checks.check(caller, old, new)
    return [records.save(collection, new, beside), *needs.changes(old, new)]


def _revise(caller: Caller, collection: Collection[R], old: R, fields: Fields) -> R:
    # Compared as JSON, where 1 is not true and a schema's properties have an order.
    if old.model_copy(update=dict(fields)).model_dump_json() == old.model_dump_json():
        return old
    new = old.model_copy(update=dict(fields) | {"revision": old.revision + 1, "updated_at": now()})
    return _store(caller, collection, old, new)


def _store(
    caller: Caller, collection: Collection[R], old: R | None, new: R, receipt: Receipt | None = None
) -> R:
    """An agent's steps are asked for in the write that makes them necessary, so none is ever forgotten."""
    steps = preparation.steps_after(old, new)
    job = preparation.new_job(new.owner, new.id, caller.user)
    writes = saving(caller, collection, old, new, asking(job, steps) if steps else None)
    table.commit(*receipts.claims(receipt, new.id), *writes)
    if not steps:
        return new
    preparation.launch(job)
    return preparation.with_pending(new, steps)


def for_writing(caller: Caller, collection: Collection[R], id: str, if_match: int | None = None) -> R:
    record = get_record(caller, collection, id)
    _require_right_to_write(caller, collection, record)
    if if_match not in (None, record.revision):
        detail = f"The {collection.kind} has changed, and is now at revision {record.revision}."
        raise Problem(412, detail, "Read it again, and apply your change to that.", field="If-Match")
    return record


def _require_right_to_write(caller: Caller, collection: Collection[R], record: R) -> None:
    if not isinstance(record, Chat):
        caller.require_owner(f"write {collection.name}")
    elif not caller.may_change_work_of(record.created_by):
        raise forbidden("A member's key cannot change someone else's chat.")
