"""Making `http` entries from an OpenAPI document, and trying one before an agent gets it."""

from typing import Any, Literal

from pydantic import Field

from toolroll.domain import limits
from toolroll.domain.base import Document, Id
from toolroll.domain.checks import Sender
from toolroll.domain.secrets import SecretName
from toolroll.domain.tool_fields import WholeUrl
from toolroll.domain.tools import Http

SkipCode = Literal["no_server", "unusable"]


class ImportInput(Document):
    file: Id
    operations: list[str] | None = Field(
        None,
        max_length=limits.OPENAPI_OPERATIONS,
        description="Each an operationId, an entry's name, or GET /path.",
    )
    server: WholeUrl | None = Field(None, description="In place of every server in the document.")
    secret: SecretName | None = Field(None, description="Without it, the entries do not sign in.")


class Skipped(Document):
    operation: str
    code: SkipCode = Field(description="With `no_server`, it can be imported if you give `server`.")
    reason: str


class Imported(Document):
    """About the entry at the same place in `items`."""

    operation: str = Field(description="Its operationId, or else its method and path.")
    path: str
    writes: bool = Field(description="Its method is not GET.")
    signs_in: str | None = Field(description="What the secret must hold, if the operation needs one.")
    notes: list[str] = Field(description="What was left out or changed.")


class ImportResult(Document):
    title: str
    items: list[Http]
    operations: list[Imported]
    skipped: list[Skipped]


class TryInput(Document):
    tool: Http
    arguments: dict[str, Any] = {}
    contact: Id | Sender | None = Field(None, description="The proven sender, for an entry with `bind`.")
    dry_run: bool = Field(False, description="Show the request, and send nothing.")


class TriedRequest(Document):
    method: str
    url: str
    headers: dict[str, str]
    body: str


class TriedReply(Document):
    status: int
    content_type: str
    body: str


class Tried(Document):
    """With the secret hidden wherever it appears."""

    request: TriedRequest
    reply: TriedReply | None = Field(description="Null in a dry run, and if none came.")
    output: str | None = Field(description="What the model would be told.")
