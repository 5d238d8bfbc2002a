"""One call to a text or speech model, on whichever wire format its provider speaks."""

import time
from collections.abc import Generator, Iterator
from contextlib import closing
from dataclasses import replace
from typing import TypeVar

from pydantic import BaseModel, ValidationError
from pydantic_core import to_json

from toolroll.domain import limits
from toolroll.domain.catalog import Provider, catalog
from toolroll.domain.parts import CodeSpec, Image, McpSpec, ModelMessage, Sound, Text, WebSearchSpec
from toolroll.domain.prices import SpecialTokens
from toolroll.domain.problems import Failure
from toolroll.providers import errors, realtime, responses, silent_cuts, well_formed
from toolroll.providers.meter import BYTES_PER_TOKEN, Call, Count, Meter, Quote
from toolroll.providers.protocol import Delta, HostedCall, Piece, Prompt, Reply, Wire

Form = TypeVar("Form", bound=BaseModel)

_FEES = {WebSearchSpec: "web_search", CodeSpec: "code_interpreter", McpSpec: "mcp"}
_HOSTED_RESULT_TOKENS = 10_000
_IMAGE_TOKENS = {"likely": 1_000, "at_most": 5_000}  # Providers scale a large image down.
_PREAMBLE_TOKENS = 1_000  # what a provider's template may put around the instructions and the tools
_BEFORE_ANY_WORK = {"provider_rate_limited", "provider_quota", "context_too_long"}


def wire_of(provider: Provider) -> Wire:
    match provider.api:
        case "responses":
            return responses
        case "chat":
            from toolroll.providers import chat_completions  # A turn on another format should not pay for it.

            return chat_completions
        case "bedrock":
            from toolroll.providers import bedrock

            return bedrock


def stream(prompt: Prompt, meter: Meter, *, has_fallback: bool = False) -> Generator[Piece, None, None]:
    """The last piece is a Reply. A failure that may pass is tried again, unless something has been told."""
    kept_for_fallback = meter.deadline.remaining / 2 if has_fallback else 0
    model, offer = catalog().require(prompt.model), quote(prompt := _fitted(prompt))
    if model.context and offer.likely.input_tokens > model.context:
        raise errors.too_long()

    def attempt(call: Call) -> Generator[Piece, None, None]:
        wire, has_told = realtime.stream if model.kind == "speech" else wire_of(call.provider).stream, False

        def leave_time() -> None:
            if not has_told and meter.deadline.remaining < kept_for_fallback:
                raise errors.Retryable(
                    "provider_interrupted", "The model provider was silent for too long.", retry_after=None
                )

        try:
            read = _first_word_first(well_formed.pieces(wire(prompt, call), call))
            with closing(meter.deadline.follow(lambda: read, leave_time)) as pieces:
                for piece in pieces:
                    if isinstance(piece, Reply):
                        silent_cuts.require_none(prompt, call)
                        return (yield piece)
                    says = isinstance(piece, HostedCall) or (isinstance(piece, Delta) and piece.text.strip())
                    has_told |= bool(says) and not prompt.schema  # Nobody reads JSON as it comes.
                    yield piece
            raise errors.interrupted()
        except Failure as failure:
            if failure.code in _BEFORE_ANY_WORK and call.count is offer.likely:
                call.count = Count()
            raise failure if has_told else errors.as_retryable(failure) from failure.__cause__

    return meter.stream(offer, attempt)


def _first_word_first(pieces: Iterator[Piece]) -> Iterator[Piece]:
    """Reading a burst of deltas would keep the interpreter from the threads that send the first one on."""
    for piece in pieces:
        yield piece
        if isinstance(piece, Delta):
            time.sleep(0.001)
            break
    yield from pieces


def text_of(prompt: Prompt, meter: Meter) -> str:
    *_, reply = stream(prompt, meter)
    assert isinstance(reply, Reply)
    return reply.message.text


def answer_as(form: type[Form], prompt: Prompt, meter: Meter) -> Form:
    schema = form.model_json_schema() | {"additionalProperties": False}
    try:
        return form.model_validate_json(text_of(replace(prompt, schema=schema), meter))
    except ValidationError:
        raise Failure("bad_answer", "The model did not answer in the form that was asked for.") from None


def quote(prompt: Prompt) -> Quote:
    model, parts = catalog().require(prompt.model), [p for each in prompt.messages for p in each.parts]
    written = [part for part in parts if not isinstance(part, Image | Sound)]
    size = len(to_json([prompt.instructions, written, prompt.tools]))
    images = sum(isinstance(part, Image) for part in parts)
    uses = {fee: limits.HOSTED_CALLS for tool in prompt.tools if (fee := _FEES.get(type(tool)))}
    # No token is shorter than a byte.
    most = size + _PREAMBLE_TOKENS + images * _IMAGE_TOKENS["at_most"]
    most += limits.HOSTED_CALLS * _HOSTED_RESULT_TOKENS * bool(uses)
    cap = min(prompt.max_output_tokens, model.max_output or limits.OUTPUT_TOKENS)
    offer = Quote(
        code=prompt.model,
        purpose=prompt.purpose,
        likely=Count(size // BYTES_PER_TOKEN + images * _IMAGE_TOKENS["likely"], estimated=True),
        at_most=Count(most, cap, uses, special=SpecialTokens(cache_write_tokens=most)),
        can_be_shorter=True,
    )
    return realtime.with_sound(offer, prompt) if model.kind == "speech" else offer


def _fitted(prompt: Prompt) -> Prompt:
    if catalog().require(prompt.model).images or not any(each.all(Image) for each in prompt.messages):
        return prompt
    unseen = Text("[An image was sent here, but this model cannot see images.]")
    messages = [
        ModelMessage(each.role, [unseen if isinstance(part, Image) else part for part in each.parts])
        for each in prompt.messages
    ]
    return replace(prompt, messages=messages)
