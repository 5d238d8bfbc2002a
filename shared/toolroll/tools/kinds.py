"""What a tool entry is compiled with, what it is compiled into, and what that has to work with."""

import json
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import Protocol

from jsonschema import Draft202012Validator
from jsonschema.exceptions import ValidationError, best_match
from referencing import Registry

from toolroll.domain import limits
from toolroll.domain.base import cut
from toolroll.domain.collections import App, Contact
from toolroll.domain.deadline import Deadline
from toolroll.domain.files import File
from toolroll.domain.knowledge import KnowledgeBase
from toolroll.domain.parts import FunctionSpec, HostedSpec, Json
from toolroll.domain.problems import Failure, Params
from toolroll.domain.runs import Citation, Proposal, Reason, Withheld
from toolroll.domain.secrets import SealedSecret
from toolroll.log import logger
from toolroll.providers.meter import Meter
from toolroll.records.files import save_output


@dataclass(frozen=True)
class CompileContext:
    """What a turn knows that its tools may need, read beforehand in one round trip."""

    project: str
    user: str
    secrets: Mapping[str, SealedSecret] = field(default_factory=dict)
    apps: Mapping[str, App] = field(default_factory=dict)
    files: Mapping[str, File] = field(default_factory=dict)
    knowledge: Mapping[str, KnowledgeBase] = field(default_factory=dict)
    sender: Contact | None = None  # only ever a proven one
    model: str = ""
    unattended: bool = False
    is_trial: bool = False
    without: Sequence[str] = ()  # files of knowledge bases that a trial's edit removes


class Withhold(Exception):
    """Raised while compiling an entry that cannot bind in this turn."""

    def __init__(self, reason: Reason, detail: str) -> None:
        super().__init__(detail)
        self.reason = reason


class RunRecord(Protocol):
    def found(self, source: Citation, passage: str) -> int: ...
    def attach(self, file: str) -> None: ...
    def propose(self, proposal: Proposal) -> None: ...
    def hide(self, secret: str) -> None: ...
    def withhold(self, withheld: Withheld) -> None: ...


@dataclass(frozen=True)
class _RecordUntil:
    record: RunRecord
    deadline: Deadline

    def found(self, source: Citation, passage: str) -> int:
        return self._open().found(source, passage)

    def attach(self, file: str) -> None:
        self._open().attach(file)

    def propose(self, proposal: Proposal) -> None:
        self._open().propose(proposal)

    def hide(self, secret: str) -> None:
        self._open().hide(secret)

    def withhold(self, withheld: Withheld) -> None:
        self._open().withhold(withheld)

    def _open(self) -> RunRecord:
        self.deadline.check()
        return self.record


@dataclass(frozen=True)
class ToolContext:
    """What a tool has while it runs."""

    meter: Meter
    chat: str
    record: RunRecord
    deadline: Deadline
    model: str = ""

    @contextmanager
    def lent(self, deadline: Deadline) -> Iterator["ToolContext"]:
        """For one call. A thread cannot be killed, so one that outlives its time loses these instead."""
        with self.meter.lent(deadline) as meter:
            yield replace(self, meter=meter, record=_RecordUntil(self.record, deadline), deadline=deadline)

    def save_file(self, name: str, data: bytes) -> File:
        self.deadline.check()
        file = save_output(self.meter.project.id, self.meter.user, self.meter.run, self.chat, name, data)
        self.record.attach(file.id)
        return file


@dataclass(frozen=True)
class Hosted:
    """A tool that the provider runs. `complete` adds what needs I/O, once the turn is sure to use it."""

    spec: HostedSpec
    complete: Callable[[ToolContext], HostedSpec | Withheld] | None = None


@dataclass(frozen=True)
class Function:
    """A tool that Toolroll runs."""

    name: str
    description: str
    parameters: Json
    run: Callable[[Json, ToolContext], str]
    writes: bool = True
    seconds: float | None = None
    only_asks: bool = False  # It needs the gate and is never repeated, but is not meant to change anything.

    @property
    def spec(self) -> FunctionSpec:
        return FunctionSpec(self.name, self.description, self.parameters)

    def call(self, arguments: Json | str, tool_context: ToolContext) -> str:
        """Whatever happens comes back as text that the model can act on, and the turn goes on."""
        deadline = Deadline(min(self.seconds or limits.TOOL_SECONDS, tool_context.deadline.remaining))
        try:
            with tool_context.lent(deadline) as its_own:
                output = deadline.wait_for(lambda: self.run(checked(arguments, self.parameters), its_own))
        except Failure as failure:
            output = as_error(failure, writes=self.writes)
        except Exception:
            logger.exception("A tool crashed", tool=self.name)
            output = "Error: the tool failed unexpectedly."
        return output if output.strip() else "(The tool returned nothing.)"


class BadArguments(Failure):
    """Its params are `why`, and the `argument` to blame with the place `within` it, if there is one."""

    def __init__(self, error: ValidationError) -> None:
        super().__init__("bad_arguments", f"Bad arguments {_where_and_why(error)}")
        self.params: Params = {"why": cut(error.message, 500)}
        if error.absolute_path:
            argument, *rest = error.absolute_path
            within = "".join(f"[{part}]" if isinstance(part, int) else f".{part}" for part in rest)
            self.params |= {"argument": argument, "within": within}


def checked(arguments: Json | str, parameters: Json) -> Json:
    if isinstance(arguments, str):
        raise Failure("bad_arguments", "The arguments must be one JSON object.")
    if error := _error_in(arguments, parameters):
        raise BadArguments(error)
    return arguments


def misfit(value: Json, schema: Json) -> str | None:
    """Where and why a model's JSON breaks a user's schema."""
    return _where_and_why(error) if (error := _error_in(value, schema)) else None


def _error_in(value: Json, schema: Json) -> ValidationError | None:
    """With an empty registry, no $ref is fetched."""
    errors = Draft202012Validator(schema, registry=Registry()).iter_errors(value)
    found: ValidationError | None = best_match(errors)
    return found


def _where_and_why(error: ValidationError) -> str:
    return f"at {error.json_path}: {cut(error.message, 500)}"


def as_error(failure: Failure, *, writes: bool) -> str:
    unknown = writes and failure.code in ("timed_out", "broke_off")
    return "Error: " + "It may still have taken effect; do not repeat it. " * unknown + str(failure)


Tool = Function | Hosted


def object_of(required: Mapping[str, Json], optional: Mapping[str, Json] | None = None) -> Json:
    properties = {**required, **(optional or {})}
    return {
        "type": "object",
        "properties": properties,
        "required": list(required),
        "additionalProperties": False,
    }


def as_text(value: object) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
