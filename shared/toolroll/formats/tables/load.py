"""From an uploaded file to a database and its description."""

from dataclasses import dataclass
from pathlib import Path

from toolroll.formats.content import as_text
from toolroll.formats.tables import database, delimited, error_pages, workbook
from toolroll.formats.tables.columns import convert
from toolroll.formats.tables.description import describe, name_bytes
from toolroll.formats.tables.grid import Sheet
from toolroll.formats.tables.layout import lay_out
from toolroll.formats.tables.names import sql_names


@dataclass(frozen=True)
class Loaded:
    rows: int
    columns: list[str]
    description: str


def load_table(content: bytes, file_name: str, target: Path, sheet: str | None = None) -> Loaded:
    """Write the table to a SQLite database at `target`, or raise Failure and write nothing."""
    cells, separator = _read(content, file_name, sheet)
    layout = lay_out(cells)
    del cells  # the layout holds them, and a large table should not be held twice
    columns = convert(layout.columns, layout.lines, comma_separated=separator == ",")
    names = sql_names([column.header for column in columns], name_bytes(len(columns)))
    database.write(target, names, columns)
    return Loaded(len(layout.lines), names, describe(names, columns, layout))


def _read(content: bytes, file_name: str, sheet: str | None) -> tuple[Sheet, str | None]:
    """The content decides the format, because exports are often misnamed."""
    if workbook.is_workbook(content):
        return workbook.read(content, sheet), None
    text = as_text(content)
    error_pages.check_format(text, file_name)
    rows, separator = delimited.read(text)
    error_pages.check_for_message(text, rows, separator, file_name)
    return Sheet(rows, set(), set()), separator
