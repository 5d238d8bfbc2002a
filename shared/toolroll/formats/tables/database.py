"""Writes the file that the `table` tool queries."""

import re
import sqlite3
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path

from toolroll.formats.tables.columns import Column
from toolroll.formats.tables.stored import ANY_CASE, TABLE, compare_any_case

_TOKEN = re.compile(r"(?=.*[0-9])[A-Za-z0-9_-]+")


def write(target: Path, names: Sequence[str], columns: Sequence[Column]) -> None:
    collations = {name: _collation(column) for name, column in zip(names, columns, strict=True)}
    definitions = [
        # Dates are declared as text, or SQLite would turn the '2024' in a comparison into a number.
        f'"{name}" {"TEXT" if column.kind.startswith("DATE") else column.kind} COLLATE {collations[name]}'
        for name, column in zip(names, columns, strict=True)
    ]
    target.unlink(missing_ok=True)
    with closing(sqlite3.connect(target)) as database, database:
        database.create_collation(ANY_CASE, compare_any_case)
        database.executescript("PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF")
        database.execute(f'CREATE TABLE "{TABLE}" ({", ".join(definitions)})')
        database.executemany(
            f'INSERT INTO "{TABLE}" VALUES ({", ".join("?" * len(names))})',
            zip(*(column.values for column in columns), strict=True),
        )
        # This collation runs in Python, so its sorting is done once here and not in every query.
        for name in (name for name in names if collations[name] == ANY_CASE):
            database.execute(f'CREATE INDEX "by {name}" ON "{TABLE}" ("{name}")')


def _collation(column: Column) -> str:
    if column.kind != "TEXT":
        return "BINARY"
    texts = {value for value in column.values if isinstance(value, str)}
    if any(char.lower() != char.upper() for char in set("".join(texts)) if not char.isascii()):
        return ANY_CASE
    # Where aB3 and Ab3 are both keys, they are two keys.
    if len({text.lower() for text in texts}) < len(texts) and all(map(_TOKEN.fullmatch, texts)):
        column.notes.append("= is case-sensitive")
        return "BINARY"
    return "NOCASE"
