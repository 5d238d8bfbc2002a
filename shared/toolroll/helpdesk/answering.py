"""The pipeline's middle: check the plan and takeover, run, and commit the answer only if nobody took over."""

import math
import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import TypeVar

from toolroll.domain.base import now
from toolroll.domain.conversation import Attempt, Conversation, Waiting
from toolroll.domain.deadline import Deadline
from toolroll.domain.events import Event, TextDelta
from toolroll.domain.messages import Message, Unanswered
from toolroll.domain.plans import Plan
from toolroll.domain.problems import Failure, Problem
from toolroll.domain.rules import Writer
from toolroll.domain.runs import StoredRun
from toolroll.helpdesk.intake import held_back
from toolroll.helpdesk.outcomes import (
    ATTEMPTS,
    BUDGET_REASONS,
    RetryLater,
    give_up,
    leave_to_a_person,
    plan_for,
    record,
)
from toolroll.records.conversation import (
    ChatGone,
    ConversationTransaction,
    caller_for,
    files_of,
    question_of,
    update_conversation,
)
from toolroll.runs.active_run import ActiveRun
from toolroll.runs.inputs import inputs_for_plan
from toolroll.runs.prepared import PreparedRun, prepare
from toolroll.storage import chat_files, runs, table

T = TypeVar("T")
OnText = Callable[[str], None] | None

_LONGEST_BURST_SECONDS = 15
_BUDGET_WAIT_SECONDS = 30  # Then it goes back to the queue, where waiting is free.


def answer(opened: ConversationTransaction, seconds: float, on_text: OnText = None) -> None:
    """Give one answer to all that waits in a chat, or give each message its reason. Safe to repeat."""
    unused = [_after_the_burst(opened)]

    def begin() -> tuple[ActiveRun | None, list[Waiting], bool]:
        conversation = unused.pop() if unused else opened.again()
        waiting, plan = conversation.state.waiting, conversation.plan
        # Nobody sees a draft, and a second attempt's words would run on from the first's.
        streams = bool(plan and plan.mode == "auto" and not conversation.state.attempt)
        active = _begin(conversation, Deadline(seconds))
        try:
            conversation.commit()
        except Exception:
            if active:
                active.engine.meter.release_unused()
            raise
        return active, waiting, streams

    def on_event(event: Event) -> None:
        if on_text and streams and isinstance(event, TextDelta):
            on_text(event.text)

    active, covered, streams = table.retry_on_conflict(begin)
    if not active:
        return
    if retry := carry_out(active, partial(record, active=active, covered=covered), on_event):
        raise retry


def carry_out(
    active: ActiveRun,
    end: Callable[[ConversationTransaction, StoredRun], T],
    on_event: Callable[[Event], None] = lambda _: None,
) -> T:
    """Run, and commit what `end` makes of the run. Nothing of it is kept if its chat is gone by then."""
    run, project, chat = active.carry_out(on_event), active.chat.project, active.chat.chat

    def trace_and_end(conversation: ConversationTransaction) -> T:
        for file in run.files:
            conversation.trace(file)
        return end(conversation, run)

    try:
        with active.storing_trace():
            return update_conversation(project, chat, trace_and_end, plan=active.engine.meter.plan)
    except ChatGone:
        runs.remove(project, run.id)  # Its customer may have been erased.
        chat_files.remove(active.chat, run.files)
        raise


def abandon(project: str, chat: str) -> None:
    """Stop trying, and put what waits before a person."""

    def stop_trying(conversation: ConversationTransaction) -> None:
        if not conversation.state.waiting:
            return
        if conversation.holder:
            raise RetryLater.after(now() - conversation.state.waiting[0].at)
        last = conversation.state.attempt
        reason: Unanswered = "outcome_unknown" if _may_have_written(conversation) else "run_failed"
        give_up(conversation, reason if last else "timed_out", last.run if last else None)

    update_conversation(project, chat, stop_trying)


def _after_the_burst(conversation: ConversationTransaction) -> ConversationTransaction:
    while (plan := conversation.plan) and conversation.state.waiting and plan.traits.medium != "call":
        first, last = ((now() - conversation.state.waiting[end].at).total_seconds() for end in (0, -1))
        if (pause := min(plan.wait_seconds - last, _LONGEST_BURST_SECONDS - first)) <= 0:
            break
        time.sleep(pause)
        conversation = conversation.again()
    return conversation


def _begin(conversation: ConversationTransaction, deadline: Deadline) -> ActiveRun | None:
    waiting, plan, last = conversation.state.waiting, conversation.plan, conversation.state.attempt
    if not waiting:
        return None
    if conversation.holder:
        raise RetryLater.after(now() - waiting[0].at)
    if last and last.retry_at and last.retry_at > now():
        raise RetryLater(math.ceil((last.retry_at - now()).total_seconds()))
    if last and _may_have_written(conversation):
        give_up(conversation, "outcome_unknown", last.run)
    elif last and last.number >= ATTEMPTS:
        give_up(conversation, "run_failed", last.run)
    elif (reason := held_back(conversation)) or not plan:
        leave_to_a_person(conversation, reason or "plan_inactive")
    elif prepared := _prepare(conversation, plan := plan_for(plan, waiting)):
        return _start(conversation, plan, prepared, deadline)
    else:
        give_up(conversation, "agent_unavailable")
    return None


def _prepare(conversation: ConversationTransaction, plan: Plan) -> PreparedRun | None:
    waiting = conversation.state.waiting
    email = next((each.email for each in reversed(waiting) if each.email), None)
    proven = all(each.proven for each in waiting)
    prepared = prepare_for(conversation, plan, question_of(waiting), waiting, proven, email)
    return prepared if prepared and prepared.eligible else None


def prepare_for(
    conversation: ConversationTransaction,
    plan: Plan,
    question: str,
    messages: Sequence[Waiting | Message],
    proven: bool,
    email: str | None,
) -> PreparedRun | None:
    """To answer these messages of the customer's. None if the agent is gone."""
    caller, transcript = caller_for(plan.owner, plan.id), conversation.transcript
    writer, attached = _writer(conversation.state, messages), files_of(messages)
    try:
        inputs = inputs_for_plan(
            caller, plan, conversation.chat, transcript, question, proven, writer, attached
        )
    except Problem as problem:
        if problem.status in (404, 410):
            return None
        raise
    if inputs.sender and email and email.lower() != (inputs.sender.email or "").lower():
        # What was proven wins.
        inputs = replace(inputs, sender=inputs.sender.model_copy(update={"email": email}))
    return prepare(caller, inputs)


def _writer(state: Conversation, messages: Sequence[Waiting | Message]) -> Writer:
    """The chat's `customer` is what its messages gave. A contact's details are never copied into it."""
    address = state.customer.address or ""
    is_an_address = "@" in address or address.startswith("+")  # and not a backend's own id for them
    subject = next((each.subject for each in reversed(messages) if each.subject), None)
    return Writer(state.customer.name or None, address if is_an_address else None, state.language, subject)


def _start(
    conversation: ConversationTransaction, plan: Plan, prepared: PreparedRun, deadline: Deadline
) -> ActiveRun | None:
    active, last = ActiveRun(prepared, plan.id, deadline), conversation.state.attempt
    try:
        holding = active.engine.meter.hold_ahead(active.engine.first_quote(), _BUDGET_WAIT_SECONDS)
    except Failure as failure:
        if failure.code in ("budget_busy", "timed_out"):
            raise RetryLater(1) from None
        give_up(conversation, BUDGET_REASONS.get(failure.code, "agent_unavailable"))
        return None
    unwatched = any(entry.type == "mcp" for entry in prepared.eligible[0].toolkit.bound)
    conversation.set(
        attempt=Attempt(run=active.id, number=last.number + 1 if last else 1, unwatched_writes=unwatched)
    )
    conversation.writes += active.beginning(RetryLater(1)) + holding
    conversation.trace(active.id)
    return active


def _may_have_written(conversation: ConversationTransaction) -> bool:
    if not (died := conversation.state.attempt) or died.retry_at:
        return False
    run = runs.run(conversation.chat.owner, died.run).read()
    return died.unwatched_writes or bool(run and run.began_a_write)
