import csv
import io
import zipfile
from datetime import date, datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.formats.tables.table_loading import answer, column, load, refusal, workbook
from tests.rig.samples import sample
from toolroll.domain import limits
from toolroll.formats.content import as_text


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        ("1.234,50|2,5|1.000", "1234.5|2.5|1000"),
        ("1,234.50|1,000|12,34,567", "1234.5|1000|1234567"),
        ("1 234,5|1\xa0000|2\u202f000", "1234.5|1000|2000"),
        ("CHF 1'234.50|CHF 1’000.-", "1234.5|1000"),
        ("$5|-$6|$-7|($8.50)|$(9)|10-|−11", "5|-6|-7|-8.5|-9|-10|-11"),
        ("１２．５|٣", "12.5|3"),
        ("7%|12,5 %", "0.07|0.125"),
        ("1.5E+3|0.125", "1500|0.125"),
        ("5|n/a|-|#DIV/0!", "5|NULL|NULL|NULL"),
        ('00123|456|="007"', "'00123'|'456'|'007'"),
        ("12345678901234567890|1", "'12345678901234567890'|'1'"),
        ("4006381333931|4006381333932", "'4006381333931'|'4006381333932'"),
        ("+4915112345678|+15551234", "'+4915112345678'|'+15551234'"),
        ("1001|1002|A17", "'1001'|'1002'|'A17'"),
        ("NA|DE|null", "'NA'|'DE'|'null'"),
        ("1.2.10|1.3.11", "'1.2.10'|'1.3.11'"),
        ("01/02/2024|13/02/2024", "'2024-02-01'|'2024-02-13'"),
        ("1/2/24|2/13/99", "'2024-01-02'|'1999-02-13'"),
        ("01.02.2024|2024/3/4|2024年5月6日", "'2024-02-01'|'2024-03-04'|'2024-05-06'"),
        ("3. März 2024|1 de enero de 2024|5-Feb-24", "'2024-03-03'|'2024-01-01'|'2024-02-05'"),
        ("Monday, July 1st, 2024|2 août 2024", "'2024-07-01'|'2024-08-02'"),
        ("1/13/2024 12:05 AM|2024-01-14", "'2024-01-13 00:05:00'|'2024-01-14 00:00:00'"),
    ],
)
def test_cells_are_read_as_their_writer_meant(cells, values):
    assert answer(column(cells), "SELECT x FROM t")[1:] == values.split("|")


@pytest.mark.parametrize("cells", ["01/02/2024|03/04/2024", "1.234|5", "1,234|2,5|2.5"])
def test_an_ambiguous_column_is_named_with_its_line_and_value(cells):
    failure = refusal(column(cells))
    assert failure.code == "ambiguous_table"
    assert f'column "x", "{cells.split("|")[0]}" on line 2' in str(failure)


def test_other_columns_settle_a_doubt():
    text = "n;price;from;to\n1.234;2,50;01/02/2024;13/02/2024\n"
    assert answer(text)[1] == "1234, 2.5, '2024-02-01', '2024-02-13'"


def test_commas_between_cells_imply_a_decimal_point_and_the_model_is_told():
    loaded, lines = load('kg,sold\n1.234,"1,234"\n')
    assert lines[1] == "1.234, 1234"
    assert '"1,234" was read as 1234' in loaded.description


def test_words_among_numbers_move_to_a_column_of_their_own():
    sql = "SELECT sum(x), max(x), sum(x > 9), max(x_text) FROM t"
    assert answer(column("5|10|ask us|n/a"), sql)[1] == "15, 10, 1, 'ask us'"


def test_a_row_of_units_joins_the_header():
    assert answer("item,weight\n,(kg)\nTea,2\n") == ["item, weight_kg", "'Tea', 2"]


@pytest.mark.parametrize(("piece", "cause"), [("1\n", "rows"), ("1,", "columns")])
def test_an_endless_text_file_is_refused(piece, cause):
    assert f"{cause}. " in str(refusal(piece * 2_600_000))


def test_mixed_currencies_are_kept_and_pointed_out():
    loaded, lines = load(column("$5|6 €"), "SELECT x, x_text FROM t")
    assert lines[1:] == ["5, '$5'", "6, '6 €'"]
    assert "mixes $ and €" in loaded.description


def test_keys_that_differ_only_in_case_stay_apart():
    assert answer(column("aB3|Ab3"), "SELECT count(DISTINCT x) FROM t")[1] == "2"


def test_headers_become_distinct_names_that_need_no_quotes():
    loaded, _ = load(" Unit Price ,,Order,a,A,a_2,2024,Größe,VAT %,null\n1,2,3,4,5,6,7,8,9,0\n")
    names = "unit_price, column_2, order_, a, a_3, a_2, c_2024, größe, vat_percent, null_"
    assert ", ".join(loaded.columns) == names


@pytest.mark.parametrize(
    "text",
    [
        "Stock list\n\nitem,qty,price\nTea,2,1.5\nJam,3,2.5\n",
        "Shop,Leeds\nPrinted,2024-01-01\nitem,qty,price\nTea,2,1.5\nJam,3,2.5\n",
        "sep=|\ritem|qty|price\rTea|2|1.5\rJam|3|2.5",
        ",,,,\n,item,,qty,price,\n,Tea,,2,1.5,\n,,,,\n,Jam,,3,2.5,\n",
        "item,qty,price\nTea,2,1.5\nitem,qty,price\nJam,3,2.5\n",
        "item,qty,price\nTea,2,1.5\nJam,3,2.5\nTotal,5,2\nAverage,2.5,2\nPrices include VAT\n",
        "item,qty,price\nTea,2,1.5\nSubtotal,2,\nJam,3,2.5\nSubtotal,3,\nGrand total,5,4\n",
        "item,qty,price\nTotal,5,4\nTea,2,1.5\nJam,3,2.5\n",
        "item,qty,price\nTotal,5,\nTea,2,1.5\nJam,3,2.5\nTotal,5,4\n",
        "item;qty;price\nTea;2;1,5\nJam;3;2,5\n;5;4,0\n\nStand: Mai\n",
    ],
)
def test_what_surrounds_the_table_is_left_out(text):
    assert answer(text) == ["item, qty, price", "'Tea', 2, 1.5", "'Jam', 3, 2.5"]


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        ("brand,town,litres\nShell,Leeds,2\nBP,York,3\nTotal,Hull,5\n", 3),
        ("brand,town,litres\nTotal,Hull,5\nShell,Leeds,2\nBP,York,3\n", 3),
        ("item,unit,qty,net\nTea,kg,2,1\nJam,kg,3,1\nTotal,kg,5,2\n", 2),
        ("item,price\nSoap,2\nTotal Care,2\nTotal Recall,9\n", 3),
        ("item,2023,2024\nTea,1,2\nJam\n", 2),
        ("name,,town\nAnn,Lee,York\nBo,Ek,Hull\n", 2),
        ("name\nAnn\nLee, Bo\nCy\n", 3),
        ("price\n1,5\n2,5\n", 2),
        ('item,note\nTea,"one\ntwo"\n12" pizza,\n', 2),
    ],
)
def test_data_is_not_mistaken_for_titles_or_totals(text, rows):
    assert load(text)[0].rows == rows


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "empty"),
        ("item,qty\nTea,2\nJam,3\nTotal,9\n", 'Line 4 says "Total"'),
        ("item,qty\nTotal,9\nTea,2\nJam,3\n", 'Line 2 says "Total"'),
        ("item,qty\nTea,2\nJam, red,3\n", "Line 3 has more cells"),
        ('item,qty\n"Tea,2\nJam,3\n"Oil",4\n', "Line 2 has a quotation mark"),
        ('item,qty\nTea,2\n"Jam,3', "Line 3 has a quotation mark"),
        ("Tea,2.5\nJam,3.5\n", "looks like data"),
        (
            "item,qty,kg\nTea,2,1\nJam,3,1\n\nstaff,age,pay\nAnn,40,9\n",
            "second table seems to start on line 5",
        ),
        ("<html><table></table></html>", "not a table"),
        (b"\xd0\xcf\x11\xe0 and so on", "password"),
        (b"\x89PNG\r\n\x1a\n" + bytes(200), "not text"),
        (b"PK\x03\x04 cut short", "damaged"),
    ],
)
def test_a_refusal_names_its_cause(content, cause):
    assert cause in str(refusal(content))


def test_a_workbook_is_read_as_it_is_shown():
    def dress(sheet):
        sheet["B2"].number_format = sheet["B3"].number_format = "00000"
        sheet.merge_cells("A2:A3")

    rows = [
        ["group", "customer", "kg", "at", "paid"],
        ["Tea", 123, 1.234, datetime.fromisoformat("2024-02-01 09:30"), True],
        [None, 45678, "#N/A", date(2024, 2, 2), False],
    ]
    assert answer(workbook(rows, dress))[1:] == [
        "'Tea', '00123', 1.234, '2024-02-01 09:30:00', 'TRUE'",
        "'Tea', '45678', NULL, '2024-02-02 00:00:00', 'FALSE'",
    ]


def test_one_of_several_sheets_must_be_chosen():
    def add_stock(sheet):
        stock = sheet.parent.create_sheet("Stock")
        stock["A1"], stock["A2"] = "b", 2

    content = workbook([["a"], [1]], add_stock)
    assert '"Sheet", "Stock"' in str(refusal(content))
    assert refusal(content, "Stocks").code == "unknown_sheet"
    assert load(content, sheet="stock")[0].columns == ["b"]


def test_empty_and_hidden_sheets_need_no_choice():
    def add_sheets(sheet):
        sheet.parent.create_sheet("Empty", 0)
        hidden = sheet.parent.create_sheet("Lists")
        hidden.append(["b"])
        hidden.sheet_state = "hidden"

    assert answer(workbook([["a"], [1]], add_sheets)) == ["a", "1"]


def test_a_formula_is_read_by_its_saved_result():
    content, calculated = workbook([["a", "b"], [2, "=A2*2"]]), io.BytesIO()
    assert "cell B2" in str(refusal(content))
    with zipfile.ZipFile(io.BytesIO(content)) as source, zipfile.ZipFile(calculated, "w") as copy:
        for name in source.namelist():
            copy.writestr(name, source.read(name).replace(b"<v />", b"<v>4</v>").replace(b"<v></", b"<v>4</"))
    assert answer(calculated.getvalue())[1] == "2, 4"


def test_a_far_cell_is_refused_before_the_sheet_is_allocated():
    assert (
        refusal(workbook([["a"], [1]], lambda sheet: sheet.cell(1_048_576, 16_384, 1))).code
        == "file_too_large"
    )


@pytest.mark.parametrize(("limit", "most"), [("TABLE_ROWS", 3), ("TABLE_COLUMNS", 2)])
@pytest.mark.parametrize(
    "content", ["a,b\n1,2\n3,4\n5,6\n", workbook([["a", "b"], [1, 2], [3, 4], [5, 6]])], ids=["csv", "xlsx"]
)
def test_a_table_may_reach_a_limit_but_not_pass_it(monkeypatch, limit, most, content):
    monkeypatch.setattr(limits, limit, most)
    assert load(content)[0].rows == 3
    monkeypatch.setattr(limits, limit, most - 1)
    assert refusal(content).code == "file_too_large"


def test_a_workbook_that_unpacks_too_far_is_refused(monkeypatch):
    monkeypatch.setattr(limits, "UNPACKED_BYTES", 1_000)
    assert "unpacks to" in str(refusal(workbook([["a"], [1]])))


def test_the_description_gives_types_examples_and_what_was_left_out():
    assert load("item,Price €,sold\nTea,1.5,2024-01-31\nJam,2,\nTotal,3.5,\n")[
        0
    ].description.splitlines() == [
        "2 rows. Columns:",
        "item TEXT: 'Tea', 'Jam'",
        'price REAL (headed "Price €"): 1.5 to 2',
        "sold DATE (1 NULL): '2024-01-31'",
        'Left out as not data: "Total 3.5"',
    ]


def test_the_widest_table_has_every_column_in_its_description():
    rows = [["説明" * 40], ["2024-01-01 10:00"], ["2024-01-02 10:00"], ["soon"]]
    loaded, _ = load("\n".join(",".join(row * limits.TABLE_COLUMNS) for row in rows))
    assert len(loaded.description.encode()) <= limits.TABLE_DESCRIPTION_BYTES
    assert [line.split()[0] for line in loaded.description.splitlines()[1:]] == loaded.columns


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("nombre;precio\nJamón;12,50\nPiña;3\n", "cp1252"),
        ("Name;Preis\nMüller;12,50 €\nGröße;3\n", "cp1252"),
        ("a,b\n" + "x,1\n" * 60_000 + "José,2\n", "utf-8"),
        ("imię;miasto\nŁukasz;Łódź\nMałgorzata;Gdańsk\n", "cp1250"),
        ("jméno;město\nJiří;Plzeň\n", "cp1250"),
        ("товар;цена\nЧай;120\n", "cp1251"),
        ("名前,価格\nりんご,100\nみかん,80\n", "shift_jis"),
        ("名称,价格\n苹果,100\n香蕉,80\n", "gbk"),
    ],
    ids=["spanish", "german", "late accent", "polish", "czech", "russian", "japanese", "chinese"],
)
def test_text_is_decoded_without_being_told_how(text, encoding):
    assert as_text(text.encode(encoding)) == text


SALES = st.lists(
    st.tuples(
        st.sampled_from(["Café crème", "Tea, green", 'A "big" jar', "NA", "Salt; fine", "Two\nlines"]),
        st.integers(0, 99_999).map("{:06}".format),
        st.integers(-(10**9), 10**9).map(lambda cents: cents / 100),
        st.dates(date(1990, 1, 1), date(2040, 1, 1)),
    ),
    max_size=8,
    # The 25th settles the order of day and month, and the name settles the code page.
).map(lambda rows: [("Crème fraîche à la française, très légère", "000001", 12.5, date(2024, 3, 25)), *rows])
HEADER = ["Item", "Article", "Amount", "Sold"]


def saved(rows, separator=",", ending="\n"):
    text = io.StringIO()
    csv.writer(text, delimiter=separator, lineterminator=ending).writerows(rows)
    return text.getvalue()


@pytest.mark.sampled
@settings(max_examples=sample(30, full=120))
@given(
    sales=SALES,
    separator=st.sampled_from(",;\t|"),
    ending=st.sampled_from(["\n", "\r\n"]),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252", "xlsx"]),
    marks=st.sampled_from([("", "."), (",", "."), (".", ","), (" ", ","), ("\xa0", ","), ("'", ".")]),
    money=st.sampled_from(["{}", "${}", "{} €", " {} "]),
    day=st.sampled_from(["%Y-%m-%d", "%d/%m/%Y", "%m/%d/%y", "%d.%m.%Y", "%d %b %Y", "%B %d, %Y"]),
    title=st.sampled_from([[], [["Sales, by day"], []], [["Printed:", "today"]]]),
    margin=st.sampled_from([[], [""]]),
    total=st.booleans(),
)
def test_any_way_of_saving_a_table_gives_the_same_answers(
    sales, separator, ending, encoding, marks, money, day, title, margin, total
):
    def amount(value):
        return money.format(f"{value:,.2f}".translate({ord(","): marks[0], ord("."): marks[1]}))

    rows = [HEADER, *([item, code, amount(value), sold.strftime(day)] for item, code, value, sold in sales)]
    rows += [["Total", "", amount(sum(sale[2] for sale in sales)), ""]] * total
    rows = title + [margin + row for row in rows]
    content = workbook(rows) if encoding == "xlsx" else saved(rows, separator, ending).encode(encoding)
    assert answer(content) == answer(saved([HEADER, *sales])) == answer(workbook([HEADER, *sales]))
