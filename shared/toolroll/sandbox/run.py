"""One call of a plugin's function, in a monty process that lives for that call alone."""

import ast
import inspect
import itertools
import json
import math
import subprocess
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Literal

import pydantic_monty as monty
from pydantic import ConfigDict, TypeAdapter, ValidationError
from pydantic_core import to_json

from toolroll.domain import limits
from toolroll.domain.base import cut
from toolroll.domain.collections import HOST_FUNCTIONS
from toolroll.domain.deadline import Deadline
from toolroll.domain.problems import Failure
from toolroll.log import logger
from toolroll.sandbox.signatures import parse, public_functions

PERMISSIONS = {name: permission for permission, names in HOST_FUNCTIONS.items() for name in names}
# Without this, an `if __name__ == "__main__"` block would run at every call.
GLOBALS = {"__name__": "plugin"}

_RECURSION_DEPTH = 200
_PRINTED_CHARS = 1_000_000
_MESSAGE_BYTES = 2_000
_VALUE_BYTES = 64  # roughly what the smallest value costs outside the sandbox
_STRICT = ConfigDict(strict=True, arbitrary_types_allowed=True)


def call(
    code: str,
    function: str,
    arguments: dict[str, Any],
    *,
    values: Mapping[str, str],
    host: Mapping[str, Callable[..., Any]],
    deadline: Deadline,
) -> str:
    """Takes code that has passed `check`."""
    module = parse(code)
    if not (definition := public_functions(module).get(function)):
        raise Failure("bad_arguments", f"The plugin has no function {function[:80]!r}.")
    # One feed for the module and the call, because each feed gets the whole time limit.
    script = f"{code}\n\n{'await ' * isinstance(definition, ast.AsyncFunctionDef)}{function}(**__arguments__)"
    calls = itertools.count(1)
    offered = {name: _withheld(name) for name in PERMISSIONS}
    offered |= {name: _guarded(name, each, calls, deadline) for name, each in host.items()}

    def run() -> str:
        try:
            with worker() as session:
                result = session.feed_run(
                    script,
                    inputs={**GLOBALS, **values, "__arguments__": arguments},
                    external_lookup=offered,
                    print_callback=print_sink(),
                )
        except monty.MontyError as error:
            raise _failure(error, module) from None
        return _as_text(result)

    deadline.check()
    return deadline.wait_for(run)


@contextmanager
def worker(sleep: Literal["system", "zero"] = "system") -> Iterator[monty.MontySession]:
    """A new process takes a few milliseconds, so none is ever shared between calls, or between projects."""
    allowance: monty.ResourceLimits = {
        "max_feed_duration_secs": limits.PLUGIN_SECONDS,
        "max_total_sleep_secs": limits.PLUGIN_SECONDS,
        "max_memory": limits.PLUGIN_BYTES,
        "max_recursion_depth": _RECURSION_DEPTH,
    }
    policy: monty.OSPolicy = {"sleep": sleep}
    if sleep == "system":
        policy["sleep_system_max"] = math.inf  # A long sleep fails, and is not quietly shortened.
    with (
        monty.Monty(binary_path=_binary(), min_processes=0, max_processes=1) as pool,
        pool.checkout(limits=allowance, os_policy=policy) as session,
        _tied_to_this_process(session.worker_pid),
    ):
        yield session


def print_sink() -> Callable[[str, str], None]:
    """What a plugin prints goes nowhere, least of all into our log."""
    printed = 0

    def discard(_stream: str, text: str) -> None:
        nonlocal printed
        if (printed := printed + len(text)) > _PRINTED_CHARS:
            raise RuntimeError(f"A plugin may print at most {_PRINTED_CHARS:,} characters.")

    return discard


def explain(error: monty.MontyError) -> str:
    if isinstance(error, monty.MontyRuntimeError | monty.MontySyntaxError):
        return cut(error.display("type-msg"), _MESSAGE_BYTES)
    if _is_timeout(error):
        return f"TimeoutError: stopped at the limit of {limits.PLUGIN_SECONDS:g} seconds"
    return "The sandbox crashed" if isinstance(error, monty.MontyCrashedError) else str(error)


def line_of(error: monty.MontyError, module: ast.Module) -> int | None:
    """The innermost line that is the plugin's own: not in an `eval`, and not the call that we append."""
    if not (module.body and isinstance(error, monty.MontyRuntimeError | monty.MontySyntaxError)):
        return None
    last = module.body[-1].end_lineno or 0
    lines = [each.line for each in error.traceback() if each.filename != "<string>" and each.line <= last]
    return lines[-1] if lines else None


def _binary() -> Path | None:
    """`pip install --target` puts programs in a `bin` beside the packages, where monty does not look."""
    beside = Path(monty.__file__).parent.parent / "bin" / "monty"
    return beside if beside.is_file() else None


@contextmanager
def _tied_to_this_process(pid: int | None) -> Iterator[None]:
    """A busy worker does not notice that its parent was killed. A shell that waits on our pipe does."""
    watch = ["/bin/sh", "-c", f"read _ || kill -9 {pid}"]
    with subprocess.Popen(watch, stdin=subprocess.PIPE, stderr=subprocess.DEVNULL, env={}) as shell:
        try:
            yield
        finally:
            shell.kill()


def _withheld(name: str) -> Callable[..., Any]:
    def refuse(*_args: object, **_kwargs: object) -> None:
        raise PermissionError(f"{name}() needs the permission `{PERMISSIONS[name]}`, which this app lacks.")

    return refuse


def _guarded(
    name: str, function: Callable[..., Any], calls: Iterator[int], deadline: Deadline
) -> Callable[..., Any]:
    """Whatever this raises, the plugin can catch and read."""

    def guarded(*args: object, **kwargs: object) -> Any:
        if next(calls) > limits.PLUGIN_HOST_CALLS:
            raise RuntimeError(f"A plugin may call host functions at most {limits.PLUGIN_HOST_CALLS} times.")
        if mistake := _mistake(function, args, kwargs):
            raise TypeError(f"{name}(): {mistake}")
        try:
            deadline.check()
            return deadline.wait_for(lambda: function(*args, **kwargs))
        except Failure as failure:
            raise RuntimeError(str(failure)) from None
        except Exception:
            logger.exception("A host function crashed", function=name)
            raise RuntimeError(f"{name}() failed unexpectedly.") from None

    return guarded


def _mistake(function: Callable[..., Any], args: tuple[object, ...], kwargs: dict[str, object]) -> str | None:
    """Judged before the call, because a TypeError from inside it would be our bug and our text."""
    if _is_oversized([args, kwargs]):
        return "the arguments are too large"
    signature = inspect.signature(function, eval_str=True)
    try:
        bound = signature.bind(*args, **kwargs)
    except TypeError as error:
        return str(error)
    for name, value in bound.arguments.items():
        parameter = signature.parameters[name]
        if parameter.annotation is parameter.empty:
            continue
        given = {name: [value]}
        if parameter.kind is parameter.VAR_POSITIONAL:
            given = {name: list(value)}
        elif parameter.kind is parameter.VAR_KEYWORD:
            given = {key: [each] for key, each in value.items()}
        try:
            TypeAdapter(dict[str, list[parameter.annotation]], config=_STRICT).validate_python(given)  # type: ignore[name-defined]
        except ValidationError as error:
            first = error.errors()[0]
            return f"argument {first['loc'][0]!r}: {first['msg']}"
    return None


def _is_oversized(value: object) -> bool:
    """A list that holds another twice, sixty levels deep, is tiny in the sandbox and endless written out."""
    size, pending = 0, [value]
    while pending and size <= limits.PLUGIN_BYTES:
        match pending.pop():
            case str() | bytes() as text:
                size += len(text)
            case int() as number:
                size += number.bit_length() // 8
            case monty.MontyClassProxy() as instance:
                pending.append(instance.attributes)
            case dict() as mapping:
                size += 2 * len(mapping) * _VALUE_BYTES
                pending += [*mapping, *mapping.values()]
            case list() | tuple() | set() | frozenset() as items:
                size += len(items) * _VALUE_BYTES
                pending += items
            case other:
                size += len(str(other))
    return size > limits.PLUGIN_BYTES


def _as_text(result: object) -> str:
    if result is None or isinstance(result, str):
        return result or ""
    if _is_oversized(result):
        raise Failure("plugin_failed", "The plugin's result is too large.")
    try:
        plain = json.loads(to_json(result, inf_nan_mode="strings", fallback=_plain))
        return json.dumps(plain, ensure_ascii=False)
    except (ValueError, TypeError, RecursionError):
        raise Failure("plugin_failed", "The plugin's result cannot be written as JSON.") from None


def _plain(value: object) -> object:
    return value.attributes if isinstance(value, monty.MontyClassProxy) else str(value)


def _is_timeout(error: monty.MontyError) -> bool:
    if isinstance(error, monty.MontyCrashedError):
        return error.timed_out
    return isinstance(error.exception(), TimeoutError)


def _failure(error: monty.MontyError, module: ast.Module) -> Failure:
    code = "broke_off" if isinstance(error, monty.MontyCrashedError) else "plugin_failed"
    where = f" at line {line}" if (line := line_of(error, module)) else ""
    message = f"The plugin failed{where}. {explain(error).rstrip('.')}."
    return Failure("timed_out" if _is_timeout(error) else code, message)
