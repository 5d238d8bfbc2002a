import random
from collections import Counter

import pytest

from tests.rig.papers import SCAN, drawn_table, pdf, pdf_of, sample, text_at
from toolroll.domain.problems import Failure
from toolroll.formats.documents.extract import extract
from toolroll.formats.documents.pdf import read

SPARSE = [["Entry", "Paid", "Refunded"], ["Mug", "12", ""], ["Cup", "", "8"]]
SPARSE_LINES = ["Entry | Paid | Refunded", "Mug | 12 |", "Cup | | 8"]


def lines(content, page=1):
    passages = extract(sample(content) if isinstance(content, str) else content, "a.pdf").passages
    return [line for each in passages if each.page == page for line in each.text.splitlines() if line]


def test_a_field_is_read_beside_its_label():
    assert lines("filled-form.pdf") == ["Rental agreement for one bicycle", "Deposit: 250 euros"]


@pytest.mark.parametrize("name", ["reportlab-form.pdf", "pypdf-split-form.pdf"])
def test_every_kind_of_field_is_read(name):
    assert lines(name) == [
        *("Name: Zoë Müller | Phone:", "☒ Theft", "☐ Water damage", "Pay: ☐ Monthly | ☒ Yearly"),
        *("Country: Belgium", "Extras: Lock, Lamp", "Remarks: Scratch on the frame Bell is loose"),
        *("Signed in Ghent.", "Valid until March"),
    ]
    assert extract(sample(name), name).note == "Its comments are left out."


def test_a_form_that_was_filled_in_again_has_its_new_values():
    assert lines("pypdf-refilled-form.pdf")[:5] == [
        *("Name: Zoë Müller | Phone: 0800 1", "☐ Theft", "☒ Water damage"),
        *("Pay: ☒ Monthly | ☐ Yearly", "Country: Austria"),
    ]


@pytest.mark.parametrize(
    ("annotation", "expected"),
    [
        ("/Widget /FT /Tx /T (f1) /V (250) /Rect [40 675 140 695]", ["Deposit paid", "250"]),
        ("/Widget /FT /Tx /T (f1) /TU (Total) /V (250) /Rect [40 75 140 95]", ["Deposit paid", "Total: 250"]),
        ("/Widget /FT /Tx /T (f1) /V (250) /F 2 /Rect [40 675 140 695]", ["Deposit paid"]),
        ("/Widget /FT /Tx /T (f1) /V (secret) /Ff 8192 /Rect [40 675 140 695]", ["Deposit paid"]),
        ("/StrikeOut /Rect [76 695 100 710]", ["Deposit ~~paid~~"]),
        ("/Stamp /Name /Expired /Rect [40 75 140 95]", ["Deposit paid", "[stamp: Expired]"]),
    ],
)
def test_what_lies_over_a_page_is_read_if_it_is_shown(annotation, expected):
    content = pdf_of([text_at(40, 700, "Deposit paid")], entries=f"/Annots [<< /Subtype {annotation} >>]")
    assert lines(content) == expected


def test_fields_in_a_table_stay_in_their_cells():
    field = "/Annots [<< /Subtype /Widget /FT /Tx /T (f) /V (8) /Rect [221 708 309 724] >>]"
    for ruled in (True, False):
        table = drawn_table([*SPARSE[:2], ["Cup", "", ""]], ruled=ruled)
        assert lines(pdf_of([table], entries=field)) == SPARSE_LINES


def test_printed_check_boxes_are_read():
    assert lines("chromium.pdf", 6) == ["Form", "☒ Theft", "☐ Water damage", "Pay ☐ monthly ☒ yearly"]
    assert {"☒ Theft", "☐ Flood", "☑ Fire ☐ Hail"} <= set(lines("libreoffice-terms.pdf"))


def test_an_empty_cell_keeps_its_place():
    assert lines("sparse-table.pdf") == SPARSE_LINES


@pytest.mark.parametrize("name", ["chromium.pdf", "libreoffice.pdf"])
def test_a_printed_page_reads_as_its_source_does(name):
    source = extract(sample("shop.html"), "shop.html").passages[1:6]
    for page, section in enumerate(source, 1):
        assert " ".join(lines(name, page)[1:]).split() == section.text.split()
    assert (
        lines(name)[1]
        == "A rug of 4 m² costs ~~120~~ 90 euros, and holds 10^3 knots. Delivery is 25^1 euros."
    )
    assert "Belgium | 3 | 9 |" in lines(name, 2)


@pytest.mark.parametrize("page", range(1, 7))
def test_wrapped_cells_read_the_same_under_any_rules_and_alignment(page):
    assert lines("reportlab-tables.pdf", page) == [
        "Item | Care | Price | Deposit",
        "Teapot | Wash by hand in warm water and dry it at once with a cloth | 30 |",
        "Large copper samovar with tap | Descale monthly | | 50",
        *("Tray | | 12 | 5", "Spoon | | |", "Cup | | | 8"),
    ]


def test_a_subheading_does_not_end_a_table():
    found = lines("chromium.pdf", 7)
    assert found[1:3] == ["| Basic | Plus | Pro", "Phone support | | ✓ | ✓"]
    assert found[4:] == ["Storage | 5 GB | | 100 GB", "Audit log | | | Yes"]


@pytest.mark.parametrize("page", [2, 4])
def test_a_table_keeps_its_columns_on_the_next_page(page):
    assert lines("reportlab-long-tables.pdf", page)[1:3] == ["Entry | Paid | Refunded", "Order 37 | | 37"]


@pytest.mark.parametrize("seed", range(40))
def test_any_sparse_table_comes_back_cell_for_cell(seed):
    chance = random.Random(seed)
    header = ["Item", *chance.sample(["Paid", "Due", "In stock", "Colour", "2027"], chance.randint(2, 5))]
    values = ["", "", "8", "1,200.50", "Yes", "Dark blue", "n/a"]
    rows = [header, *([f"Mug {n}", *chance.choices(values, k=len(header) - 1)] for n in range(12))]
    content = pdf_of([drawn_table(rows, ruled=seed % 2 == 0, by_column=seed % 4 > 1)])
    assert [[cell.strip() for cell in line.split("|")] for line in lines(content)] == rows


@pytest.mark.parametrize("turn", ["1 0 0 1 0 0", "0 1 -1 0 800 0", "-1 0 0 -1 612 792", "0 -1 1 0 -200 792"])
@pytest.mark.parametrize("rotation", [0, 90, 180, 270])
def test_a_rotated_page_reads_the_same(turn, rotation):
    drawing = f"{turn} cm\n".encode() + drawn_table(SPARSE)
    assert lines(pdf_of([drawing], entries=f"/Rotate {rotation}")) == SPARSE_LINES


def test_a_table_in_one_column_does_not_take_in_the_other():
    found = lines("chromium.pdf", 8)
    assert found[1:4] == ["Day | Opens | Closes", "Monday | 9:00 |", "Friday | | 16:00"]
    assert " ".join(found[4:]) in " ".join(sample("shop.html").decode().split())


@pytest.mark.parametrize("across", [False, True])
def test_two_columns_of_prose_read_in_order_however_they_were_drawn(across):
    prose = [f"and this is line number {n} of the story" for n in range(20)]
    order = sorted(range(20), key=lambda n: n % 10) if across else range(20)
    drawing = b"".join(text_at(40 + 220 * (n // 10), 700 - 12 * (n % 10), prose[n]) for n in order)
    assert lines(pdf_of([drawing])) == prose


def test_numbered_clauses_are_no_table_and_a_fraction_is_one_term():
    found = lines("libreoffice-terms.pdf")
    assert found[2:5] == ["1.1 Returns are free", "(a) for members", "i. in Austria"]
    assert any(line.startswith("The fee is ((a+b)/2)+x³") for line in found)


def test_pictures_and_drawings_leave_a_mark():
    text = "A photo of the blue mug, which holds half a litre."
    assert lines(pdf([f"{SCAN}\n{text}"])) == [text, "[picture]"]
    assert lines(pdf_of([text_at(40, 700, "Sales") + b"40 500 m 90 560 l 140 520 l S"])) == [
        "Sales",
        "[drawing]",
    ]


@pytest.mark.parametrize("seed", range(60))
def test_no_layout_loses_a_word(seed):
    chance = random.Random(seed)
    places = chance.sample([(x, y) for x in range(40, 560, 65) for y in range(400, 760, 12)], 90)
    if seed % 2:
        places.sort(key=lambda place: (-place[1], place[0]))
    words = [chance.choice(["w{}", "W{}", "{}"]).format(1000 + n) for n in range(len(places))]
    drawing = b"".join(
        text_at(x + chance.randint(0, 30), y, w) for (x, y), w in zip(places, words, strict=True)
    )
    for x, y in chance.sample(places, seed % 30):
        drawing += b"%d %d %d %d re S\n" % (
            x - 2,
            y - 3,
            65 * chance.randint(1, 4),
            12 * chance.randint(1, 9),
        )
    found = " ".join(lines(pdf_of([drawing]))).replace(";", " ").split()
    assert not Counter(words) - Counter(found)


def test_a_pdf_that_outlasts_its_time_is_refused(monkeypatch):
    monkeypatch.setattr(read, "_MOST_SECONDS", 0)
    with pytest.raises(Failure, match="too long to read"):
        extract(pdf(["Mugs"]), "a.pdf")


def test_past_the_limit_on_drawings_the_text_is_still_read_and_a_note_says_so(monkeypatch):
    monkeypatch.setattr(read, "_MOST_POINTS", 10)
    content = pdf_of([drawn_table(SPARSE, ruled=True)] * 2)
    assert lines(content, 2) == SPARSE_LINES
    assert "after page 1 are not read" in extract(content, "a.pdf").note


def test_a_dynamic_form_is_refused_and_not_read_as_its_placeholder():
    form = b"/Type /Catalog /NeedsRendering true /AcroForm << /Fields [] /XFA [] >>"
    with pytest.raises(Failure, match="dynamic"):
        extract(pdf(["Please wait..."]).replace(b"/Type /Catalog", form), "a.pdf")
