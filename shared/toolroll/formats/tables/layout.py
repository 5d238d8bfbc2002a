"""Cuts the table out of the rows of a file."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from toolroll.domain.problems import Failure
from toolroll.formats.tables import (
    header,
    header_groups,
    header_words,
    numbers,
    other_tables,
    sections,
    totals,
)
from toolroll.formats.tables.columns import is_missing
from toolroll.formats.tables.grid import (
    MARGIN_ROWS,
    Merge,
    RawColumn,
    Row,
    Sheet,
    as_typed,
    check_size,
    filled,
    quoted,
)

_NO_ROWS = re.compile(r"\W*(?:no|0) (?:\w+ )?(?:data|rows|results|records|items|entries)\b", re.IGNORECASE)


@dataclass(frozen=True)
class Layout:
    columns: list[RawColumn]
    lines: list[int]
    titles: list[Row]
    left_out: list[Row]
    like_totals: list[Row]
    hidden_rows: int
    hidden_columns: list[str]


def lay_out(sheet: Sheet) -> Layout:
    rows = sheet.rows
    if not rows:
        raise Failure("unreadable_file", "The table is empty. Upload one with a header and rows.")
    start, end, names, groups = header_groups.around(rows, header.find(rows))
    other_tables.check_above(rows[:start], rows[start])
    if header.has_units([_padded(row, len(names)) for row in rows[end : end + MARGIN_ROWS]]):
        units = ["" if is_missing(unit) else as_typed(unit) for unit in _fitted(rows[end], len(names)).cells]
        names, end = [f"{name} {unit}".strip() for name, unit in zip(names, units, strict=True)], end + 1
    parts = sections.split(rows[:start], rows[start:end], rows[end:])
    section_names = sections.names(rows[:start], parts)
    body, left_out, like_totals = _data(parts, section_names, names)
    shown = [row for row in body if row.line not in sheet.hidden_lines]
    if not shown:
        raise _no_rows(rows[start], len(body))
    used = [x for x, name in enumerate(names) if name or any(row.cells[x] != "" for row in shown)]
    other_tables.check_beside(names, shown, used, rows[start].line)
    visible = [x for x in used if x not in sheet.hidden_columns]
    if not visible:
        raise Failure("unreadable_file", "Every column of the table is hidden. Unhide those to be read.")
    check_size(len(shown), len(visible))
    columns = _columns(shown, names, groups, visible)
    if any(section_names):
        of_line = {
            row.line: name for part, name in zip(parts, section_names, strict=True) for row in part.rows
        }
        cells = [of_line[row.line] for row in shown]
        columns.append(RawColumn("section", cells, ["the title that the row stands under"]))
    return Layout(
        columns,
        lines=[row.line for row in shown],
        titles=_visible(rows[:start], sheet),
        left_out=_visible(left_out, sheet),
        like_totals=_visible(like_totals, sheet),
        hidden_rows=len(body) - len(shown),
        hidden_columns=[names[x] or f"column {x + 1}" for x in used if x in sheet.hidden_columns],
    )


def _data(
    parts: Sequence[sections.Section], section_names: Sequence[str], names: Sequence[str]
) -> tuple[list[Row], list[Row], list[Row]]:
    """The rows of data, those that are left out, and the rows of data that look like totals."""
    body: list[Row] = []
    notes: list[Row] = []
    starts: dict[int, str] = {}
    for part, name in zip(parts, section_names, strict=True):
        end = totals.start_of_notes(part.rows)
        body += [_padded(row, len(names)) for row in part.rows[:end]]
        notes += part.rows[end:] + ([] if name else part.titles)
        if part.rows and name:
            starts[part.rows[0].line] = name
    body, sums, like_totals = totals.separate(body, names, starts)
    other_tables.check_below(names, body, set(starts))
    if all(map(_stands_for_no_rows, body)):
        body = []
    left_out = sorted([*sums, *notes], key=lambda row: row.line)
    return [_fitted(row, len(names)) for row in body], left_out, like_totals


def _stands_for_no_rows(row: Row) -> bool:
    """An empty report may still say "No results", or have a total of nothing."""
    first, *rest = map(as_typed, filled(row))
    is_nothing = all(
        is_missing(cell) or ((number := numbers.read(cell)) and not any(number[:2])) for cell in rest
    )
    return is_nothing and (totals.is_label(first) or bool(_NO_ROWS.match(first)))


def _columns(
    body: Sequence[Row], names: Sequence[str], groups: Sequence[str], used: Sequence[int]
) -> list[RawColumn]:
    """A merged cell belongs to every row and column that it covers."""
    repeats = _fill_merged(body)
    cells = list(zip(*(row.cells for row in body), strict=True))
    columns = []
    for place, x in enumerate(used, 1):
        column = RawColumn(names[x] or f"column {place}", cells[x], [])
        columns.append(column)
        if groups[x]:
            column.notes.append(f"under {quoted(groups[x])}")
        if x in repeats and header_words.can_be_summed(column.header):
            column.notes.append(
                "a merged cell is repeated in each of its rows, so sum the column ending _once"
            )
            once = ["" if row.line in repeats[x] else row.cells[x] for row in body]
            columns.append(RawColumn(f"{column.header} once", once, []))
    return columns


def _fill_merged(body: Sequence[Row]) -> dict[int, set[int]]:
    """Returns, by column, the lines that repeat a number from a line above."""
    repeats: dict[int, set[int]] = {}
    seen: set[Merge] = set()
    for row in body:
        for merge in row.merges:
            for x in range(merge.left, min(merge.right + 1, len(row.cells))):
                row.cells[x] = merge.cell
                if merge in seen and numbers.read(merge.cell):
                    repeats.setdefault(x, set()).add(row.line)
            seen.add(merge)
    return repeats


def _visible(rows: Sequence[Row], sheet: Sheet) -> list[Row]:
    blanked = (
        row._replace(cells=["" if x in sheet.hidden_columns else cell for x, cell in enumerate(row.cells)])
        for row in rows
        if row.line not in sheet.hidden_lines
    )
    return [row for row in blanked if filled(row)]


def _padded(row: Row, width: int) -> Row:
    return row if len(row.cells) >= width else row._replace(cells=row.cells + [""] * (width - len(row.cells)))


def _fitted(row: Row, width: int) -> Row:
    if len(row.cells) <= width:
        return _padded(row, width)
    if extra := [cell for cell in row.cells[width:] if cell != ""]:
        raise Failure(
            "ambiguous_table",
            f"Line {row.line} has more cells than the header's {width}: {quoted(extra[0])} has no column. "
            "Put quotation marks around any value that contains the separator, or name the extra column.",
        )
    return row._replace(cells=row.cells[:width])


def _no_rows(header_row: Row, hidden: int) -> Failure:
    if hidden:
        return Failure("unreadable_file", "Every row of the table is hidden. Unhide those to be read.")
    names = quoted(", ".join(map(as_typed, filled(header_row))))
    return Failure(
        "unreadable_file",
        f"The table has no rows of data beneath its header, {names} on line {header_row.line}. "
        "If an export failed, repeat it.",
    )
