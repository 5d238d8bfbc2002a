"""Refuses a sheet that holds a second, different table: above, below or beside the first."""

from collections.abc import Sequence
from itertools import groupby, islice

from toolroll.domain.problems import Failure
from toolroll.formats.tables import header_words, numbers
from toolroll.formats.tables.columns import is_missing, is_value
from toolroll.formats.tables.grid import MARGIN_ROWS, Row, as_typed, filled, quoted, typed_at
from toolroll.formats.tables.header import typed_columns

_MOST_SUSPECTS = 500  # a sheet with more such rows has them as data


def check_above(titles: Sequence[Row], header: Row) -> None:
    """A narrower table above would otherwise pass for the details of an export."""
    for index, row in enumerate(titles):
        width = len(filled(row))
        if width < 2 or not _is_words(row) or as_typed(filled(row)[0]).endswith(":"):
            continue
        below = [each for each in titles[index + 1 :] if len(filled(each)) == width]
        with_numbers = sum(any(map(numbers.read, each.cells)) for each in below)
        if with_numbers > 1 or (width > 2 and below):
            raise second_table(header, "If the lines above it are not a table, delete them.")


def check_below(names: Sequence[str], body: Sequence[Row], starts: set[int]) -> None:
    """Another header is a row of words where numbers belong, or one that repeats some of the names."""
    known = {name.casefold() for name in names if name}
    first_gap = next((index for index, row in enumerate(body) if index and row.follows_gap), len(body))
    typed = typed_columns(body[: min(first_gap, MARGIN_ROWS)])
    is_spaced = sum(row.follows_gap for row in body) * 2 > len(body) > 4

    def is_apart(index: int) -> bool:
        above = body[index - 1]
        after_title = above.follows_gap and len(filled(above)) == 1
        return body[index].line in starts or (not is_spaced and (body[index].follows_gap or after_title))

    def has_words(row: Row) -> bool:
        cells = (row.cells[x] for x in typed if x < len(row.cells))
        return any(isinstance(cell, str) and cell[-1:].isalpha() for cell in cells)

    def starts_with_name(row: Row) -> bool:
        return as_typed(row.cells[0]).casefold() in known

    suspects = (
        (index, row)
        for index, row in enumerate(body[1:-1], 1)
        if (is_apart(index) or starts_with_name(row) or has_words(row))
        and len(filled(row)) > 1
        and _is_words(row)
    )
    for index, row in islice(suspects, _MOST_SUSPECTS):
        repeats = sum(as_typed(cell).casefold() in known for cell in filled(row))
        over_values = [x for x in typed_columns(body[index + 1 : index + MARGIN_ROWS]) if typed_at(row, x)]
        if is_apart(index):
            words = {typed_at(row, x) for x in typed} - {""}
            found = (
                repeats or over_values or len(words) > 1 or _changes_shape(body[:index], body[index:], typed)
            )
        else:
            # "Price" heads a column, where "on request" stands in for a value.
            has_name = any(header_words.is_column_name(typed_at(row, x)) for x in over_values)
            found = repeats > 1 or (over_values and repeats) or has_name
        if found:
            raise second_table(row, "If it is data, delete any empty line above it, or leave its words out.")


def check_beside(names: Sequence[str], body: Sequence[Row], used: Sequence[int], line: int) -> None:
    """An empty column parts two tables if what follows it has labels of its own, or other rows."""
    blocks = [[x for _, x in run] for _, run in groupby(enumerate(used), lambda each: each[1] - each[0])]
    blocks = [block for block in blocks if len(block) > 1]
    typed = set(typed_columns(body[:MARGIN_ROWS])) if len(blocks) > 1 else set()
    for block in blocks[1:]:
        pair = blocks[0], block
        are_labelled = all(each[0] not in typed and typed.intersection(each) for each in pair)
        ends = {any(body[-1].cells[x] != "" for x in each) for each in pair}
        starts = {all(body[0].cells[x] != "" for x in each) for each in pair}
        if names[block[0]] == names[blocks[0][0]] or are_labelled or (len(ends) > 1 and starts == {True}):
            raise Failure(
                "ambiguous_table",
                f"A second table seems to stand beside the first, from {quoted(names[block[0]])} in column "
                f"{block[0] + 1} of line {line}. Move it to a file or sheet of its own. "
                "If they are one table, delete the empty column between them.",
            )


def second_table(row: Row, otherwise: str) -> Failure:
    return Failure(
        "ambiguous_table",
        f"A second table seems to start on line {row.line}, with {quoted(filled(row)[0])}. "
        f"Move it to a file or sheet of its own. {otherwise}",
    )


def _is_words(row: Row) -> bool:
    return not any(is_value(cell) or is_missing(cell) for cell in filled(row))


def _changes_shape(above: Sequence[Row], below: Sequence[Row], typed: Sequence[int]) -> bool:
    """Whether the rows on either side all fill the same columns, and not the same as the other side."""
    shapes = [
        {tuple(x for x, cell in enumerate(row.cells) if cell != "") for row in rows}
        for rows in (above[-MARGIN_ROWS:], below[:MARGIN_ROWS])
    ]
    lost_numbers = bool(typed) and all(map(_is_words, below[:MARGIN_ROWS])) and len(below) > 2
    return lost_numbers or (
        len(above) > 1 and len(shapes[0]) == len(shapes[1]) == 1 and shapes[0] != shapes[1]
    )
