"""What tests/endurance/parsers once found."""

import pytest

from tests.rig import papers
from toolroll.domain.problems import Failure
from toolroll.formats import yaml_text
from toolroll.formats.documents.extract import extract
from toolroll.formats.tables.load import load_table


@pytest.mark.parametrize(
    "table",
    [
        "March,\nItem,Units\nMug,4\nCup,6\n,\nApril,\nItem,=Mug,5\nCup,7\n",
        ";2026;;2027;\nShop;Q1;Q2;Q1;Q2\nNorth\nVigo;1;2;3;4\nLugo;2;3;4;5\nSubtotal;3;5;7;Shop;Q1;9\n",
    ],
)
def test_a_row_with_a_number_past_the_last_column_is_refused(tmp_path, table):
    with pytest.raises(Failure):
        load_table(table.encode(), "a.csv", tmp_path / "table")


def test_a_yaml_number_too_long_to_be_one_stays_text():
    assert yaml_text.load(digits := "1" * 400 + ".5") == digits


def test_a_note_that_lies_infinitely_far_from_its_page_is_still_read():
    note = f"/Annots [<< /Subtype /FreeText /Contents (Paid) /Rect [300 {'9' * 60}.0 400 720] >>]"
    [passage] = extract(papers.pdf_of([papers.text_at(40, 700, "Invoice")], entries=note), "a.pdf").passages
    assert sorted(passage.text.split()) == ["Invoice", "Paid"]


def test_text_that_is_drawn_infinitely_large_does_not_stop_the_other_pages():
    huge = f"{'9' * 30}.0"
    pages = [f"{huge} 0 0 {huge} 0 0 cm\n".encode() * 3 + papers.text_at(0, 0, "Paid")]
    [passage] = extract(papers.pdf_of([*pages, papers.text_at(40, 700, "Invoice")]), "a.pdf").passages
    assert "Invoice" in passage.text
