"""The pipeline's middle: check the plan and takeover, run, and commit the answer only if nobody took over."""

import math
import time
from collections.abc import Callable
from dataclasses import replace
from datetime import timedelta
from typing import Self

from toolroll.channels.intake import fall_back, held_back
from toolroll.documents.base import now
from toolroll.documents.conversation import Attempt, Draft, Waiting
from toolroll.documents.deadline import Deadline
from toolroll.documents.events import Event, TextDelta
from toolroll.documents.messages import Unanswered
from toolroll.documents.plans import Plan
from toolroll.documents.problems import Failure, Problem
from toolroll.documents.runs import Run, RunError
from toolroll.documents.tools import ESCALATE
from toolroll.provider.errors import TRANSIENT_CODES
from toolroll.records.desk import ChatGone, Desk, at_desk, caller_for, question_of
from toolroll.runs.cast import cast_for_plan
from toolroll.runs.execution import Execution
from toolroll.runs.setup import Setup, set_up
from toolroll.storage import runs, table

OnText = Callable[[str], None] | None

RETRY_SECONDS = (1, 10)  # after a run that failed in a way that may pass
_ATTEMPTS = 3
_LONGEST_BURST_SECONDS = 15
_BUDGET_WAIT_SECONDS = 30  # Then it goes back to the queue, where waiting is free.
_PASSING = {*TRANSIENT_CODES, "storage_busy", "budget_busy"}
_REASONS: dict[str, Unanswered] = {"over_budget": "monthly_budget", "over_daily_budget": "daily_budget"}
_TAKEN_OVER = RunError(code="cancelled", message="A person took over, or the plan was switched off.")


class Later(Exception):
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
        desk = Desk.open(project, chat)
        waiting, execution = desk.state.waiting, _begin(desk, Deadline(seconds), on_text)
        try:
            desk.commit()
        except Exception:
            if execution:
                execution.meter.release_unused()
            raise
        return execution, waiting

    _let_the_burst_end(project, chat)
    execution, covered = table.until_it_lands(begin)
    if not execution:
        return
    run = execution.converse()
    try:
        retry = at_desk(project, chat, lambda desk: _commit(desk, execution, run, covered))
    except ChatGone:
        runs.remove(project, run.id)  # Its customer may have been erased.
        raise
    if retry:
        raise retry


def abandon(project: str, chat: str) -> None:
    """Stop trying, and put what waits before a person."""

    def give_up(desk: Desk) -> None:
        if not desk.state.waiting:
            return
        if desk.holder:
            raise Later.after(now() - desk.state.waiting[0].at)
        last = desk.state.attempt
        reason: Unanswered = "outcome_unknown" if _may_have_written(desk) else "run_failed"
        _give_up(desk, reason if last else "timed_out", last.run if last else None)

    at_desk(project, chat, give_up)


def _let_the_burst_end(project: str, chat: str) -> None:
    while (
        (plan := (desk := Desk.open(project, chat)).plan) and desk.state.waiting and plan.channel != "phone"
    ):
        first, last = ((now() - desk.state.waiting[end].at).total_seconds() for end in (0, -1))
        if (pause := min(plan.wait_seconds - last, _LONGEST_BURST_SECONDS - first)) <= 0:
            return
        time.sleep(pause)


def _begin(desk: Desk, deadline: Deadline, on_text: OnText) -> Execution | None:
    waiting, plan, last = desk.state.waiting, desk.plan, desk.state.attempt
    if not waiting:
        return None
    if desk.holder:
        raise Later.after(now() - waiting[0].at)
    if last and last.retry_at and last.retry_at > now():
        raise Later(math.ceil((last.retry_at - now()).total_seconds()))
    if last and _may_have_written(desk):
        _give_up(desk, "outcome_unknown", last.run)
    elif last and last.number >= _ATTEMPTS:
        _give_up(desk, "run_failed", last.run)
    elif (reason := held_back(desk)) or not plan:
        desk.leave_unanswered(reason or "plan_inactive")
    elif setup := _set_up(desk, plan := _plan_for(plan, waiting)):
        return _start(desk, plan, setup, deadline, on_text)
    else:
        _give_up(desk, "agent_unavailable")
    return None


def _plan_for(plan: Plan, messages: list[Waiting]) -> Plan:
    """What may be an order notice or spam gets no more than a draft, written with the gate shut."""
    draft_only = any(each.draft_only for each in messages)
    return plan.model_copy(update={"mode": "draft", "armed": False}) if draft_only else plan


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


def _start(desk: Desk, plan: Plan, setup: Setup, deadline: Deadline, on_text: OnText) -> Execution | None:
    last = desk.state.attempt

    def emit(event: Event) -> None:
        # A second attempt's words would run on from the first's.
        if on_text and plan.mode == "auto" and not last and isinstance(event, TextDelta):
            on_text(event.text)

    execution = Execution(plan.id, setup, deadline, emit)
    unwatched = any(entry.type == "mcp" for entry in setup.eligible[0].toolkit.bound)
    writes = [runs.save(plan.owner, execution.progress.run), desk.store.note_run(execution.id)]
    try:
        execution.meter.hold_ahead(execution.loop.first_quote(), _BUDGET_WAIT_SECONDS)
    except Failure as failure:
        if failure.code in ("budget_busy", "timed_out"):
            raise Later(1) from None
        _give_up(desk, _REASONS.get(failure.code, "agent_unavailable"))
        return None
    desk.set(
        attempt=Attempt(run=execution.id, number=last.number + 1 if last else 1, unwatched_writes=unwatched)
    )
    desk.writes += [desk.store.take_lease(execution.id, Later(1)), *writes]
    desk.trace(execution.id)
    return execution


def _may_have_written(desk: Desk) -> bool:
    """A run that is still going is stored with tool calls only by the checkpoint before a write."""
    if not (died := desk.state.attempt) or died.retry_at:
        return False
    run = runs.run(desk.chat.owner, died.run).read()
    return died.unwatched_writes or bool(run and run.tool_calls)


def _give_up(desk: Desk, reason: Unanswered, run: str | None = None) -> None:
    waiting, was_automatic = desk.state.waiting, not held_back(desk)
    desk.leave_unanswered(reason, run)
    if was_automatic:
        fall_back(desk, waiting[-1].sender)
    if reason == "outcome_unknown":  # What may have happened once is never tried again.
        desk.hand_over(reason, f"Check what the run {run} did.\n\n{question_of(waiting)}")
    elif reason == "agent_unavailable":
        desk.hand_over(reason, f"The plan's preview says why.\n\n{question_of(waiting)}")


def _commit(desk: Desk, execution: Execution, run: Run, covered: list[Waiting]) -> Later | None:
    attempt, plan, retry = desk.state.attempt, desk.plan, None
    for file in run.files:
        desk.trace(file)
    if not attempt or attempt.run != run.id:  # A person, or another worker, has dealt with these messages.
        desk.writes.append(runs.save(desk.chat.owner, execution.ended(_TAKEN_OVER)))
        return None
    desk.writes.append(table.delete(desk.store.holder.key))
    desk.set(attempt=None)
    if (reason := held_back(desk)) or not plan:
        desk.leave_unanswered(reason or "plan_inactive", run.id)
        run = execution.ended(_TAKEN_OVER)
    elif run.error or not run.output:
        wrote = execution.loop.changed_something or (attempt.unwatched_writes and bool(run.tool_calls))
        code = run.error.code if run.error else ""
        if code in _PASSING and not wrote and attempt.number < _ATTEMPTS:
            retry = Later(RETRY_SECONDS[attempt.number - 1])
            desk.set(
                attempt=attempt.model_copy(update={"retry_at": now() + timedelta(seconds=retry.seconds)})
            )
        else:
            _give_up(desk, "outcome_unknown" if wrote else _REASONS.get(code, "run_failed"), run.id)
    else:
        _answer(desk, _plan_for(plan, covered), run, execution.progress.answer, covered)
    asked = next((call for call in run.tool_calls if call.tool == ESCALATE), None)
    if asked and plan and plan.can_escalate and desk.chat.auto_reply:
        why = asked.arguments.get("reason", "") if isinstance(asked.arguments, dict) else ""
        desk.leave_unanswered("taken_over")
        desk.hand_over("escalated", f"{why}\n\nThe customer wrote:\n{question_of(covered)}")
    desk.writes.append(runs.save(desk.chat.owner, run))
    return retry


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
    desk.set(draft=Draft(id=message.id, position=position, text=text))
    desk.flag("draft", question_of(covered))
