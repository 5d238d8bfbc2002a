"""A record's history: an entry per revision, each with the fields as they then stood."""

import json
from typing import Any

from toolroll.documents.collections import Record
from toolroll.documents.history import Entry
from toolroll.documents.paging import Page, Paging
from toolroll.storage import items, pages, table
from toolroll.storage.table import Key, Write


def partition(record: Record) -> str:
    return f"history#{record.owner}#{record.id}"


def _key(record: Record, revision: int) -> Key:
    return Key(partition(record), f"{revision:012}")


def add(record: Record, entry: Entry, fields: dict[str, Any]) -> Write:
    return table.put(
        _key(record, entry.revision),
        items.pack(entry) | {"fields": json.dumps(fields, ensure_ascii=False, separators=(",", ":"))},
    )


def page(record: Record, paging: Paging) -> Page[Entry]:
    return pages.page(partition(record), paging, lambda item: items.unpack(item, Entry))


def fields_at(record: Record, revision: int) -> dict[str, Any] | None:
    item = table.get(_key(record, revision))
    return json.loads(item["fields"]) if item else None
