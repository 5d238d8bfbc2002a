"""A customer's raw mail and attachments that no item names, because a crash came before the commit."""

from collections.abc import Iterable

from toolroll.domain.collections import CHATS
from toolroll.storage import bucket, conversations, files, records
from toolroll.storage.chats import ChatStore
from toolroll.storage.table import Write

PREFIX = "stray:"


def notes(project: str, whose: str, keys: Iterable[str]) -> list[Write]:
    """Commit these before the objects are written. Each key is in the folder of a file or a chat."""
    return [conversations.trace(project, whose, PREFIX + id) for id in {key.split("/")[2] for key in keys}]


def remove(project: str, note: str) -> None:
    """Unless its file or chat exists, and so answers for it."""
    if (id := note.removeprefix(PREFIX)).startswith("file_"):
        is_named, folder = bool(files.file(project, id).read()), files.folder_of(project, id)
    else:
        is_named, folder = bool(records.record(CHATS, project, id).read()), ChatStore(project, id).folder
    if not is_named:
        bucket.delete(bucket.keys_in(folder))
