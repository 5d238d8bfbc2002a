"""Sending one mail about a chat: an answer, or a notice to `escalate_to`."""

from typing import Literal, NamedTuple

from toolroll import log
from toolroll.domain import limits
from toolroll.domain.conversation import Outgoing, ReturnPath
from toolroll.domain.plans import Plan
from toolroll.formats.mail import writing
from toolroll.helpdesk.transaction import ConversationTransaction
from toolroll.records.access import get_project
from toolroll.settings import settings
from toolroll.storage import mailer, routes

Outcome = Literal["sent", "failed", "unknown", "again"]


class Sent(NamedTuple):
    outcome: Outcome
    id: str | None = None  # by which a reply or a bounce will name it


def send_mail(
    conversation: ConversationTransaction, plan: Plan, outgoing: Outgoing, path: ReturnPath
) -> Sent:
    if not writing.can_send_to(path.to):
        return Sent("failed")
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
        return Sent(
            "sent",
            mailer.send(raw, tags | ({"position": str(outgoing.position)} if outgoing.position else {})),
        )
    except mailer.NotSent as refusal:
        log.logger.warning("A mail was not sent", chat=conversation.chat.id, why=str(refusal))
        return Sent("again" if refusal.passing else "failed")
    except Exception:
        log.logger.exception("It is unknown whether a mail was sent", chat=conversation.chat.id)
        return Sent("unknown")


def send_notice(conversation: ConversationTransaction, plan: Plan, outgoing: Outgoing) -> Sent:
    """A flood of messages must not become a flood of mail. The inbox has them all."""
    if not plan.escalate_to:
        return Sent("sent")
    if outgoing.attempts == 1:
        if outgoing.once_a_day and routes.count_today(plan, f"notice:{outgoing.once_a_day}") > 1:
            return Sent("sent")
        if (today := routes.count_today(plan, "notices")) > limits.NOTICES_PER_DAY:
            return Sent("sent")
        if outgoing.once_a_day or today == limits.NOTICES_PER_DAY:
            more = "More like this are not mailed today. The inbox has them all."
            outgoing = outgoing.model_copy(update={"text": f"{outgoing.text}\n\n{more}"})
    path = ReturnPath(to=plan.escalate_to, subject="A customer is waiting for a person")
    outcome, _ = send_mail(conversation, plan, outgoing, path)
    return Sent("again" if outcome == "unknown" else outcome)
