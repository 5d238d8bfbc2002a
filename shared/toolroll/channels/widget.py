"""The widget channel. It is public, so only words, links and shared files go back: no tool, run or cost."""

import json
import re
from collections.abc import Callable
from datetime import datetime
from typing import Literal

from pydantic import Field

from toolroll.domain import limits
from toolroll.domain.base import Document, Name
from toolroll.domain.collections import CHATS
from toolroll.domain.conversation import CustomerMessage
from toolroll.domain.deadline import spawn
from toolroll.domain.enclosures import FileIds, SharedFile, Source, sources_of
from toolroll.domain.files import File
from toolroll.domain.messages import Message, Rating
from toolroll.domain.plans import Plan
from toolroll.domain.problems import Problem
from toolroll.domain.wording import Language, TheirLanguage
from toolroll.helpdesk import downloads, inline, intake, telling, tokens, uploads
from toolroll.helpdesk.attachments import Attacher
from toolroll.helpdesk.senders import Sender
from toolroll.log import logger
from toolroll.records import signing
from toolroll.records.conversation import ChatGone, ConversationTransaction, files_of
from toolroll.settings import settings
from toolroll.storage import records, routes
from toolroll.storage.chats import ChatStore

_PAGE = 100


class Visitor(Document):
    visitor: str | None = Field(None, max_length=200, description="The token of an earlier `accepted` event.")
    identity: str | None = Field(None, max_length=4000, description="A JWT that the site signed.")
    language: TheirLanguage = Field(None, description="Theirs, such as es-MX, for Toolroll's own notices.")


class Resumed(Document):
    visitor: str | None = Field(description="Null if they have no conversation yet.")


class DefaultLanguage(Document):
    language: Language = Field(description="The plan's, or else the project's.")


class VisitorMessage(Visitor, CustomerMessage):
    files: FileIds = Field([], description="This visitor's uploads.")
    message_id: Name | None = None


class Accepted(Document):
    type: Literal["accepted"] = "accepted"
    visitor: str
    message: str
    files: list[SharedFile]


class TextDelta(Document):
    type: Literal["text_delta"] = "text_delta"
    text: str


class Completed(Document):
    type: Literal["completed"] = "completed"
    visitor: str
    text: str
    message: str | None
    notice: bool = False
    files: list[SharedFile] = []
    citations: list[Source] = []


class Shown(Document):
    id: str
    role: str
    text: str
    at: datetime
    notice: bool = Field(description="It says what happens next, and is no answer.")
    rating: Rating | None
    files: list[SharedFile]
    citations: list[Source]


class Standing(Document):
    with_a_person: bool = Field(description="The next answer will be a person's.")
    address: str | None = Field(description="Where a person's answers are also mailed.")
    can_leave_address: bool


class Replies(Standing):
    items: list[Shown]
    after: int
    more: bool


def receive(plan: Plan, given: VisitorMessage, source: str, emit: Callable[[Document], None]) -> None:
    """Raise a Problem, or return, and then `emit` is sure to hear a Completed."""
    sender, resumes, until = sender_of(plan, given, source)
    stored = intake.receive(plan, _inbound(plan, given, sender, resumes))
    visitor = tokens.for_reading(plan, stored.chat, until)
    message = stored.message or ChatStore(plan.owner, stored.chat).messages_from(stored.position, 1)[0]
    [theirs] = _shown(plan, stored.chat, [message], until)
    emit(Accepted(visitor=visitor, message=theirs.id, files=theirs.files))

    def answer() -> None:
        streamed = list[str]()

        def stream(delta: str) -> None:
            streamed.append(delta)
            emit(TextDelta(text=delta))

        try:
            result = inline.answer_now(plan, stored, limits.REPLY_SECONDS, stream)
            answers = _shown(plan, stored.chat, [result.answer] if result.answer else [], until)
        except Exception:
            logger.exception("A visitor was not answered", chat=stored.chat)
            result = inline.Result(None, None, False, given.language or plan.language or "en", None)
            answers = []
        if answers:
            [it] = answers
            emit(
                Completed(
                    visitor=visitor, text=it.text, message=it.id, files=it.files, citations=it.citations
                )
            )
            return
        # A plan that is switched off says nothing, and a person who has just replied needs no announcing.
        if result.reason == "plan_inactive" or (result.reason == "taken_over" and not result.told):
            emit(Completed(visitor=visitor, text="", message=None))
            return
        text = telling.words_for(
            plan, telling.what_follows(plan, result.reason or "timed_out"), result.language
        )
        if not streamed:
            emit(TextDelta(text=text))
        emit(Completed(visitor=visitor, text=text, message=result.reason and result.told, notice=True))

    spawn(answer, daemon=False)


def default_language(plan: Plan) -> DefaultLanguage:
    return DefaultLanguage(language=telling.language_for(plan, None))


def resume(plan: Plan, given: Visitor) -> Resumed:
    """For a signed-in visitor on another device, or whose token has expired."""
    sender, until = _signed_in(plan, given.identity or "")
    chat = routes.thread(plan, sender.counted_as).read()
    exists = chat and records.record(CHATS, plan.owner, chat).read()
    return Resumed(visitor=tokens.for_reading(plan, chat, until) if chat and exists else None)


def chat_of(plan: Plan, given: Visitor) -> str:
    """The chat that a visitor may act in."""
    if given.identity:
        chat = routes.thread(plan, _signed_in(plan, given.identity)[0].counted_as).read()
    else:
        chat = signing.chat_of(plan, given.visitor or "")
    if not chat:
        raise no_conversation()
    return chat


def no_conversation() -> Problem:
    return Problem(404, "This conversation does not exist.", "Start a new one.", field="visitor")


def standing_of(conversation: ConversationTransaction) -> Standing:
    with_a_person = bool(conversation.entry.attention) or not conversation.chat.auto_reply
    is_anonymous = not conversation.chat.contact or conversation.left_an_address
    return Standing(
        with_a_person=with_a_person,
        address=conversation.state.return_path.to or None,
        can_leave_address=with_a_person and is_anonymous and bool(settings().mail_domain),
    )


def replies(plan: Plan, visitor: str, after: int) -> Replies:
    try:
        chat = tokens.readable_with(plan, visitor) or "none"
        conversation = ConversationTransaction.open(plan.owner, chat, to_change=False)
    except ChatGone:
        raise no_conversation() from None
    has_more = after < conversation.state.transcript.length
    found = conversation.store.messages_from(after + 1, _PAGE) if has_more else []
    theirs = [each for each in found if not (each.draft or each.note)]
    return Replies(
        items=_shown(plan, conversation.chat.id, theirs, tokens.expiry_of(visitor)),
        after=after + len(found),
        more=len(found) == _PAGE,
        **dict(standing_of(conversation)),
    )


def sender_of(plan: Plan, given: Visitor, source: str) -> tuple[Sender, str | None, int | None]:
    """Who it is, the chat that an anonymous visitor's token names, and until when an identity holds."""
    sender, until = _signed_in(plan, given.identity) if given.identity else (Sender(source), None)
    resumes = signing.chat_of(plan, given.visitor) if given.visitor and not sender.proven else None
    return sender, resumes, until


def _shown(plan: Plan, chat: str, messages: list[Message], until: int | None) -> list[Shown]:
    files = downloads.shared_files(plan.owner, chat, files_of(messages))
    return [
        Shown(
            **each.model_dump(include={"id", "role", "text", "at", "notice", "rating"}),
            files=[downloads.linked(plan, file, "", until) for id in each.files if (file := files.get(id))],
            citations=sources_of(each.citations),
        )
        for each in messages
    ]


def _inbound(plan: Plan, given: VisitorMessage, sender: Sender, resumes: str | None) -> intake.Inbound:
    # A repeat is answered with its chat's token, so an id that two strangers might share must not match.
    unguessable = re.fullmatch(r"[0-9a-f]{32}", (given.message_id or "").lower().replace("-", ""))
    scope, files = sender.thread or ("" if unguessable else resumes), dict.fromkeys(given.files)
    said = [scope, given.message_id, given.text, *files]

    def attach(attacher: Attacher) -> list[File]:
        if not files:
            return []
        language = telling.language_for(plan, given.language)
        uploads.require_welcome(plan, sender, len(files), language)
        # What they uploaded before their first message was accepted is under no chat.
        holders = {uploads.holder(plan, sender, resumes), uploads.holder(plan, sender, None)}
        return [attacher.upload(id, holders, language) for id in files]

    id = json.dumps(said) if given.message_id and scope is not None else None
    return intake.Inbound(id, given.text, sender, resumes, attach=attach, language=given.language)


def _signed_in(plan: Plan, identity: str) -> tuple[Sender, int]:
    import jwt  # Most visitors are anonymous.

    try:
        claims = jwt.decode(identity, signing.secret_of(plan), ["HS256"], options={"require": ["sub", "exp"]})
    except jwt.InvalidTokenError as error:
        remedy = "Sign `sub` and `exp` with the plan's `identity_secret`, using HS256."
        raise Problem(403, f"The identity is not valid: {error}.", remedy, field="identity") from None
    who, email = f"site:{claims['sub']}", claims.get("email")
    return Sender(
        who, True, who, claims["sub"], str(claims.get("name") or ""), str(email) if email else None
    ), int(claims["exp"])
