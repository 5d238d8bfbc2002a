"""Finds the row that names the columns, beneath any title."""

import re
from collections.abc import Sequence

from toolroll.domain.problems import Failure
from toolroll.formats.tables import dates, numbers
from toolroll.formats.tables.columns import is_missing, is_value
from toolroll.formats.tables.grid import MARGIN_ROWS, Row, as_typed, filled, quoted, typed_at


def find(rows: Sequence[Row]) -> int:
    """The header's index in `rows`."""
    sample = rows[:MARGIN_ROWS]
    width = max(len(filled(row)) for row in sample)
    index = next((i for i, row in enumerate(sample) if not _is_title(row, width)), 0)
    for later in range(index + 1, len(sample) - 1):
        if _outranks(sample[later], sample[index:later], sample[later + 1 :]):
            index = later
            break
    return index


def check_is_not_data(rows: Sequence[Row], index: int) -> None:
    if _is_data(rows[index], rows[index + 1 : index + MARGIN_ROWS]):
        raise Failure(
            "ambiguous_table",
            f"Line {rows[index].line}, which starts with {quoted(filled(rows[index])[0])}, looks like data "
            "and not like column names. Add a row above it that gives each column a name in words.",
        )


def has_units(body: Sequence[Row]) -> bool:
    """Whether the first row goes on with the header: "(kg)" above numbers, and nothing above text."""
    typed = typed_columns(body[1:MARGIN_ROWS])
    if not typed:
        return False
    cells = {column: cell for column, cell in enumerate(body[0].cells) if cell != "" and not is_missing(cell)}
    if not cells:
        return set(filled(body[0])) == {"-"}  # the unit of a plain count
    return all(column in typed and not is_value(cell) for column, cell in cells.items())


def _is_title(row: Row, width: int) -> bool:
    first, *rest = map(as_typed, filled(row))
    if not rest:
        # Of two columns, the first may well have no name.
        return width > 2 or (width == 2 and (row.cells[0] != "" or len(row.cells) > 2))
    return first.startswith("# ") or (len(rest) == 1 and first.endswith(":") and not rest[0].endswith(":"))


def _outranks(row: Row, above: Sequence[Row], below: Sequence[Row]) -> bool:
    """A row of words, wider than all above it, shows those to be a preamble or group headings."""
    cells, widest = filled(row), max(len(filled(each)) for each in above)
    if len(cells) <= widest or any(is_value(cell) or is_missing(cell) for cell in cells):
        return False
    if typed := typed_columns(below):
        # Beneath a header with a gap in it, one word among numbers is only a missing value.
        named = [column for column, cell in enumerate(above[-1].cells) if cell != ""]
        if len(typed) == 1 and typed[0] in named and len(named) > 1 and not row.follows_gap:
            return any(cell != "" for cell in row.cells[named[-1] + 1 :]) and typed_at(row, typed[0]) != ""
        return all(column < len(row.cells) and row.cells[column] != "" for column in typed)
    return row.follows_gap and not any(each.follows_gap for each in below[:1])


def typed_columns(rows: Sequence[Row]) -> list[int]:
    """The columns that hold mostly numbers or dates."""
    votes: dict[int, int] = {}
    for row in rows:
        for column, cell in enumerate(row.cells):
            if cell != "":
                votes[column] = votes.get(column, 0) + (1 if is_value(cell) else -1)
    return sorted(column for column, vote in votes.items() if vote > 0)


def _is_data(row: Row, below: Sequence[Row]) -> bool:
    cells = [row.cells[x] for x in typed_columns(below) if x < len(row.cells) and row.cells[x] != ""]
    if not cells or not all(map(is_value, cells)):
        return False
    # Years, days and sizes head the columns of a cross table.
    texts = [as_typed(cell) for cell in cells]
    if all(re.fullmatch("(19|20)[0-9]{2}", text) for text in texts):
        return False
    if all(map(dates.read, cells)):
        return not any(map(numbers.read, below[0].cells))
    sizes = [int(text) for text in texts if text.isdecimal()]
    return is_value(filled(row)[0]) or len(sizes) < max(3, len(texts)) or sizes != sorted(set(sizes))
