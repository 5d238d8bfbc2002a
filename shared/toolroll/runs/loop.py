"""The loop: ask the model, do what it asked for, and ask again until it answers."""

from collections.abc import Callable
from dataclasses import dataclass, field

from toolroll.documents import limits
from toolroll.documents.catalog import catalog
from toolroll.documents.messages import PastTurn
from toolroll.documents.problems import Failure
from toolroll.documents.runs import ToolCall, Usage, parse_arguments
from toolroll.provider import hosted, media, speech, text
from toolroll.provider.meter import Meter, Quote
from toolroll.provider.text import Prompt, Reply
from toolroll.runs.progress import Progress
from toolroll.runs.setup import Setup
from toolroll.runs.speaker import Speaker, speaker_for
from toolroll.tools.kinds import Json, Workbench


@dataclass
class Loop:
    setup: Setup
    speaker: Speaker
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
        self.speaker = self.speaker.equipped(self._bench)
        for step in range(1, limits.STEPS + 1):
            last = step == limits.STEPS or self.progress.tool_calls >= limits.TOOL_CALLS
            reply = self._ask(must_answer=last)
            self._keep_what_was_made(reply)
            if not (calls := reply.function_calls):
                return
            if last:
                break
            transfers = self.speaker.transfers
            if to := next((transfers[call["name"]] for call in calls if call["name"] in transfers), None):
                self.meter.agent = to.agent.id
                self.progress.handoff(to.agent, to.armed)
                self.speaker, self._steps = speaker_for(to, self.setup).equipped(self._bench), []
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
    def _bench(self) -> Workbench:
        return Workbench(self.meter, self.progress.run.chat, self.progress, self.meter.deadline)

    def _prompt(self, must_answer: bool = False) -> Prompt:
        items = [*self.speaker.recall(self.history), text.message("user", self.question), *self._steps]
        speaker, model = self.speaker, self.progress.run.model
        return Prompt(model, speaker.instructions, items, speaker.specs(), speaker.purpose, must_answer)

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
            self._bench.save_file(
                made.name, media.fetch_made_file(made.container, made.id, self.meter.deadline)
            )
        self._spoken += reply.audio
        if self._spoken and not reply.function_calls:
            self._bench.save_file("answer.wav", speech.as_wav(self._spoken))

    def _call(self, item: Json) -> ToolCall:
        self.meter.deadline.check()
        functions = self.speaker.functions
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
            output = function.call(call.arguments, self._bench)
        else:
            valid = ", ".join([*functions, *self.speaker.transfers]) or "none, so answer in words"
            output = f"Error: there is no tool named {call.tool}. Valid names: {valid}."
        return self.progress.tool_finished(call.model_copy(update={"output": output}))
