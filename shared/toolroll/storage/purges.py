"""Removing what belonged to a deleted record.

That can be more than one transaction, or one request, can hold. So the deletion commits a note of
what to remove, and each later deletion in the project carries on with any note that is left.
"""

import time
from itertools import islice
from typing import Literal

from toolroll.documents.base import Document, new_id
from toolroll.storage import bucket, items, table
from toolroll.storage.table import Key, Write

Kind = Literal["records", "files", "plans"]  # apart, because different roles delete them
_SECONDS = 15


class Purge(Document):
    partitions: list[str] = []
    folders: list[str] = []


def note(project: str, of: Kind, purge: Purge) -> Write:
    return table.put(Key(f"purges#{project}#{of}", new_id("purge")), items.pack(purge))


def carry_on(project: str, of: Kind) -> None:
    deadline = time.monotonic() + _SECONDS
    for noted in table.query(f"purges#{project}#{of}"):
        purge = items.unpack(noted, Purge)
        for partition in purge.partitions:
            keys = map(table.key_of, table.query(partition))
            while batch := list(islice(keys, 200)):
                table.delete_many(batch)
                if time.monotonic() > deadline:
                    return
        for folder in purge.folders:
            bucket.delete(bucket.keys_in(folder))
        table.commit(table.delete(table.key_of(noted)))
