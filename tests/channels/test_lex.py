import json

import pytest

from toolroll.channels.lex import Utterance, heard, reply
from toolroll.local import template


@pytest.fixture
def event():
    return json.loads((template.ROOT / "events" / "phone.json").read_text())


def spoken(event, text):
    [message] = reply(event, text, "listen")["messages"]
    assert message["contentType"] == "PlainText"
    return message["content"]


def test_a_repeated_event_is_the_same_turn(event):
    first = heard(event)
    reply(event, "Nine.", "listen")
    expected = Utterance(event["sessionId"], "+12025550100", "+12025550199", "when do you open", 1, 0, "en")
    assert first == heard(event) == expected


def test_an_event_from_outside_the_flow_has_no_numbers(event):
    event["sessionState"]["sessionAttributes"] = None
    del event["inputTranscript"]
    assert heard(event) == Utterance(event["sessionId"], "", "", "", 1, 1, "en")


@pytest.mark.parametrize(
    ("markdown", "speech"),
    [
        ("# Hours\nWe open at **nine**,\n_most_ days", "Hours. We open at nine, most days."),
        ("Bring:\n- a coat\n2. `boots`", "Bring: a coat. boots."),
        ("See [our page](https://example.com/a_(b)).", "See our page."),
        ("| Day | Opens |\n|---|---|\n| Monday | 9 |", "Day, Opens. Monday, 9."),
        ("> Your code:\n```text\nAB12\n```", "Your code: AB12."),
        ('<speak>Hi<break time="9s"/>there</speak>', "Hi there."),
        ("Write to <jo_ann_b@example.com>.", "Write to jo_ann_b@example.com."),
        ("¿Dijiste «**mañana**?»", "¿Dijiste «mañana?»"),
        ("-5 < 2 * 3 * 4 > 1.5", "-5 < 2 * 3 * 4 > 1.5."),
    ],
)
def test_markdown_becomes_plain_speech(event, markdown, speech):
    assert spoken(event, markdown) == speech


@pytest.mark.parametrize(
    ("text", "ending"),
    [("It costs 1.50 a day. " * 99, "a day."), ("words " * 999, " words"), ("x" * 9999, "x")],
)
def test_a_long_reply_is_cut_at_a_sentence_or_failing_that_a_word(event, text, ending):
    speech = spoken(event, text)
    assert 950 < len(speech) < 1000
    assert speech.endswith(ending)


def test_a_reply_with_nothing_to_say_has_no_message(event):
    assert "messages" not in reply(event, "\n---\n", "hang_up")
