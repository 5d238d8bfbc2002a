from concurrent.futures import ThreadPoolExecutor

import pytest

from toolroll.domain import limits
from toolroll.domain.problems import Failure
from toolroll.formats.tables.load import load_table
from toolroll.tools.tables.sql import query

SHOP = """item,city,qty,price,sku
Tea,Zürich,7,0.10,00123
Éclair,ZÜRICH,2,0.20,00124
NULL,Leeds,,-0.30,7
"50% o'clock, a/b",,1,,8
"""
FOREVER = "WITH RECURSIVE n(x) AS (SELECT 1 UNION ALL SELECT x + 1 FROM n) "


@pytest.fixture(scope="module")
def shop_table(tmp_path_factory):
    path = tmp_path_factory.mktemp("odd ?#% folder") / "shop.sqlite"
    load_table(SHOP.encode(), "shop.csv", path)
    return path


def refusal(database, sql):
    with pytest.raises(Failure) as raised:
        query(database, "shop", sql)
    return raised.value


def test_null_text_and_numbers_look_different(shop_table):
    assert query(shop_table, "shop", "SELECT item, qty, sku, qty / 2 FROM shop").splitlines() == [
        "item, qty, sku, qty / 2",
        "'Tea', 7, '00123', 3.5",
        "'Éclair', 2, '00124', 1",
        "'NULL', NULL, '7', NULL",
        "'50% o''clock, a/b', 1, '8', 0.5",
    ]


@pytest.mark.parametrize(
    ("sql", "answer"),
    [
        ("SELECT sum(price), sum(price) = 0 FROM shop", "0, 1"),
        ("SELECT sum(qty), typeof(sum(qty)), avg(price) FROM shop WHERE price > 0", "9, 'integer', 0.15"),
        ("SELECT sum(qty), avg(qty) FROM shop WHERE 0", "NULL, NULL"),
        (FOREVER + "SELECT sum(0.01), avg(x) FROM (SELECT x FROM n LIMIT 120000)", "1200, 60000.5"),
        ("SELECT sum(price) OVER (ROWS BETWEEN 2 PRECEDING AND 1 PRECEDING) FROM shop LIMIT 3", "0.3"),
        ("SELECT 7 / 2, 2 * 3 / 4, 7 % 4 /* a/b */, '1/2' -- \"", "3.5, 1.5, 3, '1/2'"),
        ("SELECT count(*) FROM shop WHERE city = 'zürich'", "2"),
        ("SELECT count(*) FROM shop WHERE city IN ('zu\u0308rich', 'LEEDS')", "3"),
        ("SELECT count(DISTINCT city) FROM shop", "2"),
        ("SELECT qty FROM shop WHERE item LIKE 'éC_air'", "2"),
        ("SELECT qty FROM shop WHERE item LIKE '%!%%' ESCAPE '!'", "1"),
        ("SELECT 'a*[' LIKE 'a*[', 'abc' LIKE 'a*', NULL LIKE '%', 123 LIKE '1%'", "1, 0, NULL, 1"),
        ("SELECT lower('ÉÑ'), upper('éñ'), lower(NULL)", "'éñ', 'ÉÑ', NULL"),
        ('SELECT "qty" FROM "shop" WHERE sku = 7 OR sku = \'00123\' ORDER BY 1;', "7"),
        ("SELECT 'a' || char(10) || 'b'", "'a\\nb'"),
        ("SELECT * FROM shop WHERE qty > 99", "[no rows]"),
    ],
)
def test_answers_are_what_a_person_would_expect(shop_table, sql, answer):
    assert query(shop_table, "shop", sql).splitlines()[-1] == answer


@pytest.mark.parametrize("name", ["order", "Select", "_", "main", "temp", "qty", "sqlite_sales", "x" * 64])
def test_one_file_serves_any_name(shop_table, name):
    assert query(shop_table, name, f"SELECT max({name}.qty) AS n FROM {name} ORDER BY 1") == "n\n7"
    assert query(shop_table, name, f'SELECT count(*) AS n FROM "{name}"') == "n\n4"


@pytest.mark.parametrize(
    ("sql", "advice"),
    [
        ('SELECT sum("prise") FROM shop', "Did you mean 'price'?"),
        ('SELECT * FROM shop WHERE item = "Tea"', "single quotes"),
        ("SELECT * FROM shops", 'the only table is "shop"'),
        ("SELECT TOP 3 * FROM shop", "SQLite"),
        ("SELECT sum(item) FROM shop WHERE qty = 7", "'Tea' is not a number"),
        ("SELECT 1; SELECT 2", "one SELECT"),
        ("", "one SELECT"),
        ("SELECT '\0'", "null character"),
        ("SELECT '\ud800'", "surrogates"),
    ],
)
def test_an_error_says_how_to_correct_the_query(shop_table, sql, advice):
    assert advice in str(refusal(shop_table, sql))


@pytest.mark.parametrize(
    "sql",
    [
        "DELETE FROM shop",
        'UPDATE "loaded rows" SET qty = 0',
        "DROP VIEW shop",
        "CREATE TEMP TABLE t AS SELECT 1",
        "ATTACH '{file}' AS other",
        "VACUUM INTO '{file}'",
        "PRAGMA query_only = OFF",
        "SELECT * FROM pragma_database_list",
        "SELECT load_extension('{file}')",
        "BEGIN",
    ],
)
def test_nothing_is_written_and_no_file_is_reached(shop_table, tmp_path, sql):
    before = shop_table.read_bytes()
    assert refusal(shop_table, sql.format(file=tmp_path / "other")).code == "bad_query"
    assert shop_table.read_bytes() == before
    assert not list(tmp_path.iterdir())


def test_an_endless_query_is_stopped(shop_table, monkeypatch):
    monkeypatch.setattr(limits, "QUERY_SECONDS", 0.05)
    assert refusal(shop_table, FOREVER + "SELECT count(*) FROM n").code == "timed_out"


@pytest.mark.parametrize(
    "sql",
    [
        "SELECT zeroblob(900000000)",
        "SELECT printf('%900000000d', 1)",
        "SELECT format('%.*c', 2000000000, 'x')",
        FOREVER + "SELECT group_concat(hex(zeroblob(500))) FROM (SELECT x FROM n LIMIT 10000)",
        FOREVER + "SELECT x, zeroblob(400000) || x FROM n ORDER BY x DESC",
    ],
)
def test_a_query_cannot_fill_the_memory(shop_table, monkeypatch, sql):
    monkeypatch.setattr(limits, "QUERY_SECONDS", 60)
    assert refusal(shop_table, sql).code == "query_too_large"
    assert query(shop_table, "shop", "SELECT printf('%.2f', max(price)) AS p FROM shop") == "p\n'0.20'"


def test_rows_past_the_limit_are_cut_with_a_mark(shop_table):
    assert "[cut" not in query(shop_table, "shop", FOREVER + f"SELECT x FROM n LIMIT {limits.QUERY_ROWS}")
    *_, last, mark = query(shop_table, "shop", FOREVER + "SELECT x FROM n").splitlines()
    assert last == str(limits.QUERY_ROWS)
    assert mark.startswith("[cut: there are more rows")


def test_long_rows_are_cut_between_rows(shop_table):
    output = query(shop_table, "shop", FOREVER + "SELECT hex(zeroblob(9000)) FROM n")
    assert len(output.encode()) <= limits.TOOL_OUTPUT_BYTES
    assert output.splitlines()[-2].endswith("'[cut]")


def test_threads_query_one_file_under_different_names(shop_table):
    def ask(number):
        return query(shop_table, f"t{number}", f"SELECT sum(qty) + {number} AS n FROM t{number}")

    with ThreadPoolExecutor(8) as threads:
        assert list(threads.map(ask, range(40))) == [f"n\n{10 + number}" for number in range(40)]
