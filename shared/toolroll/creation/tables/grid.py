"""Cells as a file holds them, before anything is known of their meaning."""

import unicodedata
from collections.abc import Iterable
from typing import NamedTuple

from toolroll.documents import limits
from toolroll.documents.problems import Failure

# An empty cell is "". Only a workbook has floats: cells that it knows to be numbers.
Cell = str | float

MARGIN_ROWS = 50  # for titles, the header, totals and notes
# A cell takes at least 30 bytes, in a workbook's XML or in memory.
CELLS = limits.UNPACKED_BYTES // 30


class Row(NamedTuple):
    line: int
    cells: list[Cell]
    follows_gap: bool


def tidy(text: str) -> str:
    if text.isascii():
        return text.strip().replace("\r\n", "\n")
    # Nobody types a no-break space into a query.
    text = unicodedata.normalize("NFC", text).replace("\xa0", " ")
    return text.replace("\r\n", "\n").strip().strip("\ufeff\u200b")


def as_typed(cell: Cell) -> str:
    if isinstance(cell, str):
        return cell
    return str(int(cell)) if cell.is_integer() else f"{cell:.15g}"


def filled(row: Row) -> list[Cell]:
    return [cell for cell in row.cells if cell != ""]


def quoted(cell: Cell) -> str:
    text = " ".join(as_typed(cell).split())
    return f'"{text[:60]}…"' if len(text) > 60 else f'"{text}"'


def collect(lines: Iterable[tuple[int, list[Cell]]]) -> list[Row]:
    """The rows that hold something. Reading stops as soon as a limit is passed."""
    rows: list[Row] = []
    gap, width = False, 0
    for line, cells in lines:
        count = len(cells) - cells.count("")
        if count:
            rows.append(Row(line, cells, gap))
            width = max(width, len(cells))
            check_size(len(rows) - MARGIN_ROWS, count, len(rows) * width)
        gap = not count
    return rows


def check_size(rows: int, columns: int, cells: int = 0) -> None:
    if rows > limits.TABLE_ROWS:
        cause = f"has more than {limits.TABLE_ROWS:,} rows. Split it, or delete the rows"
    elif columns > limits.TABLE_COLUMNS:
        cause = f"has more than {limits.TABLE_COLUMNS:,} columns. Delete the columns"
    elif cells > CELLS:
        cause = f"spreads over more than {CELLS:,} cells. Delete stray cells, and the rows and columns"
    else:
        return
    raise Failure("file_too_large", f"The table {cause} that the agent does not need.")
