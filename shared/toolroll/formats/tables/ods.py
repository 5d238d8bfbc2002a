"""Reads a sheet of an ODS workbook.

calamine gives neither the merged cells nor the currencies of this format, and unpacks every sheet with no
limit. The XML holds each cell's value beside the text that it shows, so it is read here as a stream.
"""

import re
from collections.abc import Iterator
from datetime import datetime, timedelta
from xml.etree.ElementTree import Element, iterparse
from xml.parsers import expat
from zipfile import ZipFile

from toolroll.domain.problems import Failure
from toolroll.formats.tables import numbers
from toolroll.formats.tables.grid import (
    SHEET_COLUMNS,
    Cell,
    Merge,
    Quantity,
    Sheet,
    as_cell,
    check_size,
    collect,
    tidy,
    with_merges,
)

_OFFICE, _STYLE, _TABLE, _TEXT = (
    f"{{urn:oasis:names:tc:opendocument:xmlns:{name}:1.0}}" for name in ("office", "style", "table", "text")
)
_SHOWN = re.compile(r"(?P<before>\D*)(?P<digits>\d(?:[\d\s.,'’]*\d)?)(?P<after>\D*)")
_DURATION = re.compile(r"(-?)P(?:(\d+)D)?T?(?:(\d+)H)?(?:(\d+)M)?(?:([\d.]+)S)?")
_CODE = re.compile(r"[^\d.,]*0\d[\d -]*|\(?\d[\d )]*-[\d -]*\d")
_MOST_SPACES = 100


class OdsBook:
    def __init__(self, archive: ZipFile) -> None:
        self._archive = archive
        self.visible: dict[str, bool] = {}
        self._used: set[str] = set()
        self._hidden_styles: set[str | None] = set()
        self._style = self._sheet = ""
        parser = expat.ParserCreate(namespace_separator="}")
        parser.StartElementHandler = self._list_sheets
        with archive.open("content.xml") as xml:
            parser.ParseFile(xml)

    def _list_sheets(self, tag: str, attributes: dict[str, str]) -> None:
        # expat spells a name as ElementTree does, but for the opening brace.
        match tag.rpartition("}")[2]:
            case "table-cell" if f"{_OFFICE}value-type"[1:] in attributes:
                self._used.add(self._sheet)
            case "style":
                self._style = attributes.get(f"{_STYLE}name"[1:], "")
            case "table-properties" if attributes.get(f"{_TABLE}display"[1:]) == "false":
                self._hidden_styles.add(self._style)
            case "table":
                self._sheet = attributes.get(f"{_TABLE}name"[1:], "")
                self.visible[self._sheet] = (
                    attributes.get(f"{_TABLE}style-name"[1:]) not in self._hidden_styles
                )

    def has_cells(self, name: str) -> bool:
        return name in self._used

    def read(self, name: str) -> Sheet:
        sheet, merges = Sheet([], set(), set()), list[Merge]()
        return sheet._replace(rows=with_merges(collect(self._lines(name, sheet, merges)), merges))

    def _lines(self, name: str, sheet: Sheet, merges: list[Merge]) -> Iterator[tuple[int, list[Cell]]]:
        line, column = 1, 0
        for element, hidden in self._rows_and_columns(name):
            if element.tag == f"{_TABLE}table-column":
                end = min(column + _count(element, "columns-repeated"), SHEET_COLUMNS)
                sheet.hidden_columns.update(range(column, end) if hidden else ())
                column = end
                continue
            cells, repeats = _cells(element, line, merges), _count(element, "rows-repeated")
            for each in range(line, line + (repeats if cells else 1)):
                if hidden:
                    sheet.hidden_lines.add(each)
                yield each, cells.copy()
            line += repeats

    def _rows_and_columns(self, name: str) -> Iterator[tuple[Element, bool]]:
        """Each with whether it was hidden by hand, and not by a filter or by folding a group."""
        chosen, groups = False, 0
        with self._archive.open("content.xml") as xml:
            for event, element in iterparse(xml, ("start", "end")):
                match element.tag.removeprefix(_TABLE):
                    case "table":
                        if chosen and event == "end":
                            return
                        chosen = element.get(f"{_TABLE}name") == name
                    case "table-row-group" | "table-column-group":
                        groups += 1 if event == "start" else -1
                    case "table-row" | "table-column" if event == "end":
                        if chosen:
                            yield element, not groups and element.get(f"{_TABLE}visibility") == "collapse"
                        element.clear()


def _count(element: Element, what: str) -> int:
    return max(1, int(element.get(f"{_TABLE}number-{what}", 1)))


def _cells(row: Element, line: int, merges: list[Merge]) -> list[Cell]:
    cells: list[Cell] = []
    column = 0
    for element in row:
        repeats = _count(element, "columns-repeated")
        # A covered cell may still hold what it did before the merge, which nobody can see.
        if element.tag == f"{_TABLE}table-cell" and (cell := _cell(element, line)) != "":
            if column + repeats > SHEET_COLUMNS:
                check_size(rows=0, columns=column + repeats)
            cells += [""] * (column - len(cells)) + [cell] * repeats
            height, width = _count(element, "rows-spanned"), _count(element, "columns-spanned")
            if height * width > 1:
                merges.append(Merge(line, line + height - 1, column, column + width - 1))
        column += repeats
    return cells


def _cell(element: Element, line: int) -> Cell:
    shown = tidy("\n".join(map(_text, element.iterfind(f"{_TEXT}p"))))
    match element.get(f"{_OFFICE}value-type"):
        case None if element.get(f"{_TABLE}formula") and not len(element):
            raise Failure(
                "unreadable_file",
                f"A formula in row {line} was saved without its result. "
                "Open the workbook in a spreadsheet program, save it, and upload that copy.",
            )
        case "float" | "currency" if shown not in ("TRUE", "FALSE"):
            return _number(float(element.attrib[f"{_OFFICE}value"]), shown, element.get(f"{_OFFICE}currency"))
        case "percentage":
            return Quantity(float(element.attrib[f"{_OFFICE}value"]), "%")
        case "date":
            return as_cell(datetime.fromisoformat(element.attrib[f"{_OFFICE}date-value"]))
        case "time" if found := _DURATION.fullmatch(element.attrib[f"{_OFFICE}time-value"]):
            days, hours, minutes, seconds = (float(part or 0) for part in found.groups()[1:])
            length = timedelta(days, hours=hours, minutes=minutes, seconds=seconds)
            return as_cell(-length if found[1] else length)
        case "boolean":
            return element.attrib[f"{_OFFICE}boolean-value"].upper()
        case _:
            return shown or tidy(element.get(f"{_OFFICE}string-value", ""))


def _text(element: Element) -> str:
    match element.tag.removeprefix(_TEXT):
        case "s":
            return " " * min(int(element.get(f"{_TEXT}c", 1)), _MOST_SPACES)
        case "tab":
            return "\t"
        case "line-break":
            return "\n"
        case _:
            return (element.text or "") + "".join(_text(child) + (child.tail or "") for child in element)


def _number(value: float, shown: str, currency: str | None) -> Cell:
    if _CODE.fullmatch(shown) and int(re.sub(r"\D", "", shown)) == value:
        return shown
    if shown.isalpha():
        return shown
    found = _SHOWN.fullmatch(shown)
    before, after = (found[side].strip(" ()+-−,") for side in ("before", "after")) if found else ("", "")
    if found and (before or after):
        # The K of "12 K" is no unit of 12000.
        number = numbers.read(found["digits"])
        if number and any(each is not None and abs(each - abs(value)) <= 0.5 for each in number[:2]):
            return Quantity(value / 100 if after == "%" else value, before + after, leads=not after)
    return Quantity(value, currency) if currency else value
