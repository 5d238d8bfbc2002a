"""A table as text: a row to a line, with a place in it for every column."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Table:
    """The lines of `header` are repeated in each passage that holds some of the `rows`."""

    header: list[str]
    rows: list[str]


Block = str | Table


def text_of(block: Block) -> str:
    return block if isinstance(block, str) else "\n".join([*block.header, *block.rows])


def row_line(cells: Sequence[str]) -> str:
    return " | ".join(cell.replace("|", r"\|") for cell in cells)


def one_line(lines: Iterable[str]) -> str:
    """The lines of a cell. A space alone between 12 and 500 would make them one number."""
    text = "\n".join(" ".join(line.split()) for line in lines if line.strip())
    return re.sub(r"(?<=\d)\n(?=\d)", "; ", text).replace("\n", " ")


def header_rows(grid: Sequence[Sequence[object]]) -> int:
    """The first row, and the next if a cell of the first is a title or stands over several columns.

    A merged cell is the same object in each place that it covers.
    """
    count = 1
    while count < min(3, len(grid) - 1) and len(set(map(id, grid[count - 1]))) < len(grid[count - 1]):
        count += 1
    return count
