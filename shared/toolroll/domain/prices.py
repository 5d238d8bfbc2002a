"""What tokens cost: at a catalog code's own two rates, and on the provider's price list."""

from dataclasses import dataclass
from decimal import Decimal
from typing import Any, NamedTuple

from pydantic import model_validator

from toolroll.domain.base import Document


class Price(NamedTuple):
    """USD per million tokens."""

    input: Decimal
    output: Decimal

    def of(self, input_tokens: int, output_tokens: int) -> Decimal:
        return (self.input * input_tokens + self.output * output_tokens) / 1_000_000


@dataclass(frozen=True)
class SpecialTokens:
    """The parts of a call's input and output that have rates of their own."""

    cached_tokens: int = 0
    cache_write_tokens: int = 0
    audio_input_tokens: int = 0
    cached_audio_tokens: int = 0  # counted in both `cached_tokens` and `audio_input_tokens`
    audio_output_tokens: int = 0


class LongPrompt(Document):
    """Past `over` input tokens, the whole call's rates are multiplied by these."""

    over: int
    input: Decimal
    output: Decimal


class ListPrice(Document):
    text: Price
    audio: Price | None = None
    cached: Decimal = Decimal("0.1")  # of the text input rate, for cached audio too
    cache_write: Decimal = Decimal("1.25")
    long_prompt: LongPrompt | None = None

    @model_validator(mode="before")
    @classmethod
    def _two_rates_are_for_text(cls, given: Any) -> Any:
        return {"text": given} if isinstance(given, list) else given

    def of(self, input_tokens: int, output_tokens: int, special: SpecialTokens) -> Decimal:
        text, audio = self.text, self.audio or self.text
        heard = max(special.audio_input_tokens - special.cached_audio_tokens, 0)
        # A hold lowers the cap on the answer without knowing what the answer is made of.
        spoken = min(special.audio_output_tokens, output_tokens)
        plain = max(input_tokens - heard - special.cached_tokens - special.cache_write_tokens, 0)
        weighted = plain + special.cached_tokens * self.cached + special.cache_write_tokens * self.cache_write
        read = text.input * weighted + audio.input * heard
        written = text.output * (output_tokens - spoken) + audio.output * spoken
        if (long := self.long_prompt) and input_tokens > long.over:
            read, written = read * long.input, written * long.output
        return (read + written) / 1_000_000
