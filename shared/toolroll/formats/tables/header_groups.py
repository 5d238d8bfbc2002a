"""Joins a header of several rows, in which a name such as a year stands over a group of columns."""

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from toolroll.formats.tables import dates
from toolroll.formats.tables.columns import is_missing, is_value
from toolroll.formats.tables.grid import MARGIN_ROWS, Cell, Row, as_typed, filled, typed_at
from toolroll.formats.tables.header import check_is_not_data, typed_columns

_MOST_ROWS = 4


class Header(NamedTuple):
    start: int  # indexes of its first row and of the first row after it
    end: int
    names: list[str]
    groups: list[str]  # what stands over each column without being part of its name


def around(rows: Sequence[Row], index: int) -> Header:
    """The whole header that the row at `index` is part of."""
    start, end = index, index + 1
    for later in range(end, min(index + _MOST_ROWS, len(rows))):
        if rows[later].follows_gap or not _could_name(rows[later]):
            break
        if _goes_on(rows[start:later], rows[later], rows[later + 1 : later + MARGIN_ROWS]):
            end = later + 1
    while start and end - start < _MOST_ROWS and _stands_over(rows[start - 1], rows[start:end]):
        start -= 1
    if end - start == 1:
        check_is_not_data(rows, index)
    levels = _spread(rows[start:end])
    if end - start == 2 and _only_sorts_columns(rows[start], rows[start + 1]):
        return Header(start, end, levels[1], levels[0])
    return Header(start, end, _joined(levels), [""] * len(levels[0]))


def _could_name(row: Row) -> bool:
    values = [cell for cell in row.cells if is_value(cell)]
    return all(map(_is_period, values)) or len(set(values)) * 2 <= len(values)


def _is_period(cell: Cell) -> bool:
    return bool(re.fullmatch("(19|20)[0-9]{2}", as_typed(cell)) or dates.read(cell))


def _goes_on(upper: Sequence[Row], row: Row, below: Sequence[Row]) -> bool:
    """Whether the row names the columns of the groups above it, and is not the first row of data."""
    if any(merge.top < row.line and merge.top >= upper[0].line for merge in row.merges):
        return True
    names = _joined(_spread([*upper, row])[:-1])
    grouped = [x for x, name in enumerate(names) if name and typed_at(row, x) and names.count(name) > 1]
    if len(grouped) < 2 or any(is_missing(row.cells[x]) for x in grouped):
        return False
    typed = [x for x in typed_columns(below) if typed_at(row, x)]
    if len(typed) > 1 and not any(is_value(row.cells[x]) for x in typed):
        return True
    # With no numbers to go by, what tells is a name that stands alone over an empty cell.
    alone = [x for x, name in enumerate(names) if name and x not in grouped]
    if any(typed_at(each, x) not in ("", typed_at(upper[0], x)) for x in alone for each in (*upper[1:], row)):
        return False
    cells = [row.cells[x] for x in grouped]
    has_stub = bool(alone) and alone[0] < grouped[0] and all(typed_at(each, alone[0]) for each in below[:3])
    if any(map(is_value, row.cells)):
        come_round = len(set(cells)) * 2 <= len(cells) and all(map(_is_period, cells))
        return all(map(is_value, cells)) and (has_stub or come_round)
    return has_stub or len({names[x] for x in grouped}) > 1


def _stands_over(row: Row, lower: Sequence[Row]) -> bool:
    """Whether the row names groups of the columns beneath it, and is not a title."""
    cells = list(map(as_typed, filled(row)))
    if lower[0].follows_gap or any(cell.endswith(":") or ": " in cell or cell[0] == "#" for cell in cells):
        return False
    names, over = _joined(_spread(lower)), _spread([row, *lower])[0]
    first = next(x for x, name in enumerate(names) if name)
    covered = [name for x, name in enumerate(over) if name and x < len(names) and names[x]]
    if len(set(covered)) == len(covered):
        return False
    if len(cells) == 1:
        column = row.cells.index(filled(row)[0])
        is_group = (
            bool(row.merges) or _is_period(filled(row)[0]) or (len(lower) > 1 and lower[0].cells[column:])
        )
        return column > first and bool(is_group)
    has_repeats = len(set(filter(None, names))) < len(list(filter(None, names)))
    all_span = all(covered.count(name) > 1 for name in covered)
    return bool(row.merges) or has_repeats or all_span or over[first] in ("", names[first])


def _only_sorts_columns(upper: Row, lower: Row) -> bool:
    """Headings such as Customer and Order, over every column, where each has a name that is its own."""
    names = [as_typed(cell) for cell in filled(lower)]
    first = lower.cells.index(filled(lower)[0])
    return (
        len(set(names)) == len(names)
        and typed_at(upper, first) not in ("", names[0])
        and all(typed_at(lower, x) for x, cell in enumerate(upper.cells) if cell != "")
        and not any(re.search("[0-9]", as_typed(cell)) for cell in (*upper.cells, *lower.cells))
    )


def _spread(rows: Sequence[Row]) -> list[list[str]]:
    """Each row's names, with a group's name in every column of the group."""
    width = max(len(row.cells) for row in rows)
    levels = [[_name(row.cells[x]) if x < len(row.cells) else "" for x in range(width)] for row in rows]
    named = [any(level[x] for level in levels) for x in range(width)]
    starts: set[int] = set()
    for depth, (row, level) in enumerate(zip(rows[:-1], levels, strict=False)):
        own = [x for x in range(width) if level[x]]
        starts.update(x for x in own if not x or level[x] != level[x - 1])
        beneath = [any(each[x] for each in levels[depth + 1 :]) for x in range(width)]
        merged = {each.left: each.right + 1 for each in row.merges if each.right > each.left}
        previous: list[str] = []
        for left, following in pairwise([*own, width]):
            # A CSV file has no merges: there, a group runs on over the empty cells to its right.
            end = left + 1
            while not merged and beneath[left] and end < following and beneath[end] and end not in starts:
                end += 1
            parts = levels[-1][left:end]
            if following == width and len(previous) > 1 and parts[: len(previous)] == previous:
                end = left + len(previous)  # what follows the last Q1 to Q4 is outside the year
            previous = parts
            for x in range(left, min(merged.get(left, end), width)):
                level[x] = level[left] if named[x] else ""
    return levels


def _name(cell: Cell) -> str:
    return as_typed(cell).removesuffix(dates.MIDNIGHT)


def _joined(levels: Sequence[Sequence[str]]) -> list[str]:
    return [" ".join(dict.fromkeys(filter(None, parts))) for parts in zip(*levels, strict=True)]
