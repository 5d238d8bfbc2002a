import io
import random
import zipfile

import pytest

from tests.formats.tables.table_loading import FILES, answer, load, refusal, workbook
from toolroll.domain.problems import Failure


@pytest.fixture(params=["xlsx", "xls", "ods"])
def shop(request):
    return (FILES / f"shop.{request.param}").read_bytes()


def edited(content, old, new):
    file = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(content)) as source, zipfile.ZipFile(file, "w") as copy:
        assert any(old in source.read(name) for name in source.namelist())
        for name in source.namelist():
            copy.writestr(name, source.read(name).replace(old, new))
    return file.getvalue()


def formatted(code, value):
    return workbook(
        [["item", "x"], ["Mug", value]], lambda sheet: setattr(sheet["B2"], "number_format", code)
    )


def test_currencies_are_read_as_in_a_csv_file():
    loaded, lines = load((FILES / "currency.xlsx").read_bytes())
    assert lines[1:] == ["'Kettle', 40, '€40', 0.15", "'Teapot', 6000, '¥6000', 0.05"]
    assert loaded == load("Item,Price,Discount\nKettle,€40,15%\nTeapot,¥6000,5%\n")[0]


def test_parts_may_be_named_with_backslashes():
    assert answer((FILES / "backslash-paths.xlsx").read_bytes()) == ["item, stock", "'Mug', 4"]


def test_number_formats_keep_their_meaning(shop):
    assert load(shop)[0].description.splitlines()[1:] == [
        "euro REAL (in €): 1299.5",
        "accounting REAL (in $): -12.5",
        "francs INTEGER (in CHF): 7",
        "discount REAL (a fraction: 15% is 0.15): 0.155",
        "weight REAL (in kg): 2.4",
        "thousands INTEGER: 12000",
        "customer TEXT: '00123'",
        "invoice TEXT: 'INV-0042'",
        "line TEXT: '555-123-4567'",
        "worked TEXT: '25:30:00'",
        "opens TEXT: '21:05:00'",
        "born DATE: '1945-03-25'",
        "seen DATETIME (use date() to compare with a day): '2024-02-01 09:30:00'",
        "member TEXT: 'TRUE'",
        "twice INTEGER: 42",
        "note TEXT: 'Two  spaces\\nand a line'",
    ]


@pytest.mark.parametrize(
    ("code", "value", "line"),
    [
        ('"$"#,##0.00_);("$"#,##0.00)', 5, "INTEGER (in $): 5"),
        ("[$-409]#,##0.00;[Red]-#,##0.00", 5, "INTEGER: 5"),
        ('#\\ ##0\\ "zł"', 1200, "INTEGER (in zł): 1200"),
        ('_-* #,##0.00\\ _€_-;\\-* #,##0.00\\ _€_-;_-* "-"??\\ _€_-', 5, "INTEGER: 5"),
        ('General" pcs"', 5, "INTEGER (in pcs): 5"),
        ('$0.0,,"M"', 2_500_000, "INTEGER (in $): 2500000"),
        ('0"%"', 15, "REAL (a fraction: 15% is 0.15): 0.15"),
        ("0.00E+00", 1500, "INTEGER: 1500"),
        ("# ?/?", 1.5, "REAL: 1.5"),
        ("[<=9999999]###-####;(###) ###-####", 5551234567, "TEXT: '(555) 123-4567'"),
        ("[<=9999999]###-####;(###) ###-####", 1234567, "TEXT: '123-4567'"),
        ("00000-0000", 21341234, "TEXT: '02134-1234'"),
        ('"Yes";;"No"', 0, "TEXT: 'No'"),
        ("@", 5, "INTEGER: 5"),
    ],
)
def test_a_format_adds_only_what_it_shows(code, value, line):
    assert load(formatted(code, value))[0].description.splitlines()[2] == f"x {line}"


def test_mixed_currencies_stay_apart(shop):
    loaded, lines = load(shop, "SELECT price FROM t WHERE price_text LIKE '%¥%'", "Mixed")
    assert lines[1:] == ["6000"]
    assert "mixes ¥ and €" in loaded.description


def test_a_merged_header_of_three_rows_names_each_column(shop):
    assert answer(shop, sheet="Header") == [
        "shop, units_2025_q1, units_2025_q2, units_2026_q1, units_2026_q2, notes",
        "'North', 1, 2, 3, 4, 'new'",
    ]


def test_a_merged_cell_belongs_to_all_it_covers_and_can_be_summed_once(shop):
    assert answer(shop, sheet="Merged") == [
        "zone, country, fee, fee_once, express",
        "'EU', 'France', 9, 9, 15",
        "'EU', 'Belgium', 9, NULL, 16",
        "'UK', 'Wales', 4, 4, 4",
    ]


def test_what_was_hidden_by_hand_is_left_out_with_a_mark(shop):
    loaded, lines = load(shop, sheet="Hidden")
    assert lines == ["item, price", "'Mug', 4", "'Cup', 6"]
    assert loaded.description.splitlines()[3:] == [
        'Left out as not data: "Total 15"',
        'Left out as hidden in the sheet: 1 of its rows, the column "Cost"',
    ]


@pytest.mark.parametrize("sheet", ["Filtered", "Folded"])
def test_a_filter_or_a_folded_group_hides_nothing(shop, sheet):
    assert load(shop, sheet=sheet)[0].rows == 3


def test_an_id_that_the_workbook_rounded_is_refused(shop):
    assert '"7.12345678901235E+18" on line 2' in str(refusal(shop, "Rounded"))


def test_long_ids_that_an_export_wrote_whole_stay_whole():
    content = workbook([["name", "hash"], ["Mara", 111], ["Ola", 222]])
    content = edited(edited(content, b">111<", b">-7123456789012345678<"), b">222<", b">7123456789012340000<")
    assert answer(content, "SELECT hash FROM t")[1:] == ["'-7123456789012345678'", "'7123456789012340000'"]


def test_an_ods_file_cannot_repeat_its_way_past_the_limits():
    content = (FILES / "shop.ods").read_bytes()
    repeated = b'<table:table-cell table:number-columns-repeated="999999999" office:value-type="string"'
    assert refusal(edited(content, b'<table:table-cell office:value-type="string"', repeated)).code == (
        "file_too_large"
    )


def test_an_xlsb_workbook_is_refused_by_name():
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        archive.writestr("xl/workbook.bin", b"")
    assert "XLSB" in str(refusal(file.getvalue()))


def test_a_damaged_workbook_is_read_or_refused_but_never_crashes(shop):
    pick, refused = random.Random(1), 0
    for _ in range(40):
        content = bytearray(shop)
        for _ in range(20):
            content[pick.randrange(8, len(content))] = pick.randrange(256)
        try:
            load(bytes(content))
        except Failure:
            refused += 1
    assert refused
