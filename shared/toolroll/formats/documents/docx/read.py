"""A Word document as HTML, with its tables and footnotes, and with tracked changes accepted."""

import io
import re
from collections.abc import Iterator
from xml.etree.ElementTree import Element
from xml.parsers import expat
from zipfile import ZipFile

import mammoth

from toolroll.domain.problems import Failure
from toolroll.formats.content import check_unpacked_size
from toolroll.formats.documents import marks, refusals
from toolroll.formats.documents.docx.parts import Package, R, W, holding, run, switch
from toolroll.formats.documents.docx.rewriting import Rewriter
from toolroll.formats.documents.outline import check_length

# Word keeps both encrypted documents and the old .doc format in this container, and not in a zip.
_COMPOUND_FILE = b"\xd0\xcf\x11\xe0"
_ENCRYPTED = "EncryptedPackage".encode("utf-16-le")
# mammoth holds the whole tree in memory, at more than a kilobyte an element.
_MOST_ELEMENTS = 400_000
_LINK_BACK = re.compile(r'<a href="#(foot|end)note-ref-[^"]*">↑</a>')


def read_docx(content: bytes) -> tuple[str, list[str]]:
    """The HTML, and notes on what was left out."""
    if content.startswith(_COMPOUND_FILE):
        raise refusals.locked() if _ENCRYPTED in content else refusals.unsupported()
    try:
        check_unpacked_size(content)
        _check_length(content)
        with ZipFile(io.BytesIO(content)) as archive:
            return _converted(Package(archive))
    except Failure:
        raise
    except Exception as error:  # mammoth has no error of its own: a broken file raises whatever it trips.
        raise refusals.damaged("Word document (.docx)") from error


def _converted(package: Package) -> tuple[str, list[str]]:
    rewriter = Rewriter(package)
    footnotes = [name for kind in ("footnotes", "endnotes") for name in package.related(package.main, kind)]
    for name in (package.main, *footnotes):
        rewriter.rewrite(package.part(name))
    package.part(package.main).findall(f"{W}body")[0][:0] = list(_margins(package, rewriter))
    # Without the numbering part, mammoth makes no lists of its own out of paragraphs that now have numbers.
    converted = mammoth.convert_to_html(
        package.packed([package.main, *footnotes, *package.related(package.main, "styles")]),
        style_map="p[style-name='Title'] => h1:fresh",
        include_embedded_style_map=False,
    )
    notes = []
    if len(package.only("comments")):
        notes.append("Its comments are left out.")
    if rewriter.found_hidden_text:
        notes.append("Its hidden text is left out.")
    return _LINK_BACK.sub("", converted.value), notes


def _margins(package: Package, rewriter: Rewriter) -> Iterator[Element]:
    """The headers and footers that are shown, each once."""
    seen = set()
    for kind, name in dict.fromkeys(_shown_margins(package)):
        part = package.part(name)
        rewriter.rewrite(part)
        # They move to the main part, where the ids of their links would mean something else.
        targets = {each.get("Id"): each.get("Target", "") for each in package.relationships(name)}
        for link in part.iter(f"{W}hyperlink"):
            link.append(run(marks.address(targets.get(link.attrib.pop(f"{R}id", None), ""), _words(link))))
        words = _words(part).strip()
        is_page_number = words.isdigit() and len(words) < 5
        if marks.has_words(words) and words not in seen and not is_page_number:
            seen.add(words)
            yield holding("p", run(f"Page {kind}:"))
            yield from part


def _shown_margins(package: Package) -> Iterator[tuple[str, str]]:
    """Word keeps a first-page or even-page header after it has been switched off."""
    paths = {each.get("Id"): package.path(package.main, each) for each in package.relationships(package.main)}
    sections = list(package.part(package.main).iter(f"{W}sectPr"))
    shown = {
        "default": True,
        "first": any(switch(section, "titlePg") for section in sections),
        "even": switch(package.only("settings"), "evenAndOddHeaders"),
    }
    for kind in ("header", "footer"):
        present = package.related(package.main, kind)
        for reference in (each for section in sections for each in section.findall(f"{W}{kind}Reference")):
            path = paths.get(reference.get(f"{R}id"), "")
            if path in present and shown.get(reference.get(f"{W}type", "default")):
                yield kind, path


def _words(element: Element) -> str:
    return "".join(each.text or "" for each in element.iter(f"{W}t"))


def _check_length(content: bytes) -> None:
    """Count in a stream, so that a huge document is refused before it is loaded."""
    chars = elements = 0

    def count_text(text: str) -> None:
        nonlocal chars
        chars += len(text.strip())
        check_length(chars)

    def count_element(name: str) -> None:
        nonlocal elements
        elements += 1
        if elements > _MOST_ELEMENTS:
            raise refusals.too_intricate()

    with ZipFile(io.BytesIO(content)) as archive:
        for name in archive.namelist():
            if name.startswith("word/") and name.endswith(".xml"):
                parser = expat.ParserCreate()
                parser.CharacterDataHandler, parser.EndElementHandler = count_text, count_element
                with archive.open(name) as part:
                    parser.ParseFile(part)
