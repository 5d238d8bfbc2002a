"""The pipeline's last step: send what is in a chat's outbox, in order.

A webhook carries its id, so it can be sent until it is taken. A mail cannot: one whose outcome is
unknown is never sent again, and goes to a person. A notice to that person is better sent twice than never.
"""

from collections.abc import Callable, Mapping
from datetime import timedelta
from functools import partial

from toolroll import log
from toolroll.domain import limits
from toolroll.domain.base import now
from toolroll.domain.conversation import Outgoing
from toolroll.domain.plans import Plan
from toolroll.helpdesk.mailing import Outcome, Sent, send_notice
from toolroll.helpdesk.outcomes import RetryLater
from toolroll.helpdesk.transaction import ConversationTransaction, update_conversation
from toolroll.storage import routes

Transport = Callable[[ConversationTransaction, Plan, Outgoing], Sent]
RETRY_SECONDS = (1, 5, 20, 60, 120)


def deliver(project: str, chat: str, transports: Mapping[str, Transport]) -> None:
    while taken := update_conversation(project, chat, _take):
        conversation, plan, outgoing = taken
        send = transports[plan.traits.medium] if outgoing.position else send_notice
        outcome, sent_as = send(conversation, plan, outgoing)
        if outcome == "again" and outgoing.attempts > len(RETRY_SECONDS):
            outcome = "failed"
        update_conversation(
            project, chat, partial(_record, outgoing=outgoing, outcome=outcome, sent_as=sent_as)
        )
        if outcome in ("failed", "unknown"):
            log.count("FailedDeliveries")
        if outcome == "again":
            raise RetryLater(RETRY_SECONDS[outgoing.attempts - 1])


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
