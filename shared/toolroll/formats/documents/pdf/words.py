"""The words of a page in the order in which they were drawn, each with its place."""

import ctypes
import math
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import repeat
from operator import sub
from typing import Literal, NamedTuple

import pypdfium2
from pypdfium2 import raw

from toolroll.formats.documents import marks

# PDFium marks a hyphen that ends a line, and puts no break after it.
_TOKEN = re.compile(r"[^\s\x02\ufffe]+[\x02\ufffe]?|[\x02\ufffe]")
_PRIVATE = re.compile("[\uf020-\uf0ff]")
_FAR = 1e9  # points. A number in a file can be too large for PDFium, which then gives infinity.
_SAMPLES = 25
# The narrowest space, as a share of the font's size.
WORD_GAP = 0.17

# What comes before a word: a space character, a gap that PDFium takes for one, or neither.
Parting = Literal["space", "distance", "nothing"]


class Box(NamedTuple):
    """As the page is read: x grows to the right, and y downwards."""

    left: float
    top: float
    right: float
    bottom: float

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.bottom - self.top

    def holds(self, x: float, y: float) -> bool:
        return self.left <= x <= self.right and self.top <= y <= self.bottom


@dataclass(slots=True, eq=False)
class Word:
    text: str
    left: float
    right: float
    base: float
    size: float
    after: Parting = "space"
    struck: bool = False
    link: str = ""
    # A form's value, a mark or a watermark: it lies over the page, and is no part of a line that wrapped.
    added: bool = False

    @property
    def middle(self) -> tuple[float, float]:
        return (self.left + self.right) / 2, self.base - self.size / 3


def laid_over(text: str, box: Box) -> Word:
    """On the first line of the box."""
    height = min(box.height, 22)
    size = max(min(height, 11), 4)
    right = min(box.right, box.left + size * len(text) / 2)
    return Word(text, box.left, right, box.top + height / 2 + size / 3, size, added=True)


@dataclass(frozen=True)
class Upright:
    """Turns the page so that most of its text runs from left to right, whatever its /Rotate says."""

    cos: int
    sin: int

    @classmethod
    def of(cls, layer: pypdfium2.PdfTextPage) -> "Upright":
        count, matrix = layer.count_chars(), raw.FS_MATRIX()
        turns = Counter({0: 0})
        for index in range(0, count, count // _SAMPLES + 1):
            if not raw.FPDFText_IsGenerated(layer, index) and raw.FPDFText_GetMatrix(layer, index, matrix):
                angle = math.atan2(matrix.b, matrix.a)
                turns[0 if math.isnan(angle) else round(angle / (math.pi / 2)) % 4] += 1
        return cls(*((1, 0), (0, 1), (-1, 0), (0, -1))[turns.most_common(1)[0][0]])

    @property
    def rotation(self) -> int:
        """The /Rotate that shows the page this way up."""
        return round(math.degrees(math.atan2(self.sin, self.cos))) % 360

    def point(self, x: float, y: float) -> tuple[float, float]:
        return x * self.cos + y * self.sin, x * self.sin - y * self.cos

    def box(self, left: float, bottom: float, right: float, top: float) -> Box:
        left, bottom, right, top = (max(-_FAR, min(each, _FAR)) for each in (left, bottom, right, top))
        (x1, y1), (x2, y2) = self.point(left, bottom), self.point(right, top)
        return Box(min(x1, x2), min(y1, y2), max(x1, x2), max(y1, y2))


def read_words(layer: pypdfium2.PdfTextPage, upright: Upright, page: Box) -> list[Word]:
    return [
        word
        for word in _Characters(layer, upright).words()
        if word.right >= page.left and word.left <= page.right
        if word.base >= page.top and word.base - word.size <= page.bottom
    ]


def _add(words: list[Word], word: Word, gap: float) -> None:
    if word.after == "nothing" and words:
        last = words[-1]
        is_level = abs(word.base - last.base) < word.size / 20 and abs(word.size - last.size) < word.size / 20
        if is_level and max(word.left - last.right, last.left - word.right) <= gap:
            last.text += word.text
            last.left, last.right = min(last.left, word.left), max(last.right, word.right)
            return
    words.append(word)


class _Characters:
    def __init__(self, layer: pypdfium2.PdfTextPage, upright: Upright) -> None:
        self._layer, self._upright = layer.raw, upright
        self._matrix, self._x, self._y = raw.FS_MATRIX(), ctypes.c_double(), ctypes.c_double()
        # These two calls for each character are most of the time that a PDF takes, hence `map`.
        indexes = range(layer.count_chars())
        codes = map(raw.FPDFText_GetUnicode, repeat(self._layer), indexes)
        self._text = "".join([chr(code) if code <= 0x10FFFF else "\ufffd" for code in codes])
        boxes = (raw.FS_RECTF * len(indexes))()
        sum(map(raw.FPDFText_GetLooseCharBox, repeat(self._layer), indexes, boxes))
        flat: Sequence[float] = memoryview(bytes(boxes)).cast("f").tolist()
        edges = [flat[side::4] for side in range(4)]
        # Left, top, right and bottom, as they lie after turning.
        turn = {(1, 0): 0, (0, 1): 3, (-1, 0): 2, (0, -1): 1}[upright.cos, upright.sin]
        across, down = upright.cos + upright.sin, upright.sin - upright.cos
        self._left, self._top, self._right, self._bottom = (
            [edge * sign for edge in edges[(side + turn) % 4]]
            for side, sign in enumerate((across, down, across, down))
        )

    def words(self) -> list[Word]:
        words: list[Word] = []
        slanted = None
        for token in _TOKEN.finditer(self._text):
            start, end = token.span()
            if (size := self._size(start)) is None:
                slanted = self._slanted(start, end, slanted)
                words.append(slanted)
                continue
            slanted = None
            after = self._parting(start)
            gap = self._letter_gap(start, end, size)
            for cut in self._breaks(start, end, gap, size / 10):
                raw.FPDFText_GetCharOrigin(self._layer, start, self._x, self._y)
                base = self._upright.point(self._x.value, self._y.value)[1]
                left, right = min(self._left[start:cut]), max(self._right[start:cut])
                _add(words, Word(self._spelling(start, cut), left, right, base, size, after), gap)
                if cut < end:
                    start, after, size = cut, "nothing", self._size(cut) or size
        return words

    def _parting(self, start: int) -> Parting:
        # PDFium's line breaks say nothing. It takes a sparse table for vertical writing, and then breaks
        # the line after each letter.
        if not start or self._text[start - 1] in "\r\n\x02\ufffe":
            return "nothing"
        return "distance" if raw.FPDFText_IsGenerated(self._layer, start - 1) else "space"

    def _letter_gap(self, start: int, end: int, size: float) -> float:
        """The widest gap inside a word. It is wider in a heading whose letters are all spaced out."""
        gap = size * WORD_GAP
        if end - start < 4 or self._left[start + 1] - self._right[start] < gap / 2:
            return gap
        return gap + max(min(map(sub, self._left[start + 1 : end], self._right[start : end - 1])), 0)

    def _size(self, index: int) -> float | None:
        """None for text that runs another way than the page's."""
        raw.FPDFText_GetMatrix(self._layer, index, self._matrix)
        along, aside = self._upright.point(self._matrix.a, self._matrix.b)
        if abs(aside) > abs(along) / 5:
            return None
        height = self._bottom[index] - self._top[index]
        size = raw.FPDFText_GetFontSize(self._layer, index) * math.hypot(self._matrix.c, self._matrix.d)
        # Bitmap fonts state a size in units of their own.
        return float(size if height / 4 < size < height * 4 else max(height, 1))

    def _breaks(self, start: int, end: int, gap: float, shift: float) -> list[int]:
        """PDFium runs a power into its number, and sometimes one cell into the next."""
        left, right, bottom, top = self._left, self._right, self._bottom, self._top
        return [
            *(
                index
                for index in range(start + 1, end)
                if left[index] - right[index - 1] > gap
                or left[index - 1] - right[index] > gap
                or abs(bottom[index] - bottom[index - 1]) > shift
                or abs(top[index] - top[index - 1]) > shift
                if not "\udc00" <= self._text[index] <= "\udfff"
            ),
            end,
        ]

    def _slanted(self, start: int, end: int, before: Word | None) -> Word:
        """A sideways heading or a watermark. All its words take the first one's place, to stay together."""
        left, right, bottom = self._left[start], self._right[start], self._bottom[start]
        if before and start > 1 and abs(self._left[start - 2] - left) < 2 * before.size:
            left, right, bottom = before.left, before.right, before.base
        return Word(
            self._spelling(start, end), left, right, bottom, max(min(right - left, 12), 1), added=True
        )

    def _spelling(self, start: int, end: int) -> str:
        text = self._text[start:end]
        if end - start == 1 or (not text.isascii() and _PRIVATE.search(text)):
            name = ctypes.create_string_buffer(128)
            raw.FPDFText_GetFontInfo(self._layer, start, name, len(name), None)
            font = name.value.decode(errors="replace").rpartition("+")[2]
            # PDFium knows the Symbol font's own encoding, but not those of Wingdings.
            if "dings" in font or _PRIVATE.search(text):
                text = marks.in_symbol_font(text, font)
        if not text.isascii():
            text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
        # The hyphen is kept as printed, since it may be a real one.
        return text.replace("\x02", "-").replace("\ufffe", "-")
