import csv
import io
import math
from contextlib import closing
from datetime import date, timedelta
from pathlib import Path

import pytest

from tests.endurance.parsers import mutation
from toolroll.formats.tables import dates, numbers
from toolroll.formats.tables.load import load_table
from toolroll.tools.tables import sql, sql_tokens

SAMPLES = Path(__file__).parents[2] / "formats" / "tables" / "samples"
CELLS = ["1,234.50", "1.234,5 €", "($12)", "45%", "1e+3", "12 kg", "007", "n/a", "-", "TRUE", "sí", "Total"]
CELLS += ["2027-01-04", "4/1/27", "13.01.2027 9:05 pm", "Mon, 4 January 2027", "Jan 4, 2027", "46000", "9:30"]
CELLS += [
    "2027-01-04T10:00:00.5+01:00",
    "ana@example.com",
    "+34 600 123 456",
    "#DIV/0!",
    "Subtotal",
    "=A1",
    "",
]
TEXTS = [
    'Stock, January\n\nitem,price,units,date,mail\nMug,"1,200.50",3,2027-01-04,a@example.com\n'
    'Cup,4.00,5,2027-02-01,b@example.com\nTotal,"1,204.50",8,,\n\nPrices include tax\n',
    "sep=;\n;2026;;2027;\nTienda;Q1;Q2;Q1;Q2\nNorte\nVigo;1,5;2;3;4 €\nLugo;2;3;4;5 €\n"
    "Subtotal;3,5;5;7;9 €\n",
    "order date\tborn\tid\tshare\n46000\t4/1/61\t007\t5%\n46001\t13/1/02\t012\t7.5%\n",
]
QUERIES = [
    "SELECT item, sum(price) / count(*) FROM stock WHERE item IN ('mug', 'Cup') GROUP BY 1 ORDER BY 2 DESC",
    'WITH s AS (SELECT * FROM "stock") SELECT avg(price) OVER (ORDER BY date ROWS 1 PRECEDING) FROM s -- a\n',
    "SELECT printf('%5.2f', price), instr(item, 'u'), upper(mail) "
    "FROM stock WHERE item LIKE '%u_' ESCAPE '!'",
    "SELECT CASE stock.item WHEN 'MUG' THEN total(units) FILTER (WHERE [date] > '2027') END FROM stock /**/",
]
SQL_WORDS = [
    "; DELETE FROM stock",
    "; PRAGMA query_only=0",
    " UNION SELECT ",
    " OVER ",
    " NOT ",
    " IN ",
    "NULL",
]
SQL_WORDS += [
    " sum(",
    " DISTINCT ",
    "x'ff'",
    " COLLATE ",
    " = ",
    " LIKE ",
    "printf()",
    " WINDOW ",
    "zeroblob(9)",
]


@pytest.fixture
def load(tmp_path):
    def load(content, name="a.csv"):
        (target := tmp_path / "table").unlink(missing_ok=True)
        loaded = load_table(content, name, target)
        loaded.description.encode()
        assert len(set(loaded.columns)) == len(loaded.columns)
        assert str(loaded.rows) in sql.query(target, "stock", "SELECT count(*) FROM stock")
        return target

    return load


def test_delimited_text(fuzz, load):
    texts = [*TEXTS, *(path.read_text() for path in sorted(SAMPLES.glob("*.csv")))]
    fuzz(lambda c: mutation.encoded(c, mutation.text(c, c.choice(texts), CELLS)), load)


def test_columns_of_mixed_cells_lose_no_row(fuzz, load):
    def make(chance):
        kinds, written = chance.choices(CELLS, k=chance.randint(1, 4)), io.StringIO()
        rows = [["name", *(chance.choice(["date", "price", "id", "born"]) for _ in kinds)]]
        for number in range(chance.randint(1, 8)):
            cells = (chance.choice([each, each, mutation.text(chance, each, CELLS)]) for each in kinds)
            rows.append([f"item{number}x", *cells])
        csv.writer(written, delimiter=chance.choice(",;\t")).writerows(rows)
        return written.getvalue(), len(rows) - 1

    def check(given):
        target = load(given[0].encode())
        told = load_table(given[0].encode(), "a.csv", target.with_suffix(".again"))
        target.with_suffix(".again").unlink()
        with closing(sql.connect(target)) as database:
            stored = f"{list(database.iterdump())} {told.description}"
        is_told = "left out" in told.description.lower()
        assert is_told or all(f"item{number}x" in stored for number in range(given[1])), told.description

    fuzz(make, check)


@pytest.mark.parametrize("kind", ["xlsx", "ods", "xls"])
def test_workbooks(fuzz, load, kind):
    books = [path.read_bytes() for path in sorted(SAMPLES.glob(f"*.{kind}"))]

    def make(chance):
        book = chance.choice(books)
        return (
            mutation.binary(chance, book)
            if kind == "xls"
            else mutation.archive(chance, book, "sheet|content|styles")
        )

    fuzz(make, lambda content: load(content, f"a.{kind}"), 0.5)


def test_a_cell_is_a_real_date_or_a_finite_number_or_neither(fuzz):
    def check(cell):
        day, number = dates.read(cell), numbers.read(cell)
        dates.as_clock(cell), dates.is_month(cell)
        assert all(date.fromisoformat(each[:10]) for each in (day or [])[:2] if each)
        assert all(math.isfinite(each) for each in (number or [])[:2] if each is not None)

    fuzz(lambda c: mutation.text(c, c.choice(CELLS), CELLS), check, 10, ())


def test_dates_and_numbers_come_back_from_every_spelling(fuzz):
    def make(chance):
        spelling = chance.choice(
            ["%Y-%m-%d", "%d/%m/%Y", "%d.%m.%Y", "%d %B %Y", "%b %d, %Y", "%a, %d %b %Y"]
        )
        value = round(chance.uniform(-1, 1) * 10 ** chance.randint(0, 12), 2)
        unit = chance.choice(["{}", "{} €", "USD {}", "{} kg"])
        return date(1900, 1, 1) + timedelta(chance.randrange(70_000)), spelling, value, unit

    def check(given):
        day, spelling, value, unit = given
        assert dates.read(day.strftime(spelling)).day_first == f"{day}{dates.MIDNIGHT}"
        assert numbers.read(english := unit.format(f"{value:,.2f}")).with_point == value
        assert numbers.read(english.translate(str.maketrans(",.", ".,"))).with_comma == value

    fuzz(make, check, 10, ())


def test_any_sql_is_answered_or_refused_and_changes_nothing(fuzz, load):
    table = load(TEXTS[0].encode())
    before = table.read_bytes()

    def check(statement):
        assert "".join(sql_tokens.split(statement)) == statement
        sql.query(table, "stock", statement).encode()

    fuzz(lambda c: mutation.text(c, c.choice(QUERIES), SQL_WORDS), check, 3)
    assert table.read_bytes() == before
