"""The e-mail channel. SES calls this once it has put the mail in the bucket."""

from typing import Any

from toolroll.channels import email


def handler(event: dict[str, Any], _context: object) -> None:
    for record in event["Records"]:
        email.receive(record["ses"])
