"""The number of a list item, in the styles that Word and HTML share."""

from typing import Literal

Style = Literal["1", "01", "a", "A", "i", "I"]

_ROMAN = {
    "m": 1000, "cm": 900, "d": 500, "cd": 400, "c": 100, "xc": 90,
    "l": 50, "xl": 40, "x": 10, "ix": 9, "v": 5, "iv": 4, "i": 1,
}  # fmt: skip


def numeral(number: int, style: Style, *, doubled: bool = False) -> str:
    """After z, HTML goes on with aa, ab, ac. Word's letters are `doubled`: aa, bb, cc."""
    if style in ("1", "01") or not 0 < number < 4000:
        return str(number).zfill(len(style))
    text = ""
    if style in ("i", "I"):
        for letters, value in _ROMAN.items():
            count, number = divmod(number, value)
            text += letters * count
    elif doubled:
        rounds, letter = divmod(number - 1, 26)
        text = chr(ord("a") + letter) * (rounds + 1)
    else:
        while number:
            number, letter = divmod(number - 1, 26)
            text = chr(ord("a") + letter) + text
    return text.upper() if style.isupper() else text
