"""Tables whose cells are boxed in by rules. Where a rule is missing, two cells are merged."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import pairwise, product

from toolroll.formats.documents.pdf.grid import Cell, Grid, unstacked
from toolroll.formats.documents.pdf.phrases import by_line, phrases
from toolroll.formats.documents.pdf.shapes import Shapes
from toolroll.formats.documents.pdf.words import Box, Word

# Rules this close, in points, are one: double borders, and the borders of cells that do not quite touch.
_SNAP = 4
# More is graph paper.
_MOST_RULES = 400

# Where it lies, and from where to where it runs.
_Rule = tuple[float, float, float]


def ruled_tables(
    words: list[Word], shapes: Shapes, *, typed_spaces: bool
) -> Iterator[tuple[Grid, set[Word]]]:
    across = _joined((rule.top, rule.left, rule.right) for rule in shapes.horizontal)
    down = _joined((rule.left, rule.top, rule.bottom) for rule in shapes.vertical)
    if len(across) + len(down) > _MOST_RULES:
        return
    # The smallest first, so that a frame around the page does not take the words of a table inside it.
    for frame, rows, columns in sorted(
        _networks(across, down), key=lambda each: each[0].width * each[0].height
    ):
        inside = [word for word in words if frame.holds(*word.middle)]
        if grid := _grid(inside, frame, rows, columns, typed_spaces):
            taken = set(inside)
            words = [word for word in words if word not in taken]
            yield grid, taken


def _joined(pieces: Iterable[_Rule]) -> list[_Rule]:
    """Many programs draw each side of each cell by itself."""
    levels: list[list[_Rule]] = []
    for piece in sorted(pieces):
        if levels and piece[0] - levels[-1][0][0] <= _SNAP:
            levels[-1].append(piece)
        else:
            levels.append([piece])
    rules: list[_Rule] = []
    for level in levels:
        place = level[0][0]
        for _, start, end in sorted(level, key=lambda piece: piece[1]):
            if rules and rules[-1][0] == place and start <= rules[-1][2] + _SNAP:
                rules[-1] = place, rules[-1][1], max(end, rules[-1][2])
            else:
                rules.append((place, start, end))
    return rules


def _networks(across: list[_Rule], down: list[_Rule]) -> Iterator[tuple[Box, list[_Rule], list[_Rule]]]:
    """The sets of rules that touch each other."""
    networks: list[tuple[set[_Rule], list[_Rule]]] = []
    for column in down:
        x, top, bottom = column
        rows = {
            (y, left, right)
            for y, left, right in across
            if left - _SNAP <= x <= right + _SNAP and top - _SNAP <= y <= bottom + _SNAP
        }
        touched = [each for each in networks if each[0] & rows]
        networks = [each for each in networks if not each[0] & rows]
        columns = [column, *(rule for each in touched for rule in each[1])]
        networks.append((rows.union(*(each[0] for each in touched)), columns))
    for rows, columns in networks:
        if rows:
            xs = [*(x for x, _, _ in columns), *(x for _, *ends in rows for x in ends)]
            ys = [*(y for y, _, _ in rows), *(y for _, *ends in columns for y in ends)]
            yield Box(min(xs), min(ys), max(xs), max(ys)), list(rows), columns


def _grid(words: list[Word], frame: Box, across: list[_Rule], down: list[_Rule], typed: bool) -> Grid | None:
    xs, ys = _edges(down, frame.left, frame.right), _edges(across, frame.top, frame.bottom)
    if len(xs) < 3 or len(ys) < 2:
        return None
    owners = _owners(xs, ys, across, down)
    held: dict[tuple[int, int], list[Word]] = defaultdict(list)
    for word in words:
        x, y = word.middle
        held[owners[_slot(ys, y), _slot(xs, x)]].append(word)
    cells: dict[tuple[int, int], Cell] = defaultdict(list)
    cells.update({owner: list(phrases(each, typed_spaces=typed)) for owner, each in held.items()})
    if any(map(_has_columns, cells.values())):
        return None
    rows = [[cells[owners[row, column]] for column in range(len(xs) - 1)] for row in range(len(ys) - 1)]
    # A row in which no cell starts only repeats the one above.
    rows = [
        row
        for above, row in pairwise([[], *rows])
        if any(cell and not any(cell is each for each in above) for cell in row)
    ]
    rows = [each for row in rows for each in unstacked(row)]
    is_table = sum(len({id(cell) for cell in row if cell}) > 1 for row in rows) > 1
    return Grid(list(pairwise(xs)), rows) if is_table else None


def _edges(rules: list[_Rule], first: float, last: float) -> list[float]:
    """With the frame's own, since a table need have no outer border."""
    places = sorted({place for place, _, _ in rules})
    return [first, *(place for place in places if first + _SNAP < place < last - _SNAP), last]


def _slot(edges: list[float], place: float) -> int:
    return min(max(bisect_right(edges, place) - 1, 0), len(edges) - 2)


def _owners(
    xs: list[float], ys: list[float], across: list[_Rule], down: list[_Rule]
) -> dict[tuple[int, int], tuple[int, int]]:
    """For each row and column, those at which its cell starts."""
    has_top, has_left = _covered(across, ys, xs), _covered(down, xs, ys)
    owners: dict[tuple[int, int], tuple[int, int]] = {}
    for row, column in product(range(len(ys) - 1), range(len(xs) - 1)):
        if column and (column, row) not in has_left:
            owners[row, column] = owners[row, column - 1]
        elif row and (row, column) not in has_top:
            owners[row, column] = owners[row - 1, column]
        else:
            owners[row, column] = row, column
    return owners


def _covered(rules: list[_Rule], edges: list[float], crossing: list[float]) -> set[tuple[int, int]]:
    """Each edge that a rule lies on, with each slot along it whose middle the rule passes."""
    middles = [(start + end) / 2 for start, end in pairwise(crossing)]
    return {
        (bisect_left(edges, place - _SNAP), slot)
        for place, start, end in rules
        for slot in range(bisect_left(middles, start), bisect_right(middles, end))
    }


def _has_columns(cell: Cell) -> bool:
    """Then the rules frame the page, or only some of the table's columns."""
    lines = [[each for each in line if not each.is_list_label] for line in by_line(cell)]
    return sum(any(b.left - a.right > 2 * a.size for a, b in pairwise(line)) for line in lines) > 1
