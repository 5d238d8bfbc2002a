"""The loop: ask the model, do what it asked for, and ask again until it answers."""

from collections.abc import Callable
from dataclasses import dataclass, field

from pydantic_core import from_json

from toolroll.documents import limits
from toolroll.documents.messages import PastTurn
from toolroll.documents.problems import Failure
from toolroll.documents.runs import ToolCall
from toolroll.provider import text
from toolroll.provider.meter import Meter
from toolroll.provider.text import Prompt, Reply
from toolroll.runs.progress import Progress
from toolroll.runs.setup import Setup
from toolroll.runs.speaker import Speaker, speaker_for
from toolroll.tools.kinds import Json


@dataclass
class Loop:
    setup: Setup
    speaker: Speaker
    history: list[PastTurn]
    meter: Meter
    progress: Progress
    before_write: Callable[[], None]
    _steps: list[Json] = field(default_factory=list)  # what the speaker has said and been told in this turn

    def run(self) -> None:
        for step in range(1, limits.STEPS + 1):
            last = step == limits.STEPS or self.progress.tool_calls >= limits.TOOL_CALLS
            reply = self._ask(must_answer=last)
            calls = reply.function_calls
            if not calls:
                return
            if last:
                break
            transfers = self.speaker.transfers
            if to := next((transfers[call["name"]] for call in calls if call["name"] in transfers), None):
                self.speaker, self._steps = speaker_for(to, self.setup), []
                self.meter.agent = to.agent.id
                self.progress.handoff(to.agent, to.armed)
            else:
                self._steps += [*reply.items, *(text.function_output(self._call(call)) for call in calls)]
        limit = f"{limits.STEPS} steps or {limits.TOOL_CALLS} tool calls"
        raise Failure("too_many_steps", f"The model was still calling tools at the limit of {limit}.")

    def prompt(self, must_answer: bool = False) -> Prompt:
        items = [*self.speaker.recall(self.history), text.message("user", self.setup.question), *self._steps]
        speaker, model = self.speaker, self.progress.run.model
        return Prompt(model, speaker.instructions, items, speaker.specs(), speaker.purpose, must_answer)

    def _ask(self, must_answer: bool) -> Reply:
        while True:
            try:
                return text.respond(self.prompt(must_answer), self.meter, self.progress)
            except Failure as failure:
                # A small model's context can be shorter than the history. That must not end the chat.
                if failure.code != "context_too_long" or not self.history:
                    raise
                self.history = self.history[(len(self.history) + 1) // 2 :]

    def _call(self, item: Json) -> ToolCall:
        deadline, functions = self.meter.deadline, self.speaker.functions
        deadline.check()
        call = ToolCall(call_id=item["call_id"], tool=item["name"], arguments=_arguments(item["arguments"]))
        if self.progress.tool_calls >= limits.TOOL_CALLS:
            return call.model_copy(
                update={"output": "Error: not run. This turn has used all its tool calls."}
            )
        self.progress.tool_running(call)
        if function := functions.get(call.tool):
            if function.writes:
                self.before_write()
            output = function.call(call.arguments, min(limits.TOOL_SECONDS, deadline.remaining))
        else:
            valid = ", ".join([*functions, *self.speaker.transfers]) or "none, so answer in words"
            output = f"Error: there is no tool named {call.tool}. Valid names: {valid}."
        call = call.model_copy(update={"output": output})
        self.progress.tool_finished(call)
        return call


def _arguments(written: str) -> Json | str:
    try:
        parsed = from_json(written.strip() or "{}", allow_inf_nan=False)
    except ValueError:
        return written
    return parsed if isinstance(parsed, dict) else written
