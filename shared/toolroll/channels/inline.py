"""Answering while the customer waits on the line, for the widget and the phone."""

import time
from collections.abc import Callable
from typing import NamedTuple

from toolroll.channels import answering
from toolroll.channels.answering import Later
from toolroll.channels.intake import Stored
from toolroll.documents.deadline import Deadline
from toolroll.documents.messages import Message, Unanswered
from toolroll.documents.plans import Plan
from toolroll.records.desk import Desk
from toolroll.storage import queue


class Result(NamedTuple):
    answer: Message | None
    reason: Unanswered | None
    taken_over: bool


def answer_now(
    plan: Plan, stored: Stored, seconds: float, on_text: Callable[[str], None] | None = None
) -> Result:
    """Another request may be answering the chat. Then its answer, or the next, is this message's too."""
    deadline = Deadline(seconds)
    while _waits(desk := Desk.open(plan.owner, stored.chat), stored) and deadline.remaining:
        try:
            answering.answer(plan.owner, stored.chat, deadline.remaining, on_text)
        except Later:
            time.sleep(0.1)
    if desk.state.outbox:
        queue.wake(plan.owner, stored.chat)
    question, *later = desk.store.messages_from(stored.position, 50)
    answers = (
        m for m in later if question.run and m.run == question.run and m.role == "assistant" and not m.draft
    )
    return Result(next(answers, None), question.not_answered_reason, not desk.chat.auto_reply)


def _waits(desk: Desk, stored: Stored) -> bool:
    return any(each.position == stored.position for each in desk.state.waiting)
