"""A chat's messages, and the bounded part of them that a model is told."""

from collections.abc import Sequence
from datetime import datetime
from typing import Literal, Self

from toolroll.domain import limits
from toolroll.domain.base import Document, Omittable, cut
from toolroll.domain.runs import Citation, Proposal, RunError, RunStatus, ToolCall

ERASED = "[Removed, because it was about a contact who has been erased.]"

Unanswered = Literal[
    "plan_inactive",
    "taken_over",
    "draft",
    "machine",
    "spam",
    "virus",
    "cannot_send",
    "sender_cap",
    "chat_cap",
    "daily_cap",
    "daily_budget",
    "monthly_budget",
    "agent_unavailable",
    "run_failed",
    "outcome_unknown",
    "timed_out",
]
Delivery = Literal["draft", "approved", "discarded", "pending", "sent", "failed", "unknown"]
Rating = Literal["good", "bad"]
DeliveryError = Literal[
    "bad_address",
    "blocked",
    "refused",
    "unreachable",
    "no_plan",
    "no_webhook",
    "bounce",
    "complaint",
    "reject",
]


class Outcome(Document):
    """A turn that is still going, or did not complete, and what it has done all the same."""

    status: RunStatus
    error: RunError | None = None
    output: str = ""
    tool_calls: list[ToolCall] = []
    files: list[str] = []
    proposals: list[Proposal] = []


class Message(Document):
    id: str
    position: int = 0  # in its chat, from 1
    role: Literal["user", "assistant", "staff"]
    text: str
    at: datetime
    run: str | None = None
    files: list[str] = []
    audio: Omittable[str] = None  # of those, the recording that the message was spoken in
    citations: list[Citation] = []
    proposals: list[Proposal] = []
    agent: str | None = None  # who answered
    agent_name: str | None = None
    stopped: bool = False  # Somebody cancelled the turn, so this is only the start of an answer.
    outcome: Outcome | None = None  # on a question, when its run has not completed
    # Only in a customer's chat:
    subject: str | None = None
    quoted: str | None = None  # what a mail quotes or forwards, beyond what the chat already holds
    not_answered_reason: Unanswered | None = None
    delivery: Delivery | None = None
    delivery_error: DeliveryError | None = None
    draft: bool = False
    note: bool = False  # for staff alone
    notice: bool = False  # Toolroll's own words about what happens next, and no answer
    rating: Rating | None = None
    tool_calls: list[ToolCall] = []  # of the run that wrote it
    acted: bool = False  # One of those calls may have changed something.
    user: str | None = None  # the member of staff who wrote it


class PastTurn(Document):
    """A question with whatever came of it. A call and its result are one value, so neither is orphaned."""

    question: str
    files: Omittable[list[str]] = None  # attached to the question
    agent: str | None = None
    commentary: Omittable[str] = None  # what the model said about its work before it answered
    tool_calls: list[ToolCall] = []
    answer: str = ""


class Transcript(Document):
    """How many messages a chat has, and its latest turns: all that a new turn reads of it."""

    length: int = 0
    turns: list[PastTurn] = []

    @classmethod
    def joined(cls, parts: Sequence[Self]) -> Self:
        """Oldest first."""
        length, turns = parts[-1].length if parts else 0, [turn for part in parts for turn in part.turns]
        return cls._with(length, turns) if turns else cls(length=length)

    def latest(self, turns: int) -> Self:
        return type(self)(length=self.length, turns=self.turns[-turns:])

    def asked(self, question: str, files: Sequence[str] = ()) -> Self:
        turn = PastTurn(question=cut(question, limits.HISTORY_MESSAGE_BYTES), files=[*files] or None)
        return self._with(self.length + 1, [*self.turns, turn])

    def answered(
        self, answer: str, agent: str | None, tool_calls: list[ToolCall], commentary: str = ""
    ) -> Self:
        """Complete the last turn. One that failed has no answer, but what its tools did still happened.

        `commentary` is the start of the answer, as far as the model marked it as that.
        """
        final = answer.removeprefix(commentary)
        aside = answer[: len(answer) - len(final)].strip()
        calls = [
            call.model_copy(update={"output": cut(call.output, limits.HISTORY_TOOL_BYTES)})
            for call in tool_calls
            if call.output is not None and len(str(call.arguments).encode()) <= limits.HISTORY_TOOL_BYTES
        ]
        turn = PastTurn(
            question=self.turns[-1].question,
            files=self.turns[-1].files,
            agent=agent,
            commentary=cut(aside, limits.HISTORY_MESSAGE_BYTES) or None,
            tool_calls=calls[-8:],
            answer=cut(final.lstrip() if aside else final, limits.HISTORY_MESSAGE_BYTES),
        )
        return self._with(self.length + bool(answer), [*self.turns[:-1], turn])

    @classmethod
    def _with(cls, length: int, turns: list[PastTurn]) -> Self:
        *earlier, latest = turns[-limits.HISTORY_TURNS :]
        kept, room = [latest], limits.HISTORY_BYTES - _size(latest)
        for turn in reversed(earlier):
            if (room := room - _size(turn)) < 0:
                break
            kept.append(turn)
        return cls(length=length, turns=kept[::-1])


def _size(turn: PastTurn) -> int:
    return len(turn.model_dump_json().encode())
