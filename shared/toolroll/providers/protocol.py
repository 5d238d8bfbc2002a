"""What each wire format implements: a prompt goes in, and the pieces of a reply come out."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Protocol

from toolroll.domain import limits
from toolroll.domain.catalog import Provider
from toolroll.domain.deadline import Deadline
from toolroll.domain.ledger import Purpose
from toolroll.domain.parts import FunctionSpec, Json, ModelMessage, ToolSpec
from toolroll.domain.runs import Citation, ToolCall
from toolroll.providers.meter import Call


@dataclass(frozen=True)
class Prompt:
    model: str
    instructions: str
    messages: list[ModelMessage]
    tools: list[ToolSpec] = field(default_factory=list)
    purpose: Purpose = "answer"
    must_answer: bool = False  # in words: no tool may be called
    max_output_tokens: int = limits.OUTPUT_TOKENS
    schema: Json | None = None  # of the answer, if that is to be JSON
    strict: bool = True  # The schema keeps to the subset that a provider can enforce.

    @property
    def functions(self) -> list[FunctionSpec]:
        return [tool for tool in self.tools if isinstance(tool, FunctionSpec)]


@dataclass(frozen=True)
class Delta:
    text: str


@dataclass(frozen=True)
class EndOfText:
    commentary: bool = False


@dataclass(frozen=True)
class HostedCall:
    call: ToolCall
    finished: bool


@dataclass(frozen=True)
class MadeFile:
    name: str
    fetch: Callable[[Deadline], bytes]


@dataclass(frozen=True)
class Reply:
    message: ModelMessage
    files: list[MadeFile] = field(default_factory=list)


Piece = Delta | EndOfText | Citation | HostedCall | Reply


class Wire(Protocol):
    """A wire format is a module with these functions. Holds, retries and deadlines are not its business."""

    def stream(self, prompt: Prompt, call: Call) -> Iterator[Piece]:
        """Make one request. End with a Reply, or raise a Failure from `errors`. Keep `call.count` true."""

    def served_ids(self, provider: Provider) -> set[str] | None:
        """None if the provider cannot be asked."""


def json_in(text: str) -> str:
    """Asked for JSON in words, models like to put a code fence or a sentence around it."""
    start, end = text.find("{"), text.rfind("}")
    return text[start : end + 1] if 0 <= start < end else text
