"""A record's history: an entry per revision, each with the fields as they then stood."""

import json
from typing import Any

from toolroll.domain.collections import Record
from toolroll.domain.history import Entry
from toolroll.domain.paging import Page, Paging
from toolroll.storage import formats, items, pages, table
from toolroll.storage.slots import Slot, slot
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


def entry(record: Record, revision: int) -> Slot[Entry]:
    return slot(*_key(record, revision), Entry)


def fields_at(record: Record, revision: int) -> dict[str, Any] | None:
    item = table.get(_key(record, revision))
    if not item:
        return None
    as_a_record = item | {"pk": f"{record.id.partition('_')[0]}s", "sk": record.id}  # for the same steps
    fields: dict[str, Any] = json.loads(formats.upgraded(as_a_record, item["fields"]))
    return fields
