"""What the number format of an XLSX or XLS cell adds to its number: a currency, a unit, or a code's zeros.

Decimals, colours and padding are only looks, so the number itself is never rounded.
"""

import re
from collections.abc import Callable
from functools import partial

from toolroll.formats.tables.grid import Cell, Quantity, tidy

Format = Callable[[float], Cell]

# A file need not spell out the formats that the standard numbers.
BUILT_IN = {9: "0%", 10: "0%"} | dict.fromkeys((5, 6, 7, 8, 42, 44), "$0")

_TOKEN = re.compile(r'"[^"]*"|[\\_*].|\[[^\]]*\]|general|e[-+]0+|.', re.IGNORECASE | re.DOTALL)
_DIGITS = ("0", "#", "?")


def parse(code: str) -> Format | None:
    """None if the format adds nothing."""
    sections: list[list[str]] = [[]]
    for token in _TOKEN.findall(code):
        if token == ";":
            sections.append([])
        else:
            sections[-1].append("#" if token.lower() == "general" else token)
    tokens = sections[0]
    places = [index for index, token in enumerate(tokens) if token in _DIGITS]
    if not places:
        words = [_literal(section) for section in sections]
        return partial(_as_word, words) if re.search(r"\w", words[0]) and _is_quoted(tokens) else None
    before, after = _unit(tokens[: places[0]]), _unit(tokens[places[-1] + 1 :])
    if _is_code(tokens, places, bool(after)):
        # A telephone format has a section for short numbers, and then one for all others.
        has_condition = any(token.startswith(("[<", "[>")) for token in tokens)
        return partial(_as_code, sections[-1] if has_condition else tokens)
    if "%" in tokens:
        return partial(Quantity, unit="%")
    if after == "%":
        return lambda value: Quantity(value / 100, "%")  # a sign in quotes does not multiply by 100
    if tokens[places[-1] + 1 : places[-1] + 2] == [","]:
        after = re.sub(r"^(?:[kmbt]|mn|bn|mio|mrd|tsd)(?![a-z])\.? ?", "", after, flags=re.IGNORECASE)
    return partial(Quantity, unit=before + after, leads=not after) if before or after else None


def _is_quoted(tokens: list[str]) -> bool:
    """Letters outside quotes are the parts of a date."""
    return not any(token.isalpha() for token in tokens)


def _literal(tokens: list[str]) -> str:
    return "".join(map(_shown, tokens))


def _shown(token: str) -> str:
    if token.startswith("[$"):
        return token[2:-1].partition("-")[0]
    if token[0] in "[_*" or token in (",", ".", "@") or token[:2].lower() in ("e+", "e-"):
        return ""
    return token[1:-1] if token[0] == '"' else token.removeprefix("\\")


def _unit(tokens: list[str]) -> str:
    return tidy(_literal(tokens)).strip(" ()+-,")


def _is_code(tokens: list[str], places: list[int], has_unit: bool) -> bool:
    if has_unit or any(token in (".", ",") for token in tokens):
        return False
    return "-" in _literal(tokens[places[0] : places[-1]]) or (
        len(places) > 1 and all(tokens[place] == "0" for place in places)
    )


def _as_code(tokens: list[str], value: float) -> Cell:
    if not (value.is_integer() and 0 <= value < 2**53):
        return value
    places = [index for index, token in enumerate(tokens) if token in _DIGITS]
    digits, shown = str(int(value)).zfill(tokens.count("0")), ""
    for index in reversed(range(len(tokens))):
        if index in places:
            count = len(digits) if index == places[0] else 1
            digits, shown = digits[:-count], digits[-count:] + shown
            if not digits and index != places[0]:
                break
        else:
            shown = _shown(tokens[index]) + shown
    return tidy(shown)


def _as_word(words: list[str], value: float) -> Cell:
    """As "Yes";;"No" shows 1 and 0."""
    section = 0 if value > 0 else 1 if value < 0 else 2
    return tidy(words[section if section < len(words) else 0]) or value
