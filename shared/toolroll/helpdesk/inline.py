"""Answering while the customer waits on the line, for the widget and the phone."""

import time
from collections.abc import Callable
from typing import NamedTuple

from toolroll.domain.deadline import Deadline
from toolroll.domain.messages import Message, Unanswered
from toolroll.domain.plans import Plan
from toolroll.domain.wording import Language
from toolroll.helpdesk import answering
from toolroll.helpdesk.intake import Stored
from toolroll.helpdesk.outcomes import RetryLater
from toolroll.records.conversation import ConversationTransaction
from toolroll.storage import queue


class Result(NamedTuple):
    answer: Message | None
    reason: Unanswered | None
    taken_over: bool
    language: Language
    told: str | None  # the id of the notice that says what happens next


def answer_now(
    plan: Plan, stored: Stored, seconds: float, on_text: Callable[[str], None] | None = None
) -> Result:
    """Another request may be answering the chat. Then its answer, or the next, is this message's too."""
    deadline = Deadline(seconds)
    while (
        _waits(conversation := ConversationTransaction.open(plan.owner, stored.chat, plan=plan), stored)
        and deadline.remaining
    ):
        try:
            answering.answer(conversation, deadline.remaining, on_text)
        except RetryLater:
            time.sleep(0.1)
    if conversation.state.outbox:
        queue.wake(plan.owner, stored.chat)
    question, *later = conversation.store.messages_from(stored.position, 50)
    answers = (
        m for m in later if question.run and m.run == question.run and m.role == "assistant" and not m.draft
    )
    told, taken_over = conversation.state.told, not conversation.chat.auto_reply
    return Result(
        next(answers, None),
        question.not_answered_reason,
        taken_over,
        conversation.language,
        told.message if told else None,
    )


def _waits(conversation: ConversationTransaction, stored: Stored) -> bool:
    return any(each.position == stored.position for each in conversation.state.waiting)
