"""A customer's chat: its state, its entry in the inbox, and the list of what erasing them must remove."""

from collections.abc import Callable, Iterator

from boto3.dynamodb.conditions import Attr

from toolroll.domain.conversation import Conversation, InboxEntry
from toolroll.domain.paging import Page, Paging
from toolroll.storage import items, pages, table
from toolroll.storage.chats import ChatStore
from toolroll.storage.slots import Slot, slot
from toolroll.storage.table import Item, Key, Write


def state(chat: ChatStore) -> Slot[Conversation]:
    return slot(chat.partition, "conversation", Conversation)


def save(chat: ChatStore, new: Conversation, entry: InboxEntry) -> list[Write]:
    item = items.pack(new, chat.folder, inline_bytes=350_000)
    follows = table.ABSENT if new.version == 1 else Attr("version").eq(new.version - 1)
    return [
        table.put(state(chat).key, item | {"version": new.version}, follows),
        table.put(chat.inbox_key, items.pack(entry)),
    ]


def inbox(project: str, paging: Paging, wanted: Callable[[InboxEntry], bool]) -> Page[InboxEntry]:
    def read(item: Item) -> InboxEntry | None:
        return entry if wanted(entry := items.unpack(item, InboxEntry)) else None

    return pages.page(f"inbox#{project}", paging, read)


def unfinished(project: str) -> list[str]:
    entries = (items.unpack(item, InboxEntry) for item in table.query(f"inbox#{project}"))
    return [entry.chat for entry in entries if entry.in_progress]


def traces_partition(project: str, contact: str) -> str:
    return f"traces#{project}#{contact}"


def trace(project: str, contact: str, id: str) -> Write:
    """Note a chat, run or file as a contact's. It outlasts the chat, because runs do."""
    return table.put(Key(traces_partition(project, contact), id), items.STAMP)


def traces(project: str, contact: str) -> Iterator[Key]:
    return map(table.key_of, table.query(traces_partition(project, contact)))
