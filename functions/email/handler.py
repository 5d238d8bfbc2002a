"""The e-mail channel. SES calls this once it has put a mail in the bucket, and when one of ours bounces."""

from typing import Any

from toolroll.channels import bounces, email


def handler(event: dict[str, Any], _context: object) -> None:
    if "detail" in event:
        bounces.receive_event(event["detail"])
    for record in event.get("Records", []):
        email.receive(record["ses"])
