"""A slot is a typed address in the table. Any mix of slots can be read in one round trip."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Generic, TypeVar

from pydantic import BaseModel

from toolroll.storage import items, table
from toolroll.storage.table import Item, Key

T_co = TypeVar("T_co", covariant=True)
T = TypeVar("T")
D = TypeVar("D", bound=BaseModel)


@dataclass(frozen=True)
class Slot(Generic[T_co]):
    key: Key
    open: Callable[[Item], T_co | None] = field(compare=False)

    def read(self) -> T_co | None:
        item = table.get(self.key)
        return None if item is None else self.open(item)


def slot(pk: str, sk: str, kind: type[D]) -> Slot[D]:
    return Slot(Key(pk, sk), lambda item: items.unpack(item, kind))


class BatchRead:
    """Slots that were read together. None stands for a slot that the caller turned out not to need."""

    def __init__(self, slots: Iterable[Slot[object] | None]) -> None:
        self._items = table.get_many(slot.key for slot in slots if slot)

    def __getitem__(self, slot: Slot[T] | None) -> T | None:
        return slot.open(self._items[slot.key]) if slot and slot.key in self._items else None

    def require(self, slot: Slot[T]) -> T:
        """For what is never deleted."""
        if (value := self[slot]) is None:
            raise LookupError(slot.key)
        return value
