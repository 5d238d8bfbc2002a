"""What every document is read into."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Passage:
    text: str
    page: int | None = None
    heading: str | None = None
