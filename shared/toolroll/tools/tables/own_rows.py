"""A table's `bind`. The model queries a copy with one sender's rows, so no SQL can reach anyone else's."""

import re
import sqlite3
import unicodedata
from collections.abc import Sequence
from contextlib import closing
from functools import partial
from pathlib import Path

from toolroll.domain.tool_fields import SenderField
from toolroll.formats.tables.stored import ANY_CASE, TABLE, Value, compare_any_case
from toolroll.tools.tables import sql

# The notes of a table's description that say how to read a column, and nothing of any row.
_HARMLESS_NOTE = re.compile(
    r'headed ".*"|in [^\s"]{1,8}|mixes [^"\d]+|a fraction: 15% is 0\.15|= is case-sensitive'
    r"|use date\(\) to compare with a day|may be spreadsheet day numbers.*|see the next column.*"
)
_SHORTEST_CUT_NAME = 20  # bytes


def describe(columns: Sequence[sql.StoredColumn], description: str) -> str:
    """The columns, without the counts, examples, ranges and titles of the whole table's description."""
    lines = ["It holds only the rows of the customer who is writing. Columns:"]
    for column in columns:
        kind, notes = _described(column, description)
        lines.append(f"{column.name} {kind}" + f" ({'; '.join(notes)})" * bool(notes))
    return "\n".join(lines)


def column_called(wanted: str, columns: Sequence[sql.StoredColumn], description: str) -> str | None:
    """The SQL name of the column that has this name or header."""
    names = [column.name for column in columns]
    headed = [c.name for c in columns if f'headed "{wanted}"' in _described(c, description)[1]]
    spelt = unicodedata.normalize("NFC", wanted).lower().replace("%", " percent ").replace("#", " number ")
    stem = "_".join("".join(c if unicodedata.category(c)[0] in "LMN" else " " for c in spelt).split())
    cut = [name for name in names if len(name.encode()) >= _SHORTEST_CUT_NAME and stem.startswith(name)]
    candidates = [wanted, *headed, stem, f"{stem}_", f"c_{stem}", *(cut if len(cut) == 1 else [])]
    return next((name for name in candidates if name in names), None)


def identities(field: SenderField, value: Value) -> set[str]:
    """Whom a cell, or a contact's field, stands for. A mention in passing stands for nobody."""
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    text = "" if value is None else " ".join(str(value).replace("\u200b", "").split())
    match field:
        case "contact.email":
            found = map(_address, re.split("[,;]", text))
        case "contact.phone":
            found = map(_digits, re.split(r"[,;]| / ", text))
        case "contact.name":
            return {unicodedata.normalize("NFC", text).casefold()} - {""}
        case "contact.id":
            return {text} - {""}
    return set(found) - {""}


def copy(source: Path, target: Path, owner: Sequence[tuple[str, SenderField, set[str]]]) -> None:
    """Keep the rows in which every one of these columns stands for the sender."""
    with closing(sql.connect(source)) as whole, closing(sqlite3.connect(target)) as own, own:
        for index, (_, field, theirs) in enumerate(owner):
            whole.create_function(f"is_theirs_{index}", 1, partial(_is_theirs, field, theirs))
        conditions = " AND ".join(f'is_theirs_{index}("{name}")' for index, (name, *_) in enumerate(owner))
        rows = whole.execute(f'SELECT * FROM "{TABLE}" NOT INDEXED WHERE {conditions}')
        own.create_collation(ANY_CASE, compare_any_case)
        own.executescript("PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF")
        own.execute(sql.definition_of(whole))
        own.executemany(f'INSERT INTO "{TABLE}" VALUES ({", ".join("?" * len(rows.description))})', rows)


def _is_theirs(field: SenderField, theirs: set[str], cell: Value) -> bool:
    return not theirs.isdisjoint(identities(field, cell))


def _address(text: str) -> str:
    if "<" in text and text.rstrip().endswith(">"):
        text = text.rpartition("<")[2].rstrip("> ")
    if not text.isascii():
        # Not casefold, by which strauß@ is strauss@. And the Kelvin sign's lower case is someone else's k.
        text = "".join(char.lower() if char.lower().upper() == char else char for char in text)
    else:
        text = text.lower()
    return text.strip().removeprefix("mailto:").replace(" @", "@").replace("@ ", "@")


def _digits(text: str) -> str:
    return re.sub(r"\D", "", text.replace("(0)", "")).removeprefix("00")


def _described(column: sql.StoredColumn, description: str) -> tuple[str, list[str]]:
    line = re.search(rf"^{re.escape(column.name)} ([A-Z]+)(?: \((.*?)\))?(?:: |$)", description, re.MULTILINE)
    if not line:
        return column.type, []
    return line[1], [note for note in (line[2] or "").split("; ") if _HARMLESS_NOTE.fullmatch(note)]
