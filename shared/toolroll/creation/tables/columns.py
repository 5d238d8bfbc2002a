"""Decides what each column holds, from all of its cells, and converts them."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal, TypeVar

from toolroll.creation.tables import dates, numbers
from toolroll.creation.tables.grid import Cell, as_typed, quoted
from toolroll.documents.problems import Failure

Value = str | int | float | None
Kind = Literal["INTEGER", "REAL", "DATE", "DATETIME", "TEXT"]
# Which of a cell's two readings holds: 0 is a decimal point or day first, 1 a comma or month first.
Side = Literal[0, 1]
T = TypeVar("T")
Reading = TypeVar("Reading", numbers.Number, dates.Date)

# Only among numbers or dates do these mean "no value". Among text, NA is Namibia.
_MISSING = re.compile(
    r"n[./]?[ad]\.?|k\. ?a\.|null|none|nan|nil|\\N|[$€£]? ?[-–—?.]+ ?€?|#[\w/]+[!?]?", re.IGNORECASE
)
_CODE_HEADER = re.compile(
    r"(?:^|[\W_])(?:sku|ean|upc|gtin|isbn|(?:bar|post|zip)?code|c[oó]digo|zip|plz|version|ref"
    r"|(?:tele)?phone|tel|tel[eé]fono?|mobile|fax)(?:[\W_]+(?:number|no|nr))?\W*$",
    re.IGNORECASE,
)
_LETTERED_CODE = re.compile(r"[A-Z]+[-_]?[0-9][\w-]*|[0-9]+[A-Z][\w-]*")
_DATE_HEADER = re.compile(r"(?:^|[\W_])(?:date|datum|fecha|data|day)(?:$|[\W_])", re.IGNORECASE)
_BARCODE_DIGITS = 12


@dataclass
class Column:
    header: str
    kind: Kind
    values: list[Value]
    notes: list[str] = field(default_factory=list)


@dataclass
class _Draft:
    """A column whose distinct cells have been read every way they can be."""

    header: str
    cells: Sequence[Cell]
    as_numbers: dict[Cell, numbers.Number] = field(default_factory=dict)
    as_dates: dict[Cell, dates.Date] = field(default_factory=dict)


def is_missing(cell: Cell) -> bool:
    return isinstance(cell, str) and bool(_MISSING.fullmatch(cell))


def is_value(cell: Cell) -> bool:
    return bool(numbers.read(cell) or dates.read(cell))


def convert(
    headers: Sequence[str], cells: Sequence[Sequence[Cell]], lines: Sequence[int], comma_separated: bool
) -> list[Column]:
    drafts = [_draft(header, column) for header, column in zip(headers, cells, strict=True)]
    marks = {side for draft in drafts for side in _proven(draft.as_numbers)}
    orders = {side for draft in drafts for side in _proven(draft.as_dates)}
    if comma_separated and not marks:
        marks = {0}  # where the comma is the decimal mark, spreadsheets separate with semicolons
    columns = []
    for draft in drafts:
        if draft.as_numbers:
            columns += _numbers(draft, marks, lines)
        elif draft.as_dates:
            columns += _dates(draft, orders, lines)
        else:
            columns.append(Column(draft.header, "TEXT", [as_typed(cell) or None for cell in draft.cells]))
    return columns


def _draft(header: str, cells: Sequence[Cell]) -> _Draft:
    text = _Draft(header, cells)
    counts = Counter(cells)
    del counts[""]
    as_numbers = {cell: number for cell in counts if (number := numbers.read(cell))}
    as_dates = {cell: date for cell in counts if cell not in as_numbers and (date := dates.read(cell))}
    others = [cell for cell in counts if not (cell in as_numbers or cell in as_dates or is_missing(cell))]
    of_numbers, of_dates, of_others = (
        sum(map(counts.__getitem__, x)) for x in (as_numbers, as_dates, others)
    )
    if _CODE_HEADER.search(header):
        return text
    if of_dates >= of_numbers + of_others:
        return _Draft(header, cells, as_dates=as_dates)
    if of_numbers >= of_dates + of_others and not _are_codes(as_numbers, others):
        return _Draft(header, cells, as_numbers=as_numbers)
    return text


def _are_codes(as_numbers: Mapping[Cell, numbers.Number], others: Sequence[Cell]) -> bool:
    if any(map(numbers.is_code, [*as_numbers, *others])):
        return True
    if not all(as_typed(cell).isdecimal() for cell in as_numbers):
        return False
    return all(len(as_typed(cell)) >= _BARCODE_DIGITS for cell in as_numbers) or any(
        _LETTERED_CODE.fullmatch(as_typed(cell)) for cell in others
    )


def _proven(readings: Mapping[Cell, Reading]) -> set[Side]:
    return {1 if each[0] is None else 0 for each in readings.values() if None in each}


def _in_doubt(readings: Mapping[Cell, Reading]) -> Cell | None:
    return next((cell for cell, each in readings.items() if None not in each and each[0] != each[1]), None)


def _pick(first: T | None, second: T | None, side: int) -> T:
    """The reading on that side, unless the cell can only be read the other way."""
    return next(each for each in ((second, first) if side else (first, second)) if each is not None)


def _numbers(draft: _Draft, elsewhere: set[Side], lines: Sequence[int]) -> list[Column]:
    readings, notes = draft.as_numbers, []
    sides = _proven(readings) or elsewhere
    side = min(sides, default=0)
    if (cell := _in_doubt(readings)) is not None:
        if len(sides) != 1:
            small, large = sorted(abs(each or 0) for each in readings[cell][:2])
            doubt = f"a decimal (about {small:.2g}) or have a thousands separator ({large:.15g})"
            fix = "Save the numbers without thousands separators, with two or four decimals"
            raise _ambiguous(draft, cell, lines, doubt, fix)
        if not _proven(readings):
            notes.append(f"{quoted(cell)} was read as {readings[cell][side]:.15g}")
    values = {cell: _pick(each.with_point, each.with_comma, side) for cell, each in readings.items()}
    whole = all(value.is_integer() and abs(value) < 2**53 for value in values.values())
    converted: Mapping[Cell, Value] = (
        {cell: int(value) for cell, value in values.items()} if whole else values
    )
    if _DATE_HEADER.search(draft.header) and all(30_000 < value < 60_000 for value in values.values()):
        notes.append("may be spreadsheet day numbers, which date(x + 2415018.5) turns into dates")
    units = {each.unit for each in readings.values()} - {""}
    if "%" in units and any(abs(values[cell]) > 1 for cell, each in readings.items() if not each.unit):
        units.add("plain numbers")
    if len(units) > 1:
        notes.append(f"mixes {' and '.join(sorted(units))}, so do not add across them")
    elif units:
        notes.append("a fraction: 15% is 0.15" if units == {"%"} else f"in {min(units)}")
    return _columns(draft, "INTEGER" if whole else "REAL", converted, notes, keep_all=len(units) > 1)


def _dates(draft: _Draft, elsewhere: set[Side], lines: Sequence[int]) -> list[Column]:
    readings = draft.as_dates
    sides = _proven(readings)
    if (cell := _in_doubt(readings)) is not None:
        # No country that writes dates with dots puts the month first.
        sides = sides or ({0} if readings[cell].dotted else elsewhere)
        if len(sides) != 1:
            doubt = " or ".join(str(each)[:10] for each in readings[cell][:2]) + " (year-month-day)"
            raise _ambiguous(draft, cell, lines, doubt, "Write the dates like 2024-12-31")
    side = min(sides, default=0)
    values = {cell: _pick(each.day_first, each.month_first, side) for cell, each in readings.items()}
    if all(value.endswith(dates.MIDNIGHT) for value in values.values()):
        return _columns(draft, "DATE", {cell: value[:10] for cell, value in values.items()}, [])
    return _columns(draft, "DATETIME", values, ["use date() to compare with a day"])


def _columns(
    draft: _Draft, kind: Kind, values: Mapping[Cell, Value], notes: list[str], *, keep_all: bool = False
) -> list[Column]:
    """Words never share a column with numbers, where SQLite would rank them above every number."""
    column = Column(draft.header, kind, [values.get(cell) for cell in draft.cells], notes)
    strays = {cell for cell in set(draft.cells) - values.keys() if cell != "" and not is_missing(cell)}
    if not (strays or keep_all):
        return [column]
    notes.append("see the next column for what was typed")
    typed: list[Value] = [(as_typed(x) or None) if keep_all or x in strays else None for x in draft.cells]
    return [column, Column(f"{draft.header} text", "TEXT", typed)]


def _ambiguous(draft: _Draft, cell: Cell, lines: Sequence[int], doubt: str, fix: str) -> Failure:
    place = f"In column {quoted(draft.header)}, {quoted(cell)} on line {lines[draft.cells.index(cell)]}"
    return Failure(
        "ambiguous_table",
        f"{place} could be {doubt}, and the rest of the file does not settle which. "
        f"{fix}, or upload an XLSX workbook in which these cells are not text.",
    )
