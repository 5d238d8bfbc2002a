"""The loop: ask the model, do what it asked for, and ask again until it answers."""

from collections.abc import Callable
from dataclasses import dataclass, field

from toolroll.domain import limits
from toolroll.domain.catalog import catalog
from toolroll.domain.messages import PastTurn
from toolroll.domain.problems import Failure
from toolroll.domain.runs import ToolCall, Usage, parse_arguments
from toolroll.providers import hosted, media, speech, text
from toolroll.providers.meter import Meter, Quote
from toolroll.providers.text import Prompt, Reply
from toolroll.runs.active_agent import ActiveAgent, active_agent_for
from toolroll.runs.prepared import PreparedRun
from toolroll.runs.progress import Progress
from toolroll.tools.kinds import Json, ToolContext


@dataclass
class Loop:
    prepared: PreparedRun
    active: ActiveAgent
    question: str
    history: list[PastTurn]
    meter: Meter
    progress: Progress
    before_write: Callable[[], None]
    heard: bytes = b""  # the question's own sound, where a spoken model can take it
    changed_something: bool = False
    _steps: list[Json] = field(default_factory=list)  # what the speaker has said and been told in this turn
    _spoken: bytes = b""

    def run(self) -> None:
        self.active = self.active.equipped(self._tool_context)
        for step in range(1, limits.STEPS + 1):
            last = step == limits.STEPS or self.progress.tool_calls >= limits.TOOL_CALLS
            reply = self._ask(must_answer=last)
            self._keep_what_was_made(reply)
            if not (calls := reply.function_calls):
                return
            if last:
                break
            transfers = self.active.transfers
            if to := next((transfers[call["name"]] for call in calls if call["name"] in transfers), None):
                self.meter.agent = to.agent.id
                self.progress.handoff(to.agent, to.armed)
                self.active, self._steps = (
                    active_agent_for(to, self.prepared).equipped(self._tool_context),
                    [],
                )
            else:
                self._steps += [*reply.items, *(text.function_output(self._call(call)) for call in calls)]
        limit = f"{limits.STEPS} steps or {limits.TOOL_CALLS} tool calls"
        raise Failure("too_many_steps", f"The model was still calling tools at the limit of {limit}.")

    def first_quote(self) -> Quote:
        return speech.quote(self._prompt()) if self._is_spoken else self._prompt().quote()

    @property
    def _is_spoken(self) -> bool:
        return catalog().speaks(self.progress.run.model)

    @property
    def _tool_context(self) -> ToolContext:
        return ToolContext(self.meter, self.progress.run.chat, self.progress, self.meter.deadline)

    def _prompt(self, must_answer: bool = False) -> Prompt:
        items = [*self.active.recall(self.history), text.message("user", self.question), *self._steps]
        active, model = self.active, self.progress.run.model
        return Prompt(model, active.instructions, items, active.specs(), active.purpose, must_answer)

    def _ask(self, must_answer: bool) -> Reply:
        before = self.progress.as_run(Usage())
        while True:
            try:
                if self._is_spoken:
                    return speech.respond(self._prompt(must_answer), self.meter, self.progress, self.heard)
                return text.respond(self._prompt(must_answer), self.meter, self.progress)
            except Failure as failure:
                # A small model's context can be shorter than the history. That must not end the chat.
                if failure.code != "context_too_long" or not self.history:
                    raise
                if self.progress.as_run(Usage()) != before:  # A hosted tool may already have written.
                    raise
                self.history = self.history[(len(self.history) + 1) // 2 :]

    def _keep_what_was_made(self, reply: Reply) -> None:
        for made in hosted.made_files(reply.items):
            self._tool_context.save_file(
                made.name, media.fetch_made_file(made.container, made.id, self.meter.deadline)
            )
        self._spoken += reply.audio
        if self._spoken and not reply.function_calls:
            self._tool_context.save_file("answer.wav", speech.as_wav(self._spoken))

    def _call(self, item: Json) -> ToolCall:
        self.meter.deadline.check()
        functions = self.active.functions
        call = ToolCall(
            call_id=item["call_id"], tool=item["name"], arguments=parse_arguments(item["arguments"])
        )
        if self.progress.tool_calls >= limits.TOOL_CALLS:
            return call.model_copy(
                update={"output": "Error: not run. This turn has used all its tool calls."}
            )
        self.progress.tool_running(call)
        if function := functions.get(call.tool):
            if function.writes:
                self.before_write()
                self.changed_something |= not function.only_asks
            output = function.call(call.arguments, self._tool_context)
        else:
            valid = ", ".join([*functions, *self.active.transfers]) or "none, so answer in words"
            output = f"Error: there is no tool named {call.tool}. Valid names: {valid}."
        return self.progress.tool_finished(call.model_copy(update={"output": output}))
