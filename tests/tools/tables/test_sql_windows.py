"""Sums are as exact in a statement with OVER as in any other."""

from decimal import Decimal
from itertools import accumulate

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from toolroll.domain.problems import Failure
from toolroll.formats.tables.load import load_table
from toolroll.tools.tables.sql import query

MANY = "WITH RECURSIVE n(x) AS (SELECT 1 UNION ALL SELECT x + 1 FROM n LIMIT 20000) "


@pytest.fixture(scope="module")
def ask(tmp_path_factory):
    path = tmp_path_factory.mktemp("windows") / "book.sqlite"
    load_table(b"id,item,amount\n1,Tea,0.10\n2,Tea,0.20\n3,Refund,-0.30\n4,Gift,\n", "book.csv", path)
    return lambda sql: query(path, "book", sql).splitlines()


@pytest.mark.parametrize(
    ("expression", "values"),
    [
        ("sum(amount) OVER (ORDER BY id)", "0.1 0.3 0 0"),
        ("SUM (amount) over w = 0.3", "0 1 0 0"),
        ("total(amount * 3) OVER w", "0.3 0.9 0 0"),
        ("avg(amount) OVER w", "0.1 0.15 0 0"),
        ("sum(amount) FILTER (WHERE id > 1) OVER w", "NULL 0.2 -0.1 -0.1"),
        ("sum(amount) OVER (ORDER BY id ROWS BETWEEN 1 PRECEDING AND 1 PRECEDING)", "NULL 0.1 0.2 -0.3"),
        ("sum(1 / 3) OVER (ORDER BY id) = 1", "0 0 1 0"),
        ("typeof(sum(id) OVER ())", "'integer' 'integer' 'integer' 'integer'"),
        ("sum((SELECT sum(id) OVER () FROM `book`)) OVER w", "10 20 30 40"),
        ("(SELECT sum(amount) FROM `book`) * row_number() OVER w", "0 0 0 0"),
    ],
)
def test_windows_add_up_exactly_under_the_heading_that_was_written(ask, expression, values):
    assert ask(f"SELECT {expression} FROM book WINDOW w AS (ORDER BY id)") == [expression, *values.split()]


def test_a_window_can_add_up_groups(ask):
    assert ask("SELECT DISTINCT sum(sum(amount)) OVER () FROM book GROUP BY item")[1:] == ["0"]


def test_a_long_running_total_does_not_drift(ask):
    assert ask(MANY + "SELECT max(t) = 200 FROM (SELECT sum(0.01) OVER (ORDER BY x) AS t FROM n)")[1] == "1"


def test_a_window_does_not_count_text_as_a_number(ask):
    with pytest.raises(Failure, match="'Tea' is not a number"):
        ask("SELECT sum(item) OVER (ORDER BY id) FROM book")


@pytest.mark.parametrize("sql", ["SELECT sum(", "SELECT sum(id) OVER", "SELECT sum(id) FILTER (", "= 'a' IN"])
def test_a_statement_that_breaks_off_is_refused(ask, sql):
    with pytest.raises(Failure, match=r"SQLite|incomplete"):
        ask(sql)


def test_windows_nested_without_end_are_refused(ask):
    with pytest.raises(Failure, match="too much memory"):
        ask("SELECT " + "sum((SELECT " * 30 + "1" + ")) OVER ()" * 30)


@settings(max_examples=40)
@given(st.lists(st.integers(-(10**12), 10**12), min_size=1, max_size=30))
def test_a_running_total_of_any_cents_is_exact(ask, cents):
    amounts = [Decimal(each) / 100 for each in cents]
    rows = ", ".join(f"({index}, {amount})" for index, amount in enumerate(amounts))
    totals = ask(f"SELECT sum(column2) OVER (ORDER BY column1) FROM (VALUES {rows})")[1:]
    assert list(map(Decimal, totals)) == list(accumulate(amounts))
