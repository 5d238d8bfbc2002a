"""How a document becomes a stored item, and back. Every item carries the version of this format."""

import hashlib
import time
from datetime import datetime
from typing import TypeVar

from boto3.dynamodb.conditions import Attr
from pydantic import BaseModel

from toolroll.domain.base import STORED
from toolroll.storage import bucket, formats, table
from toolroll.storage.table import Item, Key, Write

STAMP = {"format": formats.CURRENT}

D = TypeVar("D", bound=BaseModel)


def pack(
    document: BaseModel,
    overflow_folder: str | None = None,
    *,
    inline_bytes: int = 64_000,
    exclude: set[str] | None = None,
    terse: bool = False,
) -> Item:
    """Given a folder, a large document goes to the bucket and the item points at it.

    What every turn writes is `terse`: it leaves out defaults, so changing one takes a step in `formats`.
    """
    text = document.model_dump_json(exclude=exclude, exclude_defaults=terse)
    if overflow_folder and len(content := text.encode()) > inline_bytes:
        # Named by its content, so a write that loses its race cannot replace the winner's body.
        key = f"{overflow_folder}/{hashlib.sha256(content).hexdigest()}.json"
        bucket.put(key, content)
        return STAMP | {"overflow": key, "bytes": len(content)}
    return STAMP | {"document": text}


def revise(key: Key, item: Item, revision: int) -> Write:
    """Holds only if what is stored is the revision before. It leaves the item's other attributes alone."""
    item = item | {"revision": revision}
    if revision == 1:
        return table.put(key, item, table.ABSENT)
    return table.update(key, Attr("revision").eq(revision - 1), set=item)


def unpack(item: Item, kind: type[D]) -> D:
    return parse(formats.upgraded(item, item.get("document") or bucket.get(item["overflow"])), kind)


def parse(text: str | bytes, kind: type[D]) -> D:
    return kind.model_validate_json(text, context=STORED)


def expiry(made: datetime, days: int) -> Item:
    return {"expires": int(made.timestamp()) + days * 86_400}


def has_expired(item: Item) -> bool:
    """DynamoDB takes days to remove what has expired."""
    return "expires" in item and bool(item["expires"] < time.time())


def size(item: Item) -> int:
    item = item.get("original") or item
    return int(item.get("bytes") or len(item.get("document", "").encode()))
