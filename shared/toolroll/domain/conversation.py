"""Where a customer's chat stands: what waits for an answer, what is being tried, and what is to be sent."""

from datetime import datetime
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from toolroll.domain import limits
from toolroll.domain.base import Document, Id
from toolroll.domain.counting import Counted
from toolroll.domain.enclosures import FileIds, Source
from toolroll.domain.inbox import CLOSED, WAITING, Customer, State
from toolroll.domain.messages import Rating, Transcript
from toolroll.domain.problems import FieldError
from toolroll.domain.wording import Language


def require_words(text: str | None, *, unless: object, field: str | None = "text") -> None:
    if not unless and not (text and text.strip()):
        raise FieldError("There is no message.", "Write some text.", field=field, code="no_message")


CustomerText = Annotated[
    str, Field(max_length=limits.CUSTOMER_CHARS, description="It may be empty if there are files.")
]
ListName = Literal["attention", "assigned", "open", "closed"]
WhatFollows = Literal["person", "fallback"]
Position = Annotated[int, Field(ge=0, le=10**9)]


class CustomerMessage(Document):
    text: CustomerText = ""
    files: FileIds = []

    @model_validator(mode="after")
    def _says_something(self) -> Self:
        require_words(self.text, unless=self.files)
        return self


class ReturnPath(Document):
    """How to reach the customer, as their latest message gave it."""

    to: str = ""  # a mail address, or the caller's own id for the person
    subject: str = ""
    references: list[str] = []
    in_reply_to: str | None = None
    hearsay: bool = False  # Someone other than its owner may have given the address.


class Waiting(Document):
    position: int
    text: str
    at: datetime
    sender: str
    proven: bool
    email: str | None = None
    draft_only: bool = False
    subject: str | None = None
    files: list[str] = []


class Attempt(Document):
    """A run that has begun. If it is still here once its lease has lapsed, it died."""

    run: str
    number: int
    unwatched_writes: bool  # It has a tool that the provider runs, whose calls leave no checkpoint.
    retry_at: datetime | None = None  # It did not die, but failed in a way that may pass.


class Outgoing(Document):
    id: str
    position: int | None  # of the chat's message; none for a notice to staff
    text: str
    role: str
    at: datetime
    path: ReturnPath  # as it was when this was written, so that it stays in its own thread
    files: list[str] = []  # Only those that are shared go.
    sources: list[Source] = []
    for_user: str | None = None  # A notice goes to this user's address, if they have one.
    attempts: int = 0
    once_a_day: str | None = None  # Of the notices that share this, a plan sends one a day.
    sending_until: datetime | None = None


class Draft(Document):
    id: str
    position: int
    text: str
    path: ReturnPath


class DraftRequest(Document):
    user: str
    through: int  # the last message that there was
    run: str | None = None


class Told(Document):
    """What the customer last heard about what happens next."""

    what: WhatFollows
    message: str
    at: datetime


class Listing(Document):
    """Where the inbox has the chat, and so what it is counted as."""

    list: ListName
    position: str
    assignee: str | None  # while it is open


class Conversation(Document):
    version: int = 0
    state: State = "settled"
    attention: str | None = None  # why the customer waits, or did until the chat was dismissed
    listing: Listing | None = None
    transcript: Transcript = Transcript()  # its length, and the turns that have no item of their own yet
    customer: Customer = Customer()
    proven_email: str | None = None
    language: Language | None = None
    return_path: ReturnPath = ReturnPath()
    waiting: list[Waiting] = []  # for the agent
    attempt: Attempt | None = None
    outbox: list[Outgoing] = []
    draft: Draft | None = None
    draft_request: DraftRequest | None = None
    drafting_error: str | None = None
    told: Told | None = None
    rating: Rating | None = None
    filed_under: str | None = None  # for erasure, while the chat has no contact
    counted: list[Counted] = []  # its latest conversations, as reports have them
    # Positions of messages:
    last_spoken: int = 0  # the latest by the customer or to them, apart from notices
    last_left: int = 0  # the latest that was left to a person
    unsent: dict[int, str] = {}  # answers that did not arrive and that nobody has seen to, each with why
    last_text: str = ""
    last_at: datetime | None = None

    @property
    def needs_a_person(self) -> str | None:
        """Why."""
        if self.state in CLOSED:
            return None
        return next(iter(self.unsent.values()), self.attention if self.state in WAITING else None)


class StaffPost(Document):
    text: CustomerText | None = None
    draft: Id | None = Field(
        None, description="Send this draft, or `text` in its place, and do not take over."
    )
    files: FileIds | None = Field(
        None,
        description="Uploads for this chat, or files that the key may read. "
        "Without it, a draft goes with its own files if the plan has `send_files`.",
    )
    note: bool = Field(False, description="For staff alone. Neither the customer nor a model sees it.")
    seen: Position | None = Field(
        None,
        description="The `position` of the last message that you have read. A newer one makes this a 409.",
    )

    @model_validator(mode="after")
    def _says_something(self) -> Self:
        require_words(self.text, unless=self.files or (self.draft and self.text is None))
        if self.note and self.draft:
            raise FieldError("A draft is for the customer, and a note is not.", "Send one.", field="note")
        return self
