"""The wires' readers trust a provider to keep to its format. This is what happens when one does not."""

from collections.abc import Iterator
from dataclasses import astuple

from pydantic_core import PydanticSerializationError, to_json

from toolroll.domain.parts import FunctionCall, Opaque, Text
from toolroll.domain.problems import Failure
from toolroll.domain.runs import Citation
from toolroll.log import logger
from toolroll.providers.meter import Call, Count
from toolroll.providers.protocol import Delta, HostedCall, Piece, Reply

_MOST_TOKENS = 100_000_000  # of one call. No model comes near it, and one such count would spend any budget.
_MISREADINGS = (LookupError, TypeError, AttributeError, ValueError, PydanticSerializationError)


def pieces(read: Iterator[Piece], call: Call) -> Iterator[Piece]:
    """A count that cannot be true is dropped for the estimate, so that the call still gets its ledger row."""
    believed = call.count

    def check_count() -> None:
        nonlocal believed
        call.count = believed = call.count if _is_possible(call.count) else believed

    try:
        for piece in read:
            if not isinstance(piece, Delta):  # A delta's count is our own estimate.
                check_count()
            _require_text_in(piece)
            yield piece
    except _MISREADINGS as error:
        logger.exception("A provider's answer could not be read", provider=call.provider.name)
        raise Failure("provider_error", "The model provider's answer is not in its API's format.") from error
    finally:
        check_count()


def _is_possible(count: Count) -> bool:
    figures = count.input_tokens, count.output_tokens, *count.hosted.values(), *vars(count.special).values()
    return all(isinstance(each, int) and 0 <= each <= _MOST_TOKENS for each in figures)


def _require_text_in(piece: Piece) -> None:
    """JSON can hold half a character, which nothing can store or send on."""
    match piece:
        case Delta(text):
            text.encode()
        case HostedCall(document) | (Citation() as document):
            document.model_dump_json()
        case Reply(message):
            for part in message.parts:
                if isinstance(part, Text):
                    part.text.encode()
                elif isinstance(part, FunctionCall):
                    "".join(astuple(part)).encode()
                elif isinstance(part, Opaque):
                    to_json(part.content)
