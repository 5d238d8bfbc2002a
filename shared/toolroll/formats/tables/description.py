"""What a model is told of a table before it writes a query."""

import re
from collections import Counter
from collections.abc import Sequence

from toolroll.domain import limits
from toolroll.formats.tables.columns import Column
from toolroll.formats.tables.grid import Row, as_typed, filled, quoted
from toolroll.formats.tables.layout import Layout
from toolroll.formats.tables.stored import literal

_HEADING_BYTES = 50
_EXAMPLE_CHARS = 40
_FEW = 12  # so few different values are categories, and a query needs the spelling of each


def name_bytes(columns: int) -> int:
    """How long a name may be, if all are to fit."""
    return min(68, (limits.TABLE_DESCRIPTION_BYTES - _HEADING_BYTES) // columns - len("\n DATETIME"))


def describe(names: Sequence[str], columns: Sequence[Column], layout: Layout) -> str:
    """As much as fits: examples give way first, then notes, and names and types never."""
    heading = f"{len(layout.lines):,} rows. Columns:"
    bare = [f"{name} {column.kind}" for name, column in zip(names, columns, strict=True)]
    noted = [line + _notes(name, column) for line, name, column in zip(bare, names, columns, strict=True)]
    counts = [Counter(value for value in column.values if value is not None) for column in columns]
    margins = _margin("Above the header", layout.titles) + _margin("Left out as not data", layout.left_out)
    margins += _margin("Kept as data, though equal to the sum of the rows above", layout.like_totals)
    margins += _hidden(layout)
    for most in (_FEW, 3, 1, 0):
        lines = [noted[x] + _examples(column, counts[x], most) for x, column in enumerate(columns)]
        if _fits(text := "\n".join([heading, *lines, *margins])):
            return text
    if not _fits("\n".join([heading, *bare, *margins])):
        margins = []
    for index, line in enumerate(noted):
        if _fits("\n".join([heading, *bare[:index], line, *bare[index + 1 :], *margins])):
            bare[index] = line
    return "\n".join([heading, *bare, *margins])


def _fits(text: str) -> bool:
    return len(text.encode()) <= limits.TABLE_DESCRIPTION_BYTES


def _notes(name: str, column: Column) -> str:
    notes = list(column.notes)
    if re.sub(r"[\s_()-]+", "_", column.header.lower()).strip("_") != name.strip("_"):
        notes.insert(0, f"headed {quoted(column.header)}")
    if empty := column.values.count(None):
        notes.append(f"{empty:,} NULL")
    return f" ({'; '.join(notes)})" if notes else ""


def _examples(column: Column, counts: Counter[str | int | float], most: int) -> str:
    if not counts or not most:
        return ""
    if column.kind != "TEXT" and len(counts) > 1 and most > 1:
        return f": {literal(min(counts))} to {literal(max(counts))}"
    complete = len(counts) <= most
    values = [value for value, _ in counts.most_common(most if complete else min(most, 3))]
    shown = ", ".join(literal(value, _EXAMPLE_CHARS) for value in values)
    return f": {shown}" if complete else f": e.g. {shown}"


def _hidden(layout: Layout) -> list[str]:
    parts = [f"{layout.hidden_rows:,} of its rows"] if layout.hidden_rows else []
    parts += [f"the column {quoted(name)}" for name in layout.hidden_columns[:3]]
    if len(layout.hidden_columns) > 3:
        parts.append(f"{len(layout.hidden_columns) - 3} more columns")
    return [f"Left out as hidden in the sheet: {', '.join(parts)}"] if parts else []


def _margin(label: str, rows: Sequence[Row]) -> list[str]:
    shown = ", ".join(quoted(" ".join(map(as_typed, filled(row)))) for row in rows[:3])
    more = f" and {len(rows) - 3:,} more rows" if len(rows) > 3 else ""
    return [f"{label}: {shown}{more}"] if rows else []
