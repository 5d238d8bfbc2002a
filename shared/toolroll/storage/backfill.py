"""The lists that deletion needs and format 1 did not keep: a chat's runs, and the senders of spam.

They are made once for each older project, by its deletions, a little at a time.
"""

import time
from collections.abc import Callable
from email import policy
from email.parser import BytesHeaderParser
from email.utils import parseaddr

from toolroll.domain.collections import CHATS, Chat
from toolroll.domain.runs import StoredRun
from toolroll.storage import bucket, items, routes, table
from toolroll.storage.chats import ChatStore
from toolroll.storage.table import Item, Key, Write


def needless(project: str) -> Write:
    return table.put(_key(project), items.STAMP | dict.fromkeys(_WALKS, table.LAST))


def carry_on(project: str, deadline: float) -> bool:
    """Returns whether it is complete."""
    reached = table.get(_key(project)) or {}
    for kind, visit in _WALKS.items():
        if (start := reached.get(kind, " ")) == table.LAST:
            continue
        stopped_at = table.LAST
        for item in table.query(f"{kind}#{project}", start):
            if time.monotonic() > deadline:
                stopped_at = item["sk"]
                break
            visit(project, item)
        table.commit(table.update(_key(project), set=items.STAMP | {kind: stopped_at}))
        if stopped_at != table.LAST:
            return False
    return True


def _list_run(project: str, item: Item) -> None:
    if item["format"] == 1:
        store = ChatStore(project, items.unpack(item, StoredRun).chat)
        if store.messages_from(1, 1):  # The runs of a chat that format 1 deleted stay as they were.
            table.commit(store.note_run(item["sk"]))


def _file_under_its_sender(project: str, item: Item) -> None:
    from toolroll.storage import conversations  # Every function imports this module, and few need that one.

    chat = None if "owner" in item else items.unpack(item, Chat)
    if not chat or not chat.plan or chat.contact:
        return
    store = ChatStore(project, chat.id)
    for message in store.messages_from(1, 1):
        raw = bucket.find(f"{store.folder}/{message.id}.eml") or b""
        sender = parseaddr(str(BytesHeaderParser(policy=policy.compat32).parsebytes(raw).get("From", "")))[1]
        for id in [chat.id, *message.files] if sender else []:
            table.commit(conversations.trace(project, routes.address_trace(f"email:{sender.lower()}"), id))


def _key(project: str) -> Key:
    return Key(f"purges#{project}", "backfill")


_WALKS: dict[str, Callable[[str, Item], None]] = {"runs": _list_run, CHATS.name: _file_under_its_sender}
