"""Refuses text that is no table: most often what a failed export or download left in its place."""

import re
from collections.abc import Sequence

from toolroll.domain.problems import Failure
from toolroll.formats.tables.columns import is_value
from toolroll.formats.tables.grid import MARGIN_ROWS, Row, as_typed, filled, quoted, typed_at

_FORMATS = {
    "a web page or XML": r"<[!?]|<(?:html|head|body|table|div|h1|pre|title|meta|script|br)\b"
    r"|<[\w:.-]+(?:\s[^<>]*)?(?:/>|>\s*<|>[^<>]*</)",
    "JSON": r"""(?:\)\]\}',?|[\w.]+\()?\s*(?:\{\s*(?:["'}]|\w+\s*:)|\[\s*(?:["'{\[\]]|-?\d+\s*,))""",
    "a PDF": "%pdf",
}
_PAGE = re.compile(r"^\s*<(?:!doctype|html|body)\b", re.IGNORECASE | re.MULTILINE)
_STATUS = (
    r"bad (?:gateway|request)|gateway time-? ?out|(?:access|permission) (?:is )?denied|too many requests"
    r"|(?:service|temporarily) unavailable|server error|(?:page|file|404)\W+not found|went wrong|try again"
    r"|timed out|rate limit|(?:session|token|link) (?:has )?expired|(?:log|sign) ?in to|an error|traceback"
    r"|^\W*http/\d|^\W*(?:error|fatal|warning|exception)\b[^,;\t|]*:"
)
_MESSAGE = re.compile(_STATUS, re.IGNORECASE)
_MESSAGE_HEADING = re.compile(
    rf"{_STATUS}|^\W*(?:[45]\d\d|sorry|oops|please|no data|no results)\b"
    r"|(?:error|exception)\b(?! (?:code|name|type|message))"
    r"|\b(?:forbidden|unauthori[sz]ed|not found|denied|failed|invalid|unavailable|maintenance$|required$"
    r"|fehler|verweigert|erreur|refusé|denegado|errore|negato|erro|negado|fout|geweigerd)\b",
    re.IGNORECASE,
)
_SENTENCE = re.compile(r".+ .*[^\W\d]{4}[.!]|\S+(?: \S+){6,}|[\w -]+: .+")
_FEW_LINES = 10


def check_format(text: str, file_name: str) -> None:
    start = text.lstrip()[:2_000]
    for name, pattern in _FORMATS.items():
        if re.match(pattern, start, re.IGNORECASE):
            raise _not_a_table(file_name, name, start)
    # A server's warning may come before its page. In a table, a page would be in quotes.
    if (page := _PAGE.search(start)) and '"' not in start[: page.start()]:
        raise _not_a_table(file_name, "a web page", start)


def check_for_message(text: str, rows: Sequence[Row], separator: str, file_name: str) -> None:
    """A message splits into one column, or at the commas of its sentences, so it can pass for a table."""
    if not rows:
        return
    first, *rest = (f"{separator} ".join(map(as_typed, filled(row))) for row in rows[:_FEW_LINES])
    if len(rest) < 2 and (_MESSAGE.match(first) or typed_at(rows[0], 0).lower() == "error"):
        raise _not_a_table(file_name, "an error message", first)
    if _has_columns(text, rows[:MARGIN_ROWS], separator):
        return
    is_short = len(rows) <= _FEW_LINES
    is_prose = " " in first and any(map(_SENTENCE.fullmatch, [first, *rest]))
    if (_MESSAGE_HEADING.search(first) and len(rows) <= MARGIN_ROWS) or _MESSAGE.search(first):
        raise _not_a_table(file_name, "an error message", first)
    if is_short and (is_prose or any(map(_MESSAGE.search, rest[:2]))):
        raise _not_a_table(file_name, "a message", first)


def _has_columns(text: str, rows: Sequence[Row], separator: str) -> bool:
    wide = [row for row in rows if len(row.cells) > 1]
    if len(wide) < 2:
        return False
    sample = text[:20_000]
    if sample.count(separator) > sample.count(f"{separator} "):
        return True
    # Every separator has a space after it, as in prose.
    first = f"{separator} ".join(map(as_typed, wide[0].cells))
    if first.endswith((".", "!")) or _MESSAGE.search(first):
        return False
    return len(wide) == len(rows) or len(wide) > 2 or any(map(is_value, wide[1].cells))


def _not_a_table(file_name: str, what: str, start: str) -> Failure:
    return Failure(
        "unreadable_file",
        f"{quoted(file_name)} is not a table but {what}, which starts {quoted(start)}. "
        "If an export or download failed, repeat it. If this is the table, save it as XLSX.",
    )
