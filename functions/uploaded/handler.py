"""Bytes have arrived in the bucket's uploads/ folder."""

from typing import Any

from aws_lambda_powertools.utilities.data_classes import S3EventBridgeNotificationEvent

from toolroll.records.files import upload_arrived


def handler(event: dict[str, Any], _context: object) -> None:
    upload_arrived(S3EventBridgeNotificationEvent(event).detail.object.key)
