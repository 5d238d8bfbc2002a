"""Mail of ours that bounced for good or drew a complaint. Its address is not written to again.

SES tells of these by an event, and by a mail to the sender. Either is enough, and both do no harm.
"""

from contextlib import suppress
from typing import Any

from toolroll import log
from toolroll.domain.plans import Plan
from toolroll.formats.mail import reports
from toolroll.formats.mail.reading import Mail
from toolroll.records import signing
from toolroll.records.conversation import ChatGone, ConversationTransaction, update_conversation
from toolroll.storage import queue, routes, table

_LOOKED_AT = 50
_RECIPIENT_FIELDS = ("to", "final-recipient", "original-recipient", "original-rcpt-to")


def receive_event(detail: dict[str, Any]) -> None:
    tags = {name: values[0] for name, values in detail["mail"]["tags"].items()}
    kind = detail["eventType"].lower()
    if detail.get("complaint", {}).get("complaintFeedbackType") == "not-spam":
        return
    if "position" not in tags:
        log.logger.error("A notice to staff did not arrive", kind=kind, chat=tags["chat"])
        log.count("FailedDeliveries")
        return
    # SES has given up on the others too, but a mailbox that was full may take the next mail.
    if kind == "complaint" or detail.get("bounce", {}).get("bounceType") == "Permanent":
        table.commit(routes.block(tags["project"], detail["mail"]["destination"][0], kind))
    _fail(tags["project"], tags["chat"], int(tags["position"]), kind)


def receive_report(plan: Plan, mail: Mail) -> str | None:
    """Returns the chat whose mail it is about. Only that mail's recipient has the ids that find one."""
    if not (report := reports.refusal_in(mail)):
        return None
    ids = [id.partition("@")[0] for id in report.about[:_LOOKED_AT]]
    named = (value for _, fields in mail.enclosed for name, value in fields if name in _RECIPIENT_FIELDS)
    recipients = {value.rpartition(";")[2].rpartition("<")[2].strip("> ").lower() for value in named}
    for id in ids:  # A complaint often hides who made it, but our own id names its chat.
        with suppress(ChatGone):
            if id.startswith("chat_"):
                recipients.add(
                    ConversationTransaction.open(plan.owner, id.partition(".")[0][:80]).state.return_path.to
                )
    for to in sorted(filter(None, recipients))[:5]:
        sent = next(filter(None, (routes.sent_mail(plan, id, to).read() for id in ids)), None)
        chat = next(filter(None, (signing.chat_of(plan, id, to) for id in ids)), None)
        if found := sent or (chat and (chat, None)):
            table.commit(routes.block(plan.owner, to, report.kind))
            _fail(plan.owner, found[0], found[1], report.kind)
            return found[0]
    return None


def _fail(project: str, chat: str, position: int | None, kind: str) -> None:
    """With no position, it is the latest mail that was sent."""

    def mark(conversation: ConversationTransaction) -> None:
        first = position or max(conversation.state.transcript.length - _LOOKED_AT, 0) + 1
        messages = conversation.store.messages_from(first, 1 if position else _LOOKED_AT)
        mailed = [(n, m) for n, m in enumerate(messages, first) if m.delivery and not m.draft]
        if mailed and (last := mailed[-1])[1].delivery != "failed":
            conversation.mark(last[0], delivery="failed", delivery_error=kind)
            conversation.set(outbox=[each for each in conversation.state.outbox if each.position != last[0]])
            conversation.undelivered(last[0])
            log.count("FailedDeliveries")

    with suppress(ChatGone):
        update_conversation(project, chat, mark)
        queue.wake(project, chat)
