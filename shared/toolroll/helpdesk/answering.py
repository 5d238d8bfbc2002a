"""The pipeline's middle: check the plan and takeover, run, and commit the answer only if nobody took over."""

import math
import time
from collections.abc import Callable
from dataclasses import replace
from datetime import timedelta
from typing import Self

from toolroll.domain.base import now
from toolroll.domain.conversation import Attempt, Draft, Waiting
from toolroll.domain.deadline import Deadline
from toolroll.domain.events import Event, TextDelta
from toolroll.domain.messages import Unanswered
from toolroll.domain.plans import Plan
from toolroll.domain.problems import Failure, Problem
from toolroll.domain.runs import Run, RunError
from toolroll.domain.tools import ESCALATE
from toolroll.helpdesk.intake import fall_back, held_back
from toolroll.helpdesk.transaction import (
    ChatGone,
    ConversationTransaction,
    caller_for,
    question_of,
    update_conversation,
)
from toolroll.providers.errors import TRANSIENT_CODES
from toolroll.runs.execution import Execution
from toolroll.runs.inputs import inputs_for_plan
from toolroll.runs.prepared import PreparedRun, prepare
from toolroll.storage import runs, table

OnText = Callable[[str], None] | None

RETRY_SECONDS = (1, 10)  # after a run that failed in a way that may pass
_ATTEMPTS = 3
_LONGEST_BURST_SECONDS = 15
_BUDGET_WAIT_SECONDS = 30  # Then it goes back to the queue, where waiting is free.
_PASSING = {*TRANSIENT_CODES, "storage_busy", "budget_busy"}
_REASONS: dict[str, Unanswered] = {"over_budget": "monthly_budget", "over_daily_budget": "daily_budget"}
_TAKEN_OVER = RunError(code="cancelled", message="A person took over, or the plan was switched off.")


class RetryLater(Exception):
    """There is work left that cannot be done yet."""

    def __init__(self, seconds: int) -> None:
        self.seconds = seconds

    @classmethod
    def after(cls, waited: timedelta) -> Self:
        """The longer it has taken, the less often it is looked at."""
        return cls(min(1 + int(waited.total_seconds()) // 4, 15))


def answer(project: str, chat: str, seconds: float, on_text: OnText = None) -> None:
    """Give one answer to all that waits in a chat, or give each message its reason. Safe to repeat."""

    def begin() -> tuple[Execution | None, list[Waiting]]:
        conversation = ConversationTransaction.open(project, chat)
        waiting, execution = conversation.state.waiting, _begin(conversation, Deadline(seconds), on_text)
        try:
            conversation.commit()
        except Exception:
            if execution:
                execution.meter.release_unused()
            raise
        return execution, waiting

    _let_the_burst_end(project, chat)
    execution, covered = table.retry_on_conflict(begin)
    if not execution:
        return
    run = execution.converse()
    try:
        retry = update_conversation(
            project, chat, lambda conversation: _commit(conversation, execution, run, covered)
        )
    except ChatGone:
        runs.remove(project, run.id)  # Its customer may have been erased.
        raise
    if retry:
        raise retry


def abandon(project: str, chat: str) -> None:
    """Stop trying, and put what waits before a person."""

    def give_up(conversation: ConversationTransaction) -> None:
        if not conversation.state.waiting:
            return
        if conversation.holder:
            raise RetryLater.after(now() - conversation.state.waiting[0].at)
        last = conversation.state.attempt
        reason: Unanswered = "outcome_unknown" if _may_have_written(conversation) else "run_failed"
        _give_up(conversation, reason if last else "timed_out", last.run if last else None)

    update_conversation(project, chat, give_up)


def _let_the_burst_end(project: str, chat: str) -> None:
    while (
        (plan := (conversation := ConversationTransaction.open(project, chat)).plan)
        and conversation.state.waiting
        and plan.channel != "phone"
    ):
        first, last = ((now() - conversation.state.waiting[end].at).total_seconds() for end in (0, -1))
        if (pause := min(plan.wait_seconds - last, _LONGEST_BURST_SECONDS - first)) <= 0:
            return
        time.sleep(pause)


def _begin(conversation: ConversationTransaction, deadline: Deadline, on_text: OnText) -> Execution | None:
    waiting, plan, last = conversation.state.waiting, conversation.plan, conversation.state.attempt
    if not waiting:
        return None
    if conversation.holder:
        raise RetryLater.after(now() - waiting[0].at)
    if last and last.retry_at and last.retry_at > now():
        raise RetryLater(math.ceil((last.retry_at - now()).total_seconds()))
    if last and _may_have_written(conversation):
        _give_up(conversation, "outcome_unknown", last.run)
    elif last and last.number >= _ATTEMPTS:
        _give_up(conversation, "run_failed", last.run)
    elif (reason := held_back(conversation)) or not plan:
        conversation.leave_unanswered(reason or "plan_inactive")
    elif prepared := _prepare(conversation, plan := _plan_for(plan, waiting)):
        return _start(conversation, plan, prepared, deadline, on_text)
    else:
        _give_up(conversation, "agent_unavailable")
    return None


def _plan_for(plan: Plan, messages: list[Waiting]) -> Plan:
    """What may be an order notice or spam gets no more than a draft, written with the gate shut."""
    draft_only = any(each.draft_only for each in messages)
    return plan.model_copy(update={"mode": "draft", "armed": False}) if draft_only else plan


def _prepare(conversation: ConversationTransaction, plan: Plan) -> PreparedRun | None:
    caller, waiting = caller_for(plan.owner, plan.id), conversation.state.waiting
    proven = all(each.proven for each in waiting)
    try:
        inputs = inputs_for_plan(
            caller, plan, conversation.chat, conversation.state.transcript, question_of(waiting), proven
        )
    except Problem as problem:
        if problem.status in (404, 410):
            return None
        raise
    email = next((each.email for each in reversed(waiting) if each.email), None)
    if inputs.sender and email and email.lower() != (inputs.sender.email or "").lower():
        inputs = replace(
            inputs, sender=inputs.sender.model_copy(update={"email": email})
        )  # What was proven wins.
    return prepared if (prepared := prepare(caller, inputs)).eligible else None


def _start(
    conversation: ConversationTransaction,
    plan: Plan,
    prepared: PreparedRun,
    deadline: Deadline,
    on_text: OnText,
) -> Execution | None:
    last = conversation.state.attempt

    def emit(event: Event) -> None:
        # A second attempt's words would run on from the first's.
        if on_text and plan.mode == "auto" and not last and isinstance(event, TextDelta):
            on_text(event.text)

    execution = Execution(plan.id, prepared, deadline, emit)
    unwatched = any(entry.type == "mcp" for entry in prepared.eligible[0].toolkit.bound)
    writes = [runs.save(plan.owner, execution.progress.run), conversation.store.note_run(execution.id)]
    try:
        execution.meter.hold_ahead(execution.loop.first_quote(), _BUDGET_WAIT_SECONDS)
    except Failure as failure:
        if failure.code in ("budget_busy", "timed_out"):
            raise RetryLater(1) from None
        _give_up(conversation, _REASONS.get(failure.code, "agent_unavailable"))
        return None
    conversation.set(
        attempt=Attempt(run=execution.id, number=last.number + 1 if last else 1, unwatched_writes=unwatched)
    )
    conversation.writes += [conversation.store.take_lease(execution.id, RetryLater(1)), *writes]
    conversation.trace(execution.id)
    return execution


def _may_have_written(conversation: ConversationTransaction) -> bool:
    """A run that is still going is stored with tool calls only by the checkpoint before a write."""
    if not (died := conversation.state.attempt) or died.retry_at:
        return False
    run = runs.run(conversation.chat.owner, died.run).read()
    return died.unwatched_writes or bool(run and run.tool_calls)


def _give_up(conversation: ConversationTransaction, reason: Unanswered, run: str | None = None) -> None:
    waiting, was_automatic = conversation.state.waiting, not held_back(conversation)
    conversation.leave_unanswered(reason, run)
    if was_automatic:
        fall_back(conversation, waiting[-1].sender)
    if reason == "outcome_unknown":  # What may have happened once is never tried again.
        conversation.hand_over(reason, f"Check what the run {run} did.\n\n{question_of(waiting)}")
    elif reason == "agent_unavailable":
        conversation.hand_over(reason, f"The plan's preview says why.\n\n{question_of(waiting)}")


def _commit(
    conversation: ConversationTransaction, execution: Execution, run: Run, covered: list[Waiting]
) -> RetryLater | None:
    attempt, plan, retry = conversation.state.attempt, conversation.plan, None
    for file in run.files:
        conversation.trace(file)
    if not attempt or attempt.run != run.id:  # A person, or another worker, has dealt with these messages.
        conversation.writes.append(runs.save(conversation.chat.owner, execution.ended(_TAKEN_OVER)))
        return None
    conversation.writes.append(table.delete(conversation.store.holder.key))
    conversation.set(attempt=None)
    if (reason := held_back(conversation)) or not plan:
        conversation.leave_unanswered(reason or "plan_inactive", run.id)
        run = execution.ended(_TAKEN_OVER)
    elif run.error or not run.output:
        wrote = execution.loop.changed_something or (attempt.unwatched_writes and bool(run.tool_calls))
        code = run.error.code if run.error else ""
        if code in _PASSING and not wrote and attempt.number < _ATTEMPTS:
            retry = RetryLater(RETRY_SECONDS[attempt.number - 1])
            conversation.set(
                attempt=attempt.model_copy(update={"retry_at": now() + timedelta(seconds=retry.seconds)})
            )
        else:
            _give_up(conversation, "outcome_unknown" if wrote else _REASONS.get(code, "run_failed"), run.id)
    else:
        _answer(conversation, _plan_for(plan, covered), run, execution.progress.answer, covered)
    asked = next((call for call in run.tool_calls if call.tool == ESCALATE), None)
    if asked and plan and plan.can_escalate and conversation.chat.auto_reply:
        why = asked.arguments.get("reason", "") if isinstance(asked.arguments, dict) else ""
        conversation.leave_unanswered("taken_over")
        conversation.hand_over("escalated", f"{why}\n\nThe customer wrote:\n{question_of(covered)}")
    conversation.writes.append(runs.save(conversation.chat.owner, run))
    return retry


def _answer(
    conversation: ConversationTransaction, plan: Plan, run: Run, text: str, covered: list[Waiting]
) -> None:
    about = {"run": run.id, "files": run.files, "citations": run.citations}
    if plan.mode == "auto":
        conversation.resolve(covered, run=run.id)
        conversation.remember(question_of(covered), text, run.tool_calls)
        conversation.send("assistant", text, **about)
        return
    if earlier := conversation.state.draft:
        conversation.mark(earlier.position, delivery="discarded")
    conversation.resolve(covered, run=run.id, reason="draft")
    conversation.remember(question_of(covered), "", run.tool_calls)
    position, message = conversation.add("assistant", text, delivery="draft", draft=True, **about)
    conversation.set(draft=Draft(id=message.id, position=position, text=text))
    conversation.flag("draft", question_of(covered))
