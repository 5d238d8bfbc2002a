"""The pipeline's last step: send what is in a chat's outbox, in order.

A webhook carries its id, so it can be sent until it is taken. A mail cannot: one whose outcome is
unknown is never sent again, and goes to a person.
"""

import base64
import hmac
import json
from datetime import timedelta
from functools import partial
from typing import Literal

import httpx2

from toolroll.channels.answering import Later
from toolroll.documents import limits
from toolroll.documents.base import now
from toolroll.documents.conversation import Outgoing
from toolroll.documents.plans import Plan
from toolroll.documents.problems import Failure
from toolroll.log import logger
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
        outcome, thread = (
            _mail(desk, plan, outgoing)
            if _by_mail(plan, outgoing)
            else (_webhook(desk, plan, outgoing), None)
        )
        if outcome == "again" and outgoing.attempts > len(RETRY_SECONDS):
            outcome = "failed"
        at_desk(project, chat, partial(_record, outgoing=outgoing, outcome=outcome, thread=thread))
        if outcome == "again":
            raise Later(RETRY_SECONDS[outgoing.attempts - 1])


def _by_mail(plan: Plan, outgoing: Outgoing) -> bool:
    return plan.is_mail or outgoing.position is None


def _take(desk: Desk) -> tuple[Desk, Plan, Outgoing] | None:
    while desk.state.outbox:
        first, *rest = desk.state.outbox
        if first.sending_until and first.sending_until > now():
            raise Later(limits.LEASE_SECONDS // 4)
        if not desk.plan:
            _record(desk, first, "failed")
        elif first.sending_until and _by_mail(desk.plan, first):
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


def _record(desk: Desk, outgoing: Outgoing, outcome: Outcome, thread: str | None = None) -> None:
    rest = [each for each in desk.state.outbox if each.id != outgoing.id]
    if outcome == "again":
        desk.set(outbox=[outgoing.model_copy(update={"sending_until": None}), *rest])
        return
    desk.set(outbox=rest)
    if thread and desk.plan:
        desk.writes.append(routes.start_thread(desk.plan, thread, desk.chat.id))
    if outgoing.position:
        desk.mark(outgoing.position, delivery=outcome)
        if outcome == "unknown":
            desk.hand_over("delivery_unknown", "An answer may or may not have been sent.")
        elif outcome == "failed":
            desk.set(attention="delivery_failed")


def _mail(desk: Desk, plan: Plan, outgoing: Outgoing) -> tuple[Outcome, str | None]:
    path, domain = desk.state.return_path, settings().mail_domain
    to = path.to if outgoing.position else plan.escalate_to or ""
    if not writing.can_send_to(to):
        return "failed", None
    own = plan.address or f"no-reply@{domain}"
    # The admin may have taken the address away since the plan was saved.
    sender = plan.from_ if plan.from_ and plan.from_ in get_project(plan.owner).mail_addresses else own
    if outgoing.position:
        # SES replaces Message-ID, so an id of our own rides in References.
        token = f"{signing.token_for(plan, desk.chat.id, to)}@{domain}"
        subject, references = (
            writing.reply_subject(path.subject or "Your message"),
            [token, *(r for r in path.references if r != token)],
        )
    else:
        subject, references = "A customer is waiting for a person", []
    raw = writing.compose(
        sender=sender,
        to=to,
        subject=subject,
        text=outgoing.text,
        references=references,
        in_reply_to=path.in_reply_to if outgoing.position else None,
        reply_to=own if sender != own else None,
        automatic=outgoing.role != "staff",
    )
    try:
        sent_as = mailer.send(plan.owner, raw)
    except mailer.NotSent as refusal:
        logger.warning("A mail was not sent", chat=desk.chat.id, why=str(refusal))
        return "again" if refusal.passing else "failed", None
    except Exception:
        logger.exception("It is unknown whether a mail was sent", chat=desk.chat.id)
        return "unknown", None
    return "sent", routes.sent_mail(sent_as, to) if outgoing.position else None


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
