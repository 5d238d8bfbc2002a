"""Looks over a worksheet's XML for what calamine does not tell.

calamine allocates the whole rectangle between a sheet's first and last cell, and aborts the process
if it cannot. It also drops number formats, and reads a formula with no saved result as empty.
"""

import re
from collections.abc import Iterator
from functools import cache
from xml.etree import ElementTree
from xml.parsers import expat
from zipfile import ZipFile

from toolroll.creation.tables.grid import MARGIN_ROWS, check_size
from toolroll.documents.problems import Failure

_DIGITS = "0123456789"


class Survey:
    """Raises Failure at the first cell that is past a limit."""

    def __init__(self, archive: ZipFile, sheet: str) -> None:
        # How many digits a cell shows, by row and column from 1, where its format adds leading zeros.
        self.padded: dict[tuple[int, int], int] = {}
        self.has_cells = False
        self._paddings = dict(_paddings(archive))
        self._cell: dict[str, str] = {}
        self._row = self._column = self._last_row = self._rows = self._width = self._height = 0
        self._columns: set[int] = set()
        self._awaits_result = False
        self._parser = expat.ParserCreate()
        self._parser.StartElementHandler = self._start
        with archive.open(_part(archive, sheet)) as xml:
            self._parser.ParseFile(xml)
        self._check_result()

    def _start(self, tag: str, attributes: dict[str, str]) -> None:
        match tag.rpartition(":")[2]:
            case "c":
                self._check_result()
                self._cell = attributes
                if reference := attributes.get("r"):
                    letters = reference.rstrip(_DIGITS)
                    self._row, self._column = int(reference[len(letters) :]), _column_number(letters)
                else:
                    self._column += 1
            case "v" | "is":
                self._count()
            case "f" if self._cell.get("t") != "str":  # a formula's text may well be empty
                self._awaits_result = True
                self._parser.EndElementHandler = self._end
            case "row":
                self._check_result()
                self._row, self._column = int(attributes.get("r", self._row + 1)), 0

    def _end(self, _tag: str) -> None:
        """The formula has ended, so the next text is its result."""
        self._parser.EndElementHandler = None
        self._parser.CharacterDataHandler = self._text

    def _text(self, text: str) -> None:
        if text.strip():
            self._awaits_result = False
            self._parser.CharacterDataHandler = None

    def _check_result(self) -> None:
        if self._awaits_result:
            raise Failure(
                "unreadable_file",
                f"The formula in cell {self._cell.get('r', self._column)} was saved without its result. "
                "Open the workbook in a spreadsheet program, save it, and upload that copy.",
            )

    def _count(self) -> None:
        self.has_cells = True
        if self._paddings and (digits := self._paddings.get(self._cell.get("s", "0"))):
            self.padded[self._row, self._column] = digits
        if self._row != self._last_row or self._column not in self._columns:
            self._rows += self._row != self._last_row
            self._last_row = self._row
            self._columns.add(self._column)
            self._width, self._height = max(self._width, self._column), max(self._height, self._row)
            check_size(self._rows - MARGIN_ROWS, len(self._columns), self._width * self._height)


@cache
def _column_number(letters: str) -> int:
    if not 1 <= len(letters) <= 3:
        raise ValueError(letters)
    return sum((ord(letter) - 64) * 26**place for place, letter in enumerate(reversed(letters.upper())))


def _part(archive: ZipFile, sheet: str) -> str:
    sheets = ElementTree.fromstring(archive.read("xl/workbook.xml")).iterfind("{*}sheets/{*}sheet")
    attributes = {each.get("name"): each.attrib for each in sheets}[sheet]
    link = {key.rpartition("}")[2]: value for key, value in attributes.items()}["id"]
    links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    target = {each.get("Id"): each.attrib["Target"] for each in links}[link]
    return target[1:] if target.startswith("/") else f"xl/{target}"


def _paddings(archive: ZipFile) -> Iterator[tuple[str, int]]:
    if "xl/styles.xml" not in archive.namelist():
        return
    styles = ElementTree.fromstring(archive.read("xl/styles.xml"))
    formats = styles.iterfind("{*}numFmts/{*}numFmt")
    codes = {each.get("numFmtId"): each.get("formatCode", "") for each in formats}
    for index, style in enumerate(styles.iterfind("{*}cellXfs/{*}xf")):
        if re.fullmatch("0{2,30}", code := codes.get(style.get("numFmtId"), "")):
            yield str(index), len(code)
