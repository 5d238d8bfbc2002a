"""The reply queue's consumer."""

from contextlib import suppress
from datetime import timedelta

from aws_lambda_powertools.utilities.data_classes.sqs_event import SQSRecord

from toolroll.channels import mail_replies, webhook
from toolroll.domain import limits
from toolroll.domain.base import now
from toolroll.helpdesk import answering, delivery, drafting
from toolroll.helpdesk.outcomes import RetryLater
from toolroll.records.conversation import ChatGone, ConversationTransaction
from toolroll.storage import queue

TRANSPORTS: dict[str, delivery.Transport] = {"mail": mail_replies.send, "webhook": webhook.send}  # by medium
_AFTER_A_CRASH_SECONDS = 10
_WHILE_ANSWERED_INLINE_SECONDS = 5  # Each look is an invocation, and holds up the chat's other wakes.
TRIES = 40  # Fewer than the queue allows, which leaves some for telling a person.


def work(record: SQSRecord) -> None:
    """Every message that arrives wakes its chat, so one answer a wake leaves nothing waiting."""
    project, chat = record.json_body["project"], record.json_body["chat"]
    try:
        with suppress(ChatGone):
            conversation = ConversationTransaction.open(project, chat, to_change=False)
            found = conversation.state
            _see_to(conversation, int(record.attributes.approximate_receive_count))
            if found.draft_request and found.waiting:
                queue.wake(project, chat)  # Two runs may not fit into this function's time.
            elif found.draft_request:
                drafting.write_draft(project, chat)
            if found.waiting or found.draft_request or found.outbox:
                delivery.deliver(project, chat, TRANSPORTS)
    except Exception as error:
        queue.retry_after(
            record.receipt_handle, error.seconds if isinstance(error, RetryLater) else _AFTER_A_CRASH_SECONDS
        )
        raise


def _see_to(conversation: ConversationTransaction, tries: int) -> None:
    plan, project, chat = conversation.plan, conversation.chat.owner, conversation.chat.id
    if not conversation.state.waiting:
        return
    # The request that took the message answers it, unless it has died.
    waited = now() - conversation.state.waiting[-1].at
    if (
        plan
        and plan.traits.is_inline
        and waited < timedelta(seconds=limits.LEASE_SECONDS + plan.wait_seconds)
    ):
        raise RetryLater(1 if tries == 1 else _WHILE_ANSWERED_INLINE_SECONDS)
    if tries > TRIES or (plan and plan.traits.medium == "call"):  # A caller is long gone.
        answering.abandon(project, chat)
    else:
        answering.answer(conversation, limits.REPLY_SECONDS)
