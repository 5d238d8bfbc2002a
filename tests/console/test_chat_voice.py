"""Voice messages, from Chromium's fake microphone."""

import pytest
from playwright.sync_api import expect

from tests.console.test_chat import lose_the_next_answer
from tests.rig.bedrock import ScriptedBedrock
from tests.rig.browser import chromium
from tests.rig.client import eventually
from tests.rig.provider import say

WEBM = b"\x1a\x45\xdf\xa3"
WATCH_THE_MICROPHONE = """
    const ask = navigator.mediaDevices.getUserMedia.bind(navigator.mediaDevices);
    navigator.mediaDevices.getUserMedia = async (wanted) => (window.microphone = await ask(wanted));
"""


@pytest.fixture(scope="module")
def browser():
    with chromium("--use-fake-device-for-media-stream") as browser:
        yield browser


def record(console, api):
    console.page.context.grant_permissions(["microphone"])
    console.page.add_init_script(WATCH_THE_MICROPHONE)
    console.sign_in(api, "new")
    console.click("Record a voice message")
    expect(console.page.get_by_role("timer")).not_to_contain_text("0:00 /")


def test_a_recording_is_transcribed_once_and_a_spoken_answer_plays(console, api, provider):
    provider.will(say("It ships today."))
    record(console, api)
    assert console.is_accessible()
    console.field("Message").fill("Unsent text")
    console.field("Model").select_option("voice-2")
    lose_the_next_answer(console, "**/v1/runs")
    console.click("Send the recording")
    console.sees("could not be reached")
    console.click("Send the recording")
    expect(console.messages.locator("article")).to_contain_text(["Where is my order?", "It ships today."])
    [(name, sound)] = [each["file"] for each in provider.media.transcriptions]
    assert (name, sound[:4]) == ("voice-message.webm", WEBM)
    expect(console.messages.locator("audio")).to_have_count(2)
    for audio in console.messages.locator("audio").all():
        expect(audio).to_have_js_property("readyState", 4)
    expect(console.field("Message")).to_have_value("Unsent text")
    assert not console.page.evaluate("microphone.active")


def test_a_cancelled_recording_sends_nothing_and_frees_the_microphone(console, api):
    record(console, api)
    console.click("Cancel the recording")
    expect(console.field("Message")).to_be_focused()
    assert eventually(lambda: not console.page.evaluate("microphone.active"))
    assert api.all("files") == []


def test_a_recording_ends_at_its_limit_and_waits_to_be_sent(console, api):
    console.page.clock.install()
    record(console, api)
    console.page.clock.fast_forward("10:00")
    console.sees("The recording has ended.")
    expect(console.button("Send the recording")).to_be_visible()
    assert not console.page.evaluate("microphone.active")


def test_silence_is_told_and_can_be_retried(console, api, provider):
    provider.media.heard["text"] = ""
    record(console, api)
    console.click("Send the recording")
    expect(console.messages).to_contain_text("No speech was heard")
    provider.media.heard["text"] = "Hello?"
    provider.will(say("Hello!"))
    console.click("Retry")
    expect(console.messages).to_contain_text("Hello!")


def test_a_refused_microphone_says_what_to_do(console, api):
    console.page.context.grant_permissions([])
    console.sign_in(api, "new")
    console.click("Record a voice message")
    console.sees("The microphone is blocked")


def test_a_provider_without_voice_is_told_before_recording(console, api, configure):
    with ScriptedBedrock() as bedrock:
        configure(**bedrock.settings)
        console.sign_in(api, "new")
        console.click("Record a voice message")
        console.sees("cannot transcribe speech")
