"""History: which fields moved, found by comparing one revision with the one before."""

import json
from datetime import datetime
from typing import Any

from pydantic import ConfigDict, Field

from toolroll.domain.access import Source
from toolroll.domain.base import Document

_SHORT_CHARS = 1_000


class Entry(Document):
    revision: int
    at: datetime
    user: str
    source: Source
    changes: list[dict[str, Any]] = Field(description="Empty for the entry that created the record.")


class Revision(Entry):
    """An entry, and beside it each field of the record as it then stood."""

    model_config = ConfigDict(extra="allow")


class Restore(Document):
    revision: int = Field(ge=1, le=10**11)


def changes(old: dict[str, Any], new: dict[str, Any]) -> list[dict[str, Any]]:
    # Compared as JSON, where 1 is not true and a schema's properties have an order.
    moved = [field for field in new if json.dumps(old[field]) != json.dumps(new[field])]
    return [{"field": field} | _how(field, old[field], new[field]) for field in moved]


def _how(field: str, old: Any, new: Any) -> dict[str, Any]:
    if field not in ("instructions", "code", "tools") and max(len(str(old)), len(str(new))) <= _SHORT_CHARS:
        return {"from": old, "to": new}
    unit = "count" if isinstance(new, list) else "chars"
    return {f"from_{unit}": len(old or ""), f"to_{unit}": len(new or "")}
