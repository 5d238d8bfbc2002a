"""The reply queue's consumer."""

from contextlib import suppress

from aws_lambda_powertools.utilities.data_classes.sqs_event import SQSRecord

from toolroll.channels import answering, delivery
from toolroll.channels.answering import Later
from toolroll.documents import limits
from toolroll.records.desk import ChatGone
from toolroll.storage import queue

_AFTER_A_CRASH_SECONDS = 10


def work(record: SQSRecord) -> None:
    """Every message that arrives wakes its chat, so one answer a wake leaves nothing waiting."""
    project, chat = record.json_body["project"], record.json_body["chat"]
    try:
        with suppress(ChatGone):
            answering.answer(project, chat, limits.REPLY_SECONDS)
            delivery.deliver(project, chat)
    except Exception as error:
        queue.retry_after(
            record.receipt_handle, error.seconds if isinstance(error, Later) else _AFTER_A_CRASH_SECONDS
        )
        raise
