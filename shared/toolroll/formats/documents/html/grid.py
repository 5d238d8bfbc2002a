"""Which cell of an HTML table stands in which row and column."""

from dataclasses import dataclass

from selectolax.lexbor import LexborNode

from toolroll.formats.documents import refusals
from toolroll.formats.documents.html.elements import whole_number
from toolroll.formats.documents.tables import header_rows

# Browsers read no wider span than this.
_MOST_COLUMNS = 1_000
_MOST_PLACES = 2_000_000


@dataclass(frozen=True)
class Row:
    node: LexborNode
    # A merged cell is the same object in every place that it covers. None is a place with no cell.
    places: list[LexborNode | None]


class Grids:
    """Lays out the tables of one page, which share a limit: a few spans can ask for billions of places."""

    def __init__(self) -> None:
        self._places = 0

    def rows(self, table: LexborNode) -> list[Row]:
        groups = [child for child in table.iter() if child.tag in ("thead", "tbody", "tfoot")]
        rows: list[Row] = []
        above: dict[int, tuple[LexborNode, int]] = {}
        previous = None
        for group in sorted(groups, key=lambda group: group.tag == "tfoot"):
            # mammoth lets a span run on from the header rows, which a browser would not.
            if previous != "thead":
                above = {}
            previous = group.tag
            rows += [self._row(node, above) for node in group.iter() if node.tag == "tr"]
        return rows

    def _row(self, node: LexborNode, above: dict[int, tuple[LexborNode, int]]) -> Row:
        """`above` holds, by column, the cells that reach down and how many rows they have left."""
        places = {column: cell for column, (cell, _) in above.items()}
        column = 0
        for cell in cells_of(node):
            while column in places:
                column += 1
            width = min(max(whole_number(cell, "colspan", 1), 1), _MOST_COLUMNS)
            height = whole_number(cell, "rowspan", 1) or _MOST_PLACES
            self._count(width)
            for each in range(column, column + width):
                places[each], above[each] = cell, (cell, height)
        for each, (cell, height) in list(above.items()):
            if height > 1:
                above[each] = cell, height - 1
            else:
                del above[each]
        width = max(places, default=-1) + 1
        self._count(max(width - len(cells_of(node)), 0))
        return Row(node, [places.get(each) for each in range(width)])

    def _count(self, places: int) -> None:
        self._places += places
        if self._places > _MOST_PLACES:
            raise refusals.too_intricate()


def cells_of(row: LexborNode) -> list[LexborNode]:
    return [cell for cell in row.iter() if cell.tag in ("td", "th")]


def header_count(rows: list[Row]) -> int:
    """The rows that are marked as the header, or else those that look like it."""
    marked = next((number for number, row in enumerate(rows) if not _is_header(row.node)), 0)
    return marked or header_rows([row.places for row in rows[:4]])


def _is_header(row: LexborNode) -> bool:
    in_head = row.parent is not None and row.parent.tag == "thead"
    return in_head or all(cell.tag == "th" for cell in cells_of(row))
