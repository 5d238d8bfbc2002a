"""One change to a customer's chat. It commits whole, and only if nobody else changed the chat first.

That one rule is what keeps an agent from answering after a person has taken over.
"""

from collections.abc import Callable, Sequence
from typing import Any, Literal, TypeVar

from toolroll.domain import counting, inbox, limits
from toolroll.domain.access import Caller, Project
from toolroll.domain.base import cut, new_id, now
from toolroll.domain.collections import CHATS, Chat, Fields
from toolroll.domain.conversation import Conversation, Outgoing, ReturnPath, Waiting
from toolroll.domain.enclosures import sources_of
from toolroll.domain.files import File
from toolroll.domain.inbox import CLOSED, InboxEntry, Move
from toolroll.domain.messages import Message, Transcript, Unanswered
from toolroll.domain.plans import PLANS, Plan
from toolroll.domain.problems import Problem
from toolroll.domain.runs import ToolCall
from toolroll.domain.wording import Language
from toolroll.records import notices, revisions
from toolroll.storage import access, conversations, queue, records, reports, table, transcripts
from toolroll.storage import inbox as lists
from toolroll.storage.bucket_changes import BucketChanges
from toolroll.storage.chats import ChatStore
from toolroll.storage.slots import BatchRead
from toolroll.storage.table import Write

T = TypeVar("T")

_FAILURES = ("outcome_unknown", "agent_unavailable")  # They stop the agent, but reports call them unanswered.


class ChatGone(Exception):
    pass


def caller_for(project: str, plan: str) -> Caller:
    return Caller(project, plan, "owner", source="channel")


class ConversationTransaction:
    def __init__(
        self,
        chat: Chat,
        state: Conversation,
        plan: Plan | None,
        holder: str | None = None,
        project: Project | None = None,
    ) -> None:
        self.chat, self.state, self.plan, self.holder = chat, state, plan, holder
        self.store = ChatStore(chat.owner, chat.id)
        self.writes: list[Write] = []
        self.bucket = BucketChanges()
        self._project = project
        self._read = chat, state
        self._added: dict[int, Message] = {}
        self._marks: dict[int, dict[str, Any]] = {}
        self._to_tell: tuple[str, str | None] | None = None
        self._handed_over = False
        self._counts_as_handed_over = False

    @classmethod
    def open(
        cls, project: str, chat: str, *, to_change: bool = True, plan: Plan | None = None
    ) -> "ConversationTransaction":
        """A change is counted under the project's day, so the project comes in the same read.

        So does the chat's `plan` as it now stands, if the caller knows which that is.
        """
        store, record = ChatStore(project, chat), records.record(CHATS, project, chat)
        owner = access.project(project) if to_change else None
        known = records.record(PLANS, project, plan.id) if plan else None
        read = BatchRead([record, state := conversations.state(store), store.holder, owner, known])
        if not (found := read[record]) or not found.plan or not (stored := read[state]):
            raise ChatGone
        its_plan = records.record(PLANS, project, found.plan)
        plan = read[known] if its_plan == known else its_plan.read()
        return cls(found, stored, plan, read[store.holder], read[owner])

    def again(self) -> "ConversationTransaction":
        return self.open(self.chat.owner, self.chat.id, plan=self.plan)

    def transcript(self) -> Transcript:
        """What the model is told. It takes a round trip, unless the chat has only just begun."""
        is_new = self.state.transcript.length <= len(self.state.waiting)
        stored = Transcript() if is_new else transcripts.read(self.store)
        return Transcript.joined([stored, self.state.transcript])

    @property
    def project(self) -> Project:
        self._project = self._project or BatchRead([slot := access.project(self.chat.owner)]).require(slot)
        return self._project

    @property
    def language(self) -> Language:
        """For the customer."""
        return self.state.language or (self.plan and self.plan.language) or self.project.language

    @property
    def entry(self) -> InboxEntry:
        return _entry(self.chat, self.state)

    @property
    def medium(self) -> str | None:
        """How what is sent travels, unless the customer only reads it from the chat."""
        if not self.plan:
            return None
        return (
            "webhook" if self.plan.webhook else "mail" if self.plan.is_mail or self.left_an_address else None
        )

    @property
    def left_an_address(self) -> bool:
        return bool(self.plan and self.plan.traits.medium == "chat" and self.state.return_path.to)

    def set(self, **state: Any) -> None:
        self.state = self.state.model_copy(update=state)

    def move(self, move: Move, why: str | None = None) -> None:
        if move == "staff_wrote" or (
            self.state.state in CLOSED and move not in ("closed", "reopened", "suggested")
        ):
            self.set(unsent={})
        self.set(state=(state := inbox.after(self.state.state, move)), attention=why or self.state.attention)
        if state in ("settled", "closed"):
            self.set(attention=None)
        if (status := "closed" if state in CLOSED else "open") != self.chat.status:
            self._revise(status=status)

    def add(
        self,
        role: Literal["user", "assistant", "staff"],
        text: str,
        attached: Sequence[File] = (),
        **more: Any,
    ) -> tuple[int, Message]:
        position, more = self.state.transcript.length + 1, {"files": [file.id for file in attached]} | more
        message = Message(id=new_id("message"), position=position, role=role, text=text, at=now(), **more)
        self._added[position] = message
        self.set(transcript=self.state.transcript.model_copy(update={"length": position}), last_at=message.at)
        if not (message.note or message.notice or message.draft):
            preview = text if text.strip() else ", ".join(file.name for file in attached)
            self.set(last_text=preview[:200], last_spoken=position)
        return position, message

    def mark(self, position: int, **fields: Any) -> None:
        if position in self._added:
            self._added[position] = self._added[position].model_copy(update=fields)
        else:
            self._marks.setdefault(position, {}).update(fields)

    def remember(self, asked: list[Waiting], answer: str = "", calls: Sequence[ToolCall] = ()) -> None:
        """Add a turn to what the model is told."""
        transcript = self.state.transcript.asked(question_of(asked), files_of(asked)).answered(
            answer, self.plan.agent if self.plan else None, list(calls)
        )
        self.set(transcript=transcript.model_copy(update={"length": self.state.transcript.length}))

    def send(
        self, role: Literal["assistant", "staff"], text: str, path: ReturnPath | None = None, **more: Any
    ) -> Message:
        """A visitor or a caller reads the chat itself. An address that was left gets only staff's words."""
        goes_out = self.medium and (role == "staff" or not self.left_an_address)
        _, message = self.add(role, text, delivery="pending" if goes_out else "sent", **more)
        if goes_out:
            self.post(message, path)
        return message

    def post(self, message: Message, path: ReturnPath | None = None) -> None:
        about = message.model_dump(include={"id", "position", "text", "at", "files"})
        about["sources"] = sources_of(message.citations)
        role = "notice" if message.notice else message.role
        self._post(Outgoing(**about, role=role, path=path if path and path.to else self.state.return_path))

    def discard_draft(self) -> None:
        if draft := self.state.draft:
            self.mark(draft.position, delivery="discarded")
            self.set(draft=None)

    def require_seen(self, seen: int | None) -> None:
        """Nobody should answer or close over words that they have not read."""
        if seen is not None and seen < self.state.last_spoken:
            detail, remedy = "The customer, the agent or a colleague has written since.", "Read that first."
            raise Problem(409, detail, remedy, field="seen", code="newer_messages")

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
            self.remember(waiting)
            self.flag(reason, question_of(waiting), about=waiting[-1].position)
        self.set(attempt=None)

    def flag(
        self,
        why: str,
        detail: str = "",
        *,
        move: Move = "left_to_person",
        about: int = 0,
        once_a_day: str | None = None,
    ) -> None:
        """The chat needs a person. If it did not before, committing it mails whoever should act."""
        self.move(move, why)
        self.set(last_left=max(about, self.state.last_left), last_at=now())
        self._to_tell = detail, once_a_day

    def hand_over(self, why: str, detail: str = "") -> None:
        """The chat is a person's from now on."""
        self.take_over()
        self.flag(why, detail)
        self._handed_over = True
        self._counts_as_handed_over |= why not in _FAILURES

    def undelivered(self, position: int, *, is_sure: bool = True) -> None:
        self.move("delivery_failed")
        why = "delivery_failed" if is_sure else "delivery_unknown"
        self.set(unsent=self.state.unsent | {position: why}, last_at=now())
        self._to_tell = "", None
        if not is_sure:  # The agent must not go on from words that the customer may never have read.
            self.take_over()
            self._handed_over = True

    def take_over(self) -> None:
        if self.chat.auto_reply:
            self._revise(auto_reply=False)

    def stop_the_agent(self) -> None:
        """What waited for it is a person's to answer. Without its lease, a run that is still writing ends."""
        self.leave_unanswered("taken_over")
        self.end_lease()

    def end_lease(self) -> None:
        self.writes.append(table.delete(self.store.holder.key))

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
        if self.state is state and self.chat is chat and state.listing and not (self.writes or self._marks):
            return
        caller = caller or caller_for(chat.owner, str(chat.plan))
        # An unchanged record needs no check: whatever revises or deletes it also moves the state on.
        is_revised = not state.version or self.chat is not chat
        record = (
            revisions.writes(caller, CHATS, chat if state.version else None, self.chat) if is_revised else []
        )
        # A plan that is switched off sends nothing, so what it left has not been told yet.
        was_told, is_due = (
            each.needs_a_person not in (None, "plan_inactive") for each in (state, self.state)
        )
        if self._to_tell and self.plan and is_due and (self._handed_over or not was_told):
            self._post(notices.waiting(self.project, self.plan, self.entry, *self._to_tell))
        shows = self._added or self._marks or not state.listing or self.entry != _entry(chat, state)
        counters = self._recount()
        turns = self.state.transcript
        self.set(version=state.version + 1, listing=lists.listing_of(self.entry))
        self.set(transcript=Transcript(length=turns.length))
        writes = [
            conversations.save(self.store, self.state),
            *([transcripts.add(self.store, self.state.version, turns)] if turns.turns else []),
            *(lists.relist(chat.owner, state.listing, self.entry, is_new=not state.version) if shows else []),
            *counters,
            *record,
            *(self.store.put_message(position, message) for position, message in self._added.items()),
            *(self.store.mark_message(position, marks) for position, marks in self._marks.items()),
            *self.writes,
        ]
        with self.bucket.around_commit():
            table.commit(*writes)

    def change_fields(self, caller: Caller, changes: dict[str, Any]) -> None:
        """What a person sets on the chat."""
        if changes.get("status") == "closed":
            self.discard_draft()
            self.set(told=None, draft_request=None)
        if "status" in changes:
            self.move("closed" if changes["status"] == "closed" else "reopened")
        self._revise(**changes)
        if changes.get("assignee") not in (None, caller.user) and self.plan:
            self._post(notices.assigned(self.project, self.entry, caller.user))

    def _recount(self) -> list[Write]:
        """Work out what the change means for reports."""
        chat, state = self._read
        if not (state.counted or self._added):
            return []
        at, plan = now(), self.plan
        is_a_call = bool(plan and plan.traits.medium == "call")
        is_transferred = bool(plan and plan.transfer_queue and self._to_tell)
        # A caller is not kept waiting, and hears no promise of a person unless they are put through to one.
        is_late = any((at - each.at).total_seconds() > limits.PHONE_SECONDS for each in state.waiting[-1:])
        change = counting.Change(
            at=at,
            today=self.project.day_at(at),
            agent=plan.agent if plan else "",
            added=list(self._added.values()),
            marks=self._marks,
            was_with_a_person=chat.status == "open" and bool(state.needs_a_person or not chat.auto_reply),
            handed_over=self._counts_as_handed_over or is_transferred,
            is_taken_over=chat.auto_reply and not (self.chat.auto_reply or self._handed_over),
            in_progress=bool(self.state.waiting),
            is_closed=self.chat.status == "closed",
            is_a_call=is_a_call,
            is_unheard=is_a_call and (is_late or (self._handed_over and not is_transferred)),
        )
        counted = counting.after(state.counted, change)
        self.set(counted=counted[-counting.REMEMBERED :])
        return reports.recount(chat.owner, str(chat.plan), chat.id, state.counted, counted)

    def _revise(self, **changes: object) -> None:
        chat, state = self._read
        next_revision = {"revision": chat.revision + bool(state.version), "updated_at": now()}
        self.chat = self.chat.model_copy(update=changes | next_revision)

    def _post(self, outgoing: Outgoing | None) -> None:
        if outgoing:
            self.set(outbox=[*self.state.outbox, outgoing])


def _entry(chat: Chat, state: Conversation) -> InboxEntry:
    shared = {"id", "name", "plan", "channel", "status", "assignee", "auto_reply", "contact", "posted_by"}
    return InboxEntry(
        **chat.model_dump(include=shared),
        **state.model_dump(include={"customer", "drafting_error", "rating", "last_text", "version"}),
        chat=chat.id,
        attention=state.needs_a_person,
        in_progress=bool(state.waiting or state.outbox or state.draft_request),
        draft=state.draft and state.draft.id,
        drafting=bool(state.draft_request),
        last_at=state.last_at or chat.created_at,
    )


def revise_chat(caller: Caller, old: Chat, fields: Fields, seen: int | None) -> Chat:
    """Stale if the chat is no longer `old`."""
    if not (changes := {name: value for name, value in fields if value != getattr(old, name)}):
        return old
    try:
        conversation = ConversationTransaction.open(old.owner, old.id)
    except ChatGone:
        raise table.Stale from None
    if conversation.chat.revision != old.revision:
        raise table.Stale
    conversation.require_seen(seen)
    outbox = conversation.state.outbox
    conversation.change_fields(caller, changes)
    conversation.commit(caller)
    if conversation.state.outbox != outbox:
        queue.wake(old.owner, old.id)
    return conversation.chat


def update_conversation(
    project: str,
    chat: str,
    change: Callable[[ConversationTransaction], T],
    caller: Caller | None = None,
    plan: Plan | None = None,
) -> T:
    def attempt() -> T:
        result = change(conversation := ConversationTransaction.open(project, chat, plan=plan))
        conversation.commit(caller)
        return result

    return table.retry_on_conflict(attempt)


def question_of(waiting: list[Waiting]) -> str:
    return cut("\n\n".join(each.text for each in waiting), limits.HISTORY_BYTES)


def files_of(messages: Sequence[Waiting | Message]) -> list[str]:
    return list(dict.fromkeys(id for each in messages for id in each.files))
