"""Read a file into passages, or raise a `Failure` that tells its owner why not."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import PurePath

from toolroll.creation.passages import docx, html, markdown, outline, pdf, refusals
from toolroll.creation.passages.cutting import pieces
from toolroll.documents.content import as_text
from toolroll.tools.index import Passage


@dataclass(frozen=True)
class Extracted:
    passages: list[Passage]
    pages: int | None = None
    note: str | None = None


def extract(content: bytes, file_name: str) -> Extracted:
    if not content:
        raise refusals.empty()
    suffix = PurePath(file_name).suffix.lower()
    if suffix == ".pdf":
        extracted = _by_page(pdf.read(content))
    else:
        extracted = Extracted(list(outline.passages(_sections(content, suffix))))
    if not extracted.passages:
        raise refusals.empty()
    return extracted


def _sections(content: bytes, suffix: str) -> Iterable[outline.Section]:
    match suffix:
        case ".docx":
            return html.read(docx.as_html(content))
        case ".html" | ".htm" | ".xhtml":
            return html.read(as_text(content))
        case ".md" | ".markdown":
            return markdown.read(as_text(content))
        case ".txt" | ".text":
            text = as_text(content)
            outline.check_length(len(text))
            return [outline.Section(text)]
    raise refusals.unsupported()


def _by_page(pages: list[pdf.Page]) -> Extracted:
    passages = [Passage(piece, number) for number, page in enumerate(pages, 1) for piece in pieces(page.text)]
    scans = sum(page.is_scan for page in pages)
    if not scans:
        return Extracted(passages, len(pages))
    if not passages:
        raise refusals.scanned()
    note = (
        f"{scans:,} of {len(pages):,} pages {'is a scan' if scans == 1 else 'are scans'} with no text to "
        "search. To include them, run the PDF through text recognition (OCR) and upload it again."
    )
    return Extracted(passages, len(pages), note)
