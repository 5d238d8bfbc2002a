from email import message_from_bytes, policy

import pytest

from toolroll.formats.mail.writing import can_send_to, compose, reply_subject


def answer(**changes):
    fields = {"sender": "shop@example.com", "to": "a@bücher.example", "subject": "Hi", "text": "Hi"}
    thread = {"references": [], "in_reply_to": None, "reply_to": None, "automatic": False}
    return compose(**fields | thread | changes)


@pytest.mark.parametrize("words", ["مرحبا بكم في متجرنا 🎉 شكرا", "=?utf-8?q?a=0D=0ABcc:_b@example.com?="])
def test_words_arrive_as_written_in_seven_bits(words):
    raw = answer(subject=words, text=words)
    mail = message_from_bytes(raw, policy=policy.default)
    assert raw.isascii()
    assert (mail["subject"], mail.get_content().strip()) == (words, words)
    assert mail["to"] == "a@xn--bcher-kva.example"


def test_a_line_break_adds_no_header():
    assert b"\nBcc" not in answer(subject="Hi\r\nBcc: b@example.com", in_reply_to="a@b>\r\nBcc: <b@c")
    with pytest.raises(ValueError, match="cannot send"):
        answer(to="a@example.com\r\nBcc: b@example.com")


def test_long_ids_stay_whole_and_invalid_ones_go():
    long = "x" * 200 + "@example.com"
    assert f"References: <{long}>\r\n <a@b>\r\n".encode() in answer(references=[long, "no id", "a@b"])


@pytest.mark.parametrize("automatic", [True, False])
def test_only_automatic_answers_say_so(automatic):
    marks = b"Auto-Submitted: auto-replied\r\nX-Auto-Response-Suppress: All"
    assert (marks in answer(automatic=automatic)) is automatic


@pytest.mark.parametrize(
    "address", [None, "", "é@example.com", "a@b..c", "a@x.test, b@x.test", "a@straße.test"]
)
def test_some_addresses_cannot_be_answered(address):
    assert not can_send_to(address)


def test_a_reply_has_one_prefix():
    assert reply_subject("RE: AW:re: Order") == reply_subject("Order") == "Re: Order"
