import re
from email.message import EmailMessage

import pytest
from hypothesis import given, seed, settings
from hypothesis import strategies as st

from toolroll.formats.mail.quotes import beyond
from toolroll.formats.mail.reading import read

HEAD = "From: Customer <Customer@Example.com>\nReply-To: other@example.com\n"
WROTE = "On Mon, 2 Mar 2026 at 10:00, Shop <shop@example.com> wrote:"
MIXED = (
    f"{HEAD}Subject: =?utf-8?q?Gr=C3=BC=C3=9Fe?= für\nContent-Type: multipart/mixed; boundary=b\n\n"
    "--b\nContent-Type: text/html; charset=utf-8\n\n<p>مرحبا</p>\n"
    "--b\nContent-Disposition: attachment; filename*=utf-8''%C3%A9.txt\n"
    "Content-Transfer-Encoding: base64\n\naGk=\n--b--\n"
).encode()


def test_headers_text_and_files_are_decoded():
    mail = read(MIXED)
    assert (mail.sender, mail.sender_name, mail.single_sender) == ("customer@example.com", "Customer", True)
    assert (mail.subject, mail.text, mail.attachments) == ("Grüße für", "مرحبا", [("é.txt", b"hi")])


@pytest.mark.parametrize(
    "value", ["a@x.test, b@x.test", "a@x.test\nFrom: b@x.test", "a@x.test <b@x.test>", ""]
)
def test_an_ambiguous_from_is_not_a_single_sender(value):
    assert not read(f"From: {value}\n\nHi".encode()).single_sender


def test_an_address_without_brackets_is_found_but_not_trusted():
    mail = read(b"From: A Customer a@example.com\n\nHi")
    assert (mail.sender, mail.sender_name, mail.single_sender) == ("a@example.com", "A Customer", False)


def test_a_long_thread_keeps_its_newest_ids():
    ids = [f"{n}@example.com" for n in range(500)]
    raw = f"References: <{'> <'.join(ids)}>\nIn-Reply-To: <{ids[-1]}>\n\nHi"
    assert read(raw.encode()).references == ids[-20:]


@pytest.mark.parametrize(
    "history",
    [
        f"{WROTE}\n> Old",
        f"> {WROTE}\n>\n> Old",
        f"{WROTE}\n\nOld",
        "El lun, 2 mar 2026 a las 10:00, Shop (<\nshop@example.com>) escribió:\n\n> Old",
        "El 2/3/26 a las 10:00, Shop escribió:\n> Old",
        "Am 02.03.26 um 10:00 schrieb Shop:\n> Old",
        "Le 02/03/2026 à 10:00, Shop a écrit\xa0:\n> Old",
        "________\nVon: Shop\nGesendet: 2. März 2026 10:00\nAn: Kunde\nBetreff: Hi\n\nOld",
        "De: Shop\nEnviado el: 2 de marzo de 2026 10:00\nPara: Cliente\nAsunto: Hi\n\nOld",
        "De\xa0: Shop\nEnvoyé\xa0: 2 mars 2026 10:00\nÀ\xa0: Client\nObjet\xa0: Hi\n\nOld",
    ],
)
def test_a_quote_is_kept_apart_and_removed_only_if_the_chat_holds_it(history):
    mail = read(f"{HEAD}\nOrder of 2026\n{history}".encode())
    assert (mail.text, beyond(mail.quotes, ["Older"]), beyond(mail.quotes, ["Old"])) == (
        "Order of 2026",
        history.replace("\xa0", " "),
        "",
    )


@pytest.mark.parametrize(
    "body",
    [
        "Thanks,\nand one more thing:\n- a refund",
        "Please book\nFrom: Berlin\nTo: Paris\nDate: 2 March 2026",
        "It prints\n> no such file\nWhy?",
    ],
)
def test_a_customers_own_words_stay(body):
    assert read(f"{HEAD}\n{body}".encode()).text == body


@pytest.mark.parametrize(
    "rest",
    [
        f"\n{WROTE}\n> Size?\nLarge\n> Colour?\nRed",
        "Content-Type: text/html\n\n<div>On 2 Mar 2026, Shop wrote:</div><blockquote>Size?</blockquote>"
        "Large<blockquote>Colour?</blockquote><b>Red</b>",
    ],
)
def test_inline_answers_stay_beside_their_questions(rest):
    mail = read((HEAD + rest).encode())
    assert mail.text == "Large\nRed"
    assert beyond(mail.quotes, ["Size?\nColour?"]).endswith("> Size?\nLarge\n> Colour?")


OUTLOOK = "From: Shop <shop@example.com>\nSent: 2 March 2026 10:00\nTo: Customer\nSubject: Hi\n"


def test_of_a_long_history_only_the_part_that_changed_is_kept():
    history = f"{OUTLOOK}\nRed or blue?\nblue\n\n{OUTLOOK}\nI want a\nmug.\n\n{WROTE}\n> Welcome."
    mail = read(f"{HEAD}\nThanks\n\n{history}".encode())
    assert (
        beyond(mail.quotes, ["Welcome.", "I want a mug.", "Red or blue?"]) == f"{OUTLOOK}\nRed or blue?\nblue"
    )


LINES = [
    *("", "", WROTE, f"> {WROTE}", OUTLOOK, "________", "---------- Forwarded message ---------", "-- "),
    *("> Held text", "Held text", "> Held", "> text", "Size: {}", "> {}", ">> {}", "{}", "Held text {}"),
]


@seed(1)
@settings(max_examples=300)
@given(st.lists(st.sampled_from(LINES), max_size=12), st.booleans())
def test_no_word_that_the_chat_lacks_is_ever_lost(lines, is_reply):
    body = "\n".join(line.format(f"word{number}x") for number, line in enumerate(lines))
    mail = read(f"{HEAD}{'In-Reply-To: <a@example.com>' * is_reply}\n\n{body}".encode())
    kept = mail.text + beyond(mail.quotes, ["Held text"])
    assert set(re.findall(r"word\d+x", kept)) == set(re.findall(r"word\d+x", body))


def test_a_plain_part_that_only_points_at_the_html_gives_way_to_it():
    mail = EmailMessage()
    mail.set_content("See HTML.")
    mail.add_alternative("<p>Please cancel order 7731, as the size is wrong.", subtype="html")
    assert read(mail.as_bytes()).text == "Please cancel order 7731, as the size is wrong."


@pytest.mark.parametrize(
    ("subtype", "body"),
    [("plain", "word " * 20_001), ("html", "<i></i>" * 10_001 + "End")],
    ids=["text", "tags"],
)
def test_a_cut_is_marked(subtype, body):
    mail = EmailMessage()
    mail.set_content(body, subtype=subtype)
    assert ["was cut" in mark for mark in read(mail.as_bytes()).left_out] == [True]


@seed(1)
@settings(max_examples=200, deadline=None, database=None)
@given(st.lists(st.tuples(st.integers(0, len(MIXED)), st.binary(max_size=4)), max_size=8))
def test_damaged_mail_is_read_into_storable_text(edits):
    raw = bytearray(MIXED)
    for at, junk in edits:
        raw[at : at + 2] = junk
    mail = read(bytes(raw))
    names = [name for name, _ in mail.attachments]
    assert (
        b"\0" not in "".join([mail.sender or "", mail.sender_name, mail.subject, mail.text, *names]).encode()
    )
