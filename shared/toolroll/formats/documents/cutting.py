"""Tidy a stretch of text, and cut it where a reader would pause."""

import re
import unicodedata
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from toolroll.domain import limits
from toolroll.formats.documents.tables import Block, Table, text_of

# Half of a hit's share of the tool's output. The rest is for its heading and its file's name.
PASSAGE_BYTES = limits.TOOL_OUTPUT_BYTES // limits.PASSAGES // 2
_NAME_CHARS = 200

# Soft hyphens, the colour codes of a saved terminal, and characters that do not print.
_INVISIBLE = re.compile(
    r"\x1b\[[0-9;]*m|\u00ad\n?|[\x00-\x08\x0e-\x1f\x7f\u200b\u2060\ud800-\udfff\ufeff\ufffe\uffff]"
)
# Only these are expanded: NFKC over all the text would turn 10² into 102.
_LIGATURE = re.compile("[\ufb00-\ufb06]")
# Best first: a paragraph, a sentence that ends a line, a sentence, a line, a word.
_PAUSES = [
    re.compile(pause)
    for pause in (r"\n\n", r"[.!?]\n", r"[.!?] (?![^\n]*\|)|[。！？]", r"(?<!-)\n", r"[ ，、]")
]


def tidy(text: str) -> str:
    text = _INVISIBLE.sub("", "\n".join(" ".join(line.split()) for line in text.splitlines()))
    text = _LIGATURE.sub(lambda ligature: unicodedata.normalize("NFKC", ligature[0]), text)
    return unicodedata.normalize("NFC", re.sub(r"\n{3,}", "\n\n", text)).strip()


@dataclass(frozen=True)
class _PlacedTable:
    """Where a table starts in the text, where its rows do, and where it ends."""

    start: int
    rows: int
    end: int


def pieces(blocks: Iterable[Block]) -> Iterator[str]:
    text, tables = _joined(blocks)
    start = 0
    while start < len(text):
        table = _table_at(tables, start)
        header = _repeated(text[table.start : table.rows]) if table and start >= table.rows else ""
        room = PASSAGE_BYTES - len(header.encode())
        piece = _first_bytes(text[start : start + room], room)
        if start + len(piece) < len(text):
            piece = piece[: _end(piece, start, _table_at(tables, start + len(piece)))]
        start += len(piece)
        if piece.strip():
            yield header + piece.strip()


def _joined(blocks: Iterable[Block]) -> tuple[str, list[_PlacedTable]]:
    texts, tables, start = [], [], 0
    for block in blocks:
        if text := tidy(text_of(block)):
            if isinstance(block, Table) and _names_columns(header := tidy("\n".join(block.header))):
                tables.append(_PlacedTable(start, start + len(header) + 1, start + len(text)))
            texts.append(text)
            start += len(text) + 2
    return "\n\n".join(texts), tables


def _names_columns(header: str) -> bool:
    """A first row of whole paragraphs, or of one cell, is only more of the text."""
    return "|" in header and all(len(cell) <= _NAME_CHARS for cell in re.split(r"[|\n]", header))


def _table_at(tables: list[_PlacedTable], place: int) -> _PlacedTable | None:
    after = bisect_right(tables, place, key=lambda table: table.start)
    return tables[after - 1] if after and place < tables[after - 1].end else None


def _repeated(header: str) -> str:
    kept = _first_bytes(header, PASSAGE_BYTES // 2)
    return header if kept == header else f"{kept}…\n"


def _first_bytes(text: str, count: int) -> str:
    return text.encode()[:count].decode(errors="ignore")


def _end(piece: str, start: int, table: _PlacedTable | None) -> int:
    """In a table, cut between rows, and never between the header and the first of them."""
    if table:
        row = piece.rfind("\n") + 1
        if row and start + row > table.rows:
            return row
        if table.start > start:
            return table.start - start
    return _last_pause(piece)


def _last_pause(text: str) -> int:
    for pause in _PAUSES:
        if found := list(pause.finditer(text, len(text) // 2)):
            return found[-1].end()
    return len(text)
