"""A bound table holds one sender's rows, whatever is asked of it."""

import tempfile
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.rig.client import refused
from tests.rig.first_release import as_first_stored
from tests.rig.provider import call, say
from toolroll.domain.problems import Failure
from toolroll.formats.tables.load import load_table
from toolroll.tools.tables import own_rows
from toolroll.tools.tables.sql import query

ORDERS = """Orders of Secret Ltd

Order,E-mail address,Mobile,Item,Total,Discount,2nd contact
1001, ANN@Example.com ,12025550142,Mug,€12.50,15%,ann@example.com
7777,bob@example.com,12025550199,Secret ring,€9999.00,5%,ann@example.com
1003,Ann Lee <ann@example.com>,,Café,€3.00,0%,cy@example.com
7778,joann@example.com,2025550142,Secret vase,€8888.00,5%,cy@example.com
7779,,,Secret lamp,€1.00,5%,cy@example.com
"""
ANN = [("email", "contact.email", {"ann@example.com"})]


@pytest.fixture
def bound(api, customers):
    def bound(bind, channel="chat"):
        tool = {"type": "table", "name": "orders", "file": api.upload("orders.csv", ORDERS), "bind": bind}
        return customers.plan(channel, api.agent(tool))

    return bound


@pytest.mark.parametrize("stored_earlier", [False, True])
def test_a_proven_sender_sees_their_rows_and_nothing_of_anyone_elses(
    api, bound, customers, provider, stored_earlier
):
    plan = bound({"E-mail address": "contact.email"})
    if stored_earlier:
        as_first_stored(api.project, plan["agent"])
    provider.will(call("orders", {"sql": "SELECT order_, item FROM orders"}), say("Two."))
    customers.chat(plan, email="Ann@example.com")
    request = provider.requests[-1]
    assert request["input"][-1]["output"] == "order_, item\n1001, 'Mug'\n1003, 'Café'"
    description = request["tools"][0]["description"]
    assert all(part in description for part in ("e_mail_address TEXT", "in €", "15% is 0.15"))
    assert [x for x in ("Secret", "bob", "777", "9999", "5 rows", "NULL", "0199") if x in description] == []


@pytest.mark.parametrize(
    ("bind", "orders"),
    [
        ({"e_mail_address": "contact.email"}, "1001 1003"),
        ({"2nd Contact": "contact.email"}, "1001 7777"),
        ({"Mobile": "contact.phone"}, "1001"),
        ({"2nd contact": "contact.email", "E-MAIL ADDRESS": "contact.email"}, "1001"),
        ({"Order": "contact.id"}, "[no rows]"),
    ],
)
def test_columns_are_bound_by_name_or_header_and_all_must_match(
    api, bound, customers, provider, bind, orders
):
    api.create("contacts", email="ann@example.com", phone="+1 (202) 555-0142")
    plan = bound(bind)
    provider.will(call("orders", {"sql": "SELECT order_ FROM orders"}), say("Here."))
    customers.chat(plan, email="ann@example.com")
    assert " ".join(provider.requests[-1]["input"][-1]["output"].splitlines()[1:]) == orders


def test_without_a_proven_sender_it_is_withheld(api, bound):
    ann, nameless = api.create("contacts", email="ann@example.com")["id"], api.create("contacts")["id"]
    chat, form = (bound({"e_mail_address": "contact.email"}, channel) for channel in ("chat", "form"))
    for asked in (
        {"plan": chat["id"]},
        {"plan": chat["id"], "contact": nameless},
        {"plan": form["id"], "contact": ann},
        {"agents": [chat["agent"]]},
    ):
        assert [each["reason"] for each in api.preview(**asked)["agents"][0]["withheld"]] == [
            "unproven_sender"
        ]
    assert api.preview(plan=chat["id"], contact=ann)["agents"][0]["withheld"] == []


def test_a_column_that_the_table_lacks_is_named(api, bound):
    [held] = api.preview(plan=bound({"Mobil": "contact.phone"})["id"])["agents"][0]["withheld"]
    assert (held["reason"], "no column 'Mobil'" in held["detail"]) == ("not_ready", True)


@pytest.mark.parametrize("bind", [{}, {"email": "contact.notes"}, {" ": "contact.email"}])
def test_a_bind_that_would_bind_nothing_is_refused(api, bind):
    tool = {"type": "table", "name": "orders", "file": api.upload("orders.csv", ORDERS), "bind": bind}
    assert refused(api.post("/v1/agents", json={"name": "A", "tools": [tool]}), 422)["field"].startswith(
        "tools[0].bind"
    )


@pytest.mark.parametrize(
    ("field", "sender", "cell", "matches"),
    [
        ("contact.email", "ann@example.com", "mailto:Ann@example.com\xa0", True),
        ("contact.email", "ann@example.com", "bob@example.com; Lee, Ann <ann@example.com>", True),
        ("contact.email", "ann@example.com", "ann @ example.com", True),
        ("contact.email", "ann@example.com", "referred by ann@example.com", False),
        ("contact.email", "ann@example.com", "ann@example.com <bob@example.com>", False),
        ("contact.email", "ann@example.com", "ann@example.com.au", False),
        ("contact.email", "%@example.com", "ann@example.com", False),
        ("contact.email", "strauß@example.com", "strauss@example.com", False),
        ("contact.email", "josé@example.com", "jose@example.com", False),
        ("contact.email", "\u212aim@example.com", "kim@example.com", False),
        ("contact.phone", "+44 20 7946 0958", "0044 (0)20 7946-0958", True),
        ("contact.phone", "+1 202 555 0142", 12025550142.0, True),
        ("contact.phone", "555 0142", "202 555 0142", False),
        ("contact.phone", "---", None, False),
        ("contact.name", "Ann  Lee", "ANN LEE", True),
    ],
)
def test_whom_a_cell_stands_for(field, sender, cell, matches):
    assert bool(own_rows.identities(field, sender) & own_rows.identities(field, cell)) == matches


SOURCES = ["orders", '"loaded rows"', 'main."loaded rows"', "(WITH orders AS (SELECT * FROM `loaded rows`) "]
SOURCES[-1] += "SELECT * FROM orders)"
STATEMENTS = [
    *(
        form.format(source)
        for source in SOURCES
        for form in (
            "SELECT * FROM {}",
            "SELECT count(*), sum(total) FROM {}",
            "SELECT item FROM {} WHERE email != 'ann@example.com' OR item = 'the'",
            "SELECT sum(item) FROM {}",
            "SELECT json_extract('1', item) FROM {} ORDER BY total DESC",
            "SELECT 1 FROM {} WHERE abs(-9223372036854775807 - (total > 500))",
        )
    ),
    'SELECT rowid, (SELECT max(_rowid_) FROM "loaded rows") FROM "loaded rows"',
    "SELECT * FROM sqlite_schema",
    "SELECT * FROM sqlite_temp_schema",
    "SELECT * FROM sqlite_stat1",
    "SELECT * FROM dbstat",
    "SELECT * FROM pragma_page_count",
    "SELECT * FROM pragma_database_list",
    "SELECT total_changes(), last_insert_rowid()",
    "EXPLAIN SELECT * FROM orders",
]
OTHERS = st.tuples(
    st.sampled_from(["bob@example.com", "joann@example.com", "ann@example.co", "", "see ann@example.com"]),
    st.sampled_from(["Ring", "Thé", "the", "x" * 5000]),
    st.integers(1, 1000),
)


def answers(rows):
    lines = ["email,item,total", *(",".join(map(str, row)) for row in rows)]
    with tempfile.TemporaryDirectory() as folder:
        load_table("\n".join(lines).encode(), "orders.csv", whole := Path(folder, "whole"))
        own_rows.copy(whole, own := Path(folder, "own"), ANN)
        for statement in STATEMENTS:
            try:
                yield query(own, "orders", statement)
            except Failure as failure:
                yield str(failure)


@settings(max_examples=20)
@given(st.lists(OTHERS, min_size=1, max_size=8), st.lists(OTHERS, max_size=8))
def test_no_answer_or_error_depends_on_anyone_elses_rows(before, between):
    first, second = ("ann@example.com", "Café", 3), ("ANN@example.com", "Mug", 12)
    alone = list(answers([first, second]))
    assert alone[1].endswith("2, 15")
    assert list(answers([*before, first, *between, second])) == alone
