"""What a chat holds besides its record: one item per message, and the lease."""

import time
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Literal, get_args

from boto3.dynamodb.conditions import Attr, ConditionBase

from toolroll.domain import limits
from toolroll.domain.messages import Message
from toolroll.domain.paging import Page, Paging
from toolroll.storage import bucket, items, pages, table
from toolroll.storage.slots import Slot
from toolroll.storage.table import Item, Key, Write

Request = Literal["cancel", "store_progress"]
_LAST_POSITION = "9" * 12


class LeaseLost(Exception):
    """The run no longer holds its chat."""


def _message(item: Item) -> Message:
    marks = {name.removeprefix("mark_"): value for name, value in item.items() if name.startswith("mark_")}
    return items.unpack(item, Message).model_copy(update=marks | {"position": int(item["sk"])})


def _milliseconds() -> int:
    return int(time.time() * 1000)


@dataclass(frozen=True)
class ChatStore:
    project: str
    chat: str

    @property
    def partition(self) -> str:
        return f"messages#{self.project}#{self.chat}"

    @property
    def folder(self) -> str:
        return f"messages/{self.project}/{self.chat}"

    def messages(self, paging: Paging, *, newest_first: bool) -> Page[Message]:
        return pages.page(
            self.partition, paging, _message, low="0", high=_LAST_POSITION, newest_first=newest_first
        )

    def messages_from(self, position: int, count: int) -> list[Message]:
        stored = table.query(self.partition, f"{position:012}", _LAST_POSITION, batch=count)
        return [_message(item) for item in islice(stored, count)]

    def latest_messages(self, batch: int = 50) -> Iterator[Message]:
        """Newest first, fetched as they are consumed."""
        return map(_message, table.query(self.partition, "0", _LAST_POSITION, descending=True, batch=batch))

    def note_run(self, run: str) -> Write:
        """So that deleting the chat finds its runs."""
        return table.put(Key(self.partition, run), items.STAMP)

    def put_message(self, position: int, message: Message, *, again: bool = False) -> Write:
        item = items.pack(message, self.folder, terse=True)
        return table.put(Key(self.partition, f"{position:012}"), item, None if again else table.ABSENT)

    def replace_message(self, position: int, message: Message) -> None:
        """Nothing of the old one is left."""
        old = table.get(Key(self.partition, f"{position:012}")) or {}
        table.commit(self.put_message(position, message, again=True))
        bucket.delete([old["overflow"]] if "overflow" in old else [])

    def mark_message(self, position: int, fields: Item) -> Write:
        """Change a few of a message's fields, with no need to read its body."""
        marks = {f"mark_{name}": value for name, value in fields.items()}
        return table.update(Key(self.partition, f"{position:012}"), table.PRESENT, set=marks)

    @property
    def has_lease(self) -> Slot[bool]:
        """True from when a turn begins until it is stored, or the next one is."""
        return Slot(self.holder.key, lambda _: True)

    @property
    def holder(self) -> Slot[str]:
        """The run that has the chat, if it is still alive."""
        key = Key(self.partition, "lease")
        return Slot(key, lambda item: item["run"] if item["until"] > _milliseconds() else None)

    def take_lease(self, run: str, otherwise: Exception) -> Write:
        free = table.ABSENT | Attr("until").lte(_milliseconds())
        return table.put(self.holder.key, items.STAMP | {"run": run} | self._term(), free, otherwise)

    def renew_lease(self, run: str) -> Write:
        return table.update(self.holder.key, self._held_by(run), LeaseLost(), set=self._term())

    def release_lease(self, run: str) -> Write:
        return table.delete(self.holder.key, self._held_by(run), LeaseLost())

    def ask(self, run: str, request: Request) -> Write:
        """The run sees this at its next heartbeat."""
        return table.update(self.holder.key, self._held_by(run), LeaseLost(), set={request: True})

    def keep_alive(self, run: str) -> set[Request]:
        """Return what has been asked of the run, and renew its lease now and then: that costs five reads."""
        lease = table.get(self.holder.key)
        if not lease or lease["run"] != run:
            raise LeaseLost
        if lease["until"] - _milliseconds() < limits.LEASE_SECONDS * 1000 * 3 / 4:
            table.commit(self.renew_lease(run))
        return {request for request in get_args(Request) if request in lease}

    @staticmethod
    def _term() -> Item:
        return {"until": _milliseconds() + limits.LEASE_SECONDS * 1000}

    @staticmethod
    def _held_by(run: str) -> ConditionBase:
        return Attr("run").eq(run) & Attr("until").gt(_milliseconds())
