import pytest

from toolroll.mail.machines import is_machine
from toolroll.mail.reading import read

PERSON = "customer@example.com"
GROUP = "List-Id: <help.shop.test>\nList-Unsubscribe: <https://groups.test/leave>\nPrecedence: list"


@pytest.mark.parametrize(
    ("headers", "envelope", "machine"),
    [
        ("Subject: Hi", "<>", True),
        ("Subject: Hi", "bounces+1@news.test", True),
        ("From: no-reply@example.com", PERSON, True),
        ("Auto-Submitted: auto-generated", PERSON, True),
        ("X-Autoreply: yes", PERSON, True),
        ("Precedence: bulk", PERSON, True),
        ("Content-Type: Multipart/Report; boundary=b", PERSON, True),
        ("Subject: Automatische Antwort: Hi", PERSON, True),
        ("List-Id: <self-help.shop.test>", "help+bnc1@shop.test", True),
        ("List-Unsubscribe: <https://news.test/?who=help@shop.test>", PERSON, True),
        (f"{GROUP}\nList-Id: <news.example.com>", PERSON, True),
        (f"{GROUP}\nAuto-Submitted: auto-replied", PERSON, True),
        (GROUP, "help-bounces@shop.test", False),
        ("Precedence: list", "help+bnc1@shop.test", False),
        ("Auto-Submitted: No (a person)", PERSON, False),
        ("Subject: Out of office chairs?", PERSON, False),
        ("Subject: Re: Automatic reply: Hi", PERSON, False),
        ("From: bruno.reply@example.com", PERSON, False),
    ],
)
def test_machines_are_told_from_people(headers, envelope, machine):
    assert is_machine(read(f"{headers}\n\nHi".encode()), envelope, "Help@shop.test") is machine


def test_a_group_counts_as_a_list_unless_it_is_the_users_own():
    assert is_machine(read(f"{GROUP}\n\nHi".encode()), PERSON, None)
