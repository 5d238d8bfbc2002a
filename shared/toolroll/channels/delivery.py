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
from toolroll.channels.answering import Later
from toolroll.documents import limits
from toolroll.documents.base import now
from toolroll.documents.conversation import Outgoing, ReturnPath
from toolroll.documents.plans import Plan
from toolroll.documents.problems import Failure
from toolroll.mail import writing
from toolroll.records import signing
from toolroll.records.access import get_project
from toolroll.records.desk import Desk, at_desk
from toolroll.settings import settings
from toolroll.storage import mailer, routes
from toolroll.tools import outbound

Outcome = Literal["sent", "failed", "unknown", "again"]
RETRY_SECONDS = (1, 5, 20, 60, 120)


def deliver(project: str, chat: str) -> None:
    while taken := at_desk(project, chat, _take):
        desk, plan, outgoing = taken
        outcome, sent_as = _send(desk, plan, outgoing)
        if outcome == "again" and outgoing.attempts > len(RETRY_SECONDS):
            outcome = "failed"
        at_desk(project, chat, partial(_record, outgoing=outgoing, outcome=outcome, sent_as=sent_as))
        if outcome in ("failed", "unknown"):
            log.count("FailedDeliveries")
        if outcome == "again":
            raise Later(RETRY_SECONDS[outgoing.attempts - 1])


def _send(desk: Desk, plan: Plan, outgoing: Outgoing) -> tuple[Outcome, str | None]:
    if outgoing.position is None:
        return _notice(desk, plan, outgoing), None
    return _answer_by_mail(desk, plan, outgoing) if plan.is_mail else (_webhook(desk, plan, outgoing), None)


def _take(desk: Desk) -> tuple[Desk, Plan, Outgoing] | None:
    while desk.state.outbox:
        first, *rest = desk.state.outbox
        if first.sending_until and first.sending_until > now():
            raise Later(limits.LEASE_SECONDS // 4)
        if not desk.plan:
            _record(desk, first, "failed")
        elif first.sending_until and desk.plan.is_mail and first.position:
            _record(desk, first, "unknown")
        elif first.role == "assistant" and any(each.role == "staff" for each in rest):
            desk.mark(first.position or 0, delivery="discarded")  # A person has answered since.
            desk.set(outbox=rest)
        else:
            until = now() + timedelta(seconds=limits.LEASE_SECONDS)
            first = first.model_copy(update={"attempts": first.attempts + 1, "sending_until": until})
            desk.set(outbox=[first, *rest])
            return desk, desk.plan, first
    return None


def _record(desk: Desk, outgoing: Outgoing, outcome: Outcome, sent_as: str | None = None) -> None:
    rest = [each for each in desk.state.outbox if each.id != outgoing.id]
    if len(rest) == len(desk.state.outbox):  # Its bounce has come already.
        return
    if outcome == "again":
        desk.set(outbox=[outgoing.model_copy(update={"sending_until": None}), *rest])
        return
    desk.set(outbox=rest)
    if position := outgoing.position:
        desk.mark(position, delivery=outcome)
        if sent_as and desk.plan:
            to = desk.state.return_path.to
            desk.writes.append(routes.note_sent_mail(desk.plan, sent_as, to, desk.chat.id, position))
        if outcome == "unknown":
            desk.hand_over("delivery_unknown", "An answer may or may not have been sent.")
        elif outcome == "failed":
            desk.flag("delivery_failed", "An answer could not be sent.")


def _answer_by_mail(desk: Desk, plan: Plan, outgoing: Outgoing) -> tuple[Outcome, str | None]:
    path, domain = desk.state.return_path, settings().mail_domain
    if path.to.endswith(f"@{domain}") or writing.is_unattended(path.to):
        return "failed", None
    if routes.blocked(plan.owner, path.to).read():
        return "failed", None
    # SES replaces Message-ID, so an id of our own rides in References.
    token = f"{signing.token_for(plan, desk.chat.id, path.to)}@{domain}"
    references = [token, *(each for each in path.references if each != token)]
    subject = writing.reply_subject(path.subject or "Your message")
    return _mail(desk, plan, outgoing, path.model_copy(update={"subject": subject, "references": references}))


def _notice(desk: Desk, plan: Plan, outgoing: Outgoing) -> Outcome:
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
    outcome, _ = _mail(desk, plan, outgoing, path)
    return "again" if outcome == "unknown" else outcome


def _mail(desk: Desk, plan: Plan, outgoing: Outgoing, path: ReturnPath) -> tuple[Outcome, str | None]:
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
    tags = {"project": plan.owner, "chat": desk.chat.id}
    try:
        return "sent", mailer.send(
            raw, tags | ({"position": str(outgoing.position)} if outgoing.position else {})
        )
    except mailer.NotSent as refusal:
        log.logger.warning("A mail was not sent", chat=desk.chat.id, why=str(refusal))
        return "again" if refusal.passing else "failed", None
    except Exception:
        log.logger.exception("It is unknown whether a mail was sent", chat=desk.chat.id)
        return "unknown", None


def _webhook(desk: Desk, plan: Plan, outgoing: Outgoing) -> Outcome:
    """Signed as the Standard Webhooks specification says."""
    if not plan.webhook:
        return "failed"
    message = outgoing.model_dump(mode="json", include={"id", "role", "text", "at"})
    data = {"plan": plan.id, "chat": desk.chat.id, "contact": desk.state.return_path.to, "message": message}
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
