"""Reads a sheet of an XLS workbook. xlrd is used because calamine drops formats and what is hidden."""

import io
import re
from collections.abc import Iterator
from datetime import timedelta
from typing import Any

import xlrd  # type: ignore[import-untyped]

from toolroll.formats.tables import formats
from toolroll.formats.tables.grid import Cell, Merge, Sheet, as_cell, collect, with_merges

_DURATION = re.compile(r"\[(?:h+|m+|s+)\]", re.IGNORECASE)
_EMPTY = (xlrd.XL_CELL_EMPTY, xlrd.XL_CELL_BLANK)


class XlsBook:
    def __init__(self, content: bytes) -> None:
        try:
            self._book = xlrd.open_workbook(
                file_contents=content, formatting_info=True, ragged_rows=True, logfile=io.StringIO()
            )
        except Exception as error:  # xlrd meets a damaged file with whatever error comes first
            raise ValueError("not an XLS workbook") from error
        codes = {key: each.format_str or "" for key, each in self._book.format_map.items()}
        self._codes = [codes.get(style.format_key, "") for style in self._book.xf_list]
        self._formats: list[formats.Format | None] = [formats.parse(code) for code in self._codes]
        self.visible = {sheet.name: not sheet.visibility for sheet in self._book.sheets()}

    def has_cells(self, name: str) -> bool:
        sheet = self._book.sheet_by_name(name)
        return any(kind not in _EMPTY for index in range(sheet.nrows) for kind in sheet.row_types(index))

    def read(self, name: str) -> Sheet:
        sheet = self._book.sheet_by_name(name)
        merges = [Merge(top + 1, bottom, left, right - 1) for top, bottom, left, right in sheet.merged_cells]
        has_filter = ("_filterdatabase", sheet.number) in self._book.name_and_scope_map
        return Sheet(
            with_merges(collect(self._lines(sheet)), merges),
            set() if has_filter else {index + 1 for index in _hidden(sheet.rowinfo_map)},
            _hidden(sheet.colinfo_map),
        )

    def _lines(self, sheet: Any) -> Iterator[tuple[int, list[Cell]]]:
        for index in range(sheet.nrows):
            cells = [self._cell(cell) for cell in sheet.row(index)]
            yield index + 1, cells + [""] * (sheet.ncols - len(cells))

    def _cell(self, cell: Any) -> Cell:
        style: int = cell.xf_index
        match cell.ctype:
            case xlrd.XL_CELL_NUMBER if format_ := self._formats[style]:
                return format_(cell.value)
            case xlrd.XL_CELL_DATE if cell.value < 1 or _DURATION.search(self._codes[style]):
                return as_cell(timedelta(cell.value))
            case xlrd.XL_CELL_DATE:
                return as_cell(xlrd.xldate_as_datetime(cell.value, self._book.datemode))
            case xlrd.XL_CELL_BOOLEAN:
                return as_cell(bool(cell.value))
            case xlrd.XL_CELL_ERROR:
                return str(xlrd.error_text_from_code[cell.value])
            case _:
                return as_cell(cell.value)


def _hidden(lines: dict[int, Any]) -> set[int]:
    return {index for index, each in lines.items() if each.hidden and not each.outline_level}
