import pytest

from toolroll.formats.mail.machines import author_of
from toolroll.formats.mail.reading import read

PERSON = "customer@example.com"
GROUP = "List-Id: <help.shop.test>\nList-Unsubscribe: <https://groups.test/leave>\nPrecedence: list"


def judged(headers, envelope=PERSON, own="Help@shop.test", relayed=None):
    return author_of(read(f"{headers}\n\nHi".encode()), envelope, own, relayed)


@pytest.mark.parametrize(
    ("headers", "envelope", "author"),
    [
        ("Subject: Hi", "<>", "machine"),
        ("From: no-reply@example.com", PERSON, "machine"),
        ("Auto-Submitted: auto-generated", PERSON, "machine"),
        ("X-Autoreply: yes", PERSON, "machine"),
        ("Precedence: bulk", PERSON, "machine"),
        ("Content-Type: Multipart/Report; boundary=b", PERSON, "machine"),
        ("Subject: Automatische Antwort: Hi", PERSON, "machine"),
        ("List-Id: <self-help.shop.test>", "help+bnc1@shop.test", "machine"),
        ("List-Unsubscribe: <https://news.test/?who=help@shop.test>", PERSON, "machine"),
        (f"{GROUP}\nList-Id: <news.example.com>", PERSON, "machine"),
        (f"{GROUP}\nAuto-Submitted: auto-replied", PERSON, "machine"),
        ("Subject: Loop Alert: duplicate\nX-MLServer: fml", PERSON, "machine"),
        ("From: majordomo@example.com", PERSON, "machine"),
        ("From: staff@mail.test\nSubject: complaint about message from 192.0.2.7", PERSON, "machine"),
        ("Subject: Hi", "bounces+1@news.test", "doubtful"),
        ("Subject: Undeliverable: my parcel", PERSON, "doubtful"),
        ("Subject: Out of office - please deliver on Friday", PERSON, "doubtful"),
        ("List-Post: <mailto:sales@shop.test>", PERSON, "doubtful"),
        (
            "Auto-Submitted: auto-generated\nX-MS-Exchange-Inbox-Rules-Loop: help@shop.test",
            PERSON,
            "doubtful",
        ),
        (GROUP, "help-bounces@shop.test", "person"),
        ("Precedence: list", "help+bnc1@shop.test", "person"),
        ("Auto-Submitted: No (a person)", PERSON, "person"),
        ("Subject: Out of office chairs?", PERSON, "person"),
        ("Subject: Complaint about message from your driver", PERSON, "person"),
        ("Subject: Re: Automatic reply: Hi", PERSON, "person"),
        ("From: bruno.reply@example.com", PERSON, "person"),
    ],
)
def test_machines_are_told_from_people(headers, envelope, author):
    assert judged(headers, envelope) == author


def test_a_group_counts_as_a_list_unless_it_is_the_users_own():
    assert judged(GROUP, own=None) == "machine"


@pytest.mark.parametrize(
    ("headers", "listed", "unlisted"),
    [
        ("From: no-reply@platform.test\nAuto-Submitted: auto-generated", "person", "person"),
        ("List-Unsubscribe: <https://platform.test/leave>", "person", "doubtful"),
        ("Precedence: bulk", "person", "machine"),
        ("Auto-Submitted: auto-replied", "machine", "machine"),
    ],
)
def test_relayed_mail_is_judged_by_its_customer(headers, listed, unlisted):
    authors = [judged(headers, "bounces+1@platform.test", relayed=how) for how in ("listed", "unlisted")]
    assert authors == [listed, unlisted]
