"""From an uploaded file to a database and its description."""

from dataclasses import dataclass
from pathlib import Path

from toolroll.creation.tables import database, delimited, workbook
from toolroll.creation.tables.columns import convert
from toolroll.creation.tables.description import describe, name_bytes
from toolroll.creation.tables.grid import Row, quoted
from toolroll.creation.tables.layout import lay_out
from toolroll.creation.tables.names import sql_names
from toolroll.documents.content import as_text
from toolroll.documents.problems import Failure

_ZIP = b"PK\x03\x04"
_OLD_OFFICE = b"\xd0\xcf\x11\xe0"  # also what a password wraps an XLSX file in


@dataclass(frozen=True)
class Loaded:
    rows: int
    columns: list[str]
    description: str


def load_table(content: bytes, file_name: str, target: Path, sheet: str | None = None) -> Loaded:
    """Write the table to a SQLite database at `target`, or raise Failure and write nothing."""
    rows, separator = _read(content, file_name, sheet)
    layout = lay_out(rows)
    del rows  # the layout holds the cells, and a large table should not be held twice
    columns = convert(layout.headers, layout.cells, layout.lines, comma_separated=separator == ",")
    names = sql_names([column.header for column in columns], name_bytes(len(columns)))
    database.write(target, names, columns)
    return Loaded(len(layout.lines), names, describe(names, columns, layout))


def _read(content: bytes, file_name: str, sheet: str | None) -> tuple[list[Row], str | None]:
    """The content decides the format, because exports are often misnamed."""
    if content.startswith(_ZIP):
        return workbook.read(content, sheet), None
    if content.startswith(_OLD_OFFICE):
        raise Failure(
            "unreadable_file",
            f"{quoted(file_name)} is an old XLS workbook, or has a password. "
            "Save it as XLSX or CSV, without a password.",
        )
    text = as_text(content)
    if text.lstrip()[:20].lower().startswith(("<!doctype", "<html", "<?xml", "<table", "%pdf", '{"', "[{")):
        raise Failure("unreadable_file", f"{quoted(file_name)} is not a table. Save it as XLSX or CSV.")
    return delimited.read(text)
