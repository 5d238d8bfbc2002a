"""How a step ended."""

from collections.abc import Collection
from dataclasses import dataclass, field
from typing import Literal


@dataclass(frozen=True)
class Outcome:
    status: Literal["done", "skipped", "failed"]
    results: dict[str, object] = field(default_factory=dict)
    error: str | None = None
    stored: Collection[str] = ()  # objects that the step put in the bucket
    replaced: Collection[str] = ()  # objects that its results no longer refer to
