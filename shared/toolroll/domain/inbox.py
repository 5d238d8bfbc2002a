"""The states of a customer's chat, the moves between them, and what the inbox shows of one."""

from datetime import datetime
from typing import Literal, get_args

from pydantic import Field

from toolroll.domain.base import Document
from toolroll.domain.channels import ChannelName
from toolroll.domain.collections import Status
from toolroll.domain.messages import Rating
from toolroll.domain.paging import Page

State = Literal[
    "settled",  # The customer has an answer, or the agent is at work on one.
    "drafted",  # A draft answers all that they wrote, and waits to be sent.
    "waiting",  # They wait for a person.
    "closed",
    "dismissed",  # It was closed while they waited, so reopening it brings that back.
]
Move = Literal[
    "customer_wrote", "left_to_person", "drafted", "suggested", "draft_sent", "draft_discarded",
    "staff_wrote", "delivery_failed", "closed", "reopened",
]  # fmt: skip
WAITING: tuple[State, ...] = ("drafted", "waiting")
CLOSED: tuple[State, ...] = ("closed", "dismissed")

# Where each move leads from each state. The agent's own answer is no move: a customer who was left to a
# person earlier still waits for one. An open chat also needs a person while an answer has not arrived.
# fmt: off
_MOVES: dict[Move, tuple[State, State, State, State, State]] = {
    #                    settled    drafted      waiting      closed     dismissed
    "customer_wrote":  ("settled", "drafted",   "waiting",   "settled", "settled"),
    "left_to_person":  ("waiting", "waiting",   "waiting",   "waiting", "waiting"),
    "drafted":         ("drafted", "drafted",   "drafted",   "drafted", "drafted"),
    "suggested":       ("settled", "drafted",   "drafted",   "settled", "drafted"),  # at staff's request
    "draft_sent":      ("settled", "settled",   "waiting",   "closed",  "dismissed"),
    "draft_discarded": ("settled", "waiting",   "waiting",   "closed",  "dismissed"),
    "staff_wrote":     ("settled", "settled",   "settled",   "closed",  "closed"),
    "delivery_failed": ("settled", "drafted",   "waiting",   "settled", "settled"),
    "closed":          ("closed",  "dismissed", "dismissed", "closed",  "dismissed"),
    "reopened":        ("settled", "drafted",   "waiting",   "settled", "waiting"),
}
# fmt: on


def after(state: State, move: Move) -> State:
    return _MOVES[move][get_args(State).index(state)]


class Customer(Document):
    """Who wrote last."""

    name: str = ""
    address: str | None = Field(
        None, description="An e-mail address, a phone number, or your own id for them."
    )
    proven: bool = False


class InboxEntry(Document):
    id: str
    chat: str = Field(description="The same as `id`.")
    name: str
    plan: str
    channel: ChannelName
    status: Status
    assignee: str | None
    auto_reply: bool
    attention: str | None = Field(description="Why a person is needed.")
    in_progress: bool = Field(description="The agent is at work, or something is being sent.")
    contact: str | None
    customer: Customer
    posted_by: list[str]
    draft: str | None = Field(description="The id of the draft that waits to be sent.")
    drafting: bool = Field(description="Somebody has asked for a draft, and it is not written yet.")
    drafting_error: str | None = Field(description="Why the last one that was asked for was not written.")
    rating: Rating | None = Field(description="The customer's latest.")
    last_text: str
    last_at: datetime
    version: int = Field(0, description="Rises when the chat or any of its messages changes.")
    match: str | None = Field(None, description="In a search, the words around what was found.")


class Counts(Document):
    open: int
    attention: int
    closed: int
    mine: int = Field(description="Open, and assigned to this key's user.")


class InboxSummary(Document):
    counts: Counts | None = Field(description="Of the whole project. Null for a key that sees only a part.")
    version: int = Field(description="Changes when anything in the inbox does.")
    upgrading: bool = Field(description="Chats of an older release are still being added. Ask again.")


class Searched(Document):
    chats: int
    back_to: datetime | None = Field(description="The last activity of the oldest chat that was read.")
    complete: bool = Field(description="If false, older chats were not read. Go on with `next_cursor`.")


class InboxPage(InboxSummary, Page[InboxEntry]):
    searched: Searched | None = None


class Teammate(Document):
    user: str
    is_mailed: bool = Field(description="Whether a key of theirs has an `email`.")
