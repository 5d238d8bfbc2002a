import base64

import pytest

from tests.rig.client import ok, refused
from tests.rig.media import SOUND_OF_A_WORD
from tests.rig.provider import call, names_of, refuse, said_in, say
from toolroll.providers.realtime import as_wav


def test_audio_is_transcribed_into_the_users_message(api, provider):
    audio = api.upload("note.mp3", b"mp3 bytes")
    provider.will(say("On its way."))
    run = api.run(None, audio=audio)
    assert provider.media.transcriptions == [{"model": "whisper-1", "file": ("note.mp3", b"mp3 bytes")}]
    assert said_in(provider.requests[0]) == [("user", "Where is my order?")]
    question, answer = api.all(f"chats/{run['chat']}/messages")
    assert (question["text"], question["files"], answer["text"]) == (
        "Where is my order?",
        [audio],
        "On its way.",
    )
    row = api.ledger()[1]
    assert (row["model"], row["hosted_tool_calls"], row["provider_cost_usd"]) == (
        "voice-1",
        {"audio_seconds": 3},
        "0.0003",
    )


@pytest.mark.parametrize("code", ["no_speech", "provider_error"])
def test_audio_that_cannot_be_transcribed_fails_the_run_and_the_chat_goes_on(api, provider, code):
    provider.media.heard = {"text": " "}
    provider.media.refusal = (
        refuse(400, "invalid_value", "Invalid file format.") if code == "provider_error" else None
    )
    run = api.run(None, audio=api.upload("note.mp3", b"noise"))
    assert run["error"]["code"] == code
    provider.will(say("Hi"))
    api.run("Typed", chat=run["chat"])
    assert said_in(provider.requests[0]) == [("user", "Typed")]


def test_unusable_audio_is_refused(api, new_project):
    def file(size):
        return ok(api.post("/v1/files", json={"name": "a.mp3", "size": size}))["id"]

    for audio, status in [
        (file(1), 409),
        (file(25_000_001), 413),
        (new_project().upload("a.mp3", b"x"), 404),
    ]:
        refused(api.post("/v1/runs", json={"audio": audio}), status, "audio")
    refused(api.post("/v1/runs", json={"audio": file(1), "input": "Both"}), 422, "audio")


def test_a_spoken_turn_uses_tools_is_billed_and_saves_its_audio(api, provider, shop, http_tool):
    agent, voice = (
        api.agent(http_tool(), {"type": "web_search"}, instructions="Be brief."),
        b"\x02\x00" * 2400,
    )
    provider.will(call("order", {"id": "7"}), say("It has shipped."))
    events = api.events(None, audio=api.upload("q.wav", as_wav(voice)), agents=[agent], model="voice-2")

    run, (first, second) = events[-1]["run"], provider.requests
    assert (first["model"], first["instructions"].partition("\n")[0], names_of(first)) == (
        "gpt-realtime-2.1",
        "Be brief.",
        ["order"],
    )
    assert base64.b64decode(first["input"][0]["content"][0]["audio"]) == voice
    assert said_in(second)[-1] == ("function_call_output", '{"status": "shipped"}')
    assert [each["reason"] for each in run["withheld"]] == ["provider_unsupported"]
    assert api.said(run["chat"]) == [("user", "Where is my order?"), ("assistant", "It has shipped.")]
    assert [api.download(file).content for file in run["files"]] == [as_wav(SOUND_OF_A_WORD * 3)]
    assert [(row["model"], row["cost_usd"]) for row in api.ledger()][:2] == [("voice-2", "0.00448")] * 2


def test_the_gate_and_the_router_apply_to_a_spoken_turn(api, provider, shop, http_tool):
    table = {"type": "table", "name": "stock", "file": api.upload("a.csv", "a,b\n1,2\n")}
    api.agent(table, http_tool(), name="Desk"), api.agent(name="Other")
    provider.will(say("Hello."), call("transfer_Desk"), call("order", {"id": "7"}), say("I cannot."))
    run = api.run("Cancel it", chat=api.run("Hi")["chat"], agent_mode=True, model="voice-2")
    assert (run["status"], names_of(provider.requests[2]), shop.received) == ("completed", ["stock"], [])
    assert [part["text"] for item in provider.requests[2]["input"] for part in item["content"]] == [
        "Hi",
        "Hello.",
        "Cancel it",
    ]


@pytest.mark.parametrize(
    ("step", "code"),
    [
        (say("Half", ending="cut"), "provider_interrupted"),
        (refuse(429, "insufficient_quota"), "provider_quota"),
    ],
)
def test_a_spoken_turn_that_breaks_off_says_why(api, provider, step, code):
    provider.will(step)
    assert api.run(model="voice-2")["error"]["code"] == code
    assert len(api.ledger()) == 1
