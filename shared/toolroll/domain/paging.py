"""Lists, a page at a time."""

import base64
import zlib
from dataclasses import dataclass
from typing import Generic, TypeVar

from toolroll.domain.base import Document
from toolroll.domain.problems import Problem

T = TypeVar("T")


class Page(Document, Generic[T]):
    items: list[T]
    next_cursor: str | None = None


@dataclass(frozen=True)
class Paging:
    limit: int = 50
    cursor: str | None = None

    @staticmethod
    def cursor_at(position: str) -> str:
        # zlib for its checksum: a mangled cursor must be refused, not start the list somewhere else.
        return base64.urlsafe_b64encode(zlib.compress(position.encode())).decode().rstrip("=")

    def position(self) -> str | None:
        """Where the page starts. It never names the list, so a cursor cannot reach another project's."""
        if not self.cursor:
            return None
        try:
            return zlib.decompress(base64.urlsafe_b64decode(f"{self.cursor}==")).decode()[:200]
        except (ValueError, zlib.error):
            remedy = "Send `next_cursor` unchanged, or leave it out to start again."
            raise Problem(
                422, "No list gave this cursor.", remedy, field="cursor", code="bad_cursor"
            ) from None
