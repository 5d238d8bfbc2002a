"""Reads a sheet of an XLSX workbook: its values from calamine, and the rest from a scan of its XML."""

import io
from collections.abc import Iterator
from zipfile import ZipFile

from python_calamine import CalamineSheet, CalamineWorkbook, CellError, SheetTypeEnum, SheetVisibleEnum

from toolroll.formats.tables.grid import Cell, Merge, Sheet, as_cell, collect, with_merges
from toolroll.formats.tables.xlsx_scan import SheetScan


class XlsxBook:
    def __init__(self, content: bytes, archive: ZipFile) -> None:
        # Some programs write these names with backslashes, or in another case than they link to.
        self._parts = {name.replace("\\", "/").lower().lstrip("/"): name for name in archive.namelist()}
        if "xl/workbook.xml" not in self._parts:
            raise ValueError("calamine also opens formats that cannot be scanned")
        self._archive = archive
        self._book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        self._scans: dict[str, SheetScan] = {}
        self.visible = {
            each.name: each.visible == SheetVisibleEnum.Visible
            for each in self._book.sheets_metadata
            if each.typ == SheetTypeEnum.WorkSheet
        }

    def has_cells(self, name: str) -> bool:
        return self._scan(name).has_cells

    def read(self, name: str) -> Sheet:
        scan = self._scan(name)
        with self._book:
            sheet = self._book.get_sheet_by_name(name, load_merged_cells=True)
        merges = [
            Merge(top + 1, bottom + 1, left, right)
            for (top, left), (bottom, right) in sheet.merged_cell_ranges
        ]
        rows = with_merges(collect(_lines(sheet, scan)), merges)
        return Sheet(rows, set() if scan.has_filter else scan.hidden_lines, scan.hidden_columns)

    def _scan(self, name: str) -> SheetScan:
        if name not in self._scans:
            self._scans[name] = SheetScan(self._archive, self._parts, name)
        return self._scans[name]


def _lines(sheet: CalamineSheet, scan: SheetScan) -> Iterator[tuple[int, list[Cell]]]:
    long_digits = scan.exact_long_digits()
    rows = sheet.to_python(skip_empty_area=False, preserve_errors=True)
    rows.reverse()  # so that each is let go once it is converted
    for line in range(1, len(rows) + 1):
        cells = [value.value if isinstance(value, CellError) else as_cell(value) for value in rows.pop()]
        for column, format_ in scan.formats.get(line, ()):
            if column < len(cells) and isinstance(number := cells[column], float):
                cells[column] = format_(number)
        for column, digits in long_digits.items():
            if line in digits and isinstance(cells[column], float):
                cells[column] = digits[line]
        yield line, cells
