import io
import re
import zlib
from zipfile import BadZipFile

import pptx
import pytest
from python_calamine import CalamineError

from tests.endurance.parsers import mutation
from tests.endurance.parsers.test_tables import SAMPLES as SHEETS
from tests.rig import papers
from tests.rig.search import search
from toolroll.formats.attached.prepare import prepare_file
from toolroll.formats.documents.cutting import PASSAGE_BYTES, pieces, tidy
from toolroll.formats.documents.extract import extract
from toolroll.formats.documents.passage import Passage
from toolroll.search import index

MARKDOWN = (
    "---\ntitle: Help\n---\n# Returns\n\nFree for *30* days. "
    "See [this](https://shop.example/a) ![a mug](m.png).\n\n"
    "Sizes\n-----\n| Size | Price |\n|:--|--:|\n| S | ~~4~~ 3 |\n\n1. One\n   - [x] Two\n\n> Note[^1]\n\n"
    "```py\n# code\n```\n<details><summary>More</summary>H<sub>2</sub>O</details>\n\n[^1]: Really.\n"
)
TAGS = [
    "<table>",
    "<tr>",
    "<td colspan=3>",
    "<th rowspan=0>",
    "</table>",
    "<ol start=9 type=i reversed>",
    "<li value=4>",
]
TAGS += [
    "<ol type=a>",
    "<h2>",
    "<del>",
    "<sup>",
    "<pre>",
    "<dl><dt>",
    "<select><option>",
    "<input type=checkbox checked>",
]
TAGS += [
    "<svg>",
    "<math>",
    "<template>",
    "<frameset>",
    "<style>.a{text-decoration:line-through}</style>",
    "<!--",
]
ROWS = [["Item", "Size", "Price"], ["Mug", "", "4.50"], ["Cup", "Large", "3"], ["Jug", "Small", "12"]]
OPERATORS = [
    " q ",
    " Q ",
    " 0 1 -1 0 0 0 cm ",
    " 0 0 0 0 0 0 Tm ",
    " 0 Tz ",
    " 3 Tr ",
    " re f ",
    " 1 g ",
    " 9 Ts ",
]
OPERATORS += [
    " BT ",
    " ET ",
    " W n ",
    " 40 700 m 400 700 l S ",
    " 99999 99999 l S ",
    " -1 0 0 -1 600 800 cm ",
]
NOTES = (
    "/Rotate 90 /CropBox [0 0 612 792] /Annots [<< /Subtype /StrikeOut /Rect [40 740 200 756] "
    "/QuadPoints [40 756 200 756 40 740 200 740] >> << /Subtype /Widget /FT /Tx /T (Name) /V (Ana) "
    "/Rect [40 600 200 620] >> << /Subtype /Link /Rect [40 724 90 740] "
    "/A << /S /URI /URI (https://shop.example/) >> >> "
    "<< /Subtype /FreeText /Contents (Paid) /Rect [300 700 400 720] >>]"
)
DAMAGED = (CalamineError, BadZipFile, zlib.error, EOFError, RuntimeError)


def reader_of(name):
    def check(content):
        for passage in extract(content, name).passages:
            assert passage.text.strip()
            assert len(passage.text.encode()) <= PASSAGE_BYTES
            (passage.heading or "").encode()

    return check


def deck():
    slides = (made := pptx.Presentation()).slides
    first = slides.add_slide(made.slide_layouts[1])
    first.shapes.title.text, first.placeholders[1].text = "Returns", "Free\nFor 30 days"
    first.notes_slide.notes_text_frame.text = "Say so."
    shapes = slides.add_slide(made.slide_layouts[5]).shapes
    for row, texts in zip(shapes.add_table(4, 3, 0, 0, 900, 900).table.rows, ROWS, strict=True):
        for cell, text in zip(row.cells, texts, strict=True):
            cell.text = text
    shapes.add_group_shape().shapes.add_textbox(0, 0, 9, 9).text = "Grouped"
    made.save(saved := io.BytesIO())
    return saved.getvalue()


def test_markdown(fuzz):
    fuzz(lambda c: mutation.encoded(c, mutation.text(c, MARKDOWN, TAGS)), reader_of("a.md"))


def test_html(fuzz):
    page = papers.sample("shop.html").decode()
    fuzz(lambda c: mutation.encoded(c, mutation.text(c, page, TAGS)), reader_of("a.html"))


def test_docx(fuzz):
    names = ["merged-cells", "libreoffice", "numbered", "equation", "check-boxes"]
    files = [papers.sample(f"{name}.docx") for name in names]
    fuzz(
        lambda c: mutation.archive(c, c.choice(files), r"word/(document|numbering)\.xml"),
        reader_of("a.docx"),
        0.5,
    )


def test_pptx(fuzz):
    file = deck()
    fuzz(lambda c: mutation.archive(c, file, r"slides/"), reader_of("a.pptx"), 0.5)


def test_sheets_of_questions(fuzz):
    sheet = 'FAQ\nQuestion,Answer,Topic\nReturns?,"Free, for 30 days",Shop\nDelivery?,Two days,\n'
    fuzz(lambda c: mutation.encoded(c, mutation.text(c, sheet)), reader_of("a.csv"), 0.5)


def test_pdf_layout(fuzz):
    def make(chance):
        drawing = papers.drawn_table(ROWS, ruled=chance.random() < 0.5, by_column=chance.random() < 0.3)
        for _ in range(chance.randrange(6)):
            x, y, size = (
                chance.randrange(40, 400),
                chance.randrange(680, 760),
                chance.choice([0.1, 6, 10, 40]),
            )
            drawing += papers.text_at(x, y, chance.choice(["Two words", "re-", "1", " ", "•"]), size)
        pages = [
            mutation.text(chance, drawing.decode(), OPERATORS).encode() for _ in range(chance.randint(1, 3))
        ]
        return papers.pdf_of(pages, entries=mutation.text(chance, NOTES) if chance.random() < 0.5 else "")

    fuzz(make, reader_of("a.pdf"))


def test_damaged_pdf(fuzz):
    files = [papers.sample(f"{name}.pdf") for name in ("filled-form", "sparse-table", "pypdf-split-form")]
    fuzz(lambda c: mutation.binary(c, c.choice(files)), reader_of("a.pdf"), 0.25)


@pytest.mark.parametrize("kind", ["xlsx", "ods", "docx"])
def test_an_attachment_is_read_or_only_named(fuzz, kind):
    """The reading process turns the libraries' own refusals into `unreadable_file`."""
    file = papers.sample("numbered.docx") if kind == "docx" else (SHEETS / f"shop.{kind}").read_bytes()

    def check(content):
        prepare_file("a", content).model_dump_json()

    fuzz(lambda c: mutation.archive(c, file, "sheet|content|document"), check, 0.25, DAMAGED)


def test_cutting_into_passages_loses_no_letter(fuzz):
    def check(blocks):
        cut = list(pieces(blocks))
        assert all(0 < len(piece.encode()) <= PASSAGE_BYTES for piece in cut)
        assert "".join("".join(cut).split()) == "".join("".join(map(tidy, blocks)).split())

    fuzz(
        lambda c: [mutation.text(c, MARKDOWN * c.choice([1, 12])) for _ in range(c.randint(1, 3))],
        check,
        1,
        (),
    )


def test_an_index_finds_what_it_holds_and_keeps_nothing_of_what_was_dropped(fuzz, tmp_path):
    paths = (tmp_path / f"index{number}" for number in range(10**9))

    def make(chance):
        texts = [tidy(mutation.text(chance, MARKDOWN)) for _ in range(chance.randint(1, 6))]
        return [(chance.choice("abc"), text) for text in texts], mutation.text(
            chance, 'free "30" OR días* -NEAR('
        )

    def check(given):
        (puts, query), path, latest = given, next(paths), {}
        for number, (file, text) in enumerate(puts):
            latest[file] = f"marker{number}x"
            index.put_file(path, file, file, [Passage(f"{latest[file]} {text}", heading=text[:20])])
        latest.pop("c", None)
        index.keep_only(path, latest)
        assert set(re.findall(r"marker\dx", path.read_text("latin-1"))) == set(latest.values())
        assert {hit.file for hit in search(path, None, query)} <= latest.keys()
        assert all(search(path, None, word)[0].file == file for file, word in latest.items())
        path.unlink()

    fuzz(make, check, 0.25, ())
