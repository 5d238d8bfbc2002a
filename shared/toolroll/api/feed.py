"""The bridge from a turn's thread to the response that drains its events."""

import asyncio
from collections import deque
from collections.abc import AsyncIterator, Callable
from contextlib import suppress
from typing import Any

from fastapi.responses import StreamingResponse

from toolroll.domain.events import Ended
from toolroll.domain.problems import Problem
from toolroll.domain.runs import Run

HEARTBEAT_SECONDS = 10.0
EVENT_STREAM: dict[int | str, dict[str, Any]] = {200: {"content": {"text/event-stream": {}}}}


class Feed:
    """Takes any document that has a `type`. `completed` or `failed` is the last."""

    def __init__(self) -> None:
        self._loop = asyncio.get_running_loop()
        self._events: deque[Any] = deque()
        self._arrived = asyncio.Event()
        self._waking = False

    def emit(self, event: Any) -> None:
        """Called from the turn's thread. It never blocks or fails, whatever became of the client."""
        self._events.append(event)
        if not self._waking:
            self._waking = True
            with suppress(RuntimeError):  # The server has shut down.
                self._loop.call_soon_threadsafe(self._arrived.set)

    def close(self) -> None:
        """For a stream that may end without a last event."""
        self.emit(None)

    async def batches(self) -> AsyncIterator[list[Any]]:
        """All that has arrived since the last batch; an empty one after a long silence."""
        while True:
            with suppress(TimeoutError):
                async with asyncio.timeout(HEARTBEAT_SECONDS):
                    await self._arrived.wait()
            woken = self._arrived.is_set()
            self._arrived.clear()
            self._waking = False
            batch = [self._events.popleft() for _ in range(len(self._events))]
            if (events := [event for event in batch if event]) or not woken:
                yield events
            if len(events) < len(batch) or (batch and batch[-1].type in ("completed", "failed")):
                return

    def response(self, frame: Callable[[Any], str] | None = None) -> StreamingResponse:
        async def frames() -> AsyncIterator[str]:
            async for batch in self.batches():
                yield "".join(map(frame or _frame, batch)) or ": heartbeat\n\n"

        return StreamingResponse(
            frames(), media_type="text/event-stream", headers={"Cache-Control": "no-store"}
        )

    async def result(self) -> Run:
        ended = [event.run async for batch in self.batches() for event in batch if isinstance(event, Ended)]
        if not ended:
            raise Problem(503, "The run could not be read to its end.", "Send the request again.")
        return ended[0]


def _frame(event: Any) -> str:
    # Python's splitlines, and the clients built on it, also break a line at these three.
    data = event.model_dump_json()
    if not data.isascii():
        data = data.translate({code: f"\\u{code:04x}" for code in (0x85, 0x2028, 0x2029)})
    id = f"id: {event.id}\n" if getattr(event, "id", None) else ""
    return f"{id}event: {event.type}\ndata: {data}\n\n"
