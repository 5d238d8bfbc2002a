"""The engine: ask the model, do what it asked for, and ask again until it answers.

It takes a prepared turn and yields numbered events. It stores no chat or run, and knows no channel or
wire format. Nothing happens until the caller takes the next event, so the caller can first store one.
"""

from collections.abc import Generator, Sequence
from contextlib import closing

from toolroll import log
from toolroll.domain import limits
from toolroll.domain.base import new_id, now
from toolroll.domain.deadline import Deadline
from toolroll.domain.events import Event, PreparingTools
from toolroll.domain.ledger import Cap
from toolroll.domain.parts import FunctionCall, FunctionResult, ModelMessage, Opaque, Part, Sound, Text
from toolroll.domain.problems import Failure, Problem
from toolroll.domain.runs import TRIAL_RUN, Citation, Repeat, RunError, StoredRun, ToolCall, parse_arguments
from toolroll.domain.traces import StoredTrace
from toolroll.providers import calls, realtime
from toolroll.providers.errors import TRANSIENT_CODES
from toolroll.providers.meter import Quote
from toolroll.providers.protocol import Delta, EndOfText, HostedCall, Prompt, Reply
from toolroll.runs import tracing, triage
from toolroll.runs.active_agent import active_agent_for, first_active_agent, model_alone
from toolroll.runs.attachments import Attachments
from toolroll.runs.json_answer import JsonAnswer
from toolroll.runs.prepared import PreparedRun
from toolroll.runs.progress import Progress
from toolroll.runs.timeline import Asking, TimedMeter
from toolroll.storage.runs import new_run_id
from toolroll.tools.kinds import ToolContext

_PROVIDER_IS_DOWN = {*TRANSIENT_CODES, "provider_quota", "provider_key_refused"}


class Engine:
    def __init__(
        self, prepared: PreparedRun, user: str, deadline: Deadline, trial: Cap | None = None
    ) -> None:
        self._prepared, self._active, turn = prepared, first_active_agent(prepared), prepared.turn
        self.id, self._model = new_id(TRIAL_RUN) if trial else new_run_id(), prepared.model
        self.question: list[Part] = [Text(turn.question)] if turn.question.strip() or not turn.files else []
        self._attachments = Attachments(prepared.files, prepared.inputs.sent)
        self._json, self._was_corrected = prepared.inputs.json_answer, False
        self._briefing = "\n\n".join([prepared.briefing, *([self._json.briefing] if self._json else [])])
        self._history = prepared.inputs.transcript.turns
        self._steps: list[ModelMessage] = []  # what the active agent has said and been told in this turn
        self.meter = TimedMeter(
            prepared.inputs.project,
            user,
            deadline,
            self.id,
            self._active.agent,
            turn.plan,
            trial,
            settles_meanwhile=True,
        )
        revisions = {each.agent.id: each.agent.revision for each in prepared.candidates}
        self.progress = Progress(
            StoredRun(
                id=self.id,
                chat=turn.chat.id,
                user=user,
                channel=self.meter.channel,
                agent=self._active.agent,
                revision=revisions.get(self._active.agent or ""),
                model=self._model,
                armed=any(candidate.armed for candidate in prepared.candidates),
                withheld=[tool for candidate in prepared.candidates for tool in candidate.toolkit.withheld],
                created_at=now(),
            ),
            self.meter.timeline,
        )

    @property
    def run(self) -> StoredRun:
        """As it stands."""
        return self.progress.run.model_copy(update={"usage": self.meter.usage, "steps": self.meter.steps})

    def trace(self) -> StoredTrace:
        """Once it has ended."""
        return tracing.trace_of(self.progress, self.meter.steps, self._prepared.files)

    def first_quote(self) -> Quote:
        return calls.quote(self._asking().prompt)

    def events(self) -> Generator[Event, None, None]:
        """Every event but the last. When it stops or raises, `ended` gives the run."""
        try:
            yield PreparingTools(id=1, run=self.id, chat=self._prepared.turn.chat.id)
            yield from self._loop()
        finally:
            self.meter.finish_settling()

    def _loop(self) -> Generator[Event, None, None]:
        for step in range(1, limits.STEPS + 1):
            last = step == limits.STEPS or len(self.progress.calls) >= limits.TOOL_CALLS
            reply = yield from self._ask(first=step == 1, must_answer=last or self._was_corrected)
            for made in reply.files:
                self._tool_context.save_file(made.name, made.fetch(self.meter.deadline))
            if not (asked := reply.message.all(FunctionCall)):
                if self._json and not (yield from self._accept(self._json, reply.message, last)):
                    continue
                return self._finish(reply.message)
            if last or self._was_corrected:
                break
            transfers = self._active.transfers
            if to := next((transfers[call.name] for call in asked if call.name in transfers), None):
                self._active, self._steps = active_agent_for(to, self._prepared), []
                self.meter.agent = to.agent.id
                yield self.progress.handoff(to.agent, to.armed)
                continue
            if self._active.has_files and any(call.name == triage.READ_FILES.name for call in asked):
                self._active, self._steps = model_alone(self._prepared), []
                continue
            results: list[Part] = []
            for call in asked:
                results.append(FunctionResult(call.call_id, (yield from self._call(call))))
            self._steps += [reply.message, ModelMessage("tool", results)]
        limit = f"{limits.STEPS} steps or {limits.TOOL_CALLS} tool calls"
        raise Failure("too_many_steps", f"The model was still calling tools at the limit of {limit}.")

    def ended(self, cause: Exception | None) -> StoredRun:
        error = RunError(
            code="internal_error", message="Toolroll failed unexpectedly. Its log has the cause."
        )
        if isinstance(cause, Failure):
            error = RunError(code=cause.code, message=self.progress.redactor.within(str(cause)))
        elif isinstance(cause, Problem):  # Only storage refuses at this point.
            error = RunError(code="storage_busy", message=str(cause))
        elif cause:
            log.logger.error("A run crashed", run=self.id, exc_info=cause)
        self.meter.timeline.close()
        status = "completed" if not cause else "cancelled" if error.code == "cancelled" else "failed"
        return self.run.model_copy(update={"status": status, "error": cause and error, "finished_at": now()})

    def _ask(self, *, first: bool, must_answer: bool) -> Generator[Event, None, Reply]:
        before = self.progress.last_id
        repeat: Repeat | None = None
        if not self._active.transfers and self._attachments.read(self._attached, self.meter.deadline):
            self.meter.release_unused()  # It was held for a prompt that had only their names.
        while True:
            self._active = self._active.equipped(self._tool_context)
            self.progress.sources.are_marked = "file_search" in self._active.functions
            fallback = self._prepared.fallback if first and self._prepared.fallback != self._model else None
            try:
                with self.meter.timeline.asking(
                    asking := self._asking(must_answer), self._active.agent, repeat
                ):
                    return (yield from self._stream(asking.prompt, bool(fallback)))
            except Failure as failure:
                if self.progress.last_id != before:  # It has spoken, or a hosted tool may have written.
                    raise
                signed = any(part.binds_history for step in self._steps for part in step.all(Opaque))
                if failure.code == "context_too_long" and not signed and self._shorten():
                    repeat = "shortened"
                elif failure.code in _PROVIDER_IS_DOWN and fallback:
                    self.meter.release_unused()
                    self._model, self._active = fallback, first_active_agent(self._prepared)
                    self.progress.set(model=fallback)
                    repeat = "fallback"
                else:
                    raise

    def _shorten(self) -> bool:
        """A small model's context can be shorter than the history or a file. That must not end the chat."""
        had_history, shrank = bool(self._history), self._attachments.shrink(self._attached, self._model)
        if not (shrank and any(self._attached[:-1])):  # A follow-up needs the turn that brought its file.
            self._history = self._history[(len(self._history) + 1) // 2 :]
        return had_history or shrank

    def _stream(self, prompt: Prompt, has_fallback: bool) -> Generator[Event, None, Reply]:
        with closing(calls.stream(prompt, self.meter, has_fallback=has_fallback)) as pieces:
            for piece in pieces:
                match piece:
                    case Delta() | EndOfText() if self._json:
                        pass  # Nothing is told but the whole, once it is known to fit.
                    case Delta():
                        yield from self.progress.text(piece.text)
                    case EndOfText():
                        yield from self.progress.end_of_text(piece.commentary)
                    case Citation():
                        self.progress.cite(piece)
                    case HostedCall(finished=False):
                        yield self.progress.tool_running(piece.call)
                    case HostedCall():
                        yield from self.progress.tool_finished(piece.call)
                    case Reply():
                        reply = piece
        return reply

    def _call(self, asked: FunctionCall) -> Generator[Event, None, str]:
        self.meter.deadline.check()
        if len(self.progress.calls) >= limits.TOOL_CALLS:
            return "Error: not run. This turn has used all its tool calls."
        call = ToolCall(call_id=asked.call_id, tool=asked.name, arguments=parse_arguments(asked.arguments))
        function = self._active.functions.get(asked.name)
        if function and function.writes and not function.only_asks:
            self.progress.set(began_a_write=True)
        yield self.progress.tool_running(call, writes=bool(function and function.writes))
        if function:
            output = function.call(call.arguments, self._tool_context)
        else:
            valid = (
                ", ".join([*self._active.functions, *self._active.transfers]) or "none, so answer in words"
            )
            output = f"Error: there is no tool named {call.tool}. Valid names: {valid}."
        yield from self.progress.tool_finished(call.model_copy(update={"output": output}))
        return str(self.progress.calls[-1].output)

    def _accept(self, wanted: JsonAnswer, answer: ModelMessage, last: bool) -> Generator[Event, None, bool]:
        """An answer that does not fit is asked for once more, with no tool to call again."""
        try:
            written = wanted.found_in(answer.text)
        except Failure as misfit:
            if last or self._was_corrected:
                raise
            self._steps += [
                answer,
                ModelMessage("user", [Text(f"{misfit} Give it again, as that JSON alone.")]),
            ]
            self._was_corrected = True
            return False
        yield from self.progress.text(written)
        yield from self.progress.end_of_text(commentary=False)
        return True

    def _finish(self, answer: ModelMessage) -> None:
        if spoken := b"".join(part.samples for each in [*self._steps, answer] for part in each.all(Sound)):
            self._tool_context.save_file("answer.wav", realtime.as_wav(spoken))
        self.progress.settle_citations()
        if not (run := self.progress.run).output and not run.files:
            raise Failure("empty_answer", "The model ended its turn without an answer.")

    def _asking(self, must_answer: bool = False) -> Asking:
        active = self._active
        *earlier, attached = self._attachments.parts(
            self._attached, self._model, routing=bool(active.transfers)
        )
        messages = [
            ModelMessage("system", [Text(self._briefing)]),
            *active.recall(self._history, earlier),
            ModelMessage("user", [*self.question, *attached]),
            *self._steps,
        ]
        prompt = Prompt(
            self._model, active.instructions, messages, active.specs(), active.purpose, must_answer
        )
        return Asking(
            self._json.asked_in(prompt) if self._json else prompt,
            attached=[part for parts in [*earlier, attached] for part in parts],
            is_foreign=active.foreign,
            foreign_tools={name for name, to in active.transfers.items() if to.agent.via},
        )

    @property
    def _attached(self) -> list[Sequence[str]]:
        return self._active.files_of(self._history, self._prepared.turn.files)

    @property
    def _tool_context(self) -> ToolContext:
        chat = self._prepared.turn.chat.id
        return ToolContext(self.meter, chat, self.progress, self.meter.deadline, self._model)
