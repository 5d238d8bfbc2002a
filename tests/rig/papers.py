"""Small but real PDF and Word files, written without the libraries that read them."""

import io
import textwrap
import zipfile
from pathlib import Path
from xml.sax.saxutils import escape

SCAN = "<a picture of a page>"

_OFFICE = "http://schemas.openxmlformats.org"
_RELATED = f"{_OFFICE}/officeDocument/2006/relationships"
_WORD = (
    f'xmlns:w="{_OFFICE}/wordprocessingml/2006/main" xmlns:m="{_OFFICE}/officeDocument/2006/math" '
    f'xmlns:r="{_RELATED}" xmlns:mc="{_OFFICE}/markup-compatibility/2006" '
    f'xmlns:wp="{_OFFICE}/drawingml/2006/wordprocessingDrawing" xmlns:a="{_OFFICE}/drawingml/2006/main" '
    'xmlns:v="urn:schemas-microsoft-com:vml"'
)


def pdf(pages: list[str], *, locked: bool = False) -> bytes:
    """A page for each text, in Windows-1252. A line that is `SCAN` is a picture, and "" is a blank page."""
    return pdf_of([_drawing(page) for page in pages], locked=locked)


def pdf_of(pages: list[bytes], *, locked: bool = False, entries: str = "") -> bytes:
    """A page for each content stream. `entries` go into each page's dictionary."""
    kids = " ".join(f"{5 + 2 * number} 0 R" for number in range(len(pages)))
    objects = [
        b"<< /Type /Catalog /Pages 2 0 R >>",
        f"<< /Type /Pages /Kids [{kids}] /Count {len(pages)} >>".encode(),
        b"<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica /Encoding /WinAnsiEncoding >>",
        b"<< /Filter /Standard /V 1 /R 2 /P -4 /O <%b> /U <%b> >>" % (b"ab" * 32, b"cd" * 32),
    ]
    for drawing in pages:
        objects.append(
            b"<< /Type /Page /Parent 2 0 R /MediaBox [0 0 612 792] /Contents %d 0 R "
            b"/Resources << /Font << /F 3 0 R >> >> %b >>" % (len(objects) + 2, entries.encode())
        )
        objects.append(b"<< /Length %d >>\nstream\n%b\nendstream" % (len(drawing), drawing))
    body, table = bytearray(b"%PDF-1.4\n"), bytearray(b"0000000000 65535 f \n")
    for number, each in enumerate(objects, 1):
        table += b"%010d 00000 n \n" % len(body)
        body += b"%d 0 obj\n%b\nendobj\n" % (number, each)
    size, lock = len(objects) + 1, b"/Encrypt 4 0 R /ID [<00> <00>]" if locked else b""
    trailer = b"trailer\n<< /Size %d /Root 1 0 R %b >>\nstartxref\n%d\n%%%%EOF\n" % (size, lock, len(body))
    return b"%bxref\n0 %d\n%b%b" % (bytes(body), size, bytes(table), trailer)


def _drawing(page: str) -> bytes:
    picture = b"q 612 0 0 792 0 0 cm BI /W 1 /H 1 /BPC 8 /CS /G ID x EI Q\n" if SCAN in page else b""
    lines = [line for each in page.replace(SCAN, "").splitlines() for line in textwrap.wrap(each, 110)]
    shown = " ".join(f"<{line.encode('cp1252').hex()}> Tj T*" for line in lines)
    return picture + f"BT /F 8 Tf 10 TL 36 760 Td {shown} ET".encode()


def text_at(x: float, y: float, text: str, size: float = 10) -> bytes:
    return f"BT /F {size} Tf {x} {y} Td <{text.encode('cp1252').hex()}> Tj ET\n".encode()


def drawn_table(rows: list[list[str]], *, ruled: bool = False, by_column: bool = False) -> bytes:
    """A content stream, with columns 90 points wide and rows 16 high."""
    cells = [(x, y, cell) for y, row in enumerate(rows) for x, cell in enumerate(row)]
    return b"".join(
        (text_at(44 + 90 * x, 744 - 16 * y, cell) if cell else b"")
        + (b"%d %d 90 16 re S\n" % (40 + 90 * x, 740 - 16 * y) if ruled else b"")
        for x, y, cell in (sorted(cells) if by_column else cells)
    )


def docx(paragraphs: list[str]) -> bytes:
    """A paragraph that starts with "# " is a heading, and one with " | " is a table, a row to a line."""
    return docx_of("".join(map(_block, paragraphs)))


def docx_of(body: str, *, styles: str = "", link: str = "https://shop.example/", **others: str) -> bytes:
    """`others` are more parts, such as `header2`. Their ids, like that of `link`, are their names."""
    relationships = f'<Relationships xmlns="{_OFFICE}/package/2006/relationships">{{}}</Relationships>'
    linked = f'<Relationship Id="link" Type="{_RELATED}/hyperlink" Target="{link}" TargetMode="External"/>'
    kinds = {name: name.rstrip("0123456789") for name in others}
    related = "".join(
        f'<Relationship Id="{name}" Type="{_RELATED}/{kind}" Target="{name}.xml"/>'
        for name, kind in kinds.items()
    )
    parts = {
        "[Content_Types].xml": (
            f'<Types xmlns="{_OFFICE}/package/2006/content-types">'
            '<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"'
            '/><Override PartName="/word/document.xml" ContentType="application/'
            'vnd.openxmlformats-officedocument.wordprocessingml.document.main+xml"/></Types>'
        ),
        "_rels/.rels": (
            f'<Relationships xmlns="{_OFFICE}/package/2006/relationships"><Relationship Id="rId1" '
            f'Type="{_OFFICE}/officeDocument/2006/relationships/officeDocument" Target="word/document.xml"/>'
            "</Relationships>"
        ),
        "word/document.xml": f"<w:document {_WORD}><w:body>{body}</w:body></w:document>",
        # The id that Word gives this style in Spanish. Only its name is the same everywhere.
        "word/styles.xml": (
            f'<w:styles {_WORD}><w:style w:type="paragraph" w:styleId="Ttulo1">'
            f'<w:name w:val="heading 1"/></w:style>{styles}</w:styles>'
        ),
        "word/_rels/document.xml.rels": relationships.format(linked + related),
    }
    for name, kind in kinds.items():
        root = {"header": "hdr", "footer": "ftr"}.get(kind, kind)
        parts[f"word/{name}.xml"] = f"<w:{root} {_WORD}>{others[name]}</w:{root}>"
        parts[f"word/_rels/{name}.xml.rels"] = relationships.format(linked.replace(link, link + name))
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, part in parts.items():
            archive.writestr(name, part)
    return packed.getvalue()


def _block(text: str) -> str:
    if " | " in text:
        rows = (
            "".join(f"<w:tc>{_block(cell)}</w:tc>" for cell in row.split(" | ")) for row in text.splitlines()
        )
        return "<w:tbl>" + "".join(f"<w:tr>{row}</w:tr>" for row in rows) + "</w:tbl>"
    style = '<w:pPr><w:pStyle w:val="Ttulo1"/></w:pPr>' if text.startswith("# ") else ""
    return f'<w:p>{style}<w:r><w:t xml:space="preserve">{escape(text.removeprefix("# "))}</w:t></w:r></w:p>'


def sample(name: str) -> bytes:
    """A file that a real program wrote. The folder's README says which."""
    return (Path(__file__).parents[1] / "formats" / "documents" / "samples" / name).read_bytes()
