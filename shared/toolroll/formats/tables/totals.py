"""Tells the rows of data from totals and footnotes, which would be counted twice or counted wrongly."""

import math
import re
from collections.abc import Mapping, Sequence
from itertools import accumulate

from toolroll.domain.problems import Failure
from toolroll.formats.tables import dates, numbers
from toolroll.formats.tables.columns import is_missing, is_value
from toolroll.formats.tables.grid import MARGIN_ROWS, Cell, Row, as_typed, filled, quoted

_WORDS = (
    r"(?:grand |sub-? ?|sous-)?total(?:s|es?|aal)?(?: g[eé]n[eé]ral| geral)?|totaal|sum|somme|suma|soma"
    r"|(?:gesamt|zwischen|end)?summe|(?:ins)?gesamt(?:ergebnis)?|razem|итого|всего|[合总總小][计計]"
)
_LABEL = re.compile(rf"(?:{_WORDS}) ?:?", re.IGNORECASE)
_LONGER_LABEL = re.compile(rf"(?:{_WORDS})\b(?P<after>.*)|(?P<before>.*) (?:{_WORDS}) ?:?", re.IGNORECASE)
# What a total is of, where "Care" or "Colgate" would make it the name of a product.
_OF_A_TOTAL = re.compile(
    r"[0-9]{4}|q[1-4]|all|of|for|the|in|to|and|overall|net|gross|incl|excl|vat|tax|due|pay|payable|amount|sum"
    r"|sales|revenue|income|costs?|expenses|price|value|units|items|quantity|qty|stock|orders?|invoice|hours"
    r"|year|month|week|annual|yearly|monthly|weekly|page|eur|usd|gbp|netto|brutto|ht|ttc"
)
_STATISTIC = re.compile(r"(?:average|mean|count|min|max|durchschnitt|moyenne|promedio) ?:?", re.IGNORECASE)


def is_label(text: str) -> bool:
    return bool(_LABEL.fullmatch(text))


def separate(
    rows: Sequence[Row], names: Sequence[str], sections: Mapping[int, str]
) -> tuple[list[Row], list[Row], list[Row]]:
    """The rows of data, the totals, and the rows of data that only look like totals.

    `sections` has the name of each section, by its first line.
    """
    known = set(_words(" ".join([*names, *sections.values()])))
    # One "Fruit Total" that adds up may be a product, but not if other totals bear it out.
    totals, proven = _totals(rows, known, sections, trusting=True)
    suspects = set(totals)
    if totals and proven < 2:
        totals, _ = _totals(rows, known, sections, trusting=False)
    if _opens_with_total([row for index, row in enumerate(rows) if index not in totals], known):
        totals.add(0)
    return (
        [row for index, row in enumerate(rows) if index not in totals],
        [rows[index] for index in sorted(totals)],
        [rows[index] for index in sorted(suspects - totals)],
    )


def start_of_notes(rows: Sequence[Row]) -> int:
    """Notes are lone texts at the foot, set apart from a wider table by an empty line or a total."""
    start = len(rows)
    while start and len(cells := filled(rows[start - 1])) == 1 and not is_value(cells[0]):
        start -= 1
    if not 0 < start < len(rows) or len(rows) - start > MARGIN_ROWS:
        return len(rows)
    label = as_typed(filled(rows[start - 1])[0])
    if _LABEL.fullmatch(label) or _STATISTIC.fullmatch(label):
        return start
    if start > 1 and all(row.follows_gap for row in rows[1:start]):
        return len(rows)  # double spacing sets nothing apart
    return next((index for index in range(start, len(rows)) if rows[index].follows_gap), len(rows))


def _opens_with_total(rows: Sequence[Row], known: set[str]) -> bool:
    """A total under the header is judged as it would be at the foot."""
    if not rows or not _names_a_total(as_typed(filled(rows[0])[0]), known):
        return False
    return len(rows) - 1 in _totals([*rows[1:], rows[0]], known, {}, trusting=False)[0]


def _words(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", text.casefold())


def _names_a_total(label: str, known: set[str]) -> bool:
    """Whether its other words say what is totalled: "Total sales", or "North Total" beneath North."""
    found = _LONGER_LABEL.fullmatch(re.sub(r" ?\(.*\):?$", "", label))
    words = _words(found["after"] or found["before"] or "") if found else []
    return bool(found) and all(
        word in known or _OF_A_TOTAL.fullmatch(word) or dates.is_month(word) for word in words
    )


def _is_subtotal_of_group(row: Row, above: Row) -> bool:
    """As "North, Total" is beneath "North, Mug"."""
    for cell, upper in zip(row.cells, above.cells, strict=False):
        if cell not in (upper, ""):
            return isinstance(cell, str) and is_label(cell)
    return False


def _totals(
    rows: Sequence[Row], known: set[str], sections: Mapping[int, str], *, trusting: bool
) -> tuple[set[int], int]:
    """The indexes of the totals, and how many of them add up."""
    sums, totals, group, proven = _Sums(rows), set[int](), 0, 0
    for index, row in enumerate(rows):
        if row.line in sections:
            group = index
        first, last = as_typed(row.cells[0] or filled(row)[0]), index == len(rows) - 1
        of_group = bool(index) and _is_subtotal_of_group(row, rows[index - 1])
        if not index or not (
            last or of_group or _LONGER_LABEL.fullmatch(first) or _STATISTIC.fullmatch(first)
        ):
            continue
        labels = [as_typed(cell) for cell in filled(row) if not (numbers.read(cell) or is_missing(cell))]
        label = labels[0] if labels else ""
        if of_group and not is_label(label):
            label = next(filter(is_label, labels), label)
        figures = [column for column, cell in enumerate(row.cells) if numbers.read(cell)]
        sparse = len(filled(row)) < min(len(filled(each)) for each in rows[: min(index, 5)])
        if not (_LONGER_LABEL.fullmatch(label) or _STATISTIC.fullmatch(label) or (sparse and not label)):
            continue
        matches = [any(sums.add_up(x, start, index) for start in (group, 0)) for x in figures]
        all_add_up = index - group > 1 and bool(matches) and all(matches)
        # A spreadsheet names a subtotal after what all the rows of its group have in common.
        shared = set(rows[min(group, index - 1)].cells) & set(rows[index - 1].cells)
        is_of_group = index - group > 1 or (sparse and index > group)
        group_words = _words(" ".join(map(as_typed, shared))) if is_of_group else []
        named = _names_a_total(label, known.union(group_words))
        if len(labels) > 1:
            # Total the oil company has a town beside it, so here only the sums can tell.
            total = named and all_add_up and (sparse or len(figures) > 1 or label != labels[0])
            if total and label != labels[0] and not (sparse or trusting):
                raise _total_or_product(row, label)
        elif named:
            total = any(matches) or label.lower().startswith(("sub", "sous", "zwischen"))
            if not total and last and figures and not sparse and index - 1 not in totals:
                raise Failure(
                    "ambiguous_table",
                    f"Line {row.line} says {quoted(label)}, but its numbers are not the sums of the other "
                    "rows. Delete the line if it is a total, or give it another name if it is data.",
                )
            total = total or (sparse and last) or index - 1 in totals
        elif _STATISTIC.fullmatch(label):
            total = index - 1 in totals
        elif not label:
            total = any(matches) if index > 1 else all_add_up
        else:
            # One figure may add up by chance. A product's name has capitals, where "Total fruit" has none.
            is_phrase = (
                label.split()[-1].islower() and not label.islower() and not is_label(label.split()[-1])
            )
            total = all_add_up and (trusting or is_phrase or len(figures) > 1)
            if total and not (sparse or trusting):
                raise _total_or_product(row, label)
        if total:
            proven += any(matches)
            totals.add(index)
            sums.leave_out(index)
            group = index + 1
    return totals, proven


def _total_or_product(row: Row, label: str) -> Failure:
    return Failure(
        "ambiguous_table",
        f"Line {row.line} says {quoted(label)} and holds the sum of the rows above it, but that may be "
        "the name of an item. Delete the line if it is a total, or move it to the top if it is data.",
    )


class _Sums:
    """Running sums, made only for the columns that a would-be total asks about."""

    def __init__(self, rows: Sequence[Row]) -> None:
        self._rows = rows
        self._running: dict[int, list[complex]] = {}
        self._left_out: dict[int, complex] = {}

    def add_up(self, column: int, start: int, index: int) -> bool:
        if column not in self._running:
            cells = (row.cells[column] if column < len(row.cells) else "" for row in self._rows)
            self._running[column] = [0j, *accumulate(map(_both, cells))]
        above = self._running[column][index] - self._running[column][start]
        above -= 0 if start else self._left_out.get(column, 0)
        stated = _both(self._rows[index].cells[column])
        # A total of unrounded amounts may be a cent away from the total of what is shown.
        return any(
            total and math.isclose(total, sum_, rel_tol=1e-9, abs_tol=min(0.021, abs(total) / 1000))
            for total, sum_ in ((stated.real, above.real), (stated.imag, above.imag))
        )

    def leave_out(self, index: int) -> None:
        for column, cell in enumerate(self._rows[index].cells):
            self._left_out[column] = self._left_out.get(column, 0) + _both(cell)


def _both(cell: Cell) -> complex:
    """The decimal mark is not yet known, so both readings are summed, as the two parts of one number."""
    number = numbers.read(cell)
    return complex(number.with_point or 0, number.with_comma or 0) if number else 0j
