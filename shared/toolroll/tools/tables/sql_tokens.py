"""A SQL statement as a list of tokens that, joined, give the statement back."""

import re
from collections.abc import Sequence

_TOKEN = re.compile(
    r"""--[^\n]*|/\*.*?(?:\*/|\Z)|[xX]?'(?:[^']|'')*'|"(?:[^"]|"")*"|`[^`]*`|\[[^\]]*\]"""
    r"|\w+|\s+|[=!<>]=|<>|.",
    re.DOTALL,
)


def split(sql: str) -> list[str]:
    return _TOKEN.findall(sql)


def is_blank(token: str) -> bool:
    return token.isspace() or token.startswith(("--", "/*"))


def is_text(token: str) -> bool:
    return len(token) > 1 and token[0] == "'"


def text_of(token: str) -> str:
    return token[1:-1].replace("''", "'")


def following(tokens: Sequence[str], index: int) -> tuple[int, str]:
    """The place of the next token that is not blank, and that token in lower case."""
    for place in range(index + 1, len(tokens)):
        if not is_blank(tokens[place]):
            return place, tokens[place].lower()
    return len(tokens), ""


def closing_bracket(tokens: Sequence[str], opening: int) -> int:
    depth = 0
    for place in range(opening, len(tokens)):
        depth += (tokens[place] == "(") - (tokens[place] == ")")
        if not depth:
            return place
    return len(tokens)
