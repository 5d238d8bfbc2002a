"""Turns headers into names that a model can write in SQL without quotes."""

import re
import sqlite3
import unicodedata
from collections.abc import Sequence
from contextlib import closing


def sql_names(headers: Sequence[str], max_bytes: int) -> list[str]:
    plain = [_plain(header, max_bytes - len("_999")) for header in headers]
    names: list[str] = []
    for stem in plain:
        name, count = stem, 1
        # A repeat must not take the name that a later column has in its own right.
        while name in names or (count > 1 and name in plain):
            count += 1
            name = f"{stem.rstrip('_')}_{count}"
        names.append(name)
    return names


def _plain(header: str, max_bytes: int) -> str:
    spelt = header.lower().replace("%", " percent ").replace("#", " number ")
    words = "".join(char if unicodedata.category(char)[0] in "LMN" else " " for char in spelt).split()
    name = re.sub("^(?=[0-9])", "c_", "_".join(words)) or "column"
    name = name.encode()[:max_bytes].decode(errors="ignore").rstrip("_")
    return f"{name}_" if _is_reserved(name) else name


def _is_reserved(name: str) -> bool:
    """SQLite is asked, because some keywords (`key`) work as names and others (`null`) mislead."""
    with closing(sqlite3.connect(":memory:")) as database:
        try:
            return bool(database.execute(f'SELECT {name} FROM (SELECT 7 AS "{name}")').fetchone() != (7,))
        except sqlite3.OperationalError:
            return True
