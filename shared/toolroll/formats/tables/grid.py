"""Cells as a file holds them, before anything is known of their meaning."""

import unicodedata
from collections.abc import Iterable, Sequence
from datetime import datetime, time, timedelta
from typing import NamedTuple

from toolroll.domain import limits
from toolroll.domain.problems import Failure


class Quantity(NamedTuple):
    """A workbook's number whose format shows a currency or unit. 15% has the value 0.15."""

    value: float
    unit: str
    leads: bool = False  # whether the unit is written first


# An empty cell is "". Only a workbook has the others: cells that it knows to be numbers.
Cell = str | float | Quantity

SHEET_COLUMNS = 16_384
MARGIN_ROWS = 50  # for titles, the header, totals and notes
# A cell takes at least 30 bytes, in a workbook's XML or in memory.
CELLS = limits.UNPACKED_BYTES // 30


class Merge(NamedTuple):
    top: int  # lines
    bottom: int
    left: int  # indexes into a row's cells
    right: int
    cell: Cell = ""


class Row(NamedTuple):
    line: int
    cells: list[Cell]
    follows_gap: bool
    merges: tuple[Merge, ...] = ()  # those that cover some of it


class Sheet(NamedTuple):
    rows: list[Row]
    # What was hidden by hand. A filter or a folded group only changes the view.
    hidden_lines: set[int]
    hidden_columns: set[int]


class RawColumn(NamedTuple):
    header: str
    cells: Sequence[Cell]
    notes: list[str]


def tidy(text: str) -> str:
    if text.isascii():
        return text.strip().replace("\r\n", "\n")
    # Nobody types a no-break space into a query.
    text = unicodedata.normalize("NFC", text).replace("\xa0", " ")
    return text.replace("\r\n", "\n").strip().strip("\ufeff\u200b")


def as_cell(value: object) -> Cell:
    """Whatever is not a number is spelt as in a CSV file, so that both are read by the same rules."""
    match value:
        case str():
            return tidy(value)
        case bool():
            return str(value).upper()
        case float() | int():
            return float(value)
        case timedelta():
            minutes, seconds = divmod(round(abs(value.total_seconds())), 60)
            return f"{'-' * (value.days < 0)}{minutes // 60:02}:{minutes % 60:02}:{seconds:02}"
        case datetime() if value.time() == time():
            return str(value.date())
        case _:
            return str(value)


def as_typed(cell: Cell) -> str:
    if isinstance(cell, str):
        return cell
    if isinstance(cell, Quantity):
        if cell.unit == "%":
            return f"{cell.value * 100:.15g}%"
        number = as_typed(cell.value)
        return f"{cell.unit}{' ' * cell.unit.isalpha()}{number}" if cell.leads else f"{number} {cell.unit}"
    return str(int(cell)) if cell.is_integer() else f"{cell:.15g}"


def typed_at(row: Row, column: int) -> str:
    return as_typed(row.cells[column]) if column < len(row.cells) else ""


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


def with_merges(rows: list[Row], merges: Iterable[Merge]) -> list[Row]:
    """Makes the rows equally wide, and tells each of its merges.

    A label is copied down at once. Numbers are copied later, or no total would add up.
    """
    waiting, width = sorted(merges, reverse=True), max((len(row.cells) for row in rows), default=0)
    active: list[Merge] = []
    for index, row in enumerate(rows):
        row.cells.extend([""] * (width - len(row.cells)))
        gap = row.follows_gap and not any(merge.bottom >= row.line - 1 for merge in active)
        active = [merge for merge in active if merge.bottom >= row.line]
        while waiting and waiting[-1].top <= row.line:
            merge = waiting.pop()
            if merge.top == row.line and merge.left < width and row.cells[merge.left] != "":
                active.append(merge._replace(cell=row.cells[merge.left]))
        if len(active) > width:
            raise ValueError("merged cells overlap")
        for merge in active:
            # LibreOffice can keep what a cell held before it was merged away.
            row.cells[merge.left : merge.right + 1] = [""] * (min(merge.right + 1, width) - merge.left)
            if merge.top == row.line or isinstance(merge.cell, str):
                row.cells[merge.left] = merge.cell
        if active or gap != row.follows_gap:
            rows[index] = row._replace(follows_gap=gap, merges=tuple(active))
    return [row for row in rows if not row.merges or filled(row)]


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
