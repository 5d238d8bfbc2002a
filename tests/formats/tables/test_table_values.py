from datetime import date

import pytest

from tests.formats.tables.table_loading import FILES, answer, load, refusal, workbook
from toolroll.domain.base import now
from toolroll.formats.tables import columns


@pytest.fixture(autouse=True)
def in_2026(monkeypatch):
    monkeypatch.setattr(columns, "now", lambda: now().replace(2026, 6, 1))


def table(header, cells):
    return f"item,{header}\n" + "".join(f'thing,"{cell}"\n' for cell in cells.split("|"))


def values(header, cells):
    return "|".join(line.removeprefix("'thing', ").strip("'") for line in answer(table(header, cells))[1:])


def test_long_ids_stay_different():
    assert answer((FILES / "long-ids.csv").read_bytes())[1:] == [
        "'Mara', '-7123456789012345678'",
        "'Ola', '-7123456789012345679'",
    ]


@pytest.mark.parametrize(
    "cells",
    [
        "9007199254740993|5",
        "-9007199254740993|5",
        "9007199254740993.0|5.0",
        "9,007,199,254,740,993|5",
        "1234567890.1234567891|1234567890.1234567892",
    ],
)
def test_digits_that_a_number_would_lose_stay_text(cells):
    assert values("x", cells) == cells


@pytest.mark.parametrize(
    ("header", "cells"),
    [
        ("x", "1.23457E+17|5"),
        ("EAN", "4,00638E+12"),
        ("Order ID", "1.2E+17"),
        ("x", "1E+17|123456789012345678"),
    ],
)
def test_an_id_that_a_spreadsheet_rounded_is_refused(header, cells):
    assert f'"{cells.split("|")[0]}" on line 2 seems to be a long id' in str(refusal(table(header, cells)))


@pytest.mark.parametrize(
    ("header", "cell"), [("Mass", "5.97237e+24"), ("x", "1.5e+20"), ("Amount", "1.23457e+17")]
)
def test_a_large_figure_is_no_id(header, cell):
    assert values(header, cell) == cell


@pytest.mark.parametrize(
    ("header", "cells", "days"),
    [
        ("Born", "25/03/45|25/03/05|25/12/26", "1945-03-25|2005-03-25|1926-12-25"),
        ("dateOfBirth", "25 Mar 30", "1930-03-25"),
        ("Geburtsdatum", "25.03.45", "1945-03-25"),
        ("Member since", "25/03/62|25/03/27", "1962-03-25|2027-03-25"),
        ("Expiry", "25/03/55|25/03/24", "2055-03-25|2024-03-25"),
        ("Due", "25/03/45", "2045-03-25"),
        ("Date", "25/03/30|25/03/85", "2030-03-25|1985-03-25"),
    ],
)
def test_the_header_decides_the_century(header, cells, days):
    assert values(header, cells) == days


def test_the_model_is_told_which_century_was_taken():
    assert "two-digit years were read as 1945" in load(table("Born", "25/03/45"))[0].description


@pytest.mark.parametrize(("header", "year"), [("Date", 45), ("x", 60), ("Expires", 99)])
def test_a_year_that_could_be_in_either_century_is_refused(header, year):
    assert f"line 2 could be in 19{year} or in 20{year}" in str(refusal(table(header, f"25/03/{year}")))


@pytest.mark.parametrize(
    "text",
    [
        "item,price\nTV,1.299 €\nRadio,89 €\n",
        "item;price\nTV;1.299 €\nRadio;89 €\n",
        "item,x\nTV,1.299 €\nSofa,2.499 €\n",
        "item,price,kg\nTV,1.299,7.5\nRadio,89,1\n",
        "town,people\nOban,1.299\nIona,89\n",
    ],
)
def test_three_decimals_are_not_assumed_where_thousands_are_as_likely(text):
    assert "thousands separator (1299)" in str(refusal(text))


@pytest.mark.parametrize(
    ("text", "first"),
    [
        ('item,x\nTV,1.299 €\nRadio,"89,50 €"\n', "1299"),
        ('item,x\nTV,"$1,299"\nRadio,$89\n', "1299"),
        ("item,x\nPetrol,1.299 €\nOil,8.5 €\n", "1.299"),
        ("item,x,litres\nPetrol,1.299 €,40.5\n", "1.299"),
        ("item,x\nBolt,1.299 kg\nNut,2 kg\n", "1.299"),
    ],
)
def test_the_file_can_settle_thousands(text, first):
    assert answer(text, "SELECT x FROM t")[1] == first


@pytest.mark.parametrize(
    ("header", "cells", "read"),
    [
        ("Date", "45322|45323", "2024-01-31|2024-02-01"),
        ("created_at", "45322.5", "2024-01-31 12:00:00"),
        ("Shipped", "45322", "2024-01-31"),
        ("Born", "16521", "1945-03-25"),
        ("x", "45322|2024-02-01", "2024-01-31|2024-02-01"),
        ("Amount due", "45322", "45322"),
        ("Year to date", "45322", "45322"),
        ("Due", "45000", "45000"),
        ("Born", "1945", "1945"),
        ("Salary", "45322", "45322"),
    ],
)
def test_day_numbers_are_dates_where_the_header_or_the_column_says_so(header, cells, read):
    assert values(header, cells) == read


def test_a_day_number_in_a_workbook_is_a_date_too():
    assert answer(workbook([["Date"], [45322]])) == answer(workbook([["Date"], [date(2024, 1, 31)]]))


def test_a_number_that_may_be_a_day_or_an_amount_is_refused():
    assert "2024-01-31" in str(refusal(table("Paid", "45322")))


def test_times_sort_as_times():
    assert values("Opens", "9:30|10:00|1:05 PM|12:10 am") == "09:30|10:00|13:05|00:10"


def test_a_unit_beside_each_number_is_read_as_in_a_workbook():
    assert "weight INTEGER (in kg): 2 to 10" in load(table("Weight", "2 kg|10 kg"))[0].description


def test_sizes_can_head_columns():
    assert load("Tea,250 g,500 g\nGreen,4,7\n")[0].columns == ["tea", "c_250_g", "c_500_g"]
