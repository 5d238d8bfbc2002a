"""Tables that show only in how their phrases line up, and how to tell them from columns of prose.

Distances are in ems, which is the size of the font.
"""

from collections.abc import Iterator
from itertools import pairwise, takewhile

from toolroll.formats.documents.pdf.grid import Cell, Column, Grid, overlapped, unstacked, unwrapped
from toolroll.formats.documents.pdf.phrases import Phrase, by_line

_ROW_PITCH = 4.5
_LINE_PITCH = 1.7
# So many full lines beside something else are a column of the page, and no cell.
_COLUMN_LINES = 8
_COLUMN_PHRASES = 300
# A table's header and the rows after it are enough to tell whether a line fits.
_LOOK_BACK = 30
_MOST_COLUMNS = 100

_Line = list[Phrase]


def unruled_tables(drawn: list[Phrase]) -> Iterator[tuple[Grid | list[Phrase], list[Phrase]]]:
    """Each table, or stretch of prose in a better order, with the phrases that it replaces."""
    order = {phrase: number for number, phrase in enumerate(drawn)}
    for flow in _flows(drawn):
        for lines in _aligned(by_line(flow)):
            members = sorted((phrase for line in lines for phrase in line), key=order.__getitem__)
            columns = _columns(lines)
            if not 1 < len(columns) <= _MOST_COLUMNS:
                continue
            if _is_prose(members, columns):
                if _is_drawn_across(members, lines):
                    yield sorted(members, key=lambda each: (_places(columns, each)[0], each.base)), members
            elif grid := _grid(members, columns):
                yield grid, members


def _flows(drawn: list[Phrase]) -> Iterator[list[Phrase]]:
    """The columns of the page, which are drawn one after the other."""
    start = 0
    for index, (before, phrase) in enumerate(pairwise(drawn), 1):
        if before.base - phrase.base <= 3 * phrase.size:
            continue
        done = drawn[max(start, index - _COLUMN_PHRASES) : index]
        if _starts_column(done, drawn[index : index + _COLUMN_PHRASES]):
            yield drawn[start:index]
            start = index
    yield drawn[start:]


def _starts_column(done: list[Phrase], rest: list[Phrase]) -> bool:
    """The drawing has jumped back up: to the next column of the page, or only to the next cell of a row."""
    last, first = done[-1], rest[0]
    ended = [each for each in done if each.base >= first.base - first.size]
    begun = takewhile(lambda each: each.left > first.left - 3 * first.size, rest)
    beside = [each for each in begun if each.base <= last.base + last.size]
    # A cell has its column's name, or another cell, above it.
    if any(each.left > last.right and 0 < first.base - each.base < 12 * first.size for each in done):
        return _is_running_text(ended, _COLUMN_LINES) and _is_running_text(beside, _COLUMN_LINES)
    return _is_running_text(ended + beside, _COLUMN_LINES // 2)


def _is_running_text(found: list[Phrase], lines: int) -> bool:
    """A column of product names is wordy too, but its lines do not start in the middle of a sentence."""
    wordy = [each for each in found if each.is_wordy]
    return len(wordy) >= lines and sum(map(_starts_midway, wordy)) > len(wordy) / 4


def _starts_midway(phrase: Phrase) -> bool:
    return phrase.text[:1].isalpha() and not phrase.text[0].isupper()


def _aligned(lines: list[_Line]) -> Iterator[list[_Line]]:
    """Runs of lines that start with one of several phrases, and that no prose runs across."""
    start = 0
    while start < len(lines):
        end = start + 1
        if _has_cells(lines[start]) and not _is_form(lines[start]) and (start or not _is_page_header(lines)):
            while end < len(lines) and _goes_on(lines, start, end):
                end += 1
            while not _has_cells(lines[end - 1]) and not _ends_a_cell(lines[start:end]):
                end -= 1
            if _is_enough(lines[start:end]):
                yield lines[start:end]
        start = end


def _is_enough(lines: list[_Line]) -> bool:
    """Justified prose has wide spaces here and there, and they may line up by chance."""
    rows = [line for line in lines if _has_cells(line)]
    if any(b.left - a.right > 1.5 * a.size for row in rows for a, b in pairwise(row)):
        return len(rows) > 1 or (len(lines) > 1 and len(lines[0]) > 2)
    has_prose = any(each.is_wordy for line in lines for each in line)
    return len(rows) > max(2, len(lines) / 3) if has_prose else len(rows) > 1


def _has_cells(line: _Line) -> bool:
    return len(line) > 2 or (len(line) == 2 and (not line[0].is_list_label or line[1].is_amount))


def _is_page_header(lines: list[_Line]) -> bool:
    """The first line stands off from those below, and most of it is over none of their columns."""
    if len(lines) < 3 or len(lines[0]) > 3:
        return False
    first, second, third = (line[0].base for line in lines[:3])
    below = [(each.left, each.right) for line in lines[1:_LOOK_BACK] for each in line]
    over = sum(bool(overlapped(below, each.left, each.right)) for each in lines[0])
    return second - first > 1.5 * (third - second) and over < 2


def _is_form(line: _Line) -> bool:
    """Labels with their values, side by side, are no header."""
    return any(": " in each.text for each in line) and all(":" in each.text for each in line)


def _goes_on(lines: list[_Line], start: int, index: int) -> bool:
    line, above = lines[index], lines[index - 1]
    if line[0].base - above[0].base > _ROW_PITCH * max(line[0].size, above[0].size):
        return False
    recent = [lines[start], *lines[max(start + 1, index - _LOOK_BACK) : index]]
    rows = [each for each in recent if len(each) > 1]
    if _has_cells(line):
        return not _starts_table(recent, line)
    if not any(
        sum(each.right > line[0].left and each.left < line[-1].right for each in row) > 1 for row in rows
    ):
        return True
    # A subheading may run across the columns, if the table's figures go on after it.
    following = lines[index + 1] if index + 1 < len(lines) else []
    return len(above) > 1 and _has_cells(following) and any(each.is_amount for each in following[1:])


def _starts_table(recent: list[_Line], line: _Line) -> bool:
    """It is set apart from a page's header, or it has only names and is set apart from rows of figures."""
    rows = [each for each in recent if len(each) > 1]
    distance = line[0].base - rows[-1][0].base
    if len(rows) == 1:
        # A table's own header is shorter than its rows only by an empty corner.
        has_corner = rows[0][0].left < line[0].right
        return has_corner and len(line) > len(rows[0]) and distance > 2.5 * line[0].size
    pitch = max(below[0].base - above[0].base for above, below in pairwise(rows))
    had_figures, has_figures = (any(each.is_amount for each in row) for row in (rows[-1], line))
    return had_figures and not has_figures and distance > 1.5 * pitch


def _ends_a_cell(lines: list[_Line]) -> bool:
    """Whether a last line of one phrase is the end of a row, and not what follows the table."""
    phrase, above = lines[-1][0], lines[-2]
    is_close = phrase.base - above[0].base < _LINE_PITCH * phrase.size
    return (phrase.left > lines[0][0].right and (is_close or phrase.is_amount)) or (
        is_close and _starts_midway(phrase)
    )


def _columns(lines: list[_Line]) -> list[Column]:
    columns: list[Column] = []
    # The fullest lines first, so that a phrase over several columns is known for what it is.
    for line in sorted(lines, key=len, reverse=True):
        for phrase in line:
            places = overlapped(columns, phrase.left, phrase.right)
            if not places and len(columns) <= _MOST_COLUMNS:
                columns = sorted([*columns, (phrase.left, phrase.right)])
            elif len(places) == 1:
                left, right = columns[places[0]]
                columns[places[0]] = min(left, phrase.left), max(right, phrase.right)
    return _with_names(_bridged(columns, lines), lines)


def _bridged(columns: list[Column], lines: list[_Line]) -> list[Column]:
    """Two columns are one if a phrase covers both and no line has something else in each."""
    places = [[overlapped(columns, each.left, each.right) for each in line] for line in lines]
    covered = {place for line in places for each in line for place in each[1:]}
    parted = {b[0] for line in places for a, b in pairwise(line) if a and b and a[-1] + 1 == b[0]}
    joined: list[Column] = []
    for place, (left, right) in enumerate(columns):
        joined.append((joined.pop()[0] if place in covered - parted else left, right))
    return joined


def _with_names(columns: list[Column], lines: list[_Line]) -> list[Column]:
    """A name at the left of its column need not overlap the figures at its right."""
    named, filled = (
        {place for line in part for each in line for place in overlapped(columns, each.left, each.right)}
        for part in (lines[:1], lines[1:])
    )
    joined, names, figures = dict(enumerate(columns)), sorted(named - filled), sorted(filled - named)
    # If each has its own, the nearest may still be the next column's.
    paired = dict(zip(figures, names, strict=True)) if len(names) == len(figures) else {}
    for place in figures:
        if free := [each for each in (place - 1, place + 1) if each in names and each in joined]:
            left, right = columns[place]
            nearest = min(free, key=lambda each: max(columns[each][0] - right, left - columns[each][1]))
            start, end = joined.pop(paired[place] if paired.get(place) in free else nearest)
            joined[place] = min(left, start), max(right, end)
    return sorted(joined.values())


def _places(columns: list[Column], phrase: Phrase) -> list[int]:
    nearest = min(range(len(columns)), key=lambda number: abs(columns[number][0] - phrase.left))
    return overlapped(columns, phrase.left, phrase.right) or [nearest]


def _is_prose(members: list[Phrase], columns: list[Column]) -> bool:
    held: list[list[Phrase]] = [[] for _ in columns]
    for phrase in members:
        if not phrase.is_list_label:
            held[_places(columns, phrase)[0]].append(phrase)
    filled = [each for each in held if each]
    is_list = len(filled) < 2 and not any(each.is_amount for each in members)
    return is_list or all(sum(phrase.is_wordy for phrase in each) > len(each) / 2 for each in filled)


def _is_drawn_across(members: list[Phrase], lines: list[_Line]) -> bool:
    """Columns of prose that were drawn a line of each at a time, unlike rows that are whole sentences."""
    across = sum(before.is_beside(phrase) for before, phrase in pairwise(members))
    firsts = [line[0] for line in lines]
    return across >= len(lines) * 0.8 and sum(map(_starts_midway, firsts)) > len(firsts) / 3


def _grid(members: list[Phrase], columns: list[Column]) -> Grid | None:
    if sum(len(_places(columns, each)) > 1 for each in members) > len(members) / 4:
        return None
    rows: list[list[Cell]] = []
    for band in _bands(_wrapped(members)):
        row: list[Cell] = [[] for _ in columns]
        for cell in band:
            places = sorted({place for phrase in cell for place in _places(columns, phrase)})
            free = [place for place in places if not row[place]]
            if not free:
                row[places[0]] += cell
            # Only a header is taken to span columns: other text has merely run over.
            for place in free[:1] if rows else free:
                row[place] = cell
            if len(band) == 1 and len(places) > 1 and places[0] == 0:
                row = [cell] * len(columns)
        rows += unstacked(row)
    rows[1:] = unwrapped(rows[1:])
    return Grid(columns, rows) if len(rows) > 1 else None


def _wrapped(members: list[Phrase]) -> list[Cell]:
    """The lines of a cell are drawn one after the other, before the next cell."""
    stacks: list[Cell] = []
    for phrase in members:
        if stacks and _is_next_line(stacks[-1][-1], phrase):
            stacks[-1].append(phrase)
        else:
            stacks.append([phrase])
    cells = []
    for stack, following in pairwise([*stacks, []]):
        # With its neighbour level with its last line, this may as well be rows that have only a name.
        is_unsure = following and following[0].is_beside(stack[-1]) and not _starts_midway(stack[-1])
        cells += [[phrase] for phrase in stack] if is_unsure else [stack]
    return cells


def _is_next_line(above: Phrase, phrase: Phrase) -> bool:
    if above.words[-1].added or phrase.words[0].added or phrase.is_amount:
        return False
    is_under = phrase.left < above.right and phrase.right > above.left
    return is_under and 0.5 < (phrase.base - above.base) / phrase.size < _LINE_PITCH


def _bands(cells: list[Cell]) -> list[list[Cell]]:
    """Cells that share some of their height are one row."""
    bands: list[list[Cell]] = []
    bottom = float("-inf")
    for cell in sorted(cells, key=lambda each: each[0].base):
        if cell[0].base - bottom > cell[0].size * 0.7:
            bands.append([])
        bands[-1].append(cell)
        bottom = max(bottom, cell[-1].base)
    return bands
