"""Which contacts and chats are being erased.

Whoever copies from a customer notes the copy under them, and then looks here. An erasure marks them here, and
then reads the notes. So either the erasure finds the copy, or its maker finds the mark.
"""

import time
from collections.abc import Iterable

from boto3.dynamodb.conditions import Attr

from toolroll.storage import items, table
from toolroll.storage.table import Key, Write

_SECONDS = 120  # Longer than a request that erases and one that copies can last together.


def mark(project: str, id: str) -> Write:
    return table.put(_key(project, id), items.STAMP | {"expires": int(time.time()) + _SECONDS})


def marked(project: str, ids: Iterable[str]) -> set[str]:
    keys = {_key(project, id): id for id in ids}
    return {keys[key] for key, item in table.get_many(keys).items() if not items.has_expired(item)}


def unless_marked(project: str, id: str, otherwise: Exception) -> Write:
    return table.check(_key(project, id), table.ABSENT | Attr("expires").lt(int(time.time())), otherwise)


def _key(project: str, id: str) -> Key:
    """Among the runs, which all who copy may read, and past the last of them."""
    return Key(f"runs#{project}", f"withheld#{id}")
