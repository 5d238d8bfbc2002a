"""Writes shop.xlsx, shop.xls and shop.ods with LibreOffice (`soffice`): `python make_shop.py`."""

import subprocess
import tempfile
from datetime import date, datetime, time, timedelta
from pathlib import Path

from openpyxl import Workbook

# By column: the number format, and a value that has it.
FORMATS = {
    "Euro": ("#,##0.00\\ [$€-407]", 1299.5),
    "Accounting": ('_("$"* #,##0.00_);_("$"* \\(#,##0.00\\);_("$"* "-"??_);_(@_)', -12.5),
    "Francs": ("[$CHF] #,##0.00", 7),
    "Discount": ("0.0%", 0.155),
    "Weight": ('0 "kg"', 2.4),
    "Thousands": ('#,##0,"K"', 12000),
    "Customer": ("00000", 123),
    "Invoice": ('"INV-"0000', 42),
    "Line": ("000\\-000\\-0000", 5551234567),
    "Worked": ("[h]:mm", timedelta(hours=25, minutes=30)),
    "Opens": ("h:mm AM/PM", time(21, 5)),
    "Born": ("dd/mm/yy", date(1945, 3, 25)),
    "Seen": ("yyyy-mm-dd hh:mm", datetime.fromisoformat("2024-02-01 09:30")),
    "Member": ("General", True),
    "Twice": ("General", "=2*21"),
    "Note": ("General", "Two  spaces\nand a line"),
}


def build():
    book = Workbook()
    book.remove(book.active)

    def add(name, rows, merges=""):
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
        for cells in merges.split():
            sheet.merge_cells(cells)
        return sheet

    sheet = add("Formats", [list(FORMATS), [value for _, value in FORMATS.values()]])
    for cell, (code, _) in zip(sheet[2], FORMATS.values(), strict=True):
        cell.number_format = code
    sheet = add("Mixed", [["Item", "Price"], ["Kettle", 40], ["Teapot", 6000], ["Lid", "=1/0"]])
    sheet["B2"].number_format, sheet["B3"].number_format = "[$€-407]#,##0.00", "[$¥-411]#,##0"
    rows = [
        ["Sales by shop"],
        ["Shop", "Units", None, None, None, "Notes"],
        [None, 2025, None, 2026],
        [None, "Q1", "Q2", "Q1", "Q2"],
        ["North", 1, 2, 3, 4, "new"],
    ]
    add("Header", rows, "A1:F1 A2:A4 B2:E2 F2:F4 B3:C3 D3:E3")
    rows = [
        ["Zone", "Country", "Fee", "Express"],
        ["EU", "France", 9, 15],
        [None, "Belgium", None, 16],
        ["UK", "Wales", 4],
        ["Total", None, 13, 31],
    ]
    add("Merged", rows, "A2:A3 C2:C3 C4:D4")
    rows = [["Item", "Cost", "Price"], ["Mug", 1, 4], ["Old", 2, 5], ["Cup", 3, 6], ["Total", 6, 15]]
    sheet = add("Hidden", rows)
    sheet.column_dimensions["B"].hidden = sheet.row_dimensions[3].hidden = True
    sheet = add("Filtered", rows)
    sheet.auto_filter.ref, sheet.row_dimensions[3].hidden = "A1:C4", True
    sheet.auto_filter.add_filter_column(0, ["Mug", "Cup"])
    add("Folded", rows).row_dimensions.group(2, 3, hidden=True)
    add("Rounded", [["Name", "Card"], ["Mara", 7123456789012345678]])
    for sheet in book.worksheets[1:]:
        sheet.sheet_state = "hidden"
    return book


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        build().save(source := Path(folder, "shop.xlsx"))
        for kind in ("xlsx", "xls", "ods"):
            command = ["soffice", f"-env:UserInstallation={Path(folder).as_uri()}", "--convert-to", kind]
            subprocess.run([*command, "--outdir", Path(__file__).parent, source], check=True)
