"""What the embedded engines have in common."""

import os
import sys
from collections.abc import Coroutine
from typing import Any, NamedTuple, NoReturn


class Reply(NamedTuple):
    status: int
    headers: dict[str, str]
    body: bytes


def reply_of(handling: Coroutine[Any, Any, Any]) -> Reply:
    """ministack's handlers are coroutines that never wait, so they need no event loop."""
    try:
        handling.send(None)
    except StopIteration as finished:
        status, headers, body = finished.value
        return Reply(status, headers, body.encode() if isinstance(body, str) else body)
    raise RuntimeError("An engine's handler waited for something.")


def halt(why: str) -> NoReturn:
    """Memory is now ahead of the disk. Serving on would acknowledge what a restart loses."""
    print(f"Toolroll stopped. {why}", file=sys.stderr, flush=True)
    os._exit(1)
