"""List, create, read, change, restore and delete: one implementation for all five collections."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any, cast

from toolroll.domain.access import Caller
from toolroll.domain.collections import Agent, Chat, Collection, Fields, R
from toolroll.domain.history import Entry, Revision
from toolroll.domain.paging import Page, Paging
from toolroll.domain.problems import Problem, not_found
from toolroll.records import addresses, discovered, references, revisions, rights
from toolroll.records.discovered import Discover
from toolroll.storage import creation, history, purges, records, sharing, table
from toolroll.storage.chats import ChatStore
from toolroll.storage.idempotency import AlreadyDone, IdempotencyKey
from toolroll.storage.purges import Purge
from toolroll.storage.table import Write

_HELPDESK = {"auto_reply", "status", "assignee"}


def list_records(caller: Caller, collection: Collection[R], paging: Paging, q: str = "") -> Page[R]:
    """List them, newest first. `q` is part of the name, or of a contact's address or number."""
    return list_having(caller, collection, paging, q, {})


def list_having(
    caller: Caller, collection: Collection[R], paging: Paging, q: str, having: Mapping[str, object]
) -> Page[R]:
    def wanted(record: R) -> bool:
        fits = all(value in (None, getattr(record, field)) for field, value in having.items())
        return rights.may_read(caller, record) and fits and record.matches(q)

    return records.page(collection, caller.project, paging, wanted)


def get_record(caller: Caller, collection: Collection[R], id: str) -> R:
    """Read one whole."""
    return rights.for_reading(caller, collection, id)


def list_history(caller: Caller, collection: Collection[Any], id: str, paging: Paging) -> Page[Entry]:
    """Say which fields moved in each revision, newest first."""
    # Sharing a record does not share what its owner has since taken out of it.
    return history.page(rights.own(collection, get_record(caller, collection, id)), paging)


def get_revision(caller: Caller, collection: Collection[Any], id: str, revision: int) -> Revision:
    record = rights.own(collection, get_record(caller, collection, id))
    if not (entry := history.entry(record, revision).read()):
        raise not_found("revision", str(revision), field="revision")
    return Revision(**dict(entry), **history.fields_at(record, revision) or {})


def create_record(
    caller: Caller,
    collection: Collection[R],
    fields: Fields,
    idempotency_key: IdempotencyKey | None = None,
    discover: Discover | None = None,
) -> R:
    return create_drafted(
        caller, collection, revisions.draft(caller, collection, fields), idempotency_key, discover
    )


def create_drafted(
    caller: Caller,
    collection: Collection[R],
    record: R,
    idempotency_key: IdempotencyKey | None,
    discover: Discover | None = None,
) -> R:
    rights.require_right_to_write(caller, collection, record)
    record = discovered.settled(None, record, discover)
    try:
        return revisions.store(caller, collection, None, record, idempotency_key)
    except AlreadyDone as done:
        return get_record(caller, collection, done.made())


def change_record(
    caller: Caller,
    collection: Collection[R],
    id: str,
    changes: Mapping[str, Any],
    if_match: int | None = None,
    expose: bool = False,
    seen: int | None = None,
    discover: Discover | None = None,
) -> R:
    """Change the given fields. Null puts a field back to its default."""
    if changes and changes.keys() <= _HELPDESK and getattr(get_record(caller, collection, id), "plan", None):
        caller = replace(caller, role="owner")  # Whoever may write to a customer may see to their chat.

    def attempt() -> R:
        old = rights.for_writing(caller, collection, id, if_match)
        fields = revisions.parse(collection, revisions.fields_of(collection, old) | dict(changes))
        return revise(caller, collection, old, fields, expose, seen, discover)

    return table.retry_on_conflict(attempt)


def replace_record(
    caller: Caller,
    collection: Collection[R],
    id: str,
    fields: Fields,
    if_match: int | None = None,
    expose: bool = False,
    discover: Discover | None = None,
) -> R:
    def attempt() -> R:
        old = rights.for_writing(caller, collection, id, if_match)
        kept = {
            name: getattr(old, name)
            for name, _ in fields
            if name in fields.sticky and name not in fields.model_fields_set
        }
        return revise(
            replace(caller, source="studio"),
            collection,
            old,
            fields.model_copy(update=kept),
            expose,
            discover=discover,
        )

    return table.retry_on_conflict(attempt)


def restore_record(
    caller: Caller,
    collection: Collection[R],
    id: str,
    revision: int,
    if_match: int | None = None,
    expose: bool = False,
    discover: Discover | None = None,
) -> R:
    """Roll back, as a new revision. It passes the same checks as any other."""

    def attempt() -> R:
        old = rights.for_writing(caller, collection, id, if_match)
        if (fields := history.fields_at(old, revision)) is None:
            detail = f"The {collection.kind} has revisions 1 to {old.revision}."
            raise Problem(
                422, detail, "Pick one from its history.", field="revision", code="unknown_revision"
            )
        return revise(
            replace(caller, source="restore"),
            collection,
            old,
            revisions.parse(collection, fields),
            expose,
            discover=discover,
        )

    return table.retry_on_conflict(attempt)


def revise(
    caller: Caller,
    collection: Collection[R],
    old: R,
    fields: Fields,
    expose: bool,
    seen: int | None = None,
    discover: Discover | None = None,
) -> R:
    if isinstance(old, Chat) and old.plan:
        from toolroll.records.conversation import revise_chat  # No other verb needs a customer's chat.

        return cast(R, revise_chat(caller, old, fields, seen))
    return revisions.revise(caller, collection, old, fields, expose, discover)


def delete_record(caller: Caller, collection: Collection[Any], id: str, if_match: int | None = None) -> None:
    """Remove only what is yours: of another project's record, that is the pointer."""

    def attempt() -> None:
        if not drop_pointer(caller, collection, id):
            old = rights.for_writing(caller, collection, id, if_match)
            references.require_unneeded(
                caller.project, collection.kind, records.key(collection, old.owner, id)
            )
            table.commit(*removal(collection, old))

    table.retry_on_conflict(attempt)
    purges.carry_on(caller.project, _purge_kind(collection))


def drop_pointer(caller: Caller, collection: Collection[Any], id: str) -> bool:
    held = records.held(collection, caller.project, id)
    if not held or not held.pointer:
        return False
    caller.require_owner(f"delete {collection.name}")
    references.require_unneeded(caller.project, collection.kind, records.key(collection, caller.project, id))
    table.commit(*sharing.unpoint(collection, held.pointer.owner, id, caller.project))
    return True


def removal(collection: Collection[R], old: R) -> list[Write]:
    writes = [records.remove(collection, old), *references.changes(old, None), *addresses.changes(old, None)]
    partitions, folders = [history.partition(old), sharing.partition(old.owner, old.id)], []
    if isinstance(old, Agent):
        writes.append(sharing.unlist(old.id))
        folders.append(creation.folder(old.owner, old.id))
    if isinstance(old, Chat):
        chat = ChatStore(old.owner, old.id)
        writes.append(table.delete(chat.holder.key))  # Without its lease, a turn in progress stops.
        writes += _unlisting(chat) if old.plan else []
        partitions.append(chat.partition)
        folders.append(chat.folder)
    files_of = old.id if isinstance(old, Chat) and old.plan else None
    purge = Purge(partitions=partitions, folders=folders, files_of=files_of)
    return [*writes, purges.note(old.owner, _purge_kind(collection), purge)]


def _unlisting(chat: ChatStore) -> list[Write]:
    from toolroll.storage import conversations, inbox  # As in `revise`.

    if not (state := conversations.state(chat).read()):
        raise table.Stale  # Somebody else has just deleted it.
    # Without its state, no change that is under way can commit.
    return [
        *inbox.unlist(chat.project, chat.chat, state.listing),
        table.delete(conversations.state(chat).key),
    ]


def _purge_kind(collection: Collection[Any]) -> purges.Kind:
    return cast(purges.Kind, collection.name) if collection.name in ("plans", "checks") else "records"
