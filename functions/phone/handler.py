"""The phone channel. Connect asks this for a call's language, and Lex brings it each thing a caller says."""

from typing import Any

from toolroll.channels import phone


def handler(event: dict[str, Any], _context: object) -> dict[str, Any]:
    return phone.receive(event)
