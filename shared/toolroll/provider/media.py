"""Images, transcription, and the files of the provider's sandbox."""

import base64
import io
import math
from collections.abc import Callable
from typing import Literal, TypeVar

import httpx2
import openai

from toolroll.documents import limits
from toolroll.documents.deadline import Deadline
from toolroll.documents.ledger import Purpose
from toolroll.documents.problems import Failure
from toolroll.provider.client import client, explain
from toolroll.provider.meter import Call, Count, Meter, Quote

T = TypeVar("T")
Size = Literal["1024x1024", "1536x1024", "1024x1536"]

TRANSCRIBER = "voice-1"
_IMAGE_TOKENS = {"low": 500, "medium": 2_000}  # about the most that a quality takes at these sizes
_AUDIO_BYTES_PER_SECOND = {"likely": 16_000, "least": 1_000}
_AUDIO_TOKENS_PER_SECOND = 20


def draw(code: str, prompt: str, meter: Meter, size: Size = "1024x1024", *, avatar: bool = False) -> bytes:
    """A PNG; or for an avatar, a small and cheap WebP."""
    quality: Literal["low", "medium"] = "low" if avatar else "medium"
    purpose: Purpose = "creating_image" if avatar else "image"
    tokens, written = _IMAGE_TOKENS[quality], len(prompt.encode())

    def generate(model: str) -> openai.types.ImagesResponse:
        return client().images.generate(
            model=model,
            prompt=prompt,
            size=size,
            quality=quality,
            output_format="webp" if avatar else "png",
            output_compression=60 if avatar else openai.omit,
            timeout=limits.IMAGE_SECONDS - 10,
        )

    def make(call: Call) -> bytes:
        answer = _asking(meter.deadline, lambda: generate(call.provider_id))
        if answer.usage:
            call.count = Count(answer.usage.input_tokens, answer.usage.output_tokens)
        if not answer.data or not answer.data[0].b64_json:
            raise Failure("provider_error", "The model provider returned no image.")
        return base64.b64decode(answer.data[0].b64_json)

    likely, at_most = Count(written // 4, tokens, estimated=True), Count(written, tokens * 4)
    return meter.charge(Quote(code, purpose, likely, at_most), make)


def transcription_quote(size: int) -> Quote:
    likely, at_most = (_heard(size / rate) for rate in _AUDIO_BYTES_PER_SECOND.values())
    return Quote(TRANSCRIBER, "transcription", likely, at_most)


def transcribe(name: str, audio: bytes, meter: Meter) -> str:
    def make(call: Call) -> str:
        def send() -> openai.types.audio.Transcription:
            return client().audio.transcriptions.create(model=call.provider_id, file=(name, audio))

        answer = _asking(meter.deadline, send)
        if usage := answer.usage:
            call.count = (
                Count(usage.input_tokens, usage.output_tokens)
                if usage.type == "tokens"
                else _heard(usage.seconds)
            )
        return answer.text

    return meter.charge(transcription_quote(len(audio)), make)


def _heard(seconds: float) -> Count:
    """Whisper is billed by the second and counts no tokens, so its tokens are always an estimate."""
    whole = math.ceil(seconds)
    return Count(whole * _AUDIO_TOKENS_PER_SECOND, 0, {"audio_seconds": whole}, estimated=True)


def lend_file(name: str, data: bytes, deadline: Deadline) -> str:
    """Give the provider a copy for its sandbox. It deletes the copy after an hour."""

    def send() -> str:
        expiry: openai.types.file_create_params.ExpiresAfter = {"anchor": "created_at", "seconds": 3600}
        return client().files.create(file=(name, data), purpose="user_data", expires_after=expiry).id

    return _asking(deadline, send)


def fetch_made_file(container: str, file: str, deadline: Deadline) -> bytes:
    def fetch() -> bytes:
        content, data = client().containers.files.content, io.BytesIO()
        with content.with_streaming_response.retrieve(file, container_id=container) as response:
            for chunk in response.iter_bytes():
                data.write(chunk)
                if data.tell() > limits.FILE_BYTES:  # Enough for whoever stores it to refuse it.
                    break
        return data.getvalue()

    return _asking(deadline, fetch)


def _asking(deadline: Deadline, request: Callable[[], T]) -> T:
    try:
        return deadline.wait_for(request)
    except (openai.APIError, httpx2.HTTPError) as error:
        raise explain(error) from error
