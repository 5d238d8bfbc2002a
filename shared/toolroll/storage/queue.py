"""The reply queue. A message only says which chat has work, so delivering it twice does no harm."""

import json

from toolroll.domain.base import new_id
from toolroll.settings import settings
from toolroll.storage.aws import client


def wake(project: str, chat: str) -> None:
    client("sqs").send_message(
        QueueUrl=settings().queue,
        MessageBody=json.dumps({"project": project, "chat": chat}),
        MessageGroupId=chat,
        MessageDeduplicationId=new_id("wake"),
    )


def retry_after(receipt_handle: str, seconds: int) -> None:
    """Otherwise a failed message holds its chat up for the whole visibility timeout."""
    client("sqs").change_message_visibility(
        QueueUrl=settings().queue, ReceiptHandle=receipt_handle, VisibilityTimeout=seconds
    )
