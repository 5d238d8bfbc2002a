"""The reply queue's consumer."""

from contextlib import suppress
from datetime import timedelta

from aws_lambda_powertools.utilities.data_classes.sqs_event import SQSRecord

from toolroll.channels import answering, delivery
from toolroll.channels.answering import Later
from toolroll.documents import limits
from toolroll.documents.base import now
from toolroll.records.desk import ChatGone, Desk
from toolroll.storage import queue

_AFTER_A_CRASH_SECONDS = 10
TRIES = 40  # Fewer than the queue allows, which leaves some for telling a person.


def work(record: SQSRecord) -> None:
    """Every message that arrives wakes its chat, so one answer a wake leaves nothing waiting."""
    project, chat = record.json_body["project"], record.json_body["chat"]
    try:
        with suppress(ChatGone):
            _see_to(Desk.open(project, chat), int(record.attributes.approximate_receive_count))
            delivery.deliver(project, chat)
    except Exception as error:
        queue.retry_after(
            record.receipt_handle, error.seconds if isinstance(error, Later) else _AFTER_A_CRASH_SECONDS
        )
        raise


def _see_to(desk: Desk, tries: int) -> None:
    plan, project, chat = desk.plan, desk.chat.owner, desk.chat.id
    if not desk.state.waiting:
        return
    # The request that took the message answers it, unless it has died.
    waited = now() - desk.state.waiting[-1].at
    if plan and plan.is_inline and waited < timedelta(seconds=limits.LEASE_SECONDS + plan.wait_seconds):
        raise Later.after(waited)
    if tries > TRIES or desk.chat.channel == "phone":  # A caller is long gone.
        answering.abandon(project, chat)
    else:
        answering.answer(project, chat, limits.REPLY_SECONDS)
