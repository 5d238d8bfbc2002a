"""Splits the text of a CSV or TSV file into cells."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

from toolroll.domain import limits
from toolroll.domain.problems import Failure
from toolroll.formats.tables import numbers
from toolroll.formats.tables.grid import SHEET_COLUMNS, Cell, Row, check_size, collect, tidy

# The comma is last and so loses a tie: it is the one that also turns up in numbers and sentences.
_SEPARATORS = "\t;|,"
_NO_SEPARATOR = "\x1f"
_DECLARED = re.compile(r'"?sep=([^"\r\n])"?[,;\t ]*(?=[\r\n])', re.IGNORECASE)
_SAMPLE_ROWS = 200
_SAMPLE_CHARS = 20_000
# Spreadsheets write out empty rows and columns, and a cell may have several lines.
_LINES = 5 * limits.TABLE_ROWS
_FENCE = re.compile(r"\s*(?:`{3,}|~{3,}) ?[\w/-]*\s*")
_MARKDOWN_RULE = re.compile(r"\s*\|? *:?-{2,}:? *(?:\| *:?-{2,}:? *)+\|?\s*")
_LINES_OF_INTRODUCTION = 10


def read(text: str) -> tuple[list[Row], str]:
    """The rows, and the separator between their cells."""
    if declared := _DECLARED.match(text):
        text = text[declared.end() :]
    # The extra line makes a quote that is left open on the last line run on, like any other.
    lines = [*islice(io.StringIO(text.rstrip("\x1a"), newline=None), _LINES), "\n"]
    if len(lines) > _LINES:
        check_size(rows=len(lines), columns=0)
    _blank_markdown(lines)
    separator = declared[1] if declared else _separator(lines)
    return collect(_records(lines, separator)), separator


def _blank_markdown(lines: list[str]) -> None:
    """A table copied from a chat comes in a code fence, or with a rule beneath its header."""
    for index, line in enumerate(islice(lines, _LINES_OF_INTRODUCTION)):
        if _MARKDOWN_RULE.fullmatch(line):
            lines[index] = "\n"
        elif _FENCE.fullmatch(line):
            end = next(x for x in reversed(range(len(lines))) if _FENCE.fullmatch(lines[x]))
            lines[index] = lines[end] = "\n"
        elif '"' in line:
            return  # from here on, a fence may be inside a cell


def _separator(lines: list[str]) -> str:
    sample = list(islice((line[:_SAMPLE_CHARS] for line in lines if line.strip()), _SAMPLE_ROWS))
    if len(sample) > 1 and "," not in sample[0] and all(numbers.read(tidy(line)) for line in sample[1:]):
        return _NO_SEPARATOR
    scores = {separator: _regularity(sample, separator) for separator in _SEPARATORS}
    best = max(scores, key=scores.__getitem__)
    return best if scores[best] else _NO_SEPARATOR if any("," in line for line in sample) else ","


def _regularity(sample: list[str], separator: str) -> int:
    """How many rows the separator splits, counting twice those that come out equally wide."""
    widths: list[int] = []
    with suppress(csv.Error):  # reported with its line once the file is read in earnest
        widths.extend(map(len, csv.reader(sample, delimiter=separator, skipinitialspace=True)))
    split = [width for width in widths if width > 1]
    if not split:
        return 0
    start = widths.index(split[0])
    if start and (len(split) < 2 or len(split) * 2 <= len(widths) - start):
        return 0  # one column, with the odd comma in it
    return len(split) + max(Counter(split).values())


def _records(lines: list[str], separator: str) -> Iterator[tuple[int, list[Cell]]]:
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=separator != " ")
    start = 0
    try:
        for record in reader:
            if reader.line_num > start + 1:
                # A stray quote would otherwise swallow the rows after it without a word.
                spanned = lines[start : reader.line_num]
                next(csv.reader(spanned, delimiter=separator, skipinitialspace=True, strict=True))
            if len(record) > SHEET_COLUMNS:
                check_size(rows=0, columns=len(record))
            yield start + 1, [_cell(field) for field in record] if any(record) else []
            start = reader.line_num
    except csv.Error as error:
        raise Failure(
            "unreadable_file",
            f'Line {start + 1} has a quotation mark (") that is never closed, or a cell that is too long. '
            "Correct that line, or upload the table as XLSX.",
        ) from error


def _cell(field: str) -> str:
    text = tidy(field)
    # ="00123" is how exports keep a spreadsheet from dropping the zeros.
    return text[2:-1] if text.startswith('="') and text.endswith('"') else text
