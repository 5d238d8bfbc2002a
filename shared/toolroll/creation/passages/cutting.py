"""Tidy a stretch of text, and cut it where a reader would pause."""

import re
import unicodedata
from collections.abc import Iterator

from toolroll.documents import limits

# Half of a hit's share of the tool's output. The rest is for its heading and its file's name.
PASSAGE_BYTES = limits.TOOL_OUTPUT_BYTES // limits.PASSAGES // 2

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


def pieces(text: str) -> Iterator[str]:
    text, start = tidy(text), 0
    while start < len(text):
        piece = text[start : start + PASSAGE_BYTES].encode()[:PASSAGE_BYTES].decode(errors="ignore")
        if start + len(piece) < len(text):
            piece = piece[: _last_pause(piece)]
        start += len(piece)
        if piece.strip():
            yield piece.strip()


def _last_pause(text: str) -> int:
    for pause in _PAUSES:
        if found := list(pause.finditer(text, len(text) // 2)):
            return found[-1].end()
    return len(text)
