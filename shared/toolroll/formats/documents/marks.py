"""How formatting that carries meaning is written in plain text, the same for every kind of document."""

import re
from typing import Literal

from mammoth.docx.dingbats import dingbats

TICKED, UNTICKED = "☒", "☐"

Unread = Literal["picture", "drawing", "chart", "diagram", "embedded object", "stamp"]
_UNREAD = re.compile(r"\[(picture|drawing|chart|diagram|embedded object|stamp)(: [^\]]{0,1000})?\]")
_SUPERSCRIPTS = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
# These mean the same on the line: a footnote's [1], the end of 1st or 1er, a sign.
_PLAIN_WHEN_RAISED = re.compile(r"\[.*\]|st|nd|rd|th|er|re|ème|[^\w+\-−]*|[ºª]")
# Unicode's exact matches for these are so rare that a model may not know them.
_COMMON_SIGNS = str.maketrans("🗹🗷🗵🞎🞏🞐◻❑❒🗸🗶🗴", "☑☒☒☐☐☐☐☐☐✓✗✗")
# A program that lacks the font puts another in its place, and keeps the codes.
_WITHOUT_FONT = str.maketrans("\uf0fe\uf0fd\uf0fc\uf0fb\uf0a8\uf06f\uf0b7\uf0a7", "☑☒✓✗☐☐•▪")
_SYMBOL_FONT = re.compile(r"Wingdings ?[23]|Wingdings|Webdings|Symbol(?![a-z])")


def box(ticked: bool) -> str:
    return TICKED if ticked else UNTICKED


def unread(kind: Unread, description: str | None = None) -> str:
    description = " ".join((description or "").split())
    return f"[{kind}: {description}]" if description else f"[{kind}]"


def has_words(text: str) -> bool:
    return bool(_UNREAD.sub("", text).strip(" \n|-"))


def struck(text: str) -> str:
    """Sentence by sentence, so that the mark is still there when a passage starts in the middle."""
    parts = re.split(r"([.!?](?:\s+|$))", text)
    parts[::2] = [
        part.replace(part.strip(), f"~~{part.strip()}~~", 1) if part.strip() else part for part in parts[::2]
    ]
    return "".join(parts)


def raised(text: str, before: str) -> str:
    """m², but 10^3: search would read 10³ as 103."""
    if _PLAIN_WHEN_RAISED.fullmatch(text):
        return text
    if text.isascii() and text.isdigit() and before[-1:].isalpha():
        return text.translate(_SUPERSCRIPTS)
    return f"^{text}" if re.fullmatch(r"[-−]?\w+|\d+\)", text) else f"^{grouped(text)}"


def lowered(text: str, before: str) -> str:
    """CO2 stays as people search for it."""
    return text if not text or (text.isdigit() and before[-1:].isalpha()) else f"_{grouped(text)}"


def grouped(term: str) -> str:
    """A part of a formula, in brackets unless it is one number or one name."""
    term = term.strip()
    return term if re.fullmatch(r"\d+([.,]\d+)?|[^\W\d]+|\([^()]*\)|.?", term) else f"({term})"


def fraction(above: str, below: str) -> str:
    # In brackets as a whole, or the 1 of 1½ would join its numerator.
    return f"({grouped(above)}/{grouped(below)})"


def root(term: str, degree: str = "") -> str:
    return f"√({term})" if degree.strip() in ("", "2") else f"({term})^(1/{grouped(degree)})"


def address(target: str, label: str) -> str:
    """What follows a link's label: nothing if the label already says it, or if it leads nowhere else."""
    target = target.strip()
    bare = re.sub(r"^(https?://|mailto:|tel:)", "", target).rstrip("/")
    if not bare or bare in label or re.match(r"#|javascript:|data:", target, re.IGNORECASE):
        return ""
    return f" ({target})"


def in_symbol_font(text: str, font: str) -> str:
    """Such fonts keep their ticks and signs at the codes of letters, or at those plus 0xF000."""
    if not (found := _SYMBOL_FONT.match(font)):
        return text.translate(_WITHOUT_FONT)
    name = re.sub(r" ?(\d)", r" \1", found[0])
    codes = (ord(char) - 0xF000 if "\uf000" <= char <= "\uf0ff" else ord(char) for char in text)
    return "".join(chr(dingbats.get((name, code), code)) for code in codes).translate(_COMMON_SIGNS)
