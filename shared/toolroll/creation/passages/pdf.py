"""The text of each page of a PDF."""

import re
import threading
from contextlib import closing
from dataclasses import dataclass

import pypdfium2
from pypdfium2 import raw

from toolroll.creation.passages import refusals
from toolroll.creation.passages.cutting import tidy
from toolroll.documents import limits

# PDFium is not thread-safe, even between documents. Everything is closed before the lock is let go,
# so that no finaliser calls it from another thread.
_PDFIUM = threading.Lock()
# Small print fills a page several times over, but one page must not stand in for a whole library.
_MOST_CHARS = 4 * refusals.FILE_CHARS
# Scanners stamp a page number or their own name on the picture.
_STAMP_CHARS = 30


@dataclass(frozen=True)
class Page:
    text: str
    is_scan: bool


def read(content: bytes) -> list[Page]:
    try:
        with _PDFIUM, closing(pypdfium2.PdfDocument(content)) as document:
            return _pages(document)
    except pypdfium2.PdfiumError as error:
        locked = error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY)
        raise (refusals.locked() if locked else refusals.damaged("PDF")) from error


def _pages(document: pypdfium2.PdfDocument) -> list[Page]:
    if len(document) > limits.FILE_PAGES:
        raise refusals.too_long(f"has {len(document):,} pages")
    pages, chars = [], 0
    for number in range(len(document)):
        with closing(document[number]) as page, closing(page.get_textpage()) as layer:
            chars += layer.count_chars()
            if chars > _MOST_CHARS:
                raise refusals.too_long()
            # PDFium marks a hyphen that ends a line. It is kept as printed, since it may be a real one.
            text = tidy(re.sub("[\x02\ufffe]", "-\n", layer.get_text_bounded()))
            pages.append(Page(text, _is_scan(page, text)))
    return pages


def _is_scan(page: pypdfium2.PdfPage, text: str) -> bool:
    if len(text) > _STAMP_CHARS:
        return False
    # With no text at all, shapes count too: some printer drivers draw the letters.
    kinds = [raw.FPDF_PAGEOBJ_IMAGE] if text else [raw.FPDF_PAGEOBJ_IMAGE, raw.FPDF_PAGEOBJ_PATH]
    return any(True for _ in page.get_objects(filter=kinds))
