"""The pipeline's first step: cap the intake, then claim and store the message in one transaction."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import NamedTuple

from toolroll.channels import senders
from toolroll.channels.senders import Sender
from toolroll.documents import limits
from toolroll.documents.base import cut
from toolroll.documents.collections import CHATS, ChatFields
from toolroll.documents.conversation import Conversation, ReturnPath, Waiting
from toolroll.documents.messages import Unanswered
from toolroll.documents.plans import Plan
from toolroll.documents.problems import Problem
from toolroll.records import files, revisions
from toolroll.records.desk import ChatGone, Desk, caller_for
from toolroll.storage import bucket, queue, routes, table
from toolroll.storage import files as stored_files


@dataclass(frozen=True)
class Inbound:
    id: str | None  # the same each time that this message is delivered
    text: str
    sender: Sender
    resumes: str | None = None  # a chat for which the sender showed a token of ours
    return_path: ReturnPath = field(default_factory=ReturnPath)
    never_answer: Unanswered | None = None
    attachments: Sequence[tuple[str, bytes]] = ()
    raw: bytes | None = None


class Stored(NamedTuple):
    chat: str
    position: int


def receive(plan: Plan, inbound: Inbound) -> Stored:
    """Safe to repeat: a message that has come before is found, and its chat is woken again."""
    stored = _claimed(plan, inbound)
    if not stored:
        caps = _Caps(plan, inbound)
        stored = table.until_it_lands(lambda: _claimed(plan, inbound) or _store(plan, inbound, caps))
    if not plan.is_inline:
        queue.wake(plan.owner, stored.chat)
    return stored


def fall_back(desk: Desk, sender: str) -> None:
    """Once a day for a sender, or the fallback would keep a loop going. Inline channels say it themselves."""
    plan = desk.plan
    # A form's address may be a stranger's, who should get nothing but the capped answers.
    if not plan or plan.mode == "draft" or plan.channel not in ("chat", "email"):
        return
    if claim := routes.once_today(plan, f"fallback:{sender}"):
        desk.writes.append(claim)
        desk.send("assistant", plan.fallback_text)


class _Caps:
    """Each count is taken at most once, however often the transaction is tried."""

    def __init__(self, plan: Plan, inbound: Inbound) -> None:
        self._plan, self._counts = plan, dict[str, int]()
        self._sender = f"sender:{inbound.sender.counted_as}"
        public = plan.channel in ("widget", "form")
        if self._count(self._sender) > plan.sender_cap + limits.INTAKE_PAST_SENDER_CAP or (
            public and self._count("intake") > plan.day_cap + limits.INTAKE_PAST_DAY_CAP
        ):
            raise Problem(429, plan.fallback_text, "Try again tomorrow.")

    def exceeded(self, chat: str, waiting: int) -> Unanswered | None:
        # In this order, so that one sender's flood does not use up everyone else's day.
        if self._count(self._sender) > self._plan.sender_cap:
            return "sender_cap"
        if self._count(f"chat:{chat}") > self._plan.max_per_chat or waiting >= limits.WAITING_MESSAGES:
            return "chat_cap"
        return "daily_cap" if self._count("answered") > self._plan.day_cap else None

    def _count(self, what: str) -> int:
        if what not in self._counts:
            self._counts[what] = routes.count_today(self._plan, what)
        return self._counts[what]


def _claimed(plan: Plan, inbound: Inbound) -> Stored | None:
    found = inbound.id and routes.claim(plan, inbound.id).read()
    return Stored(*found) if found else None


def _store(plan: Plan, inbound: Inbound, caps: _Caps) -> Stored:
    desk = _desk_for(plan, inbound)
    attached = [files.stage(plan.owner, plan.id, None, desk.chat.id, *each) for each in inbound.attachments]
    position, message = desk.add("user", inbound.text, files=[file.id for file in attached])
    for file in attached:
        desk.writes.append(stored_files.save(file))
        desk.trace(file.id)
    if inbound.raw:
        bucket.put(f"{desk.store.folder}/{message.id}.eml", inbound.raw)
    if inbound.id:
        desk.writes.append(routes.make_claim(plan, inbound.id, desk.chat.id, position))

    if inbound.never_answer:
        desk.mark(position, not_answered_reason=inbound.never_answer)
        desk.set(
            attention=desk.state.attention
            or (None if inbound.never_answer in ("machine", "spam") else inbound.never_answer)
        )
    else:
        desk.set(return_path=inbound.return_path)
        notes = "".join(f"\n[Attached: {file.name} ({file.id})]" for file in attached)
        text = cut(inbound.text, limits.HISTORY_MESSAGE_BYTES) + notes
        _queue_or_explain(
            desk,
            plan,
            caps,
            Waiting(
                position=position,
                text=text,
                at=message.at,
                sender=inbound.sender.counted_as,
                proven=inbound.sender.proven,
                email=inbound.sender.email,
            ),
        )
    try:
        desk.commit()
    except table.Stale:
        bucket.delete([key for file in attached for key in bucket.keys_in(stored_files.folder(file))])
        bucket.delete([f"{desk.store.folder}/{message.id}.eml"] if inbound.raw else [])
        raise
    return Stored(desk.chat.id, position)


def _queue_or_explain(desk: Desk, plan: Plan, caps: _Caps, message: Waiting) -> None:
    reason = held_back(desk) or caps.exceeded(desk.chat.id, len(desk.state.waiting))
    if not reason:
        desk.set(waiting=[*desk.state.waiting, message])
        return
    desk.mark(message.position, not_answered_reason=reason)
    desk.set(attention=reason)
    if reason.endswith("_cap"):
        fall_back(desk, message.sender)
    else:
        desk.remember(message.text)


def held_back(desk: Desk) -> Unanswered | None:
    if not desk.plan or not desk.plan.active:
        return "plan_inactive"
    return None if desk.chat.auto_reply else "taken_over"


def _desk_for(plan: Plan, inbound: Inbound) -> Desk:
    """A chat resumes only within its plan, on a token of ours or for a sender who is known again."""
    sender = inbound.sender
    earlier = routes.thread(plan, sender.thread).read() if sender.thread else None
    for id in filter(None, [inbound.resumes, earlier]):
        with suppress(ChatGone):
            desk = Desk.open(plan.owner, id)
            if sender.proven:  # Their contact may have been deleted, or given to another address, since.
                desk.file_under(*senders.contact_for(plan, sender))
            return desk
    contact, writes = senders.contact_for(plan, sender)
    name = " ".join((inbound.return_path.subject or sender.label or inbound.text[:200]).split())[:80]
    chat = revisions.draft(caller_for(plan.owner, plan.id), CHATS, ChatFields(name=name or "New chat"))
    desk = Desk(
        chat.model_copy(update={"plan": plan.id, "channel": plan.channel, "contact": contact}),
        Conversation(),
        plan,
    )
    desk.writes += writes + (
        [routes.start_thread(plan, sender.thread, chat.id, earlier)] if sender.thread else []
    )
    desk.trace(chat.id)
    return desk
