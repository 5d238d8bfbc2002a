"""Reads the cells of one sheet of an XLSX workbook."""

import io
import zlib
from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import timedelta
from xml.etree.ElementTree import ParseError
from xml.parsers.expat import ExpatError
from zipfile import BadZipFile, ZipFile

from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    CellError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from toolroll.creation.tables.grid import Cell, Row, as_typed, collect, quoted, tidy
from toolroll.creation.tables.survey import Survey
from toolroll.documents.content import check_unpacked_size
from toolroll.documents.problems import Failure

_BAD_ARCHIVE = (BadZipFile, zlib.error, EOFError, RuntimeError)
_BAD_PART = (CalamineError, ExpatError, ParseError, KeyError, ValueError)


def read(content: bytes, sheet: str | None) -> list[Row]:
    check_unpacked_size(content)
    try:
        with ZipFile(io.BytesIO(content)) as archive:
            archive.getinfo("xl/workbook.xml")  # calamine also opens formats that cannot be surveyed
            with CalamineWorkbook.from_filelike(io.BytesIO(content)) as book:
                name, survey = _choose(book, archive, sheet)
                return collect(_lines(book.get_sheet_by_name(name, load_merged_cells=True), survey))
    except (*_BAD_ARCHIVE, *_BAD_PART) as error:
        raise Failure(
            "unreadable_file", "This file is damaged, or is not an XLSX workbook. Save it as XLSX or CSV."
        ) from error


def _choose(book: CalamineWorkbook, archive: ZipFile, wanted: str | None) -> tuple[str, Survey]:
    sheets = [each for each in book.sheets_metadata if each.typ == SheetTypeEnum.WorkSheet]
    if wanted is not None:
        for each in sheets:
            if tidy(each.name).casefold() == tidy(wanted).casefold():
                return each.name, Survey(archive, each.name)
        names = ", ".join(quoted(each.name) for each in sheets)
        raise Failure("unknown_sheet", f"There is no sheet {quoted(wanted)}. Set `sheet` to one of {names}.")
    visible = [each.name for each in sheets if each.visible == SheetVisibleEnum.Visible]
    used = {name: survey for name in visible if (survey := Survey(archive, name)).has_cells}
    if not used:
        raise Failure("unreadable_file", "The workbook is empty. Upload one with a header and rows.")
    if len(used) > 1:
        names = ", ".join(map(quoted, used))
        raise Failure("ambiguous_table", f"The workbook has several sheets. Set `sheet` to one of {names}.")
    return used.popitem()


def _lines(sheet: CalamineSheet, survey: Survey) -> Iterator[tuple[int, list[Cell]]]:
    merges: dict[int, list[tuple[int, int]]] = defaultdict(list)
    for (top, left), (bottom, _) in sheet.merged_cell_ranges:
        merges[top].append((left, bottom))
    carried: dict[int, tuple[Cell, int]] = {}
    rows: Sequence[Sequence[object]] = sheet.to_python(skip_empty_area=False, preserve_errors=True)
    for index, values in enumerate(rows):
        cells = [_cell(value) for value in values]
        if survey.padded:
            for column, cell in enumerate(cells):
                if isinstance(cell, float) and (digits := survey.padded.get((index + 1, column + 1))):
                    cells[column] = as_typed(cell).zfill(digits)
        if carried and cells.count("") < len(cells):
            for column, (label, bottom) in carried.items():
                if index <= bottom:
                    cells[column] = label
        # A label merged down over rows belongs to each. A number does not: it would be summed twice.
        for column, bottom in merges.get(index, []):
            if column < len(cells) and isinstance(cells[column], str):
                carried[column] = cells[column], bottom
        yield index + 1, cells


def _cell(value: object) -> Cell:
    """Whatever is not a number is spelt as in a CSV file, so that both are read by the same rules."""
    match value:
        case str():
            return tidy(value)
        case bool():
            return str(value).upper()
        case float() | int():
            return float(value)
        case CellError():
            return value.value
        case timedelta():
            minutes, seconds = divmod(round(abs(value.total_seconds())), 60)
            return f"{'-' * (value.days < 0)}{minutes // 60:02}:{minutes % 60:02}:{seconds:02}"
        case _:
            return str(value)
