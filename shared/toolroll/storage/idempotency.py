"""Idempotency: a receipt is written in the same transaction as the thing that it is a receipt for."""

import time
from dataclasses import dataclass

from boto3.dynamodb.conditions import Attr

from toolroll.domain import limits
from toolroll.storage import items, table
from toolroll.storage.slots import Slot
from toolroll.storage.table import Item, Key, Write


class AlreadyDone(Exception):
    """An earlier copy of this request holds the receipt."""

    def __init__(self, idempotency_key: Slot[str]) -> None:
        self._idempotency_key = idempotency_key

    def made(self) -> str:
        if made := self._idempotency_key.read():
            return made
        raise table.busy()  # It expired this very moment.


@dataclass(frozen=True)
class IdempotencyKey:
    digest: str  # of the caller, the route, the body and the Idempotency-Key

    @property
    def slot(self) -> Slot[str]:
        """The id of what the first copy of the request made."""
        return Slot(Key(f"receipt#{self.digest}", "receipt"), _made)

    def claim(self, made: str) -> Write:
        now = int(time.time())
        item = items.STAMP | {"made": made, "expires": now + limits.IDEMPOTENCY_HOURS * 3600}
        return table.put(self.slot.key, item, table.ABSENT | Attr("expires").lt(now), AlreadyDone(self.slot))


def claims(idempotency_key: IdempotencyKey | None, made: str) -> list[Write]:
    """Put these first in a transaction, so that a replay is seen as one before any other conflict."""
    return [idempotency_key.claim(made)] if idempotency_key else []


def _made(item: Item) -> str | None:
    # DynamoDB takes days to remove what has expired.
    return item["made"] if item["expires"] >= int(time.time()) else None
