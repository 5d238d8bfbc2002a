"""Files: what people upload, and what tools produce."""

from datetime import datetime
from typing import Annotated, Literal

from pydantic import Field

from toolroll.domain import limits
from toolroll.domain.base import Document, Name, Omittable, matching

FileName = Annotated[Name, matching(r"[^/\\\x00-\x1f\x7f]+", "Give the file's name, without its folder.")]
Size = Annotated[int, Field(ge=1, le=limits.FILE_BYTES, description="The exact number of bytes.")]


class FileInput(Document):
    name: FileName
    size: Size


class FileReplacement(Document):
    size: Size
    name: FileName | None = Field(None, description="For when the new content is in another format.")


class Content(Document):
    """One version of a file's bytes. It never changes."""

    id: str
    name: str
    size: int


class Progress(Document):
    """How far one way of reading a file has got. Both are ids of contents, which sort by age."""

    good: str | None = Field(None, description="The newest content that could be read.")
    tried: str | None = Field(None, description="Those after `good`, up to this one, could not.")

    def needs(self, content: str) -> bool:
        return content == self.good or content > (self.tried or "")

    def joined(self, other: "Progress") -> "Progress":
        good = max(self.good or "", other.good or "")
        return Progress(good=good or None, tried=max(good, self.tried or "", other.tried or "") or None)


class File(Document):
    id: str
    owner: str
    revision: int = 1
    name: str
    size: int
    status: Literal["uploading", "ready"]
    content: str | None = Field(None, description="Changes whenever the bytes do.")
    awaited: Content | None = Field(None, description="An upload that has not arrived yet.")
    earlier: list[Content] = Field([], description="Replaced contents, kept until a newer one has been read.")
    progress: dict[str, Progress] = Field({}, description="By each way in which agents read the file.")
    note: Omittable[str] = Field(None, description="Says so if an upload was discarded.")
    run: str | None = Field(None, description="The run whose tool made the file.")
    chat: str | None = None
    created_by: str
    created_at: datetime
    updated_at: datetime


class FileToUpload(File):
    upload_url: str | None = Field(description="PUT the bytes here, once. Null if they have arrived.")


class FileToDownload(File):
    download_url: str | None = Field(description="Null until the bytes have arrived.")
