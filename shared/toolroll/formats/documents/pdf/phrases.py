"""Words into phrases: stretches of one line with no gap as wide as that between two columns.

Distances are in ems, which is the size of the font.
"""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby, pairwise

from toolroll.formats.documents import marks
from toolroll.formats.documents.pdf.words import WORD_GAP, Word

_COLUMN_GAP = 0.8
# Where a PDF types its spaces, a narrower gap will do if it has none. PDFium does drop a few.
_UNTYPED_GAP = 0.45
_WIDEST_SPACE = 2
_WIDE_GAP = 2.5
_LIST_LABEL = re.compile(r"[^\w\s]|o|\(?(\d{1,3}|[a-zA-Z]|[ivxlIVXL]{1,6})[.)]|\d{1,2}(\.\d{1,2})+\.?")
_AMOUNT = re.compile(r"\W{0,3}\d[\d\s.,:/'-]*(\W{0,3}|\w{1,3})")


class Phrase:
    def __init__(self, words: list[Word]) -> None:
        self.words = words
        self.left, self.right = min([each.left for each in words]), max([each.right for each in words])
        largest = max(words, key=lambda word: word.size)
        self.base, self.size = largest.base, largest.size
        self.text = _text(words)

    @property
    def is_list_label(self) -> bool:
        return bool(_LIST_LABEL.fullmatch(self.text))

    @property
    def is_amount(self) -> bool:
        return bool(_AMOUNT.fullmatch(self.text))

    @property
    def is_wordy(self) -> bool:
        # The length is for scripts that have no spaces.
        return self.text.count(" ") >= 3 or self.right - self.left > 12 * self.size

    def is_beside(self, other: "Phrase") -> bool:
        return abs(self.base - other.base) < max(self.size, other.size) / 2


def types_spaces(words: list[Word]) -> bool:
    """TeX, for one, does not: it only moves on."""
    between = [word.after for before, word in pairwise(words) if before.base == word.base]
    return between.count("space") > len(words) / 10


def phrases(words: list[Word], *, typed_spaces: bool) -> Iterator[Phrase]:
    for line in _drawn_lines(words):
        gaps = [_gap(before, word) for before, word in pairwise(line)]
        spaces = [gap for gap, word in zip(gaps, line[1:], strict=True) if word.after != "nothing"]
        # Justified text stretches all the spaces of a line alike.
        is_stretched = len(spaces) > 2 and not any(word.text[:1].isdigit() for word in line)
        widest = max(_COLUMN_GAP, min(_WIDEST_SPACE, min(spaces) * 1.5) if is_stretched else 0)
        start = 0
        for index, gap in enumerate(gaps, 1):
            before, word = line[index - 1], line[index]
            limit = _UNTYPED_GAP if typed_spaces and word.after != "space" and not before.added else widest
            if gap > limit and not _belong_together(before, word, gap):
                yield Phrase(line[start:index])
                start = index
        yield Phrase(line[start:])


def _drawn_lines(words: list[Word]) -> Iterator[list[Word]]:
    line: list[Word] = []
    for word in words:
        if line and abs(word.base - line[-1].base) > 0.65 * max(word.size, line[-1].size):
            yield line
            line = []
        line.append(word)
    if line:
        yield line


def _gap(before: Word, word: Word) -> float:
    """Either way round, since Arabic and Hebrew run leftwards."""
    return max(word.left - before.right, before.left - word.right) / max(word.size, before.size)


def _belong_together(before: Word, word: Word, gap: float) -> bool:
    if before.text in (marks.TICKED, marks.UNTICKED):
        return gap < _WIDEST_SPACE and word.text[:1].isalnum()
    return word.added and before.text.endswith(":")


def _text(words: list[Word]) -> str:
    parts: list[tuple[bool, str]] = []
    for level, group in groupby(
        zip(_levels(words), [None, *words], words, strict=False), lambda each: each[0]
    ):
        run = [(_space(before, word), word) for _, before, word in group]
        if level:
            text = "".join(space + word.text for space, word in run).strip()
            written = (marks.raised if level > 0 else marks.lowered)(text, parts[-1][1] if parts else "")
            parts.append((run[0][1].struck, " " * (_gap_before(words, run[0][1]) > 0.2) + written))
            parts += [(False, word.link) for _, word in run if word.link]
            continue
        if parts and run[0][1].text[:1].isdigit():
            run[0] = " ", run[0][1]  # or it would join the power before it
        for space, word in run:
            parts.append((word.struck, space + word.text))
            if word.link:
                parts.append((False, word.link))
    runs = [
        (struck, "".join([text for _, text in run])) for struck, run in groupby(parts, lambda each: each[0])
    ]
    return "".join(marks.struck(text) if struck else text for struck, text in runs)


def _space(before: Word | None, word: Word) -> str:
    if before is None or word.after == "space":
        return " " * (before is not None)
    is_script = abs(word.size - before.size) > before.size / 10
    if word.after == "nothing" or is_script:
        return " " * (_gap(before, word) > WORD_GAP * 0.9 or before.added)
    return " "


def _gap_before(words: list[Word], word: Word) -> float:
    index = words.index(word)
    return _gap(words[index - 1], word) if index else 0


def _levels(words: list[Word]) -> list[int]:
    """1 for a superscript, -1 for a subscript."""
    levels, normal = [], words[0]
    if len(words) > 1 and normal.size < words[1].size * 0.9:  # A footnote starts with its number.
        normal = words[1]
    for word in words:
        rise = (normal.base - word.base) / normal.size
        is_smaller = normal.size * 0.4 < word.size < normal.size * 0.9
        touches = word.size <= normal.size and abs(word.left - normal.right) < WORD_GAP * normal.size
        level = 1 if rise > 0.2 and (is_smaller or touches) else -1 if rise < -0.08 and is_smaller else 0
        levels.append(0 if word.added else level)
        if not level and not word.added:
            normal = word
    return levels


def by_line(found: Iterable[Phrase]) -> list[list[Phrase]]:
    """As the eye sees them, whatever the order of drawing."""
    lines: list[list[Phrase]] = []
    for phrase in sorted(found, key=lambda each: each.base):
        if lines and phrase.is_beside(lines[-1][0]):
            lines[-1].append(phrase)
        else:
            lines.append([phrase])
    return [sorted(line, key=lambda each: each.left) for line in lines]


def cut_at_gutters(phrase: Phrase, gutters: list[tuple[float, float]]) -> list[Phrase]:
    """Cells may all but touch. The gap between them has no space in it, and the next row has it too."""
    cuts = [
        index
        for index, (before, word) in enumerate(pairwise(phrase.words), 1)
        if word.after != "space" and word.left - before.right > word.size / 4
        if any(start < word.left and abs(end - word.left) < word.size / 4 for start, end in gutters)
        or any(abs(start - before.right) < word.size / 4 and before.right < end for start, end in gutters)
    ]
    # Where no space is typed at all, prose would be cut wherever a word happened to line up.
    if not cuts or (len(phrase.words) > 5 and not any(word.after == "space" for word in phrase.words[1:])):
        return [phrase]
    return [Phrase(phrase.words[start:end]) for start, end in pairwise([0, *cuts, len(phrase.words)])]


def as_prose(found: list[Phrase]) -> str:
    parts = [each.text for each in found[:1]]
    for before, phrase in pairwise(found):
        is_far = max(phrase.left - before.right, before.left - phrase.right) > _WIDE_GAP * phrase.size
        if not phrase.is_beside(before):
            parts.append("\n")
        elif before.is_list_label or before.text.endswith(":"):
            parts.append(" ")
        else:
            parts.append(" | " if is_far or (before.text[-1:] + phrase.text[:1]).isdigit() else " ")
        parts.append(phrase.text)
    return "".join(parts)
