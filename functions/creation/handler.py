"""The tasks of steps.asl.json, the state machine that prepares a new agent."""

from typing import Any

from toolroll.creation import steps


def handler(event: dict[str, Any], _context: object) -> None:
    steps.handle(event)
