"""Finds the titles that part a table into sections, such as months, so that each row keeps its own."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from toolroll.domain.problems import Failure
from toolroll.formats.tables import dates, totals
from toolroll.formats.tables.columns import is_missing, is_value
from toolroll.formats.tables.grid import MARGIN_ROWS, Row, as_typed, filled, quoted
from toolroll.formats.tables.header import typed_columns
from toolroll.formats.tables.other_tables import second_table

_PAGE = re.compile(r"(?:page|seite|p[aá]gina) \d+(?: ?(?:of|/|von|de|sur|di|van) ?\d+)?", re.IGNORECASE)
_MOST_TITLES = 3


@dataclass
class Section:
    titles: list[Row]
    rows: list[Row] = field(default_factory=list)


def split(titles: Sequence[Row], header: Sequence[Row], body: Sequence[Row]) -> list[Section]:
    """The first section has no titles here if they stand above the header."""
    width = len({x for row in header for x, cell in enumerate(row.cells) if cell != ""})
    sections = _at_headers(titles, header, body, width)
    if width < 2:
        return sections
    first_column = min(row.cells.index(filled(row)[0]) for row in (*header, *body[:1]))
    return [part for each in sections for part in _at_titles(each, first_column, width, bool(titles))]


def names(titles: Sequence[Row], sections: Sequence[Section]) -> list[str]:
    """Each section's name. All are empty if the titles only repeat, as on the pages of a report."""
    above = [] if sections[0].titles else _texts(titles)
    depth = max(len(_texts(each.titles)) for each in sections)
    path = above[-depth:] if depth else []
    paths = []
    for section in sections:
        # A title alone replaces the last part of "Food / Fruit".
        texts = _texts(section.titles)
        path = [*path[: max(0, len(path) - len(texts))], *texts]
        paths.append(path)
    common = set(paths[0]).intersection(*paths) if len(paths) > 1 else set()
    return [" / ".join(text for text in path if text not in common) for path in paths]


def _texts(titles: Sequence[Row]) -> list[str]:
    texts = (" ".join(map(as_typed, filled(row))).removesuffix(dates.MIDNIGHT).rstrip(":") for row in titles)
    return [text for text in texts if not _PAGE.fullmatch(text)]


def _key(row: Row) -> list[str]:
    return [as_typed(cell).casefold() for cell in filled(row)]


def _at_headers(
    titles: Sequence[Row], header: Sequence[Row], body: Sequence[Row], width: int
) -> list[Section]:
    """Pasted exports and printed reports repeat their header, often beneath a title."""
    sections, last, upper = [Section([])], _key(header[-1]), [_key(row) for row in header[:-1]]
    column = header[-1].cells.index(filled(header[-1])[0])
    labels = {_key(row)[0] for row in titles}
    for row in body:
        rows = sections[-1].rows
        cell = row.cells[column] if column < len(row.cells) else ""
        if as_typed(cell).casefold() != last[0] or _key(row) != last:
            rows.append(row)
            continue
        if upper and [_key(each) for each in rows[-len(upper) :]] != upper:
            raise second_table(row, "If it goes on with the first, give it the same header.")
        del rows[len(rows) - len(upper) :]
        count = _count_titles(rows, labels, len(titles)) if width > 1 else 0
        sections.append(Section(rows[len(rows) - count :]))
        del rows[len(rows) - count :]
    return sections


def _count_titles(rows: Sequence[Row], labels: set[str], above_first: int) -> int:
    """How many of the last rows are the titles of what follows."""
    count = 0
    for row in reversed(rows[-max(_MOST_TITLES, above_first) :]):
        key = _key(row)
        if not (len(key) == 1 or key[0] in labels or (len(key) == 2 and key[0].endswith(":"))):
            break
        if totals.is_label(key[0]):
            break
        count += 1
        if row.follows_gap and count >= above_first:
            return count
    # With no empty line above, a lone name may also be a row whose other cells are empty.
    return min(count, above_first)


def _at_titles(section: Section, column: int, width: int, has_title_above: bool) -> list[Section]:
    rows = section.rows
    lone = [i for i, row in enumerate(rows) if len(row.cells) - row.cells.count("") == 1]
    lone = [i for i in lone if column < len(rows[i].cells) and rows[i].cells[column] != ""]
    lone = [i for i in lone if not is_missing(rows[i].cells[column])]
    # A year can be a title, but not in a column of numbers or dates.
    if lone and column in typed_columns([row for row in rows[:MARGIN_ROWS] if len(filled(row)) > 1]):
        lone = [i for i in lone if rows[i].merges or not is_value(rows[i].cells[column])]
    end = len(rows)
    while lone and lone[-1] == end - 1:  # a title has rows beneath it
        end = lone.pop()
    found = set(_titles(rows, lone, width, has_title_above or bool(section.titles)))
    parts = [Section(section.titles)]
    for index, row in enumerate(rows):
        if index not in found:
            parts[-1].rows.append(row)
        elif parts[-1].rows:
            parts.append(Section([row]))
        else:
            parts[-1].titles = [*parts[-1].titles, row]
    return parts


def _titles(rows: Sequence[Row], lone: list[int], width: int, has_title_above: bool) -> list[int]:
    """Which of the rows that hold only a name are titles, and not items that have no values."""
    if merged := [i for i in lone if any(each.right > each.left for each in rows[i].merges)]:
        return merged
    texts = [as_typed(filled(rows[i])[0]) for i in lone]
    places = set(lone)
    data = [row for i, row in enumerate(rows) if i not in places] if lone else []
    for looks_like_title in (str.isupper, dates.is_month, lambda text: text.endswith(":"), is_value):
        found = [i for i, text in zip(lone, texts, strict=True) if looks_like_title(text)]
        opens = found and (found[0] == 0 or has_title_above or rows[found[0]].follows_gap)
        is_one_of_several = len(found) > 1 or (found != [0] and has_title_above)
        if (
            opens
            and is_one_of_several
            and not any(looks_like_title(as_typed(filled(row)[0])) for row in data)
        ):
            return found
    is_spaced = sum(row.follows_gap for row in data) * 2 > len(data)
    if not is_spaced and (apart := [i for i in lone if i and rows[i].follows_gap]):
        if not (has_title_above or lone[0] == 0):
            raise _title_or_item(rows[apart[0]], "give the first rows a title too")
        return [0] * (lone[0] == 0) + apart
    if len(lone) < 2 or lone[0] or any(map(is_value, texts)):
        return []
    sizes = [following - i - 1 for i, following in zip(lone, [*lone[1:], len(rows)], strict=True)]
    stand_out = width > 2 and min(sizes) > 0 and all(len(filled(row)) > 2 for row in data)
    if stand_out and max(sizes) > 1:
        return lone
    if stand_out or (min(sizes) > 1 and typed_columns(data[:MARGIN_ROWS])):
        raise _title_or_item(rows[0], "put an empty line above each title")
    return []


def _title_or_item(row: Row, fix: str) -> Failure:
    return Failure(
        "ambiguous_table",
        f"Line {row.line} has only {quoted(filled(row)[0])}. If that is the title of a section, {fix}. "
        "If it is a row of data, write n/a in its empty cells.",
    )
