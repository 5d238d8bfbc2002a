"""One change to a customer's chat. It commits whole, and only if nobody else changed the chat first.

That one rule is what keeps an agent from answering after a person has taken over.
"""

from collections.abc import Callable, Sequence
from typing import Any, Literal, TypeVar

from toolroll.domain import limits
from toolroll.domain.access import Caller
from toolroll.domain.base import cut, new_id, now
from toolroll.domain.collections import CHATS, Chat
from toolroll.domain.conversation import Conversation, InboxEntry, Outgoing, Waiting
from toolroll.domain.messages import Message, Unanswered
from toolroll.domain.plans import PLANS, Plan
from toolroll.domain.runs import ToolCall
from toolroll.records import revisions
from toolroll.storage import conversations, records, table
from toolroll.storage.chats import ChatStore
from toolroll.storage.slots import BatchRead
from toolroll.storage.table import Write

T = TypeVar("T")

_UNTOLD = (None, "plan_inactive")


class ChatGone(Exception):
    pass


def caller_for(project: str, plan: str) -> Caller:
    return Caller(project, plan, "owner", source="channel")


class ConversationTransaction:
    def __init__(self, chat: Chat, state: Conversation, plan: Plan | None, holder: str | None = None) -> None:
        self.chat, self.state, self.plan, self.holder = chat, state, plan, holder
        self.store = ChatStore(chat.owner, chat.id)
        self.writes: list[Write] = []
        self._read = chat, state
        self._added: dict[int, Message] = {}
        self._marks: dict[int, dict[str, Any]] = {}
        self._to_tell: tuple[str, str | None] = "", None
        self._handed_over = False

    @classmethod
    def open(cls, project: str, chat: str) -> "ConversationTransaction":
        store, record = ChatStore(project, chat), records.record(CHATS, project, chat)
        read = BatchRead([record, state := conversations.state(store), store.holder])
        if not (found := read[record]) or not found.plan or not (stored := read[state]):
            raise ChatGone
        return cls(found, stored, records.record(PLANS, project, found.plan).read(), read[store.holder])

    def set(self, **state: Any) -> None:
        self.state = self.state.model_copy(update=state)

    def add(self, role: Literal["user", "assistant", "staff"], text: str, **more: Any) -> tuple[int, Message]:
        message = Message(id=new_id("message"), role=role, text=text, at=now(), **more)
        position = self.state.transcript.length + 1
        self._added[position] = message
        self.set(transcript=self.state.transcript.model_copy(update={"length": position}))
        self.set(last_text=text[:200], last_at=message.at)
        return position, message

    def mark(self, position: int, **fields: Any) -> None:
        if position in self._added:
            self._added[position] = self._added[position].model_copy(update=fields)
        else:
            self._marks.setdefault(position, {}).update(fields)

    def remember(self, question: str, answer: str = "", calls: Sequence[ToolCall] = ()) -> None:
        """Add a turn to what the model is told."""
        transcript = self.state.transcript.asked(question).answered(
            answer, self.plan.agent if self.plan else None, list(calls)
        )
        self.set(transcript=transcript.model_copy(update={"length": self.state.transcript.length}))

    def send(self, role: Literal["assistant", "staff"], text: str, **more: Any) -> Message:
        """A widget or a caller reads the chat itself. Mail and webhooks go by the outbox."""
        goes_out = bool(self.plan and (self.plan.is_mail or self.plan.webhook))
        position, message = self.add(role, text, delivery="pending" if goes_out else "sent", **more)
        if goes_out:
            self._post(Outgoing(id=message.id, position=position, text=text, role=role, at=message.at))
        return message

    def resolve(
        self, messages: list[Waiting], *, run: str | None = None, reason: Unanswered | None = None
    ) -> None:
        for message in messages:
            self.mark(message.position, run=run, not_answered_reason=reason)
        done = {message.position for message in messages}
        self.set(waiting=[each for each in self.state.waiting if each.position not in done])

    def leave_unanswered(self, reason: Unanswered, run: str | None = None) -> None:
        if waiting := self.state.waiting:
            self.resolve(waiting, run=run, reason=reason)
            self.remember(question_of(waiting))
            self.flag(reason, question_of(waiting))
        self.set(attempt=None)

    def flag(self, why: str, detail: str = "", *, once_a_day: str | None = None) -> None:
        """The chat needs a person. If it did not before, committing it mails `escalate_to`."""
        self.set(attention=why)
        self._to_tell = detail, once_a_day

    def hand_over(self, why: str, detail: str = "") -> None:
        """The chat is a person's from now on."""
        self.take_over()
        self.flag(why, detail)
        self._handed_over = True

    def take_over(self) -> None:
        if self.chat.auto_reply:
            self._revise(auto_reply=False)

    def file_under(self, contact: str | None, making_it: list[Write]) -> None:
        if contact != self.chat.contact:
            self._revise(contact=contact)
            self.writes += making_it
            self.trace(self.chat.id)

    def share_with(self, user: str) -> None:
        if user not in self.chat.posted_by:
            self._revise(posted_by=[*self.chat.posted_by, user])

    def trace(self, id: str) -> None:
        if whose := self.chat.contact or self.state.filed_under:
            self.writes.append(conversations.trace(self.chat.owner, whose, id))

    def commit(self, caller: Caller | None = None) -> None:
        chat, state = self._read
        if self.state is state and self.chat is chat and not self.writes:
            return
        caller = caller or caller_for(chat.owner, str(chat.plan))
        if not state.version or self.chat is not chat:
            record = revisions.writes(caller, CHATS, chat if state.version else None, self.chat)
        else:
            record = [records.unchanged(CHATS, chat)]
        # A plan that is switched off sends nothing.
        if self._handed_over or (state.attention in _UNTOLD and self.state.attention not in _UNTOLD):
            self._notify()
        self.set(version=state.version + 1)
        entry = InboxEntry(
            **self.chat.model_dump(include={"name", "plan", "channel", "posted_by"}),
            **self.state.model_dump(include={"attention", "last_text", "last_at"}),
            chat=chat.id,
            in_progress=bool(self.state.waiting or self.state.outbox),
        )
        table.commit(
            *conversations.save(self.store, self.state, entry),
            *record,
            *(self.store.put_message(position, message) for position, message in self._added.items()),
            *(self.store.mark_message(position, marks) for position, marks in self._marks.items()),
            *self.writes,
        )

    def _notify(self) -> None:
        if self.plan and self.plan.escalate_to:
            chat, (detail, once_a_day) = self.chat, self._to_tell
            text = f"{chat.name}\nChat: {chat.id} ({chat.channel})\nWhy: {self.state.attention}\n\n{detail}"
            about: dict[str, Any] = {"position": None, "role": "notice", "once_a_day": once_a_day}
            self._post(Outgoing(id=new_id("notice"), text=cut(text, 4000), at=now(), **about))

    def _revise(self, **changes: object) -> None:
        chat, state = self._read
        next_revision = {"revision": chat.revision + bool(state.version), "updated_at": now()}
        self.chat = self.chat.model_copy(update=changes | next_revision)

    def _post(self, outgoing: Outgoing) -> None:
        self.set(outbox=[*self.state.outbox, outgoing])


def update_conversation(
    project: str, chat: str, change: Callable[[ConversationTransaction], T], caller: Caller | None = None
) -> T:
    def attempt() -> T:
        result = change(conversation := ConversationTransaction.open(project, chat))
        conversation.commit(caller)
        return result

    return table.retry_on_conflict(attempt)


def question_of(waiting: list[Waiting]) -> str:
    return cut("\n\n".join(each.text for each in waiting), limits.HISTORY_BYTES)
