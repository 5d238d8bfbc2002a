"""Erasing a contact: their chats and raw mail, their runs and files, and what the assistant read."""

import re
import time

from toolroll.domain.access import Caller
from toolroll.domain.checks import CHECKS
from toolroll.domain.collections import CHATS, CONTACTS
from toolroll.domain.messages import ERASED
from toolroll.domain.problems import Failure, Problem, unfinished
from toolroll.records import addresses, files, rights, trials, verbs
from toolroll.storage import conversations, erasures, purges, routes, runs, strays, table, traces
from toolroll.storage.chats import ChatStore

_SECONDS = 10
_PERSONAL = re.compile(r"\b(?:contact|chat)_[0-9a-f]{24}\b")
_READ_BY = "read:"


def note_reader(project: str, run: str, read: str) -> None:
    """The assistant's run will hold a copy of whichever contacts and chats are named in what it read."""
    named = set(_PERSONAL.findall(read))
    notes = [conversations.trace(project, id, _READ_BY + run) for id in named]
    for start in range(0, len(notes), 100):
        table.commit(*notes[start : start + 100])
    if erasures.marked(project, named):
        why = "The call was made, but its result names a contact who is being erased, and is withheld."
        raise Failure("being_erased", why)


def erase_contact(caller: Caller, id: str, if_match: int | None = None) -> None:
    """The contact goes last, so an erasure that is cut short can be sent again."""
    contact = rights.for_writing(caller, CONTACTS, id, if_match)
    deadline = time.monotonic() + _SECONDS

    def finish_deletions() -> None:
        if not purges.carry_on(caller.project, "records"):
            raise unfinished("erasure")

    def erase_traces(of: str) -> None:
        if _PERSONAL.fullmatch(of):
            table.commit(erasures.mark(caller.project, of))
        for trace in conversations.traces(caller.project, of):  # Chats sort first, which stops their turns.
            _erase(caller, trace.sk)
            if trace.sk.startswith("chat_"):
                erase_traces(trace.sk)
            table.commit(table.delete(trace))
            if time.monotonic() > deadline:
                raise unfinished("erasure")

    finish_deletions()
    # Mail that was taken for spam made no contact, and is filed under its address.
    for whose in [id, *map(routes.address_trace, addresses.of(contact.email, contact.phone))]:
        erase_traces(whose)
    finish_deletions()
    verbs.delete_record(caller, CONTACTS, id)


def _erase(caller: Caller, id: str) -> None:
    try:
        match id.partition("_")[0]:
            case "chat":
                verbs.delete_record(caller, CHATS, id)
            case "file":
                files.delete_file(caller, id)
            case "read:run":
                _remove_what_was_read(caller.project, id.removeprefix(_READ_BY))
            case "stray:chat" | "stray:file":
                strays.remove(caller.project, id)
            case "check":
                verbs.delete_record(caller, CHECKS, id)
            case "trial":
                trials.erase_item(caller.project, id)
            case "run":
                runs.remove(caller.project, id)
    except Problem as problem:
        if problem.status != 404:
            raise


def _remove_what_was_read(project: str, id: str) -> None:
    """The assistant's chat is someone's own, so it stays. That turn's answer goes, and the model forgets."""
    if not (run := runs.run(project, id).read()):
        return
    chat = ChatStore(project, run.chat)
    traces.erase_from(chat, id)  # First, so that a turn which is under way stores no more of its words.
    for message in chat.latest_messages():
        if message.run == id and message.role == "assistant":
            erased = message.model_copy(update={"text": ERASED, "proposals": []})
            chat.replace_message(message.position, erased)
    runs.remove_text(project, id)
