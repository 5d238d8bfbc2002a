"""The table's items on disk. It stores items, not requests, so it outlives the engine's version."""

import json
import sqlite3
import time
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

WireItem = dict[str, dict[str, Any]]

_SETUP = """
    PRAGMA locking_mode = EXCLUSIVE;  -- one server per data folder
    PRAGMA journal_mode = WAL;
    PRAGMA synchronous = NORMAL;
    PRAGMA secure_delete = ON;
    CREATE TABLE IF NOT EXISTS items (
        pk TEXT, sk TEXT, expires INTEGER, item TEXT NOT NULL, PRIMARY KEY (pk, sk)
    );
"""


class Journal:
    """One row per item. Not thread-safe."""

    def __init__(self, path: Path) -> None:
        self._db = sqlite3.connect(path, timeout=2, check_same_thread=False)
        try:
            self._db.executescript(_SETUP)
            with self._db:
                self._db.execute("DELETE FROM items WHERE expires < ?", (time.time(),))
            self._wipe()
        except sqlite3.Error:
            self._db.close()
            raise

    def items(self) -> Iterator[tuple[str, str, WireItem]]:
        for pk, sk, item in self._db.execute("SELECT pk, sk, item FROM items"):
            yield pk, sk, json.loads(item)

    def sort_keys(self, pk: str, low: str, high: str, limit: int, *, ascending: bool) -> list[str]:
        order = "ASC" if ascending else "DESC"
        sql = f"SELECT sk FROM items WHERE pk = ? AND sk BETWEEN ? AND ? ORDER BY sk {order} LIMIT ?"
        return [sk for (sk,) in self._db.execute(sql, (pk, low, high, limit))]

    def write(self, changes: Mapping[tuple[str, str], WireItem | None]) -> None:
        # SQLite's memory limit is the process's, so a runaway table query can use it up for a moment.
        for _ in range(100):
            with suppress(MemoryError):
                return self._write(changes)
            time.sleep(0.05)
        return self._write(changes)

    def _write(self, changes: Mapping[tuple[str, str], WireItem | None]) -> None:
        with self._db:
            for key, item in changes.items():
                if item is None:
                    self._db.execute("DELETE FROM items WHERE pk = ? AND sk = ?", key)
                else:
                    row = *key, item.get("expires", {}).get("N"), json.dumps(item, ensure_ascii=False)
                    self._db.execute("REPLACE INTO items VALUES (?, ?, ?, ?)", row)
        # Every deletion ends with one of these.
        if any(item is None and pk.startswith(("purges#", "projects")) for (pk, _), item in changes.items()):
            self._wipe()

    def _wipe(self) -> None:
        """Despite secure_delete, a deleted row is still in the log, and in pages that it was moved from."""
        self._db.executescript("VACUUM; PRAGMA wal_checkpoint(TRUNCATE);")

    def close(self) -> None:
        self._db.close()
