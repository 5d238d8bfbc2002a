"""Cuts the table out of the rows of a file."""

from collections.abc import Sequence
from dataclasses import dataclass

from toolroll.creation.tables import header, totals
from toolroll.creation.tables.grid import Cell, Row, as_typed, check_size, filled, quoted
from toolroll.documents.problems import Failure


@dataclass(frozen=True)
class Layout:
    headers: list[str]
    cells: list[Sequence[Cell]]  # column by column
    lines: list[int]
    titles: list[Row]
    left_out: list[Row]


def lay_out(rows: list[Row]) -> Layout:
    if not rows:
        raise Failure("unreadable_file", "The table is empty. Upload one with a header and rows.")
    index = header.find(rows)
    names, width = rows[index].cells, len(rows[index].cells)
    # Pasted exports and printed reports repeat their header.
    body = [_fitted(row, width) for row in rows[index + 1 :] if row.cells != names]
    if header.has_units(body):
        units = body.pop(0).cells
        names = [f"{as_typed(name)} {unit}".strip() for name, unit in zip(names, units, strict=True)]
    body, left_out = totals.separate(body)
    _check_for_second_table(body)
    cells = list(zip(*(row.cells for row in body), strict=True)) or [()] * width
    used = [x for x in range(width) if names[x] != "" or cells[x].count("") < len(body)]
    check_size(len(body), len(used))
    return Layout(
        headers=[as_typed(names[x]) or f"column {place}" for place, x in enumerate(used, 1)],
        cells=[cells[x] for x in used],
        lines=[row.line for row in body],
        titles=rows[:index],
        left_out=left_out,
    )


def _fitted(row: Row, width: int) -> Row:
    if len(row.cells) == width:
        return row
    if extra := [cell for cell in row.cells[width:] if cell != ""]:
        raise Failure(
            "ambiguous_table",
            f"Line {row.line} has more cells than the header's {width}: {quoted(extra[0])} has no column. "
            "Put quotation marks around any value that contains the separator, or name the extra column.",
        )
    return row._replace(cells=[*row.cells[:width], *[""] * (width - len(row.cells))])


def _check_for_second_table(body: Sequence[Row]) -> None:
    if row := header.second(body):
        raise Failure(
            "ambiguous_table",
            f"A second table seems to start on line {row.line}, with {quoted(filled(row)[0])}. "
            "Move it to a file or sheet of its own. If it is data, delete the empty line above it.",
        )
