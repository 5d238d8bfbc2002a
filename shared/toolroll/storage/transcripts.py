"""What a model is told of a chat, as one item for each turn, so that a turn writes only itself."""

from itertools import islice

from toolroll.domain import limits
from toolroll.domain.messages import Transcript
from toolroll.storage import items, table
from toolroll.storage.chats import ChatStore
from toolroll.storage.table import Key, Write

_FIRST = "transcript"  # Format 1 kept all of a chat's turns in this one item, which sorts just before them.
_PREFIX = "turn#"
_INHERITED_BYTES = 8_000  # Past this, an object in the bucket costs less than the item's write units.


def add(chat: ChatStore, number: int, turns: Transcript, *, inherited: bool = False) -> Write:
    """Numbers grow with the chat. Turns that a client brought along are `inherited`, and seldom read."""
    item = items.pack(turns, chat.folder, inline_bytes=_INHERITED_BYTES if inherited else 350_000)
    return table.put(Key(chat.partition, f"{_PREFIX}{number:012}"), item)


def read(chat: ChatStore) -> Transcript:
    stored = table.query(
        chat.partition, _FIRST, _PREFIX + table.LAST, descending=True, batch=limits.HISTORY_TURNS
    )
    parts = [items.unpack(item, Transcript) for item in islice(stored, limits.HISTORY_TURNS)]
    return Transcript.joined(parts[::-1])


def forget(chat: ChatStore) -> None:
    """The messages stay, but the model is no longer told them."""
    if stored := list(table.query(chat.partition, _FIRST, _PREFIX + table.LAST)):
        empty = Transcript(length=items.unpack(stored[-1], Transcript).length)
        table.commit(table.put(table.key_of(stored[-1]), items.pack(empty)))
        table.delete_many([table.key_of(item) for item in stored[:-1]])
