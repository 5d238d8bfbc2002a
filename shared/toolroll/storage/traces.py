"""Runs' traces: an object each, under a prefix that the bucket expires.

A trace is written beside its run's last commit, so no transaction orders it with an erasure. Instead,
an eraser leaves its mark and then deletes, and a writer writes and then looks for a mark. Whichever
comes second removes the trace. For a deleted chat, the mark is that its record is gone.
"""

from collections.abc import Callable
from datetime import datetime

from boto3.dynamodb.conditions import Attr

from toolroll import log
from toolroll.domain import limits
from toolroll.domain.base import now
from toolroll.domain.collections import CHATS
from toolroll.domain.traces import StoredTrace
from toolroll.storage import aws, bucket, items, records, table, transcripts
from toolroll.storage.chats import ChatStore
from toolroll.storage.table import Key, Write

WRITE_SECONDS = 3  # how long a turn that has ended waits for the bucket


def key(project: str, run: str) -> str:
    return f"traces/{project}/{run}.json"


def connect() -> None:
    """Making the client is the larger part of a process's first write."""
    aws.client("s3")


def put(project: str, run: str, make: Callable[[], StoredTrace]) -> bool:
    """Returns whether it may have been written. It never raises, since no run should fail for its trace."""
    content = None
    try:
        bucket.put(key(project, run), content := make().model_dump_json().encode())
    except Exception:
        log.logger.exception("A trace was not stored", run=run)
    return content is not None


def find(project: str, run: str) -> StoredTrace | None:
    stored = bucket.find(key(project, run))
    return items.parse(stored, StoredTrace) if stored else None


def erase_from(chat: ChatStore, run: str) -> None:
    """For a chat that stays. Each later turn was told this one as history, also one that is still going."""
    at = now()
    mark = items.STAMP | items.expiry(at, limits.EVIDENCE_DAYS) | {"at": _microseconds(at)}
    table.commit(table.put(_mark(chat), mark))
    transcripts.forget(chat)  # After the mark, no turn that read them can store itself.
    bucket.delete(key(chat.project, item["sk"]) for item in table.query(chat.partition, run, "run`"))


def is_erased(chat: ChatStore, since: datetime) -> bool:
    record, mark = records.key(CHATS, chat.project, chat.chat), _mark(chat)
    found = table.get_many([record, mark])
    return record not in found or (mark in found and found[mark]["at"] >= _microseconds(since))


def withdraw_if_erased(chat: ChatStore, run: str, since: datetime) -> None:
    """After writing. A trace that cannot be checked is not kept."""
    try:
        if not is_erased(chat, since):
            return
    except Exception:
        log.logger.exception("A trace could not be checked against erasures", run=run)
    try:
        bucket.delete([key(chat.project, run)])
    except Exception:
        log.logger.exception("A trace was not withdrawn", run=run)


def not_erased_since(chat: ChatStore, since: datetime, otherwise: Exception) -> Write:
    return table.check(_mark(chat), table.ABSENT | Attr("at").lt(_microseconds(since)), otherwise)


def _mark(chat: ChatStore) -> Key:
    """Among the runs, which every turn may read, and past the last of them."""
    return Key(f"runs#{chat.project}", f"withdrawn#{chat.chat}")


def _microseconds(at: datetime) -> int:
    return int(at.timestamp() * 10**6)
