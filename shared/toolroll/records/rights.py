"""Who may read and write which record. Every operation finds its record through here."""

from typing import Any

from toolroll.domain.access import Caller, forbidden
from toolroll.domain.collections import Agent, Chat, Collection, R, Record
from toolroll.domain.plans import Plan
from toolroll.domain.problems import Problem, not_found
from toolroll.storage import records
from toolroll.storage.records import Resolved


def may_read(caller: Caller, record: Record) -> bool:
    """A key that is confined to some agents sees those, their plans, and its own chats."""
    match record:
        case Agent():
            return caller.may_use(record.id)
        case Plan():
            return caller.may_use(record.agent)
        case Chat() if not record.via:  # A user of another project is someone else, whatever their name.
            return caller.may_see_work_of(record.created_by, *record.posted_by)
    return caller.agents is None


def readable(
    caller: Caller, collection: Collection[R], id: str, held: Resolved[R] | None, field: str | None = None
) -> R:
    if held is None:
        raise not_found(collection.kind, id, field=field)
    if held.record is None:
        detail = f"The owner of this {collection.kind} has deleted or unpublished it."
        raise Problem(410, detail, "Delete it here too.", field=field)
    if not may_read(caller, held.record):
        raise forbidden(
            f"This key is confined to some agents, and cannot use this {collection.kind}.", field=field
        )
    return held.record


def for_reading(caller: Caller, collection: Collection[R], id: str) -> R:
    return readable(caller, collection, id, records.held(collection, caller.project, id))


def own(collection: Collection[Any], record: R, field: str | None = None) -> R:
    if record.via:
        detail = f"This {collection.kind} is another project's, and can only be read here."
        raise Problem(403, detail, "Ask its owner, or create one of your own.", field=field, code="read_only")
    return record


def for_writing(caller: Caller, collection: Collection[R], id: str, if_match: int | None = None) -> R:
    record = own(collection, for_reading(caller, collection, id))
    require_right_to_write(caller, collection, record)
    if if_match not in (None, record.revision):
        detail = f"The {collection.kind} has changed, and is now at revision {record.revision}."
        raise Problem(
            412,
            detail,
            "Read it again, and apply your change to that.",
            field="If-Match",
            code="stale_revision",
            params={"revision": record.revision},
        )
    return record


def require_right_to_write(caller: Caller, collection: Collection[R], record: R) -> None:
    if not isinstance(record, Chat):
        caller.require_owner(f"write {collection.name}")
    elif not caller.may_change_work_of(record.created_by):
        raise forbidden("A member's key cannot change someone else's chat.")


def require_right_to_run_in(caller: Caller, chat: Chat) -> None:
    """What is said in a chat comes back in its later turns, as the words of whoever is then running."""
    if chat.assistant and caller.user != chat.created_by:
        remedy = "Start one of your own."
        raise Problem(
            403,
            "This is someone else's chat with the assistant.",
            remedy,
            field="chat",
            code="someone_elses_chat",
        )
    if not caller.may_change_work_of(chat.created_by):
        raise forbidden("A member's key cannot write in someone else's chat.", field="chat")
