"""Decides what each column holds, from all of its cells, and converts them."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain
from typing import Literal, TypeVar

from toolroll.domain.base import now
from toolroll.domain.problems import Failure
from toolroll.formats.tables import codes, dates, header_words, numbers
from toolroll.formats.tables.centuries import Centuries
from toolroll.formats.tables.grid import Cell, RawColumn, as_typed, quoted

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
# As a spreadsheet's day numbers: 1910 to 2099, and 1982 to 2064.
_ANY_DAYS = (3_654, 73_051)
_LIKELY_DAYS = (30_000, 60_000)
_DAY_NUMBER = re.compile(r"[1-9][0-9]{3,4}(?:[.,][0-9]+)?")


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
    notes: list[str] = field(default_factory=list)


def is_missing(cell: Cell) -> bool:
    return isinstance(cell, str) and bool(_MISSING.fullmatch(cell))


def is_value(cell: Cell) -> bool:
    if number := numbers.read(cell):
        return not (isinstance(cell, str) and numbers.is_measure(number.unit))  # "500 g" can head a column
    return bool(dates.read(cell))


def convert(raw: Sequence[RawColumn], lines: Sequence[int], comma_separated: bool) -> list[Column]:
    drafts = [_draft(each.header, each.cells, lines) for each in raw]
    marks = {side for draft in drafts for side in _proven(draft.as_numbers)}
    orders = {side for draft in drafts for side in _proven(draft.as_dates)}
    columns = []
    for each, draft in zip(raw, drafts, strict=True):
        if draft.as_numbers:
            made = _numbers(draft, marks, comma_separated, lines)
        elif draft.as_dates:
            made = _dates(draft, orders, lines)
        else:
            made = [_text(draft)]
        made[0].notes[:0] = [*each.notes, *draft.notes]
        columns += made
    return columns


def _draft(header: str, cells: Sequence[Cell], lines: Sequence[int]) -> _Draft:
    text = _Draft(header, cells)
    counts = Counter(cells)
    del counts[""]
    as_numbers = {cell: number for cell in counts if (number := numbers.read(cell))}
    as_dates = {cell: date for cell in counts if cell not in as_numbers and (date := dates.read(cell))}
    others = [cell for cell in counts if not (cell in as_numbers or cell in as_dates or is_missing(cell))]
    of_numbers, of_dates, of_others = (
        sum(map(counts.__getitem__, x)) for x in (as_numbers, as_dates, others)
    )
    codes.check_not_rounded(header, as_numbers, cells, lines)
    if codes.is_code_header(header):
        return text
    if of_numbers + of_dates >= of_others and (days := _day_numbers(text, as_numbers, bool(as_dates), lines)):
        cell, day = next(iter(days.items()))
        note = f"day numbers were read as dates, such as {as_typed(cell)} as {str(day.day_first)[:10]}"
        return _Draft(header, cells, as_dates=as_dates | days, notes=[note])
    if of_dates >= of_numbers + of_others:
        return _Draft(header, cells, as_dates=as_dates)
    if of_numbers >= of_dates + of_others and not codes.are_codes(as_numbers, others):
        return _Draft(header, cells, as_numbers=as_numbers)
    return text


def _day_numbers(
    draft: _Draft, readings: Mapping[Cell, numbers.Number], beside_dates: bool, lines: Sequence[int]
) -> dict[Cell, dates.Date]:
    """A date that has lost its format is a number, which only its header or its neighbours give away."""
    header = draft.header
    is_figure = header_words.is_money(header) or header_words.is_count(header)
    is_date = beside_dates or (header_words.is_date(header) and not is_figure)
    if not readings or not (is_date or header_words.is_date_or_amount(header)):
        return {}
    low, high = _ANY_DAYS if is_date and not beside_dates else _LIKELY_DAYS
    values = {cell: _pick(each.with_point, each.with_comma, 0) for cell, each in readings.items()}
    if not all(low <= values[cell] <= high and _DAY_NUMBER.fullmatch(as_typed(cell)) for cell in values):
        return {}
    if not header_words.is_past(header) and max(values.values()) < _LIKELY_DAYS[0]:
        return {}
    days = {cell: dates.from_day_number(value) for cell, value in values.items()}
    if is_date:
        return days
    if all(value % 10 == 0 or not value.is_integer() for value in values.values()):
        return {}  # round sums, or cents
    cell, day = next(iter(days.items()))
    doubt = f"a number or a spreadsheet's way to write {str(day.day_first)[:10]}"
    raise _ambiguous(draft, cell, lines, doubt, 'Add "date" or "amount" to the name of the column')


def _text(draft: _Draft) -> Column:
    values: list[Value] = [as_typed(cell) or None for cell in draft.cells]
    texts = (value for value in values if isinstance(value, str) and not is_missing(value))
    first = next(texts, "")
    if all(map(dates.as_clock, chain([first], texts))) and not codes.is_code_header(draft.header):
        values = [dates.as_clock(as_typed(cell)) for cell in draft.cells]
    return Column(draft.header, "TEXT", values)


def _proven(readings: Mapping[Cell, Reading]) -> set[Side]:
    return {1 if each[0] is None else 0 for each in readings.values() if None in each}


def _in_doubt(readings: Mapping[Cell, Reading]) -> Cell | None:
    return next((cell for cell, each in readings.items() if None not in each and each[0] != each[1]), None)


def _pick(first: T | None, second: T | None, side: int) -> T:
    """The reading on that side, unless the cell can only be read the other way."""
    return next(each for each in ((second, first) if side else (first, second)) if each is not None)


def _numbers(
    draft: _Draft, elsewhere: set[Side], comma_separated: bool, lines: Sequence[int]
) -> list[Column]:
    readings, notes = draft.as_numbers, []
    sides = _proven(readings) or elsewhere
    if comma_separated and not sides:
        sides = {0}  # where the comma is the decimal mark, spreadsheets separate with semicolons
    side = min(sides, default=0)
    if (cell := _in_doubt(readings)) is not None:
        if len(sides) != 1 or (not _proven(readings) and _is_unlikely(draft, side, bool(elsewhere))):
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
    units = {each.unit for each in readings.values()} - {""}
    if "%" in units and any(abs(values[cell]) > 1 for cell, each in readings.items() if not each.unit):
        units.add("plain numbers")
    if len(units) > 1:
        notes.append(f"mixes {' and '.join(sorted(units))}, so do not add across them")
    elif units:
        notes.append("a fraction: 15% is 0.15" if units == {"%"} else f"in {min(units)}")
    return _columns(draft, "INTEGER" if whole else "REAL", converted, notes, keep_all=len(units) > 1)


def _is_unlikely(draft: _Draft, side: int, has_proof: bool) -> bool:
    """Whether three decimals, which only the rest of the file suggests, are hard to believe here."""
    readings = draft.as_numbers.values()
    pairs = [(abs(each.with_point or 0), abs(each.with_comma or 0)) for each in readings]
    if all(pair[side] == max(pair) for pair in pairs):
        return False
    beside_whole = any(point == comma != 0 and point % 1 == 0 for point, comma in pairs)
    units = {each.unit for each in readings}
    if header_words.is_money(draft.header) or any(map(numbers.is_currency, units)):
        return beside_whole or not has_proof
    return beside_whole and not (has_proof or any(units) or header_words.is_measure(draft.header))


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
    notes, centuries = [], Centuries(draft.header, now().date())
    short = [cell for cell, each in readings.items() if each.short_year]
    for cell in short:
        if (day := centuries.settle(values[cell])) is None:
            doubt = f"in 19{values[cell][2:4]} or in 20{values[cell][2:4]}"
            raise _ambiguous(draft, cell, lines, doubt, "Write the years with four digits")
        values[cell] = day
    if years := sorted({values[cell][:4] for cell in short}):
        notes.append(f"two-digit years were read as {' to '.join(dict.fromkeys((years[0], years[-1])))}")
    if all(value.endswith(dates.MIDNIGHT) for value in values.values()):
        return _columns(draft, "DATE", {cell: value[:10] for cell, value in values.items()}, notes)
    return _columns(draft, "DATETIME", values, [*notes, "use date() to compare with a day"])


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
