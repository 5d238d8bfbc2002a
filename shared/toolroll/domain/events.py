"""A run's events, and telling them again from the stored run.

An event's `id` counts the events before it, and a delta counts once for each of its characters. So deltas
can be merged or split anywhere, and an id still says exactly what its receiver has.
"""

from collections.abc import Callable, Iterator
from typing import Any, Literal

from pydantic import Field

from toolroll.domain.base import Document
from toolroll.domain.runs import Run, StoredRun

# The last id of a run that died, or has lost its text. A client may have seen more than is stored.
_BEYOND_ALL = 999_999_999


class _Numbered(Document):
    id: int = Field(exclude=True)


class PreparingTools(_Numbered):
    type: Literal["preparing_tools"] = "preparing_tools"
    run: str
    chat: str


class Handoff(_Numbered):
    type: Literal["handoff"] = "handoff"
    agent: str
    name: str


class ToolRunning(_Numbered):
    type: Literal["tool_running"] = "tool_running"
    call_id: str
    tool: str
    arguments: dict[str, Any] | str
    writes: bool = Field(False, exclude=True)  # The call is made only once this event has been taken.


class ToolFinished(_Numbered):
    type: Literal["tool_finished"] = "tool_finished"
    call_id: str
    tool: str
    output: str


class StreamingResults(_Numbered):
    type: Literal["streaming_results"] = "streaming_results"


class TextDelta(_Numbered):
    type: Literal["text_delta"] = "text_delta"
    text: str


class Ended(_Numbered):
    """The last event. A cancelled run ends with `failed`, and its status tells the two apart."""

    type: Literal["completed", "failed"]
    run: Run

    @classmethod
    def of(cls, run: StoredRun) -> "Ended":
        id = len(run.output) + sum(kind != "text" for kind, _ in run.outline) + 2
        return cls(
            id=id if run.finished_at and not run.text_removed else _BEYOND_ALL,
            type="completed" if run.status == "completed" else "failed",
            run=run.public(),
        )


Event = PreparingTools | Handoff | ToolRunning | ToolFinished | StreamingResults | TextDelta | Ended
Emit = Callable[[Event], None]


def retold(run: StoredRun, after: int) -> Iterator[Event]:
    """What came after the event with this id, as far as the run has come. Its end is not among them."""
    id, told = 1, 0
    if not after:
        yield PreparingTools(id=id, run=run.id, chat=run.chat)
    for kind, value in run.outline:
        start, told = told, int(value) if kind == "text" else told
        if (id := id + (told - start or 1)) <= after:
            continue
        match kind:
            case "text":
                yield TextDelta(id=id, text=run.output[max(start, told - (id - after)) : told])
            case "results":
                yield StreamingResults(id=id)
            case "handoff":
                yield Handoff(id=id, agent=str(run.agent), name=str(value))
            case "running":
                yield ToolRunning(id=id, **run.tool_calls[int(value)].model_dump(exclude={"output"}))
            case "finished":
                yield ToolFinished(id=id, **run.tool_calls[int(value)].model_dump(exclude={"arguments"}))
