"""A Word document as HTML, with its tables and footnotes, and with tracked changes accepted."""

import io
from xml.parsers import expat
from zipfile import ZipFile

import mammoth

from toolroll.creation.passages import refusals
from toolroll.creation.passages.outline import check_length
from toolroll.documents.content import check_unpacked_size
from toolroll.documents.problems import Failure

# Word keeps both encrypted documents and the old .doc format in this container, and not in a zip.
_COMPOUND_FILE = b"\xd0\xcf\x11\xe0"
_ENCRYPTED = "EncryptedPackage".encode("utf-16-le")
# mammoth holds the whole tree in memory, at more than a kilobyte an element.
_MOST_ELEMENTS = 400_000


def as_html(content: bytes) -> str:
    if content.startswith(_COMPOUND_FILE):
        raise refusals.locked() if _ENCRYPTED in content else refusals.unsupported()
    try:
        check_unpacked_size(content)
        _check_length(content)
        converted = mammoth.convert_to_html(
            io.BytesIO(content),
            style_map="p[style-name='Title'] => h1:fresh",
            include_embedded_style_map=False,
            convert_image=lambda image: [],
        )
    except Failure:
        raise
    except Exception as error:  # mammoth has no error of its own: a broken file raises whatever it trips.
        raise refusals.damaged("Word document (.docx)") from error
    return str(converted.value)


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
