"""Sharing hands over a pointer, never a copy. The marketplace is sharing with anyone who asks."""

from datetime import datetime

from pydantic import Field

from toolroll.domain.base import Document, Id
from toolroll.domain.collections import Via
from toolroll.domain.consent import Consent
from toolroll.domain.tools import ToolEntry


class Pointer(Document):
    """What the recipient's collection holds, under the original's id."""

    id: str
    owner: str
    listing: str | None = None  # an install lasts as long as the listing that it came from
    asked_for: bool = False
    consent: Consent | None = None


class ShareInput(Document):
    project: Id


class Share(ShareInput):
    via: Via
    created_by: str
    created_at: datetime


class NamedShare(Share):
    project_name: str | None = Field(description="Null if the project has been deleted.")


class ExposedFile(Document):
    id: str
    name: str


class Exposing(Document):
    files: list[ExposedFile] = Field(description="Your files, which the agent's tools will read for them.")


class NewShare(Exposing, Share):
    pass


class Publish(Document):
    agent: Id


class Publication(Document):
    id: str
    agent: str
    owner: str
    publisher: str
    published_at: datetime


class Listing(Document):
    id: str = Field(description="The agent's id.")
    owner: str
    publisher: str = Field(description="The name of the project that published it.")
    published_at: datetime
    name: str
    description: str | None
    guide: str | None
    model: str
    tools: list[ToolEntry]


class NewListing(Exposing, Listing):
    pass
