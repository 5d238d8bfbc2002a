"""The phases of a run, in the form in which they are streamed."""

from collections.abc import Callable
from typing import Any, Literal

from toolroll.domain.base import Document
from toolroll.domain.runs import Run


class PreparingTools(Document):
    type: Literal["preparing_tools"] = "preparing_tools"
    run: str
    chat: str


class Handoff(Document):
    type: Literal["handoff"] = "handoff"
    agent: str
    name: str


class ToolRunning(Document):
    type: Literal["tool_running"] = "tool_running"
    call_id: str
    tool: str
    arguments: dict[str, Any] | str


class ToolFinished(Document):
    type: Literal["tool_finished"] = "tool_finished"
    call_id: str
    tool: str
    output: str


class StreamingResults(Document):
    type: Literal["streaming_results"] = "streaming_results"


class TextDelta(Document):
    type: Literal["text_delta"] = "text_delta"
    text: str


class Ended(Document):
    """The last event. A cancelled run ends with `failed`, and its status tells the two apart."""

    type: Literal["completed", "failed"]
    run: Run

    @classmethod
    def of(cls, run: Run) -> "Ended":
        return cls(type="completed" if run.status == "completed" else "failed", run=run)


Event = PreparingTools | Handoff | ToolRunning | ToolFinished | StreamingResults | TextDelta | Ended
Emit = Callable[[Event], None]
