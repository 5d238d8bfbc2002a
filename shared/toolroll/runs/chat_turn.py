"""A turn in a chat of the caller's own: accept it, carry it out in a thread, and store the answer."""

from collections.abc import Callable
from datetime import datetime
from typing import Any, Literal

from toolroll.domain import limits
from toolroll.domain.access import Caller, forbidden
from toolroll.domain.base import new_id, now
from toolroll.domain.collections import CHATS, ChatFields
from toolroll.domain.deadline import Deadline, spawn
from toolroll.domain.events import Emit, Ended, Event, PreparingTools
from toolroll.domain.files import File
from toolroll.domain.messages import ERASED, Message, Transcript
from toolroll.domain.parts import Sound, Text
from toolroll.domain.plans import PLANS
from toolroll.domain.problems import Failure, Problem, not_found
from toolroll.domain.runs import Preview, PreviewInput, RunRequest, StoredRun
from toolroll.providers import media, realtime
from toolroll.providers.holds import BudgetBusy, OverBudget
from toolroll.records import revisions, rights
from toolroll.runs.active_run import ActiveRun, interrupted
from toolroll.runs.attachments import Attachments
from toolroll.runs.inputs import RunInputs, attached_files, inputs_for, inputs_for_plan
from toolroll.runs.prepared import PreparedRun, prepare
from toolroll.storage import bucket, files, idempotency, records, runs, table, traces, transcripts
from toolroll.storage.chats import LeaseLost
from toolroll.storage.idempotency import IdempotencyKey
from toolroll.storage.table import Write

_PREVIEW_SECONDS = 40  # Half of it may go to reading files, and API Gateway waits for 29.


class _Forgotten(Exception):
    """An erasure made the chat forget its turns while this one was under way."""


def preview_run(caller: Caller, request: PreviewInput) -> Preview:
    """It reads the attachments as the run would, which then finds them prepared."""
    prepared = prepare(caller, _previewed(caller, request))
    attachments, attached = Attachments(prepared.files), [prepared.turn.files]
    attachments.read(attached, Deadline(_PREVIEW_SECONDS))
    return prepared.preview(attachments.preview(attached, prepared.model))


def _previewed(caller: Caller, request: PreviewInput) -> RunInputs:
    if not request.plan:
        return inputs_for(caller, request, None)
    plan = rights.readable(
        caller, PLANS, request.plan, records.held(PLANS, caller.project, request.plan), "plan"
    )
    chat = revisions.draft(caller, CHATS, ChatFields()).model_copy(update={"contact": request.contact})
    attached_files(caller, request.files, [files.file(caller.project, id).read() for id in request.files])
    proven = plan.traits.proves_senders
    inputs = inputs_for_plan(caller, plan, chat, Transcript, "", proven, attached=request.files)
    if inputs.sender and not rights.may_read(caller, inputs.sender):  # The preview would show who they are.
        raise forbidden("This key is confined to some agents, and cannot use this contact.", field="contact")
    return inputs


def start_run(
    caller: Caller,
    request: RunRequest,
    emit: Emit,
    idempotency_key: IdempotencyKey | None = None,
    *,
    adjust: Callable[[RunInputs], RunInputs] = lambda inputs: inputs,
) -> None:
    """Raise a Problem or AlreadyDone having changed nothing, or return. Then `emit` will hear an Ended.

    The turn does not depend on anyone listening: it ends, is stored and is billed all the same.
    """
    deadline = Deadline(limits.STREAMED_RUN_SECONDS if request.stream else limits.RUN_SECONDS)
    read_at = now()
    prepared = prepare(caller, adjust(inputs_for(caller, request, idempotency_key)))
    turn = _ChatTurn(caller, prepared, deadline, emit, read_at)
    table.retry_on_conflict(lambda: turn.begin(turn.hold_budget(), idempotency_key))
    spawn(turn.carry_out, daemon=False)


class _ChatTurn:
    def __init__(
        self, caller: Caller, prepared: PreparedRun, deadline: Deadline, emit: Emit, read_at: datetime
    ) -> None:
        self.caller, self.inputs, self.emit, self.read_at = caller, prepared.inputs, emit, read_at
        self.agent_names = {each.agent.id: each.agent.name for each in prepared.candidates}
        self.active = ActiveRun(prepared, caller.user, deadline)
        self.engine, self.chat, audio = self.active.engine, self.active.chat, self.inputs.audio
        self.active.conditions = self._unless_forgotten(LeaseLost())
        question, attached = prepared.turn.question, prepared.turn.files
        self.transcript = self.inputs.transcript.asked(question, attached)
        self.position = self.transcript.length
        sent = [audio.id, *attached] if audio else attached
        self.question = self._message("user", question, files=sent, audio=audio and audio.id)

    def hold_budget(self) -> list[Write]:
        try:
            audio = self.inputs.audio
            quote = media.transcription_quote(audio.size) if audio else self.engine.first_quote()
            return self.engine.meter.hold_ahead(quote, limits.BUDGET_WAIT_SECONDS)
        except BudgetBusy as failure:
            raise Problem(503, str(failure), "Send it again in a moment.", code="budget_busy") from None
        except OverBudget as failure:
            remedy = "Ask the admin to raise it, or wait for the next month."
            raise Problem(402, str(failure), remedy, field="monthly_budget_usd") from None
        except Failure as failure:
            raise Problem(
                409, str(failure), "Correct that, and send the request again.", code="cannot_start"
            ) from None

    def begin(self, holding: list[Write], idempotency_key: IdempotencyKey | None) -> None:
        """Take the chat, store the message and hold the first call's budget, in one transaction."""
        chat, remedy = self.inputs.turn.chat, "Wait for it to end, or cancel it."
        taken = Problem(
            409, "This chat is in the middle of another turn.", remedy, field="chat", code="chat_busy"
        )
        try:
            if self.inputs.chat_is_new:
                existing = revisions.writes(self.caller, CHATS, None, chat)
            else:
                key = records.key(CHATS, chat.owner, chat.id)
                existing = [table.check(key, table.PRESENT, not_found("chat", chat.id, field="chat"))]
            table.commit(
                *idempotency.claims(idempotency_key, self.active.id),
                *existing,
                *self._keep_sent_files(),
                *self._unless_forgotten(taken),
                *self.active.beginning(taken),
                self.chat.put_message(self.position, self.question),
                *holding,
            )
        except Exception as error:
            self.engine.meter.release_unused()
            if type(error) is table.Stale:  # Another turn came and went since this one read the chat.
                raise taken from None
            raise

    def _keep_sent_files(self) -> list[Write]:
        """Only the question's. A client sends the earlier ones again with each request."""
        sent = [self.inputs.files[id] for id in self.inputs.turn.files if id in self.inputs.sent]
        for file in sent:
            bucket.put(files.content_key(file, str(file.content)), self.inputs.sent[file.id])
        return [files.save(file) for file in sent]

    def carry_out(self) -> None:
        try:
            run = self.active.carry_out(self._on_event)
            with self.active.storing_trace(self.read_at):
                run = self._store(run)
        except Exception as error:
            run = self.engine.ended(error)
        self.emit(Ended.of(run))

    def _on_event(self, event: Event) -> None:
        self.emit(event)
        if isinstance(event, PreparingTools) and self.inputs.audio:
            self._listen(self.inputs.audio)

    def _listen(self, audio: File) -> None:
        """Give the stored message its words."""
        if not (found := files.read(audio.owner, audio.id)):
            raise Failure("no_speech", "The audio file has been deleted.")
        if not (words := media.transcribe(found[0].name, found[1], self.engine.meter).strip()):
            raise Failure("no_speech", "No speech was heard in the audio.")
        samples = realtime.samples_of(found[1])
        self.engine.question = [Text(words), *[Sound(samples)] * bool(samples)]
        self.transcript = self.inputs.transcript.asked(words, self.inputs.turn.files)
        heard = self.chat.put_message(
            self.position, self.question.model_copy(update={"text": words}), again=True
        )
        table.commit(self.chat.renew_lease(self.active.id), heard, *self._unless_forgotten(interrupted()))

    def _store(self, run: StoredRun) -> StoredRun:
        # Half an answer stays on the run alone.
        answer = "" if run.status == "failed" else run.output or "(See the attached files.)" * bool(run.files)
        about = run.model_dump(include={"files", "citations", "proposals", "agent"})
        about["stopped"] = run.status == "cancelled"
        about["agent_name"] = self.agent_names.get(run.agent or "")
        message = self._message("assistant", answer, **about) if answer else None
        transcript = self.transcript.answered(
            answer, run.agent, run.tool_calls, self.engine.progress.commentary
        )
        try:
            try:
                self._end(run, transcript, message, *self._unless_forgotten(_Forgotten()))
            except _Forgotten:  # It read about the contact, or was told a turn that did.
                run = run.without_text()
                message = message and message.model_copy(update={"text": ERASED, "proposals": []})
                self._end(run, Transcript(length=transcript.length), message)
        except LeaseLost:
            run, is_erased = self.engine.ended(interrupted()), traces.is_erased(self.chat, self.read_at)
            table.commit(self.active.save(run.without_text() if is_erased else run))
            if is_erased or traces.is_erased(self.chat, self.read_at):  # An erasure may have come between.
                runs.remove_text(self.caller.project, run.id)
        return run

    def _end(self, run: StoredRun, transcript: Transcript, message: Message | None, *more: Write) -> None:
        turns = transcript.latest(self.inputs.unstored_turns + 1)
        inherited = self.inputs.chat_is_new and self.inputs.unstored_turns > 0
        table.commit(
            self.chat.release_lease(run.id),
            transcripts.add(self.chat, self.position, turns, inherited=inherited),
            *([self.chat.put_message(transcript.length, message)] if message else []),
            self.active.save(run),
            *more,
        )

    def _unless_forgotten(self, otherwise: Exception) -> list[Write]:
        """Storing the turns that it read would bring erased words back, for later turns and traces."""
        is_assistants = self.inputs.turn.chat.assistant  # No other chat outlives an erasure that reaches it.
        return [traces.not_erased_since(self.chat, self.read_at, otherwise)] if is_assistants else []

    def _message(self, role: Literal["user", "assistant"], text: str, **more: Any) -> Message:
        return Message(id=new_id("message"), role=role, text=text, at=now(), run=self.active.id, **more)
