"""Looks over a worksheet's XML for what calamine does not tell.

calamine allocates the whole rectangle between a sheet's first and last cell, and aborts the process
if it cannot. It also drops number formats and what is hidden, rounds long whole numbers, and reads a formula
with no saved result as empty.
"""

import posixpath
from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import cache
from xml.etree import ElementTree
from xml.parsers import expat
from zipfile import ZipFile

from toolroll.domain.problems import Failure
from toolroll.formats.tables import formats
from toolroll.formats.tables.grid import MARGIN_ROWS, SHEET_COLUMNS, check_size
from toolroll.formats.tables.numbers import EXACT_DIGITS

_DIGITS = "0123456789"
_TRUE = ("1", "true")


class SheetScan:
    """Raises Failure at the first cell that is past a limit."""

    def __init__(self, archive: ZipFile, parts: Mapping[str, str], sheet: str) -> None:
        # Lines count from 1 and columns from 0.
        self.formats: dict[int, list[tuple[int, formats.Format]]] = defaultdict(list)
        self.hidden_lines: set[int] = set()
        self.hidden_columns: set[int] = set()
        self.has_cells = self.has_filter = False
        self._long_digits: dict[int, dict[int, str]] = defaultdict(dict)
        self._styles = dict(_formats(archive, parts))
        self._shared: dict[tuple[int, formats.Format], tuple[int, formats.Format]] = {}
        self._in_value, self._value = False, ""
        self._cell: dict[str, str] = {}
        self._row = self._column = self._last_row = self._rows = self._width = self._height = 0
        self._columns: set[int] = set()
        self._awaits_result = False
        self._parser = expat.ParserCreate()
        self._parser.StartElementHandler = self._start
        self._parser.CharacterDataHandler = self._text
        self._parser.buffer_text = True
        with archive.open(parts[_part(archive, parts, sheet)]) as xml:
            self._parser.ParseFile(xml)
        self._check_result()

    def exact_long_digits(self) -> dict[int, dict[int, str]]:
        """By column and line. Zeros after the 15th digit of each show that a spreadsheet rounded them."""
        return {
            column: digits
            for column, digits in self._long_digits.items()
            if any(len(each.strip("-0")) > EXACT_DIGITS for each in digits.values())
        }

    def _start(self, tag: str, attributes: dict[str, str]) -> None:
        match tag.rpartition(":")[2]:
            case "c":
                self._check_result()
                self._cell, self._in_value = attributes, False
                if reference := attributes.get("r"):
                    letters = reference.rstrip(_DIGITS)
                    self._row, self._column = int(reference[len(letters) :]), _column_number(letters)
                else:
                    self._column += 1
            case "v" | "is":
                self._in_value, self._value = True, ""
                self._count()
            case "f" if self._cell.get("t") != "str":  # a formula's text may well be empty
                self._awaits_result = True
            case "row":
                self._check_result()
                self._row, self._column = int(attributes.get("r", self._row + 1)), 0
                if _is_hidden(attributes):
                    self.hidden_lines.add(self._row)
            case "col" if _is_hidden(attributes):
                last = min(int(attributes["max"]), SHEET_COLUMNS)
                self.hidden_columns.update(range(max(int(attributes["min"]) - 1, 0), last))
            case "autoFilter" | "tablePart":
                self.has_filter = True
            case "extLst":  # its rules have formulas, which belong to no cell
                self._parser.StartElementHandler = None

    def _text(self, text: str) -> None:
        if self._in_value and not text.isspace():
            self._awaits_result = False
            self._value += text  # it may come in two pieces
            if len(self._value) > EXACT_DIGITS:
                if self._cell.get("t", "n") == "n" and self._value.removeprefix("-").isdecimal():
                    self._long_digits[self._column - 1][self._row] = self._value
                elif self._cell.get("t", "n") == "n":
                    self._long_digits[self._column - 1].pop(self._row, None)
                else:
                    self._in_value = False

    def _check_result(self) -> None:
        if self._awaits_result:
            raise Failure(
                "unreadable_file",
                f"The formula in cell {self._cell.get('r', self._column)} was saved without its result. "
                "Open the workbook in a spreadsheet program, save it, and upload that copy.",
            )

    def _count(self) -> None:
        self.has_cells = True
        if self._styles and (format_ := self._styles.get(self._cell.get("s", "0"))):
            entry = self._column - 1, format_
            self.formats[self._row].append(self._shared.setdefault(entry, entry))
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


def _is_hidden(attributes: Mapping[str, str]) -> bool:
    return attributes.get("hidden") in _TRUE and attributes.get("outlineLevel", "0") == "0"


def _part(archive: ZipFile, parts: Mapping[str, str], sheet: str) -> str:
    sheets = ElementTree.fromstring(archive.read(parts["xl/workbook.xml"])).iterfind("{*}sheets/{*}sheet")
    attributes = {each.get("name"): each.attrib for each in sheets}[sheet]
    link = {key.rpartition("}")[2]: value for key, value in attributes.items()}["id"]
    links = ElementTree.fromstring(archive.read(parts["xl/_rels/workbook.xml.rels"]))
    target = {each.get("Id"): each.attrib["Target"] for each in links}[link].replace("\\", "/").lower()
    return posixpath.normpath(posixpath.join("/xl", target)).lstrip("/")


def _formats(archive: ZipFile, parts: Mapping[str, str]) -> Iterator[tuple[str, formats.Format]]:
    """The styles whose number format means something, by their index."""
    if "xl/styles.xml" not in parts:
        return
    styles = ElementTree.fromstring(archive.read(parts["xl/styles.xml"]))
    codes = formats.BUILT_IN | {
        int(each.attrib["numFmtId"]): each.get("formatCode", "")
        for each in styles.iterfind("{*}numFmts/{*}numFmt")
    }
    parsed = {key: formats.parse(code) for key, code in codes.items()}
    for index, style in enumerate(styles.iterfind("{*}cellXfs/{*}xf")):
        if format_ := parsed.get(int(style.get("numFmtId", 0))):
            yield str(index), format_
