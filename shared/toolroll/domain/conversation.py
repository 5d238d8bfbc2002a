"""Where a customer's chat stands: what waits for an answer, what is being tried, and what is to be sent."""

from datetime import datetime
from typing import Annotated, Self

from pydantic import Field, model_validator

from toolroll.domain import limits
from toolroll.domain.base import Document, Id
from toolroll.domain.channels import ChannelName
from toolroll.domain.messages import Transcript
from toolroll.domain.problems import FieldError

CustomerText = Annotated[str, Field(min_length=1, max_length=limits.CUSTOMER_CHARS, pattern=r"\S")]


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


class Attempt(Document):
    """A run that has begun. If it is still here once its lease has lapsed, it died."""

    run: str
    number: int
    unwatched_writes: bool  # It has a tool that the provider runs, whose calls leave no checkpoint.
    retry_at: datetime | None = None  # It did not die, but failed in a way that may pass.


class Outgoing(Document):
    id: str
    position: int | None  # of the chat's message; none for a notice to `escalate_to`
    text: str
    role: str
    at: datetime
    attempts: int = 0
    once_a_day: str | None = None  # Of the notices that share this, a plan sends one a day.
    sending_until: datetime | None = None


class Draft(Document):
    id: str
    position: int
    text: str


class Conversation(Document):
    version: int = 0
    transcript: Transcript = Transcript()
    return_path: ReturnPath = ReturnPath()
    waiting: list[Waiting] = []
    attempt: Attempt | None = None
    outbox: list[Outgoing] = []
    draft: Draft | None = None
    attention: str | None = None
    filed_under: str | None = None  # for erasure, while the chat has no contact
    last_text: str = ""
    last_at: datetime | None = None


class InboxEntry(Document):
    chat: str
    name: str
    plan: str
    channel: ChannelName
    attention: str | None = Field(description="Why a person is needed. It clears when one writes.")
    in_progress: bool
    posted_by: list[str] = []
    last_text: str
    last_at: datetime | None


class StaffPost(Document):
    text: CustomerText | None = None
    draft: Id | None = Field(
        None, description="Send this draft, or `text` in its place, and do not take over."
    )

    @model_validator(mode="after")
    def _says_something(self) -> Self:
        if not self.text and not self.draft:
            raise FieldError(
                "There is no message.", "Send some text, or a `draft`.", field="text", code="no_message"
            )
        return self
