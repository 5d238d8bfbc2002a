"""Loads a table and queries it, for the tests of the sheet readers."""

import io
import tempfile
from pathlib import Path

import pytest
from openpyxl import Workbook

from toolroll.domain.problems import Failure
from toolroll.formats.tables.load import load_table
from toolroll.tools.tables.sql import query

FILES = Path(__file__).with_name("samples")


def load(content, sql="SELECT * FROM t", sheet=None):
    with tempfile.TemporaryDirectory() as folder:
        target = Path(folder, "table.sqlite")
        loaded = load_table(content.encode() if isinstance(content, str) else content, "f", target, sheet)
        return loaded, query(target, "t", sql).splitlines()


def answer(content, sql="SELECT * FROM t", sheet=None):
    return load(content, sql, sheet)[1]


def refusal(content, sheet=None):
    with pytest.raises(Failure) as raised:
        load(content, sheet=sheet)
    return raised.value


def column(cells):
    return "item;x\n" + "".join(f"thing;{cell}\n" for cell in cells.split("|"))


def workbook(rows, change=lambda sheet: None):
    book, file = Workbook(), io.BytesIO()
    for row in rows:
        book.active.append(row)
    change(book.active)
    book.save(file)
    return file.getvalue()
