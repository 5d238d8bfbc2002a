"""Reading a chat. A message is stored once, so what can still change is read from its run."""

from typing import Literal

from toolroll.domain.access import Caller
from toolroll.domain.collections import CHATS
from toolroll.domain.messages import Message, Outcome
from toolroll.domain.paging import Page, Paging
from toolroll.domain.runs import StoredRun
from toolroll.domain.tools import ESCALATE
from toolroll.records import rights
from toolroll.records.runs import as_it_stands
from toolroll.storage import runs
from toolroll.storage.chats import ChatStore
from toolroll.storage.slots import BatchRead

Order = Literal["oldest", "newest"]


def may_read_notes(caller: Caller) -> bool:
    """A confined key is a backend that may show a chat to its customer, and the assistant is a model."""
    return caller.agents is None and caller.source != "assistant"


def list_messages(caller: Caller, chat: str, paging: Paging, order: Order = "oldest") -> Page[Message]:
    """Read a chat's messages, oldest first unless `order` says otherwise."""
    record = rights.for_reading(caller, CHATS, chat)
    page = ChatStore(record.owner, chat).messages(paging, newest_first=order == "newest")
    answered = {each.run for each in page.items if each.role == "assistant" and not each.stopped}
    wanted = {each.run for each in page.items if record.plan or each.proposals or each.run not in answered}
    slots = {id: runs.run(record.owner, id) for id in wanted if id}
    read = BatchRead(slots.values())
    found = {id: as_it_stands(record.owner, run) for id, slot in slots.items() if (run := read[slot])}

    def completed(message: Message, run: StoredRun | None) -> Message:
        if not run:
            return message
        # Sharing a chat shares what was said in it, and not what its tools were told.
        is_open = not record.via and caller.may_see_work_of(run.user, *record.posted_by)
        if message.role != "user":
            calls = run.tool_calls if record.plan and is_open else []
            proposals = run.proposals if message.proposals else []
            # The provider calls an MCP server's tools itself, and only their names have a dot.
            acted = any(run.began_a_write or call.tool == ESCALATE or "." in call.tool for call in calls)
            return message.model_copy(update={"proposals": proposals, "tool_calls": calls, "acted": acted})
        outcome = Outcome(**run.model_dump(include=set(Outcome.model_fields) if is_open else {"status"}))
        return message if run.status == "completed" else message.model_copy(update={"outcome": outcome})

    shown = [each for each in page.items if not each.note or (may_read_notes(caller) and not record.via)]
    items = [completed(message, found.get(message.run or "")) for message in shown]
    return Page(items=items, next_cursor=page.next_cursor)
