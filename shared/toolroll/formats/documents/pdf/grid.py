"""A table that was found on a page, with or without rules."""

from dataclasses import dataclass

from toolroll.formats.documents.outline import check_length
from toolroll.formats.documents.pdf.phrases import Phrase, as_prose, by_line
from toolroll.formats.documents.tables import Table, header_rows, one_line, row_line

Cell = list[Phrase]
# From its left to its right.
Column = tuple[float, float]


@dataclass
class Grid:
    columns: list[Column]
    # A merged cell is the same list in every place that it covers.
    rows: list[list[Cell]]

    def table(self) -> Table:
        distinct = {id(cell): cell for row in self.rows for cell in row}
        texts = {key: one_line(as_prose(cell).split("\n")) for key, cell in distinct.items()}
        check_length(sum(len(texts[id(cell)]) for row in self.rows for cell in row))
        rows = [row[:1] if len(set(map(id, row))) == 1 else row for row in self.rows]
        lines = [row_line([texts[id(cell)] for cell in row]) for row in rows]
        count = header_rows(self.rows)
        return Table(lines[:count], lines[count:])

    def continuing(self, earlier: "Grid") -> "Grid":
        """Under the header of the table that ended the page before, if this is the rest of it."""
        header = earlier.rows[: header_rows(earlier.rows)]
        places = [overlapped(earlier.columns, *column) for column in self.columns]
        if any(len(each) != 1 for each in places) or len({each[0] for each in places}) < len(places):
            return self
        own = {each[0]: number for number, each in enumerate(places)}
        rows = [[row[own[n]] if n in own else [] for n in range(len(earlier.columns))] for row in self.rows]
        # A row with an amount where the header has a name is no header itself.
        if any(
            _is_amount(cell) and not _is_amount(name) for name, cell in zip(header[-1], rows[0], strict=True)
        ):
            return Grid(earlier.columns, [*header, *rows])
        return self


def overlapped(columns: list[Column], left: float, right: float) -> list[int]:
    return [number for number, (start, end) in enumerate(columns) if min(end, right) - max(start, left) > 0.5]


def unstacked(row: list[Cell]) -> list[list[Cell]]:
    """Several rows with no rule or space between them, as in the body of an invoice, or else the one row."""
    lines = by_line({phrase: None for cell in row for phrase in cell})
    first, *others = [cell for cell in row if cell] or [[]]
    if len(lines) < 2 or len(by_line(first)) < 2:
        return [row]
    amounts = [phrase for cell in others for phrase in cell if phrase.is_amount]
    has_list = any(sum(each.is_amount for each in cell) > max(1, len(cell) / 2) for cell in others)
    is_staggered = len(by_line(amounts)) > 1 and all(any(map(each.is_beside, first)) for each in amounts)
    is_terse = len(lines) > 3 and not any(each.is_wordy or each.text[:1].islower() for each in first)
    if not (has_list or is_staggered or (is_terse and any(len(cell) > 1 for cell in others))):
        return [row]
    return unwrapped([[[each for each in cell if each in line] for cell in row] for line in map(set, lines)])


def unwrapped(lines: list[list[Cell]]) -> list[list[Cell]]:
    """A line that only carries on sentences of the row above is part of that row."""
    rows = lines[:1]
    for line in lines[1:]:
        pairs = list(zip(rows[-1], line, strict=True))
        is_partial = sum(map(bool, line)) < sum(map(bool, rows[-1]))
        if is_partial and all(_carries_on(above, cell) for above, cell in pairs if cell):
            rows[-1] = [above + cell if cell else above for above, cell in pairs]
        else:
            rows.append(line)
    return rows


def _carries_on(above: Cell, cell: Cell) -> bool:
    return bool(above) and above[0].text[:1].isupper() and " " in above[0].text and cell[0].text[:1].islower()


def _is_amount(cell: Cell) -> bool:
    return len(cell) == 1 and cell[0].is_amount
