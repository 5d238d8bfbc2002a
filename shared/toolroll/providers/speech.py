"""One spoken response over the Realtime API. It takes the same Prompt as text, so the loop is the same."""

import base64
import io
import json
import wave
from collections.abc import Iterator
from contextlib import closing, suppress
from dataclasses import replace
from typing import Any

from toolroll.domain import limits
from toolroll.domain.prices import SpecialTokens
from toolroll.providers import sdk
from toolroll.providers.client import current_key
from toolroll.providers.endings import cut_off
from toolroll.providers.errors import interrupted, refusal, reported, retryable_unless, unreachable
from toolroll.providers.meter import Call, Count, Meter, Quote
from toolroll.providers.text import Json, Listener, Prompt, Reply, without

_CHANNELS, _SAMPLE_BYTES, _RATE = 1, 2, 24_000  # the one PCM format that Realtime takes and gives
_FORMAT = {"type": "audio/pcm", "rate": _RATE}
_BYTES_PER_TOKEN = 2_400  # a twentieth of a second
_HEARD_BYTES = 10_000_000


def as_wav(samples: bytes) -> bytes:
    with wave.open(buffer := io.BytesIO(), "wb") as file:
        file.setparams((_CHANNELS, _SAMPLE_BYTES, _RATE, 0, "NONE", ""))
        file.writeframes(samples)
    return buffer.getvalue()


def samples_of(audio: bytes) -> bytes:
    """The samples of a WAV file that Realtime can hear as it is. For any other, it reads the transcript."""
    with suppress(wave.Error, EOFError), wave.open(io.BytesIO(audio)) as file:
        if file.getparams()[:3] == (_CHANNELS, _SAMPLE_BYTES, _RATE) and len(audio) <= _HEARD_BYTES:
            return bytes(file.readframes(file.getnframes()))
    return b""


def quote(prompt: Prompt, heard: bytes = b"") -> Quote:
    written = replace(prompt, max_output_tokens=limits.SPOKEN_TOKENS).quote()
    sound = len(heard) // _BYTES_PER_TOKEN

    def with_sound(count: Count) -> Count:
        special = replace(count.special, audio_input_tokens=sound, audio_output_tokens=count.output_tokens)
        return replace(count, input_tokens=count.input_tokens + sound, special=special)

    return replace(written, likely=with_sound(written.likely), at_most=with_sound(written.at_most))


def respond(prompt: Prompt, meter: Meter, listener: Listener, heard: bytes = b"") -> Reply:
    def make(call: Call) -> Reply:
        spoken, has_told = bytearray(), False
        with current_key() as key, retryable_unless(lambda: has_told):
            with closing(meter.deadline.follow(lambda: _events(prompt, call, heard, key))) as events:
                for event in events:
                    match event["type"]:
                        case "response.output_audio_transcript.delta" | "response.output_text.delta":
                            has_told |= bool(event["delta"].strip())
                            listener.text(event["delta"])
                        case "response.output_audio.delta":
                            spoken += base64.b64decode(event["delta"])
                            call.count = _so_far(call.count, len(spoken) // _BYTES_PER_TOKEN)
                        case "error":
                            raise reported(event["error"])
                        case "response.done":
                            listener.end_of_message()
                            return Reply(_output(event["response"], call), bytes(spoken))
            raise interrupted()

    return meter.charge(quote(prompt, heard), make)


def _so_far(count: Count, spoken_tokens: int) -> Count:
    special = replace(count.special, audio_output_tokens=spoken_tokens)
    return replace(count, output_tokens=spoken_tokens, special=special)


def _counted(usage: Json) -> Count:
    """Tokens that the provider does not break down are taken for audio, which costs more."""
    read, written = usage["input_tokens"], usage["output_tokens"]
    of_read, of_written = usage.get("input_token_details") or {}, usage.get("output_token_details") or {}
    cached = of_read.get("cached_tokens") or 0
    special = SpecialTokens(
        cached_tokens=cached,
        audio_input_tokens=_audio_in(of_read, read),
        cached_audio_tokens=(of_read.get("cached_tokens_details") or {}).get("audio_tokens") or 0,
        audio_output_tokens=_audio_in(of_written, written),
    )
    return Count(read, written, special=special)


def _audio_in(details: Json, tokens: int) -> int:
    audio = details.get("audio_tokens")
    return int(tokens - (details.get("text_tokens") or 0) if audio is None else audio)


def _events(prompt: Prompt, call: Call, heard: bytes, key: str) -> Iterator[Json]:
    from websockets.exceptions import InvalidStatus, WebSocketException  # Few turns are spoken.

    session: Json = {
        "type": "realtime",
        "instructions": prompt.instructions,
        "output_modalities": ["text" if prompt.purpose == "routing" else "audio"],
        "audio": {"input": {"format": _FORMAT, "turn_detection": None}, "output": {"format": _FORMAT}},
        "tools": [without("strict", tool) for tool in prompt.tools],
        "tool_choice": "none" if prompt.must_answer else "auto",
        "max_output_tokens": call.max_output_tokens,
    }
    question = next(item for item in reversed(prompt.items) if item.get("role") == "user")
    items = [_item(item, heard if item is question else b"") for item in prompt.items]
    sent: list[Any] = [
        {"type": "session.update", "session": session},
        *({"type": "conversation.item.create", "item": item} for item in items),
        {"type": "response.create"},
    ]
    try:
        connection = sdk.keyed(key).realtime.connect(model=call.provider_id, max_retries=0).enter()
    except InvalidStatus as error:
        raise refusal(error.response.status_code, {}, "") from error
    except (OSError, WebSocketException) as error:
        raise unreachable() from error
    with closing(connection), suppress(OSError, WebSocketException):
        for event in sent:
            connection.send(event)
        while True:
            yield (received := json.loads(connection.recv_bytes()))
            if received["type"] in ("response.done", "error"):
                return


def _item(item: Json, heard: bytes) -> Json:
    if heard:
        return item | {"content": [{"type": "input_audio", "audio": base64.b64encode(heard).decode()}]}
    if item["type"] == "message":
        kind = "input_text" if item["role"] == "user" else "output_text"
        return without("phase", item) | {"content": [{"type": kind, "text": item["content"]}]}
    return item


def _output(response: Json, call: Call) -> list[Json]:
    """The response's items, in the form that a Prompt carries."""
    if usage := response.get("usage"):
        call.count = _counted(usage)
    if response["status"] != "completed":
        details = response.get("status_details") or {}
        if details.get("reason") == "max_output_tokens":
            raise cut_off(call.max_output_tokens)
        raise reported(details.get("error") or {"message": details.get("reason")})
    items: list[Json] = []
    for item in response.get("output") or []:
        if item["type"] == "function_call":
            items.append({name: item[name] for name in ("type", "call_id", "name", "arguments")})
        elif said := "".join(p.get("transcript") or p.get("text") or "" for p in item.get("content") or []):
            items.append({"type": "message", "role": "assistant", "content": said})
    return items
