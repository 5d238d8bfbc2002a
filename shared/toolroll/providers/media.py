"""Images, transcription, and the files of the provider's sandbox."""

import base64
import io
import math
from typing import TYPE_CHECKING, Any, Literal

from toolroll.domain import limits
from toolroll.domain.catalog import Provider, catalog
from toolroll.domain.deadline import Deadline
from toolroll.domain.problems import Failure
from toolroll.providers import sdk
from toolroll.providers.connection import free_call
from toolroll.providers.errors import as_retryable
from toolroll.providers.meter import Call, Count, Meter, Quote

if TYPE_CHECKING:
    from openai import OpenAI

Size = Literal["1024x1024", "1536x1024", "1024x1536"]

_IMAGE_TOKENS = {"low": 500, "medium": 2_000}  # about the most that a quality takes at these sizes
_AUDIO_BYTES_PER_SECOND = {"likely": 16_000, "least": 1_000}
_AUDIO_TOKENS_PER_SECOND = 20
_FEWEST_TOKENS_PER_SECOND = 10


def draw(code: str, prompt: str, meter: Meter, size: Size = "1024x1024", *, avatar: bool = False) -> bytes:
    """A PNG; or for an avatar, a small and cheap WebP."""
    looks: dict[str, Any] = {
        "quality": "medium",
        "output_format": "png",
        "timeout": limits.IMAGE_SECONDS - 10,
    }
    looks |= {"quality": "low", "output_format": "webp", "output_compression": 60} if avatar else {}
    tokens, written = _IMAGE_TOKENS[looks["quality"]], len(prompt.encode())

    def make(call: Call) -> bytes:
        model = call.provider_id
        answer = sdk.ask(
            call.provider,
            meter.deadline,
            lambda ai: ai.images.generate(model=model, prompt=prompt, size=size, **looks),
        )
        if answer.usage:
            call.count = Count(answer.usage.input_tokens, answer.usage.output_tokens)
        if not answer.data or not answer.data[0].b64_json:
            raise Failure("provider_error", "The model provider returned no image.")
        return base64.b64decode(answer.data[0].b64_json)

    likely, at_most = Count(written // 4, tokens, estimated=True), Count(written, tokens * 4)
    return meter.charge(Quote(code, "creating_image" if avatar else "image", likely, at_most), make)


def transcription_quote(size: int) -> Quote:
    likely, at_most = (_heard(size / rate) for rate in _AUDIO_BYTES_PER_SECOND.values())
    return Quote(catalog().first("transcription"), "transcription", likely, at_most)


def transcribe(name: str, audio: bytes, meter: Meter) -> str:
    def make(call: Call) -> str:
        model = call.provider_id
        try:
            answer = sdk.ask(
                call.provider,
                meter.deadline,
                lambda ai: ai.audio.transcriptions.create(model=model, file=(name, audio)),
            )
        except Failure as failure:
            raise as_retryable(failure) from failure.__cause__
        if usage := answer.usage:
            call.count = (
                _heard_tokens(call, usage.input_tokens, usage.output_tokens)
                if usage.type == "tokens"
                else _heard(usage.seconds)
            )
        return answer.text

    return meter.charge(transcription_quote(len(audio)), make)


def _heard(seconds: float) -> Count:
    """Whisper is billed by the second and counts no tokens, so its tokens are always an estimate."""
    whole = math.ceil(seconds)
    return Count(whole * _AUDIO_TOKENS_PER_SECOND, 0, {"audio_seconds": whole}, estimated=True)


def _heard_tokens(call: Call, input_tokens: int, output_tokens: int) -> Count:
    """A transcriber whose tokens are free is billed by the second, even if it reports only tokens."""
    if (listed := catalog().list_prices_of(call.model).get(call.provider_id)) and not any(listed.text):
        seconds = math.ceil(input_tokens / _FEWEST_TOKENS_PER_SECOND)
        return Count(input_tokens, output_tokens, {"audio_seconds": seconds}, estimated=True)
    return Count(input_tokens, output_tokens)


def lend_file(provider: Provider, name: str, data: bytes, deadline: Deadline) -> str:
    """Give the provider a copy for its sandbox. It deletes the copy after an hour."""
    expiry: Any = {"anchor": "created_at", "seconds": 3600}

    def lend(ai: "OpenAI") -> str:
        return ai.files.create(file=(name, data), purpose="user_data", expires_after=expiry).id

    return free_call(lambda: sdk.ask(provider, deadline, lend))


def fetch_made_file(provider: Provider, container: str, file: str, deadline: Deadline) -> bytes:
    def fetch(ai: "OpenAI") -> bytes:
        content, data = ai.containers.files.content, io.BytesIO()
        with content.with_streaming_response.retrieve(file, container_id=container) as response:
            for chunk in response.iter_bytes():
                data.write(chunk)
                if data.tell() > limits.FILE_BYTES:  # Enough for whoever stores it to refuse it.
                    break
        return data.getvalue()

    return free_call(lambda: sdk.ask(provider, deadline, fetch))
