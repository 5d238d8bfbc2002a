"""Objects that never change, such as indexes and tables: fetched once, and then kept on local disk."""

import hashlib
import os
import tempfile
import threading
from collections import defaultdict
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import TypeVar

T = TypeVar("T")
_ROOM_BYTES = 1_000_000_000
_fetching: defaultdict[str, threading.Lock] = defaultdict(threading.Lock)


def get(key: str, download: Callable[[str, Path], bool]) -> Path | None:
    path = _path(key)
    with _fetching[path.name[:2]]:  # Twenty turns at once must not each fetch the same index.
        try:
            os.utime(path)
        except FileNotFoundError:
            _make_room()
            with tempfile.TemporaryDirectory() as scratch:  # Nobody must ever open half a file.
                if not download(key, draft := Path(scratch, "draft")):
                    return None
                draft.replace(path)
    return path


def forget(keys: Iterable[str]) -> None:
    for key in keys if _folder.cache_info().currsize else ():
        _path(key).unlink(missing_ok=True)


def again_if_forgotten(work: Callable[[], T]) -> T:
    """For work that gets a copy and then opens it. Another thread may delete the object in between."""
    for _ in range(3):
        try:
            return work()
        except Exception as error:
            cannot_open = getattr(error, "sqlite_errorname", None) == "SQLITE_CANTOPEN"
            if not (cannot_open or isinstance(error, FileNotFoundError)):
                raise
    return work()


def _path(key: str) -> Path:
    return _folder() / hashlib.sha256(key.encode()).hexdigest()


def _make_room() -> None:
    found, used = [], 0
    for path in _folder().iterdir():
        with suppress(FileNotFoundError):
            found.append((path.stat(), path))
    for stat, path in sorted(found, key=lambda each: -each[0].st_mtime):
        if (used := used + stat.st_size) > _ROOM_BYTES:
            path.unlink(missing_ok=True)


@cache
def _folder() -> Path:
    return Path(tempfile.mkdtemp(prefix="toolroll-"))
