"""The pipeline's first step: cap the intake, then claim and store the message in one transaction."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import NamedTuple

from toolroll.domain import limits
from toolroll.domain.access import Project
from toolroll.domain.base import cut
from toolroll.domain.collections import CHATS, ChatFields
from toolroll.domain.conversation import Conversation, ReturnPath, Waiting
from toolroll.domain.enclosures import sources_of
from toolroll.domain.files import File
from toolroll.domain.inbox import WAITING
from toolroll.domain.messages import Message, Unanswered
from toolroll.domain.plans import Plan
from toolroll.domain.problems import Problem
from toolroll.domain.wording import Language
from toolroll.formats.mail import answers
from toolroll.helpdesk import senders, telling
from toolroll.helpdesk.attachments import Attacher, naming
from toolroll.helpdesk.caps import Caps
from toolroll.helpdesk.mailing import sources_in
from toolroll.helpdesk.senders import Sender
from toolroll.records import revisions
from toolroll.records.conversation import ChatGone, ConversationTransaction, caller_for
from toolroll.storage import access, queue, records, routes, strays, table
from toolroll.storage.slots import BatchRead

NAME_CHARS = 80  # of a chat that is named after its first message
_QUOTABLE_MESSAGES = 40
_NEVER_TOLD = ("machine", "spam", "virus", "cannot_send", "sender_cap", "chat_cap", "daily_cap")


@dataclass(frozen=True)
class Inbound:
    id: str | None  # the same each time that this message is delivered
    text: str
    sender: Sender
    resumes: str | None = None  # a chat for which the sender showed a token of ours
    return_path: ReturnPath = field(default_factory=ReturnPath)
    never_answer: Unanswered | None = None
    ignorable: bool = False  # It is never answered, and is sure enough to be nobody's question.
    draft_only: bool = False
    subject: str = ""
    left_out: Sequence[str] = ()  # a mark for each thing that could not be kept
    quoted: Callable[[list[str]], str] | None = None  # given the texts that its chat already holds
    attach: Callable[[Attacher], list[File]] = lambda _: []  # It may refuse. Not called for a repeat.
    raw: bytes | None = None
    posted_by: str | None = None
    language: Language | None = None


class Stored(NamedTuple):
    chat: str
    position: int
    message: Message | None = None  # unless it had come before


class _Known(NamedTuple):
    """What one read finds before a message is stored."""

    earlier: Stored | None  # the same message
    thread: str | None  # its sender's chat
    project: Project | None


def receive(plan: Plan, inbound: Inbound) -> Stored:
    """Safe to repeat: a message that has come before is found, and its chat is woken again."""
    caps = Caps(plan, inbound.sender.counted_as, inbound.return_path.hearsay, inbound.draft_only)

    def attempt() -> Stored:
        earlier = (known := _look_up(plan, inbound)).earlier
        # Whoever waits on the line must get an answer, so a repeat whose chat is gone starts a new one.
        if earlier and (not plan.traits.is_inline or records.record(CHATS, plan.owner, earlier.chat).read()):
            return earlier
        caps.refuse_a_flood()
        try:
            return _store(plan, inbound, caps, known)
        except Problem:
            if _look_up(plan, inbound).earlier != earlier:  # A repeat was quicker, and took the uploads.
                raise table.Stale from None
            raise

    stored = table.retry_on_conflict(attempt)
    queue.wake(plan.owner, stored.chat)  # Also when it is answered inline, in case that process dies.
    return stored


def _look_up(plan: Plan, inbound: Inbound) -> _Known:
    claim = routes.claim(plan, inbound.id) if inbound.id else None
    thread = routes.thread(plan, inbound.sender.thread) if inbound.sender.thread else None
    project = None if inbound.resumes else access.project(plan.owner)  # It comes with a chat that is opened.
    read = BatchRead([claim, thread, project])
    return _Known(Stored(*found) if (found := read[claim]) else None, read[thread], read[project])


def _store(plan: Plan, inbound: Inbound, caps: Caps, known: _Known) -> Stored:
    conversation = _conversation_for(plan, inbound, known)
    attached = inbound.attach(Attacher(conversation, plan.id))
    position, message = conversation.add(
        "user",
        "\n\n".join(filter(None, [inbound.text, *inbound.left_out])),
        attached,
        subject=inbound.subject or None,
        quoted=inbound.quoted(_held_by(conversation)) or None if inbound.quoted else None,
    )
    if inbound.posted_by:
        conversation.share_with(inbound.posted_by)
    if inbound.raw:
        conversation.bucket.new[f"{conversation.store.folder}/{message.id}.eml"] = inbound.raw
    if inbound.id:
        replacing = known.earlier.chat if known.earlier else None
        conversation.writes.append(
            routes.make_claim(plan, inbound.id, conversation.chat.id, position, replacing)
        )

    waiting = Waiting(
        position=position,
        text=_for_the_model(inbound, message.quoted, attached),
        at=message.at,
        sender=inbound.sender.counted_as,
        proven=inbound.sender.proven,
        email=inbound.sender.email,
        draft_only=inbound.draft_only,
        subject=message.subject,
        files=message.files,
    )
    never = inbound.never_answer or _blocked(plan, inbound)
    if not never or not conversation.state.return_path.to:  # Staff may still answer what the agent does not.
        _note_sender(conversation, inbound)
    if never:
        _set_aside(conversation, waiting, never, inbound.ignorable)
    else:
        _queue_or_explain(conversation, caps, waiting)
    _note_new_objects(conversation, inbound.sender)
    conversation.commit()
    return Stored(conversation.chat.id, position, message)


def _note_new_objects(conversation: ConversationTransaction, sender: Sender) -> None:
    """They are written before the commit, and a contact that is new is gone if that never comes."""
    contact, address = conversation.chat.contact, senders.filed_under(sender)
    whose = (contact or address) if conversation.state.version else (address or contact)
    if whose and conversation.bucket.new:
        table.commit(*strays.notes(conversation.chat.owner, whose, conversation.bucket.new))


def _note_sender(conversation: ConversationTransaction, inbound: Inbound) -> None:
    conversation.set(language=inbound.language or conversation.state.language)
    if inbound.return_path.to or not conversation.left_an_address:
        conversation.set(return_path=inbound.return_path, customer=inbound.sender.as_customer)
        conversation.set(proven_email=inbound.sender.email if inbound.sender.proven else None)


def _held_by(conversation: ConversationTransaction) -> list[str]:
    if not (length := conversation.state.transcript.length):
        return []
    latest = conversation.store.messages_from(max(length - _QUOTABLE_MESSAGES, 0) + 1, _QUOTABLE_MESSAGES)
    told = [
        each
        for each in latest
        if not (each.draft or each.note) and each.not_answered_reason not in _NEVER_TOLD
    ]
    mailed = [
        answers.as_text(each.text, [sources_in(conversation.language, sources_of(each.citations))])
        for each in told
        if each.citations
    ]
    return [text for message in told for text in (message.text, message.quoted) if text] + mailed


def _for_the_model(inbound: Inbound, quoted: str | None, attached: list[File]) -> str:
    """Each part is cut by itself, so that a long one cannot push another out."""
    parts = [f"Subject: {inbound.subject}"] if inbound.subject not in ("", inbound.text) else []
    parts += [cut(inbound.text, limits.HISTORY_MESSAGE_BYTES), *inbound.left_out]
    if quoted:
        parts.append(f"[Quoted or forwarded in it:]\n{cut(quoted, limits.HISTORY_MESSAGE_BYTES)}")
    return naming("\n\n".join(filter(None, parts)), attached)


def _blocked(plan: Plan, inbound: Inbound) -> Unanswered | None:
    return (
        "cannot_send" if plan.is_mail and routes.blocked(plan.owner, inbound.return_path.to).read() else None
    )


def _set_aside(
    conversation: ConversationTransaction, message: Waiting, why: Unanswered, ignorable: bool
) -> None:
    conversation.mark(message.position, not_answered_reason=why)
    in_a_conversation = why == "spam" and conversation.transcript().turns
    if ignorable and not in_a_conversation:
        return
    # What a customer already waits for matters more.
    reason = str(conversation.state.attention) if conversation.state.state in WAITING else why
    if why in ("spam", "virus"):  # The notice must not pass these on, nor come as often as they do.
        conversation.flag(reason, about=message.position, once_a_day=why)
    else:
        conversation.flag(reason, message.text, about=message.position, once_a_day=f"{why}:{message.sender}")


def _queue_or_explain(conversation: ConversationTransaction, caps: Caps, message: Waiting) -> None:
    conversation.move("customer_wrote")
    reason = held_back(conversation) or caps.exceeded(conversation.chat.id, len(conversation.state.waiting))
    if not reason:
        conversation.set(waiting=[*conversation.state.waiting, message])
        return
    conversation.mark(message.position, not_answered_reason=reason)
    once_a_day = f"{reason}:{message.sender}" if reason == "sender_cap" else None
    conversation.flag(reason, message.text, about=message.position, once_a_day=once_a_day)
    telling.tell(conversation, reason, message)
    if not reason.endswith("_cap"):
        conversation.remember([message])


def held_back(conversation: ConversationTransaction) -> Unanswered | None:
    if not conversation.plan or not conversation.plan.active:
        return "plan_inactive"
    return None if conversation.chat.auto_reply else "taken_over"


def _conversation_for(plan: Plan, inbound: Inbound, known: _Known) -> ConversationTransaction:
    """A chat resumes only within its plan, on a token of ours or for a sender who is known again."""
    sender, earlier = inbound.sender, known.thread
    for id in filter(None, [inbound.resumes, earlier]):
        with suppress(ChatGone):
            conversation = ConversationTransaction.open(plan.owner, id, plan=plan)
            if sender.proven:  # Their contact may have been deleted, or given to another address, since.
                conversation.file_under(*senders.contact_for(plan, sender))
            return conversation
    contact, writes = senders.contact_for(plan, sender)
    name = " ".join((inbound.subject or sender.label or inbound.text[:200]).split())[:NAME_CHARS]
    chat = revisions.draft(caller_for(plan.owner, plan.id), CHATS, ChatFields(name=name or "New chat"))
    conversation = ConversationTransaction(
        chat.model_copy(update={"plan": plan.id, "channel": plan.channel, "contact": contact}),
        Conversation(filed_under=None if contact else senders.filed_under(sender)),
        plan,
        project=known.project,
    )
    conversation.writes += writes + (
        [routes.start_thread(plan, sender.thread, chat.id, earlier)] if sender.thread else []
    )
    conversation.trace(chat.id)
    return conversation
