import pytest
from hypothesis import given, seed, settings
from hypothesis import strategies as st

from toolroll.mail.reading import read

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
def test_quoted_history_is_removed(history):
    assert read(f"{HEAD}\nOrder of 2026\n{history}".encode()).text == "Order of 2026"


@pytest.mark.parametrize(
    "body",
    [
        "Thanks,\nand one more thing:\n- a refund",
        "Please book\nFrom: Berlin\nTo: Paris\nDate: 2 March 2026",
        "It prints\n> no such file\nWhy?",
        "----- Forwarded message -----\nFrom: a@example.com\nDate: 2 March 2026\nSubject: Hi\n\nOld",
        "Answers below\n\nFrom: a@example.com\nSent: 2 March 2026\nSubject: Hi\n\nSize? Large",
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
def test_inline_answers_stay(rest):
    assert read((HEAD + rest).encode()).text == "Large\nRed"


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
