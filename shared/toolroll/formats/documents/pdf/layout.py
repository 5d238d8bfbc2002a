"""A page's words as prose and tables. Prose keeps the order of drawing, which follows the page's columns."""

from itertools import groupby, pairwise

from toolroll.formats.documents.pdf.grid import Grid
from toolroll.formats.documents.pdf.phrases import (
    Phrase,
    as_prose,
    by_line,
    cut_at_gutters,
    phrases,
    types_spaces,
)
from toolroll.formats.documents.pdf.ruled import ruled_tables
from toolroll.formats.documents.pdf.shapes import Shapes
from toolroll.formats.documents.pdf.unruled import unruled_tables
from toolroll.formats.documents.pdf.words import Word

# A page's header or footer may stand between a table and the rest of it.
_MARGIN_LINES = 3
# A page of the smallest print has fewer. Comparing more with each other would take too long.
_MOST_PHRASES = 10_000


def laid_out(words: list[Word], shapes: Shapes) -> list[str | Grid]:
    typed = types_spaces(words)
    ruled = list(ruled_tables(words, shapes, typed_spaces=typed))
    table_of = {word: number for number, (_, taken) in enumerate(ruled) for word in taken}
    parts: list[str | Grid] = []
    placed = set()
    for number, run in groupby(words, table_of.get):
        if number is None:
            parts += _between_rules(list(phrases(list(run), typed_spaces=typed)))
        elif number not in placed:
            placed.add(number)
            parts.append(ruled[number][0])
    return parts


def _between_rules(drawn: list[Phrase]) -> list[str | Grid]:
    if len(drawn) > _MOST_PHRASES:
        return [as_prose(drawn)]
    drawn = _cut_finer(drawn)
    found = list(unruled_tables(drawn))
    replaced_by = {phrase: number for number, (_, members) in enumerate(found) for phrase in members}
    parts: list[str | Grid] = []
    placed = set()
    for number, run in groupby(drawn, replaced_by.get):
        if number is None:
            parts.append(as_prose(list(run)))
        elif number not in placed:
            placed.add(number)
            new = found[number][0]
            parts.append(new if isinstance(new, Grid) else as_prose(new))
    return parts


def _cut_finer(drawn: list[Phrase]) -> list[Phrase]:
    lines = by_line(drawn)
    gutters = [[(a.right, b.left) for a, b in pairwise(line) if not a.is_list_label] for line in lines]
    cut = {
        phrase: cut_at_gutters(phrase, near)
        for number, line in enumerate(lines)
        if (near := [gutter for each in gutters[max(number - 2, 0) : number + 3] for gutter in each])
        for phrase in line
    }
    return [part for phrase in drawn for part in cut.get(phrase, [phrase])]


def carried_over(parts: list[str | Grid], page_before: list[str | Grid]) -> list[str | Grid]:
    """A table that goes on from the page before gets its header again."""
    earlier, first = _outermost(page_before[::-1]), _outermost(parts)
    if earlier is None or first is None:
        return parts
    return [first.continuing(earlier) if part is first else part for part in parts]


def _outermost(parts: list[str | Grid]) -> Grid | None:
    lines = 0
    for part in parts:
        if isinstance(part, Grid):
            return part if lines <= _MARGIN_LINES else None
        lines += part.count("\n") + 1
    return None
