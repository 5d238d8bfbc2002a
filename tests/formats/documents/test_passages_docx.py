import io
import zipfile

import pytest

from tests.rig.papers import docx_of, sample
from toolroll.formats.documents.extract import extract


def lines(content):
    passages = extract(content, "a.docx").passages
    return [line for passage in passages for line in passage.text.splitlines() if line]


def run(text, formatting=""):
    return f'<w:r><w:rPr>{formatting}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def paragraph(text, settings=""):
    return f"<w:p><w:pPr>{settings}</w:pPr>{run(text)}</w:p>"


def cell(text, settings=""):
    return f"<w:tc><w:tcPr>{settings}</w:tcPr>{paragraph(text)}</w:tc>"


def item(list_id, depth=0, settings=""):
    return paragraph(
        "x", f'<w:numPr><w:ilvl w:val="{depth}"/><w:numId w:val="{list_id}"/></w:numPr>{settings}'
    )


def level(depth, kind, pattern, settings="", start=1):
    return (
        f'<w:lvl w:ilvl="{depth}"><w:start w:val="{start}"/><w:numFmt w:val="{kind}"/>'
        f'<w:lvlText w:val="{pattern}"/>{settings}</w:lvl>'
    )


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("merged-cells.docx", ["Zone | Fee | Days", "Austria | 9 | 3", "Belgium | 9 | 5"]),
        ("check-boxes.docx", ["Your cover includes:", "☒ Theft", "☐ Water damage"]),
        ("equation.docx", ["The late fee is 2×days euros."]),
        (
            "numbered.docx",
            [
                "1. Returns are free.",
                "2. Sale goods cannot be returned.",
                "3. Clause 2 does not apply to members.",
            ],
        ),
    ],
)
def test_structure_that_carries_meaning_is_kept(name, expected):
    assert lines(sample(name)) == expected


@pytest.mark.parametrize("name", ["python-docx.docx", "libreoffice.docx"])
def test_terms_read_as_they_are_shown(name):
    passages = extract(sample(name), name).passages
    assert [passage.heading for passage in passages] == [None, "Article 1 Returns", "Article 2 Fees"]
    assert lines(sample(name)) == [
        *("Page header:", "Prices valid for 2027", "Page footer:", "Call 0800 123"),
        *("1.1 Returns are free", "(a) for members", "i. in Austria", "ii. in Belgium", "(b) for staff"),
        *("1.2 Sale goods stay sold", "2.1 Fees are due at once"),
        *("Zone | Fee | Days", "Austria | 9 | 3", "Belgium | 9 | 5", "Croatia | On request | On request"),
        *("A rug of 4 m² costs ~~120~~ ~~110~~ 90 euros.", "The fee is ((a+b)/2)+x^3+√(y)"),
        *("☒ Theft", "☐ Flood", "Size: Large", "☑ Fire ☐ Hail"),
        *("1. Pack it", "2. Send it", "- No cash", "[picture]"),
    ]


def test_strict_open_xml_reads_the_same():
    strict = io.BytesIO()
    with (
        zipfile.ZipFile(io.BytesIO(sample("numbered.docx"))) as usual,
        zipfile.ZipFile(strict, "w") as archive,
    ):
        for name in usual.namelist():
            xml = usual.read(name).replace(b"wordprocessingml/2006/main", b"wordprocessingml/main")
            archive.writestr(
                name, xml.replace(b"schemas.openxmlformats.org/word", b"purl.oclc.org/ooxml/word")
            )
    assert lines(strict.getvalue()) == lines(sample("numbered.docx"))


DECIMAL = level(0, "decimal", "%1.")
WINGDINGS = '<w:rPr><w:rFonts w:ascii="Wingdings"/></w:rPr>'


@pytest.mark.parametrize(
    ("levels", "body", "labels"),
    [
        (DECIMAL, item(1) + item(2) + item(3) + item(3), "1. 2. 1. 2."),
        (DECIMAL, item(1) + item(1, 0, "<w:rPr><w:del/></w:rPr>").replace(">x<", "><") + item(1), "1. 2."),
        (level(0, "upperLetter", "%1)", start=26), item(1) * 3, "Z) AA) BB)"),
        (
            level(0, "upperRoman", "%1", start=4) + level(1, "decimal", "%1.%2", "<w:isLgl/>"),
            item(1) + item(1, 1),
            "IV 4.1",
        ),
        (DECIMAL + level(1, "decimalZero", "%1.%2"), item(1, 1) + item(1) + item(1, 1), "1.01 2. 2.01"),
        (
            DECIMAL + level(1, "lowerLetter", "%2", '<w:lvlRestart w:val="0"/>'),
            (item(1) + item(1, 1)) * 2,
            "1. a 2. b",
        ),
        (
            level(0, "bullet", "\uf0fc", WINGDINGS) + level(1, "bullet", "\uf0a7", WINGDINGS),
            item(1) + item(1, 1),
            "✓ -",
        ),
    ],
    ids=["restarted", "deleted", "letters", "legal", "skipped level", "never restarted", "bullets"],
)
def test_paragraphs_have_the_numbers_that_word_shows(levels, body, labels):
    restart = '<w:lvlOverride w:ilvl="0"><w:startOverride w:val="1"/></w:lvlOverride>'
    numbering = f'<w:abstractNum w:abstractNumId="0">{levels}</w:abstractNum>' + "".join(
        f'<w:num w:numId="{number}"><w:abstractNumId w:val="0"/>{override}</w:num>'
        for number, override in enumerate(["", "", restart], 1)
    )
    assert lines(docx_of(body, numbering=numbering)) == [f"{label} x" for label in labels.split()]


def test_numbers_and_strike_outs_are_inherited_through_styles():
    styles = (
        '<w:style w:type="paragraph" w:styleId="Clause"><w:pPr><w:numPr><w:numId w:val="1"/></w:numPr>'
        '</w:pPr></w:style><w:style w:type="paragraph" w:styleId="Old"><w:basedOn w:val="Clause"/>'
        "<w:rPr><w:strike/></w:rPr></w:style>"
    )
    numbering = (
        f'<w:abstractNum w:abstractNumId="0">{DECIMAL}</w:abstractNum>'
        '<w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num>'
    )
    clause = '<w:pStyle w:val="Clause"/>'
    body = paragraph("a", clause) + item(0, 0, clause) + paragraph("b", '<w:pStyle w:val="Old"/>')
    assert lines(docx_of(body, styles=styles, numbering=numbering)) == ["1. a", "x", "2. ~~b~~"]


def test_cells_stay_in_their_columns():
    nested = f"<w:tc><w:tbl><w:tr>{cell('S')}{cell('5')}</w:tr></w:tbl><w:p/></w:tc>"
    rows = [
        "<w:trPr><w:tblHeader/></w:trPr>"
        + cell("Item")
        + cell("Fee", '<w:vMerge w:val="restart"/>')
        + cell("Days"),
        '<w:trPr><w:gridBefore w:val="1"/></w:trPr>' + cell("", "<w:vMerge/>") + cell("3"),
        cell("Cup") + cell("Free", '<w:hMerge w:val="restart"/>') + cell("", "<w:hMerge/>"),
        f"<w:sdt><w:sdtContent>{cell('Mug')}</w:sdtContent></w:sdt>{nested}{cell('')}",
        "<w:trPr><w:del/></w:trPr>" + cell("Gone") * 3,
    ]
    table = '<w:bookmarkStart w:id="1" w:name="a"/>' + "".join(f"<w:tr>{row}</w:tr>" for row in rows)
    assert lines(docx_of(f"<w:tbl>{table}</w:tbl>")) == [
        *("Item | Fee | Days", "| Fee | 3", "Cup | Free | Free", "Mug | [S / 5] |")
    ]


def math(name, settings="", **parts):
    inside = "".join(f"<m:{part}>{term(text)}</m:{part}>" for part, text in parts.items())
    return f"<m:{name}><m:{name}Pr>{settings}</m:{name}Pr>{inside}</m:{name}>"


def term(text):
    return text if text.startswith("<") else f"<m:r><m:t>{text}</m:t></m:r>"


@pytest.mark.parametrize(
    ("equation", "expected"),
    [
        (term("1") + math("f", num="1", den="2"), "1(1/2)"),
        (math("sSup", e=math("d", e="1+r"), sup="n-1") + term("P"), "(1+r)^(n-1) P"),
        (term("2") + math("sSup", e="10", sup="3"), "2 10^3"),
        (math("rad", deg="3", e="x+1"), "(x+1)^(1/3)"),
        (
            math("nary", '<m:chr m:val="∑"/>', sub="i=1", sup="n", e=math("sSub", e="x", sub="i")),
            "∑_(i=1)^n x_i",
        ),
        (math("func", fName="log", e="x"), "log(x)"),
        (f"<w:del>{term('14')}</w:del><w:ins>{term('30')}</w:ins>", "30"),
    ],
    ids=lambda value: "" if "<" in value else value,
)
def test_an_equation_keeps_its_value(equation, expected):
    assert lines(docx_of(f"<w:p><m:oMathPara><m:oMath>{equation}</m:oMath></m:oMathPara></w:p>")) == [
        expected
    ]


def drawing(inside="", kind="wordprocessingShape"):
    return (
        '<w:drawing><wp:inline><wp:docPr descr="Sales"/><a:graphic>'
        f'<a:graphicData uri="{kind}">{inside}</a:graphicData></a:graphic></wp:inline></w:drawing>'
    )


BOX = f"<w:txbxContent>{paragraph('Closed in May')}</w:txbxContent>"
TWICE = (
    f"<mc:AlternateContent><mc:Choice>{drawing(BOX)}</mc:Choice><mc:Fallback>"
    f"<w:pict><v:shape><v:textbox>{BOX}</v:textbox></v:shape></w:pict></mc:Fallback></mc:AlternateContent>"
)


def control(settings, text):
    return f"<w:sdt><w:sdtPr>{settings}</w:sdtPr><w:sdtContent>{run(text)}</w:sdtContent></w:sdt>"


@pytest.mark.parametrize(
    ("inside", "expected"),
    [
        (f"<w:r>{TWICE}</w:r>", ["See", "Closed in May"]),
        (f"<w:r>{drawing(BOX)}</w:r>", ["See", "Closed in May"]),
        (f"<w:r>{drawing(kind='chart')}</w:r>", ["See [chart: Sales]"]),
        ("<w:r><w:object/></w:r>", ["See [embedded object]"]),
        (f'<w:fldSimple w:instr="REF a">{run("clause 4")}</w:fldSimple>', ["See clause 4"]),
        (f'<w:hyperlink r:id="link">{run("terms")}</w:hyperlink>', ["See terms (https://shop.example/)"]),
        (control("<w:dropDownList/>", "Large"), ["See Large"]),
        (control("<w:showingPlcHdr/><w:dropDownList/>", "Choose an item."), ["See [not filled in]"]),
        (run("10") + run("3", '<w:vertAlign w:val="superscript"/>'), ["See 10^3"]),
        (
            run("þ", '<w:rFonts w:ascii="Wingdings"/>') + run("ab", '<w:rFonts w:ascii="Symbola"/>'),
            ["See ☑ab"],
        ),
        ('<w:r><w:sym w:font="Wingdings" w:char="F0FB"/></w:r>', ["See ✗"]),
    ],
    ids=lambda value: "" if isinstance(value, str) else value[-1],
)
def test_what_a_paragraph_shows_is_read_or_marked(inside, expected):
    assert lines(docx_of(f"<w:p>{run('See ')}{inside}</w:p>")) == expected


def test_a_footnote_mark_is_no_part_of_a_number():
    mark = '<w:r><w:rPr><w:vertAlign w:val="superscript"/></w:rPr><w:footnoteReference w:id="7"/></w:r>'
    footnotes = f'<w:footnote w:id="7">{paragraph("With VAT")}</w:footnote>'
    assert lines(docx_of(f"<w:p>{run('25')}{mark}</w:p>", footnotes=footnotes)) == ["25[1]", "1. With VAT"]


def test_headers_and_footers_that_are_shown_are_read_once():
    section = (
        '<w:sectPr><w:headerReference w:type="default" r:id="header{}"/>'
        '<w:headerReference w:type="first" r:id="header3"/><w:footerReference r:id="footer1"/></w:sectPr>'
    )
    header = f'<w:p><w:hyperlink r:id="link">{run("Acme")}</w:hyperlink></w:p>'
    parts = {"header1": paragraph("Draft"), "header2": paragraph("Draft"), "header3": paragraph("Unused")}
    body = paragraph("Text", section.format(1)) + section.format(2)
    assert lines(docx_of(body, **parts, footer1=header)) == [
        *("Page header:", "Draft", "Page footer:", "Acme (https://shop.example/footer1)", "Text")
    ]


def test_comments_and_hidden_text_are_left_out_with_a_note():
    body = f'<w:p>{run("90")}{run("Cost 20", "<w:vanish/>")}<w:r><w:commentReference w:id="1"/></w:r></w:p>'
    content = docx_of(body, comments=f'<w:comment w:id="1">{paragraph("Too cheap")}</w:comment>')
    assert lines(content) == ["90"]
    assert extract(content, "a.docx").note == "Its comments are left out. Its hidden text is left out."
