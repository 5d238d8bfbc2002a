"""What a run has done so far. Each step of it is recorded and announced in one place."""

from dataclasses import dataclass, field

from toolroll.domain import limits
from toolroll.domain.base import cut
from toolroll.domain.collections import Agent
from toolroll.domain.events import Emit, Handoff, StreamingResults, TextDelta, ToolFinished, ToolRunning
from toolroll.domain.runs import Citation, Proposal, Run, ToolCall, Usage
from toolroll.runs.redaction import Redactor


@dataclass
class Progress:
    run: Run
    emit: Emit
    redactor: Redactor = field(default_factory=Redactor)
    _pieces: list[str] = field(default_factory=list)
    _calls: list[ToolCall] = field(default_factory=list)
    _citations: list[Citation] = field(default_factory=list)
    _files: list[str] = field(default_factory=list)
    _answers: list[str] = field(default_factory=list)
    _ended_at: int = 0
    _commentary_ended_at: int = 0
    _in_message: bool = False

    def as_run(self, usage: Usage) -> Run:
        lists = {"tool_calls": [*self._calls], "citations": [*self._citations], "files": [*self._files]}
        return self.run.model_copy(update=lists | {"output": "".join(self._pieces), "usage": usage})

    @property
    def tool_calls(self) -> int:
        return len(self._calls)

    def handoff(self, agent: Agent, armed: bool) -> None:
        self.run = self.run.model_copy(update={"agent": agent.id, "armed": armed})
        self.emit(Handoff(agent=agent.id, name=agent.name))

    def text(self, delta: str) -> None:
        self._write(self.redactor.stream(delta))

    def end_of_message(self, commentary: bool = False) -> None:
        self._write(self.redactor.flush())
        said, self._ended_at = "".join(self._pieces[self._ended_at :]).strip(), len(self._pieces)
        self._answers += [said] if said and not commentary else []
        if commentary:
            self._commentary_ended_at = self._ended_at
        self._in_message = False

    @property
    def commentary(self) -> str:
        """The output up to the end of the last message that the model marked as commentary."""
        return "".join(self._pieces[: self._commentary_ended_at])

    @property
    def answer(self) -> str:
        """The output, without what the model marked as commentary on its own work."""
        return "\n\n".join(self._answers) or "".join(self._pieces)

    def cite(self, citation: Citation) -> None:
        if citation not in self._citations:
            self._citations.append(citation)

    def attach(self, file: str) -> None:
        self._files.append(file)

    def propose(self, proposal: Proposal) -> None:
        self.run = self.run.model_copy(update={"proposals": [*self.run.proposals, proposal]})

    def hide(self, secret: str) -> None:
        self.redactor.hide(secret)

    def tool_running(self, call: ToolCall) -> None:
        call = call.model_copy(update={"arguments": self.redactor.within(call.arguments), "output": None})
        self._calls.append(call)
        self.emit(ToolRunning(call_id=call.call_id, tool=call.tool, arguments=call.arguments))

    def tool_finished(self, call: ToolCall) -> ToolCall:
        """Returns the call as everyone, the model included, may see it: redacted first, and then cut."""
        output = cut(self.redactor.within(call.output or ""), limits.TOOL_OUTPUT_BYTES)
        call = call.model_copy(update={"arguments": self.redactor.within(call.arguments), "output": output})
        unfinished = (i for i, c in enumerate(self._calls) if c.call_id == call.call_id and c.output is None)
        if (index := next(unfinished, None)) is None:
            index = len(self._calls)
            self.tool_running(call)
        self._calls[index] = call
        self.emit(ToolFinished(call_id=call.call_id, tool=call.tool, output=output))
        return call

    def _write(self, delta: str) -> None:
        """The deltas of a run always add up to its output."""
        if not self._in_message and delta.strip():
            self._in_message = True
            self.emit(StreamingResults())
            delta = f"\n\n{delta}" if self._pieces else delta
        if self._in_message and delta:
            self._pieces.append(delta)
            self.emit(TextDelta(text=delta))
