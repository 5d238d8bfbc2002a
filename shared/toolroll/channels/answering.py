"""The pipeline's middle: check the plan and takeover, run, and commit the answer only if nobody took over."""

import time
from collections.abc import Callable
from dataclasses import replace

from toolroll.channels.intake import fall_back, held_back
from toolroll.documents import limits
from toolroll.documents.base import now
from toolroll.documents.conversation import Attempt, Draft, Waiting
from toolroll.documents.deadline import Deadline
from toolroll.documents.events import Event, TextDelta
from toolroll.documents.messages import Unanswered
from toolroll.documents.plans import Plan
from toolroll.documents.problems import Problem
from toolroll.documents.runs import Run, RunError
from toolroll.documents.tools import ESCALATE
from toolroll.records.desk import ChatGone, Desk, at_desk, caller_for, question_of
from toolroll.runs.cast import cast_for_plan
from toolroll.runs.execution import Execution
from toolroll.runs.setup import Setup, set_up
from toolroll.storage import runs, table

OnText = Callable[[str], None] | None

_ATTEMPTS = 3
_LONGEST_BURST_SECONDS = 15
_REASONS: dict[str, Unanswered] = {"over_budget": "monthly_budget", "over_daily_budget": "daily_budget"}
_TAKEN_OVER = RunError(code="cancelled", message="A person took over, or the plan was switched off.")


class Later(Exception):
    """There is work left that cannot be done yet."""

    def __init__(self, seconds: int) -> None:
        self.seconds = seconds


def answer(project: str, chat: str, seconds: float, on_text: OnText = None) -> None:
    """Give one answer to all that waits in a chat, or give each message its reason. Safe to repeat."""
    _let_the_burst_end(project, chat)
    if not (begun := at_desk(project, chat, lambda desk: _begin(desk, Deadline(seconds), on_text))):
        return
    execution, covered = begun
    run = execution.converse()
    try:
        at_desk(project, chat, lambda desk: _commit(desk, execution, run, covered))
    except ChatGone:
        table.commit(table.delete(runs.run(project, run.id).key))  # Its customer may have been erased.
        raise


def _let_the_burst_end(project: str, chat: str) -> None:
    while (
        (plan := (desk := Desk.open(project, chat)).plan) and desk.state.waiting and plan.channel != "phone"
    ):
        first, last = ((now() - desk.state.waiting[end].at).total_seconds() for end in (0, -1))
        if (pause := min(plan.wait_seconds - last, _LONGEST_BURST_SECONDS - first)) <= 0:
            return
        time.sleep(pause)


def _begin(desk: Desk, deadline: Deadline, on_text: OnText) -> tuple[Execution, list[Waiting]] | None:
    waiting, plan, died = desk.state.waiting, desk.plan, desk.state.attempt
    if not waiting:
        return None
    if desk.holder:
        raise Later(limits.LEASE_SECONDS // 4)
    if died and (died.unwatched_writes or _began_a_write(desk, died)):
        _give_up(desk, "outcome_unknown", died.run)
    elif died and died.number >= _ATTEMPTS:
        _give_up(desk, "run_failed", died.run)
    elif (reason := held_back(desk)) or not plan:
        desk.leave_unanswered(reason or "plan_inactive")
    elif setup := _set_up(desk, plan):
        return _start(desk, plan, setup, deadline, on_text), waiting
    else:
        _give_up(desk, "agent_unavailable")
    return None


def _set_up(desk: Desk, plan: Plan) -> Setup | None:
    caller, waiting = caller_for(plan.owner, plan.id), desk.state.waiting
    proven = all(each.proven for each in waiting)
    try:
        cast = cast_for_plan(caller, plan, desk.chat, desk.state.transcript, question_of(waiting), proven)
    except Problem as problem:
        if problem.status in (404, 410):
            return None
        raise
    email = next((each.email for each in reversed(waiting) if each.email), None)
    if cast.sender and email and email.lower() != (cast.sender.email or "").lower():
        cast = replace(cast, sender=cast.sender.model_copy(update={"email": email}))  # What was proven wins.
    return setup if (setup := set_up(caller, cast)).eligible else None


def _start(desk: Desk, plan: Plan, setup: Setup, deadline: Deadline, on_text: OnText) -> Execution:
    def emit(event: Event) -> None:
        if on_text and plan.mode == "auto" and isinstance(event, TextDelta):
            on_text(event.text)

    execution, died = Execution(plan.id, setup, deadline, emit), desk.state.attempt
    unwatched = any(entry.type == "mcp" for entry in setup.eligible[0].toolkit.bound)
    desk.set(
        attempt=Attempt(run=execution.id, number=died.number + 1 if died else 1, unwatched_writes=unwatched)
    )
    desk.writes += [
        desk.store.take_lease(execution.id, Later(1)),
        runs.save(plan.owner, execution.progress.run),
    ]
    desk.trace(execution.id)
    return execution


def _began_a_write(desk: Desk, attempt: Attempt) -> bool:
    """A run that is still going is stored with tool calls only by the checkpoint before a write."""
    run = runs.run(desk.chat.owner, attempt.run).read()
    return bool(run and run.tool_calls)


def _give_up(desk: Desk, reason: Unanswered, run: str | None = None) -> None:
    waiting, was_automatic = desk.state.waiting, not held_back(desk)
    desk.leave_unanswered(reason, run)
    if was_automatic:
        fall_back(desk, waiting[-1].sender)
    if reason == "outcome_unknown":  # What may have happened once is never tried again.
        desk.hand_over(reason, f"Check what the run {run} did.\n\n{question_of(waiting)}")


def _commit(desk: Desk, execution: Execution, run: Run, covered: list[Waiting]) -> None:
    attempt, plan = desk.state.attempt, desk.plan
    for file in run.files:
        desk.trace(file)
    if not attempt or attempt.run != run.id:  # A person, or another worker, has dealt with these messages.
        desk.writes.append(runs.save(desk.chat.owner, execution.ended(_TAKEN_OVER)))
        return
    desk.writes.append(table.delete(desk.store.holder.key))
    desk.set(attempt=None)
    if (reason := held_back(desk)) or not plan:
        desk.leave_unanswered(reason or "plan_inactive", run.id)
        run = execution.ended(_TAKEN_OVER)
    elif run.error or not run.output:
        wrote = execution.loop.changed_something or (attempt.unwatched_writes and bool(run.tool_calls))
        code = run.error.code if run.error else ""
        _give_up(desk, "outcome_unknown" if wrote else _REASONS.get(code, "run_failed"), run.id)
    else:
        _answer(desk, plan, run, execution.progress.answer, covered)
    asked = next((call for call in run.tool_calls if call.tool == ESCALATE), None)
    if asked and plan and plan.can_escalate and desk.chat.auto_reply:
        why = asked.arguments.get("reason", "") if isinstance(asked.arguments, dict) else ""
        desk.leave_unanswered("taken_over")
        desk.hand_over("escalated", f"{why}\n\nThe customer wrote:\n{question_of(covered)}")
    desk.writes.append(runs.save(desk.chat.owner, run))


def _answer(desk: Desk, plan: Plan, run: Run, text: str, covered: list[Waiting]) -> None:
    about = {"run": run.id, "files": run.files, "citations": run.citations}
    if plan.mode == "auto":
        desk.resolve(covered, run=run.id)
        desk.remember(question_of(covered), text, run.tool_calls)
        desk.send("assistant", text, **about)
        return
    if earlier := desk.state.draft:
        desk.mark(earlier.position, delivery="discarded")
    desk.resolve(covered, run=run.id, reason="draft")
    desk.remember(question_of(covered), "", run.tool_calls)
    position, message = desk.add("assistant", text, delivery="draft", draft=True, **about)
    desk.set(draft=Draft(id=message.id, position=position, text=text), attention="draft")
