"""Erasing a contact: their chats with their raw mail, their runs and their files."""

import time

from toolroll.documents.access import Caller
from toolroll.documents.collections import CHATS, CONTACTS
from toolroll.documents.problems import Problem
from toolroll.records import files, rights, verbs
from toolroll.storage import bucket, conversations, runs, table

_SECONDS = 20


def erase_contact(caller: Caller, id: str, if_match: int | None = None) -> None:
    """The contact goes last, so an erasure that is cut short can be sent again."""
    rights.for_writing(caller, CONTACTS, id, if_match)
    deadline = time.monotonic() + _SECONDS
    for trace in conversations.traces(caller.project, id):  # Chats sort first, which stops their turns.
        if time.monotonic() > deadline:
            raise Problem(503, "The erasure has begun, and there is more to remove.", "Send it again.")
        _erase(caller, trace.sk)
        table.commit(table.delete(trace))
    verbs.delete_record(caller, CONTACTS, id)


def _erase(caller: Caller, id: str) -> None:
    try:
        match id.partition("_")[0]:
            case "chat":
                verbs.delete_record(caller, CHATS, id)
            case "file":
                files.delete_file(caller, id)
            case "run":
                bucket.delete(bucket.keys_in(runs.folder(caller.project, id)))
                table.commit(table.delete(runs.run(caller.project, id).key))
    except Problem as problem:
        if problem.status != 404:
            raise
