"""What a tool entry is compiled with, and what it is compiled into."""

import json
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from jsonschema import Draft202012Validator
from jsonschema.exceptions import best_match
from referencing import Registry

from toolroll.documents import limits
from toolroll.documents.base import cut
from toolroll.documents.collections import Contact
from toolroll.documents.deadline import Deadline
from toolroll.documents.problems import Failure
from toolroll.documents.runs import Reason
from toolroll.documents.secrets import SealedSecret
from toolroll.log import logger

Json = dict[str, Any]


@dataclass(frozen=True)
class Context:
    """What a turn knows that its tools may need, read beforehand so that compiling does no I/O."""

    project: str
    user: str
    secrets: Mapping[str, SealedSecret] = field(default_factory=dict)
    sender: Contact | None = None  # only ever a proven one


class Withhold(Exception):
    """Raised while compiling an entry that cannot bind in this turn."""

    def __init__(self, reason: Reason, detail: str) -> None:
        super().__init__(detail)
        self.reason = reason


@dataclass(frozen=True)
class Hosted:
    """A tool that the provider runs."""

    spec: Callable[[], Json]


@dataclass(frozen=True)
class Function:
    """A tool that Toolroll runs."""

    name: str
    description: str
    parameters: Json
    run: Callable[[Json], str]
    writes: bool = True

    def spec(self) -> Json:
        return {
            "type": "function",
            "name": self.name,
            "description": self.description,
            "parameters": self.parameters,
            "strict": False,  # Strict mode would make every optional argument required.
        }

    def call(self, arguments: Json | str, seconds: float) -> str:
        """Whatever happens comes back as text that the model can act on, and the turn goes on."""
        try:
            output = Deadline(seconds).wait_for(lambda: self.run(self._checked(arguments)))
        except Failure as failure:
            unknown = self.writes and failure.code in ("timed_out", "broke_off")
            output = f"Error: {failure}" + (" It may still have taken effect; do not repeat it." * unknown)
        except Exception:
            logger.exception("A tool crashed", tool=self.name)
            output = "Error: the tool failed unexpectedly."
        return cut(output, limits.TOOL_OUTPUT_BYTES) if output.strip() else "(The tool returned nothing.)"

    def _checked(self, arguments: Json | str) -> Json:
        if isinstance(arguments, str):
            raise Failure("bad_arguments", "The arguments must be one JSON object.")
        # With an empty registry, no $ref is ever fetched.
        validator = Draft202012Validator(self.parameters, registry=Registry())
        if error := best_match(validator.iter_errors(arguments)):
            raise Failure("bad_arguments", f"Bad arguments at {error.json_path}: {cut(error.message, 500)}")
        return arguments


Tool = Function | Hosted


def as_text(value: object) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
