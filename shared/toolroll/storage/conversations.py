"""A customer's chat: its state, and the list of what erasing them must remove."""

from collections.abc import Iterator

from boto3.dynamodb.conditions import Attr

from toolroll.domain.conversation import Conversation
from toolroll.storage import items, table
from toolroll.storage.chats import ChatStore
from toolroll.storage.slots import Slot, slot
from toolroll.storage.table import Key, Write


def state(chat: ChatStore) -> Slot[Conversation]:
    return slot(chat.partition, "conversation", Conversation)


def save(chat: ChatStore, new: Conversation) -> Write:
    item = items.pack(new, chat.folder, inline_bytes=350_000, terse=True)
    follows = table.ABSENT if new.version == 1 else Attr("version").eq(new.version - 1)
    return table.put(state(chat).key, item | {"version": new.version}, follows)


def traces_partition(project: str, contact: str) -> str:
    return f"traces#{project}#{contact}"


def trace(project: str, contact: str, id: str) -> Write:
    """Note a chat, run or file as a contact's. It outlasts the chat, because runs do."""
    return table.put(Key(traces_partition(project, contact), id), items.STAMP)


def chats_of(project: str, contact: str) -> list[str]:
    """Some may have been deleted, or filed under someone else, since."""
    return [
        item["sk"] for item in table.query(traces_partition(project, contact), "chat_", f"chat_{table.LAST}")
    ]


def traces(project: str, contact: str) -> Iterator[Key]:
    return map(table.key_of, table.query(traces_partition(project, contact)))
