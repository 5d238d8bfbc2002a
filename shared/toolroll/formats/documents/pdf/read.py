"""The text and the tables of each page of a PDF."""

import threading
import time
from contextlib import ExitStack, closing
from dataclasses import dataclass

import pypdfium2
from pypdfium2 import raw

from toolroll.domain import limits
from toolroll.formats.documents import marks, refusals
from toolroll.formats.documents.pdf.annotations import form_of, read_annotations
from toolroll.formats.documents.pdf.grid import Grid
from toolroll.formats.documents.pdf.layout import carried_over, laid_out
from toolroll.formats.documents.pdf.overlay import overlaid
from toolroll.formats.documents.pdf.shapes import read_shapes
from toolroll.formats.documents.pdf.words import Upright, Word, read_words
from toolroll.formats.documents.tables import Block, text_of

# PDFium is not thread-safe, even between documents. Everything is closed before the lock is let go,
# so that no finaliser calls it from another thread.
_PDFIUM = threading.Lock()
# Small print fills a page several times over, but one page must not stand in for a whole library.
_MOST_CHARS = 4 * refusals.FILE_CHARS
# Each character of a page is in memory with its place, at about 300 bytes.
_MOST_PAGE_CHARS = 1_000_000
# The corners of rules and drawings, in the whole file.
_MOST_POINTS = 8_000_000
# Pages of maps can each take a second. Refuse while the step still has time to say so.
_MOST_SECONDS = 480
# Scanners stamp a page number or their own name on the picture.
_STAMP_CHARS = 30


@dataclass(frozen=True)
class Page:
    blocks: list[Block]
    is_scan: bool


@dataclass(frozen=True)
class Pdf:
    pages: list[Page]
    notes: list[str]


def read_pdf(content: bytes) -> Pdf:
    try:
        with _PDFIUM, closing(pypdfium2.PdfDocument(content)) as document, form_of(document) as form:
            return _Reader(document, form).read()
    except pypdfium2.PdfiumError as error:
        locked = error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY)
        raise (refusals.locked() if locked else refusals.damaged("PDF")) from error


class _Reader:
    def __init__(self, document: pypdfium2.PdfDocument, form: object) -> None:
        self._document, self._form = document, form
        self._chars = self._points = 0
        self._deadline = time.monotonic() + _MOST_SECONDS
        self._page_before: list[str | Grid] = []
        self._notes: dict[str, str] = {}

    def read(self) -> Pdf:
        document = self._document
        if document.get_formtype() == raw.FORMTYPE_XFA_FULL:
            raise refusals.dynamic_form()
        if len(document) > limits.FILE_PAGES:
            raise refusals.too_long(f"has {len(document):,} pages")
        if document.count_attachments():
            self._notes["attachments"] = "The files attached to it are left out."
        return Pdf([self._page(index) for index in range(len(document))], list(self._notes.values()))

    def _page(self, index: int) -> Page:
        if time.monotonic() >= self._deadline:
            raise refusals.too_slow()
        with closing(self._document[index]) as page:
            upright, words, chars = self._words(page)
            shapes = read_shapes(page, upright, with_paths=self._points < _MOST_POINTS)
            annotations = read_annotations(page, self._form, upright)
        self._points += shapes.points_read
        if self._points >= _MOST_POINTS:
            note = (
                f"It has so many drawings that rules and strike-outs after page {index + 1:,} are not read."
            )
            self._notes.setdefault("drawings", note)
        if annotations.has_comments:
            self._notes["comments"] = "Its comments are left out."
        printed = sum(len(word.text) + 1 for word in words) - 1
        # With no text at all, shapes count too: some printer drivers draw the letters.
        is_blank = not words and not annotations.values
        is_scan = (printed <= _STAMP_CHARS and shapes.has_picture) or (is_blank and shapes.has_paths)
        if is_blank:
            shapes.signs.clear()
        parts = carried_over(laid_out(overlaid(words, shapes, annotations), shapes), self._page_before)
        self._page_before = parts
        blocks: list[Block] = [part.table() if isinstance(part, Grid) else part for part in parts]
        if not is_blank:
            blocks += [marks.unread("picture")] * shapes.has_picture
            blocks += [marks.unread("drawing")] * shapes.has_drawing
        self._chars += max(chars, sum(len(text_of(block)) for block in blocks))
        return Page(blocks, is_scan)

    def _words(self, page: pypdfium2.PdfPage) -> tuple[Upright, list[Word], int]:
        with ExitStack() as layers:
            layer = layers.enter_context(closing(page.get_textpage()))
            if layer.count_chars() > min(_MOST_PAGE_CHARS, _MOST_CHARS - self._chars):
                raise refusals.too_long()
            upright = Upright.of(layer)
            if page.get_rotation() != upright.rotation:
                # PDFium sorts a line from left to right as it is shown, which is backwards if upside down.
                page.set_rotation(upright.rotation)
                layer = layers.enter_context(closing(page.get_textpage()))
            return upright, read_words(layer, upright, upright.box(*page.get_bbox())), layer.count_chars()
