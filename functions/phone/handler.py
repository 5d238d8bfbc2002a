"""The phone channel. Lex calls this with each thing that a caller says."""

from typing import Any

from toolroll.channels import phone


def handler(event: dict[str, Any], _context: object) -> dict[str, Any]:
    return phone.receive(event)
