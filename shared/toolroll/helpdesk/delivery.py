"""The pipeline's last step: send what is in a chat's outbox, in order.

A webhook carries its id, so it can be sent until it is taken. A mail cannot: one whose outcome is
unknown is never sent again, and goes to a person. A notice to that person is better sent twice than never.
"""

import base64
import hmac
import json
from datetime import timedelta
from functools import partial
from typing import Literal

import httpx2

from toolroll import log
from toolroll.domain import limits
from toolroll.domain.base import now
from toolroll.domain.conversation import Outgoing, ReturnPath
from toolroll.domain.plans import Plan
from toolroll.domain.problems import Failure
from toolroll.formats.mail import writing
from toolroll.helpdesk.answering import RetryLater
from toolroll.helpdesk.transaction import ConversationTransaction, update_conversation
from toolroll.records import signing
from toolroll.records.access import get_project
from toolroll.settings import settings
from toolroll.storage import mailer, routes
from toolroll.tools import outbound

Outcome = Literal["sent", "failed", "unknown", "again"]
RETRY_SECONDS = (1, 5, 20, 60, 120)


def deliver(project: str, chat: str) -> None:
    while taken := update_conversation(project, chat, _take):
        conversation, plan, outgoing = taken
        outcome, sent_as = _send(conversation, plan, outgoing)
        if outcome == "again" and outgoing.attempts > len(RETRY_SECONDS):
            outcome = "failed"
        update_conversation(
            project, chat, partial(_record, outgoing=outgoing, outcome=outcome, sent_as=sent_as)
        )
        if outcome in ("failed", "unknown"):
            log.count("FailedDeliveries")
        if outcome == "again":
            raise RetryLater(RETRY_SECONDS[outgoing.attempts - 1])


def _send(
    conversation: ConversationTransaction, plan: Plan, outgoing: Outgoing
) -> tuple[Outcome, str | None]:
    if outgoing.position is None:
        return _notice(conversation, plan, outgoing), None
    return (
        _answer_by_mail(conversation, plan, outgoing)
        if plan.is_mail
        else (_webhook(conversation, plan, outgoing), None)
    )


def _take(conversation: ConversationTransaction) -> tuple[ConversationTransaction, Plan, Outgoing] | None:
    while conversation.state.outbox:
        first, *rest = conversation.state.outbox
        if first.sending_until and first.sending_until > now():
            raise RetryLater(limits.LEASE_SECONDS // 4)
        if not conversation.plan:
            _record(conversation, first, "failed")
        elif first.sending_until and conversation.plan.is_mail and first.position:
            _record(conversation, first, "unknown")
        elif first.role == "assistant" and any(each.role == "staff" for each in rest):
            conversation.mark(first.position or 0, delivery="discarded")  # A person has answered since.
            conversation.set(outbox=rest)
        else:
            until = now() + timedelta(seconds=limits.LEASE_SECONDS)
            first = first.model_copy(update={"attempts": first.attempts + 1, "sending_until": until})
            conversation.set(outbox=[first, *rest])
            return conversation, conversation.plan, first
    return None


def _record(
    conversation: ConversationTransaction, outgoing: Outgoing, outcome: Outcome, sent_as: str | None = None
) -> None:
    rest = [each for each in conversation.state.outbox if each.id != outgoing.id]
    if len(rest) == len(conversation.state.outbox):  # Its bounce has come already.
        return
    if outcome == "again":
        conversation.set(outbox=[outgoing.model_copy(update={"sending_until": None}), *rest])
        return
    conversation.set(outbox=rest)
    if position := outgoing.position:
        conversation.mark(position, delivery=outcome)
        if sent_as and conversation.plan:
            to = conversation.state.return_path.to
            conversation.writes.append(
                routes.note_sent_mail(conversation.plan, sent_as, to, conversation.chat.id, position)
            )
        if outcome == "unknown":
            conversation.hand_over("delivery_unknown", "An answer may or may not have been sent.")
        elif outcome == "failed":
            conversation.flag("delivery_failed", "An answer could not be sent.")


def _answer_by_mail(
    conversation: ConversationTransaction, plan: Plan, outgoing: Outgoing
) -> tuple[Outcome, str | None]:
    path, domain = conversation.state.return_path, settings().mail_domain
    if path.to.endswith(f"@{domain}") or writing.is_unattended(path.to):
        return "failed", None
    if routes.blocked(plan.owner, path.to).read():
        return "failed", None
    # SES replaces Message-ID, so an id of our own rides in References.
    token = f"{signing.token_for(plan, conversation.chat.id, path.to)}@{domain}"
    references = [token, *(each for each in path.references if each != token)]
    subject = writing.reply_subject(path.subject or "Your message")
    return _mail(
        conversation, plan, outgoing, path.model_copy(update={"subject": subject, "references": references})
    )


def _notice(conversation: ConversationTransaction, plan: Plan, outgoing: Outgoing) -> Outcome:
    """A flood of messages must not become a flood of mail. The inbox has them all."""
    if not plan.escalate_to:
        return "sent"
    if outgoing.attempts == 1:
        if outgoing.once_a_day and routes.count_today(plan, f"notice:{outgoing.once_a_day}") > 1:
            return "sent"
        if (today := routes.count_today(plan, "notices")) > limits.NOTICES_PER_DAY:
            return "sent"
        if outgoing.once_a_day or today == limits.NOTICES_PER_DAY:
            more = "More like this are not mailed today. The inbox has them all."
            outgoing = outgoing.model_copy(update={"text": f"{outgoing.text}\n\n{more}"})
    path = ReturnPath(to=plan.escalate_to, subject="A customer is waiting for a person")
    outcome, _ = _mail(conversation, plan, outgoing, path)
    return "again" if outcome == "unknown" else outcome


def _mail(
    conversation: ConversationTransaction, plan: Plan, outgoing: Outgoing, path: ReturnPath
) -> tuple[Outcome, str | None]:
    if not writing.can_send_to(path.to):
        return "failed", None
    own = plan.address or f"no-reply@{settings().mail_domain}"
    # The admin may have taken the address away since the plan was saved.
    sender = plan.from_ if plan.from_ and plan.from_ in get_project(plan.owner).mail_addresses else own
    raw = writing.compose(
        sender=sender,
        to=path.to,
        subject=path.subject,
        text=outgoing.text,
        references=path.references,
        in_reply_to=path.in_reply_to,
        reply_to=own if sender != own else None,
        automatic=outgoing.role != "staff",
    )
    tags = {"project": plan.owner, "chat": conversation.chat.id}
    try:
        return "sent", mailer.send(
            raw, tags | ({"position": str(outgoing.position)} if outgoing.position else {})
        )
    except mailer.NotSent as refusal:
        log.logger.warning("A mail was not sent", chat=conversation.chat.id, why=str(refusal))
        return "again" if refusal.passing else "failed", None
    except Exception:
        log.logger.exception("It is unknown whether a mail was sent", chat=conversation.chat.id)
        return "unknown", None


def _webhook(conversation: ConversationTransaction, plan: Plan, outgoing: Outgoing) -> Outcome:
    """Signed as the Standard Webhooks specification says."""
    if not plan.webhook:
        return "failed"
    message = outgoing.model_dump(mode="json", include={"id", "role", "text", "at"})
    data = {
        "plan": plan.id,
        "chat": conversation.chat.id,
        "contact": conversation.state.return_path.to,
        "message": message,
    }
    body, sent_at = (
        json.dumps({"type": "message.sent", "timestamp": message["at"], "data": data}),
        int(now().timestamp()),
    )
    key = base64.b64decode(signing.secret_of(plan).removeprefix("whsec_"))
    signature = base64.b64encode(
        hmac.digest(key, f"{outgoing.id}.{sent_at}.{body}".encode(), "sha256")
    ).decode()
    headers = {
        "Content-Type": "application/json",
        "webhook-id": outgoing.id,
        "webhook-timestamp": str(sent_at),
        "webhook-signature": f"v1,{signature}",
    }
    try:
        status = outbound.status_of(
            httpx2.Request("POST", plan.webhook, headers=headers, content=body), seconds=15
        )
    except Failure as failure:
        return "failed" if failure.code == "address_refused" else "again"
    return "sent" if 200 <= status < 300 else "failed" if status == 410 else "again"
