"""The widget channel. It is public, so nothing but text ever goes back: no tool, run or cost."""

import json
import re
import time
from collections.abc import Callable
from datetime import datetime
from typing import Literal

from pydantic import Field

from toolroll.domain import limits
from toolroll.domain.base import Document, Name
from toolroll.domain.conversation import CustomerText
from toolroll.domain.deadline import spawn
from toolroll.domain.plans import Plan
from toolroll.domain.problems import Problem
from toolroll.helpdesk import inline, intake
from toolroll.helpdesk.senders import Sender
from toolroll.helpdesk.transaction import ChatGone, ConversationTransaction
from toolroll.log import logger
from toolroll.records import signing
from toolroll.storage.chats import ChatStore

_A_PERSON_WILL_ANSWER = ("plan_inactive", "taken_over", "draft")
_PAGE = 100


class VisitorMessage(Document):
    text: CustomerText
    visitor: str | None = Field(None, max_length=200, description="The token of an earlier `accepted` event.")
    identity: str | None = Field(None, max_length=4000, description="A JWT that the site signed.")
    message_id: Name | None = None


class Accepted(Document):
    type: Literal["accepted"] = "accepted"
    visitor: str
    message: str


class TextDelta(Document):
    type: Literal["text_delta"] = "text_delta"
    text: str


class Completed(Document):
    type: Literal["completed"] = "completed"
    visitor: str
    text: str
    message: str | None


class Shown(Document):
    id: str
    role: str
    text: str
    at: datetime


class Replies(Document):
    items: list[Shown]
    after: int
    more: bool


def receive(plan: Plan, given: VisitorMessage, source: str, emit: Callable[[Document], None]) -> None:
    """Raise a Problem, or return, and then `emit` is sure to hear a Completed."""
    sender, until = _signed_in(plan, given.identity) if given.identity else (Sender(source), None)
    resumes = signing.chat_of(plan, given.visitor) if given.visitor and not sender.proven else None
    # A repeat is answered with its chat's token, so an id that two strangers might share must not match.
    unguessable = re.fullmatch(r"[0-9a-f]{32}", (given.message_id or "").lower().replace("-", ""))
    scope = sender.thread or ("" if unguessable else resumes)
    id = json.dumps([scope, given.message_id, given.text]) if given.message_id and scope is not None else None
    stored = intake.receive(plan, intake.Inbound(id, given.text, sender, resumes))
    visitor = _token(plan, stored.chat, until)
    emit(
        Accepted(
            visitor=visitor,
            message=ChatStore(plan.owner, stored.chat).messages_from(stored.position, 1)[0].id,
        )
    )

    def answer() -> None:
        text, message, streamed = plan.fallback_text, None, list[str]()

        def stream(delta: str) -> None:
            streamed.append(delta)
            emit(TextDelta(text=delta))

        try:
            result = inline.answer_now(plan, stored, limits.REPLY_SECONDS, stream)
            if result.answer:
                text, message = result.answer.text, result.answer.id
            elif result.reason in _A_PERSON_WILL_ANSWER:
                text = ""
        except Exception:
            logger.exception("A visitor was not answered", chat=stored.chat)
        if text and not message and not streamed:
            emit(TextDelta(text=text))
        emit(Completed(visitor=visitor, text=text, message=message))

    spawn(answer, daemon=False)


def replies(plan: Plan, visitor: str, after: int) -> Replies:
    try:
        conversation = ConversationTransaction.open(plan.owner, _readable_with(plan, visitor) or "none")
    except ChatGone:
        raise Problem(404, "This conversation does not exist.", "Start a new one.", field="visitor") from None
    found = (
        conversation.store.messages_from(after + 1, _PAGE)
        if after < conversation.state.transcript.length
        else []
    )
    shown = [Shown(**each.model_dump(include=set(Shown.model_fields))) for each in found if not each.draft]
    return Replies(items=shown, after=after + len(found), more=len(found) == _PAGE)


def _token(plan: Plan, chat: str, until: int | None) -> str:
    """A signed-in visitor's token may be left in a shared browser. It only reads, and it expires."""
    return f"{signing.token_for(plan, chat, str(until))}~{until}" if until else signing.token_for(plan, chat)


def _readable_with(plan: Plan, visitor: str) -> str | None:
    token, _, until = visitor.partition("~")
    chat = signing.chat_of(plan, token, until)
    return chat if chat and (not until or (until.isdecimal() and int(until) > time.time())) else None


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
