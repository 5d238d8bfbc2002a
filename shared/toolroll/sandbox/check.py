"""Refuse, when an app is saved, the code that the sandbox could not run when a model calls it."""

import ast
import builtins
import re
from collections.abc import Collection, Iterator

import pydantic_monty as monty

from toolroll.domain.problems import Problem
from toolroll.sandbox import run
from toolroll.sandbox.signatures import FILENAME, functions_of, parse, public_functions

_KNOWN_ONLY_IN_A_RUN = {*run.PERMISSIONS, "project_id", "user_id"}
_CATCHES_IMPORTS = {"ImportError", "ModuleNotFoundError"}
_SUBSET = "The sandbox runs a subset of Python and of its standard library. Write this line another way."


def check(code: str, host_names: Collection[str]) -> None:
    module = _compiled(code)
    _check_signatures(module)
    offer = f" This app's host functions are {', '.join(sorted(host_names))}." if host_names else ""
    with run.worker(sleep="zero") as session:
        for probe, line in _probes(module).items():
            try:
                session.feed_run(probe)
            except monty.MontyError as error:
                raise _refusal(line, run.explain(error), _SUBSET + offer) from None
    try:
        _load(code)
    except monty.MontyError as error:
        is_lacking = isinstance(error.exception(), NotImplementedError | SyntaxError | ImportError)
        remedy = _SUBSET if is_lacking else "Correct the code outside functions, which runs before each call."
        # A limit is reported without a line.
        line = run.line_of(error, module) or _first_to_run(module)
        raise _refusal(line, run.explain(error), remedy + offer) from None


def _refusal(line: int, detail: str, remedy: str) -> Problem:
    return Problem(
        422,
        f"Line {line}: {detail.rstrip('.')}.",
        remedy,
        field="code",
        line=line,
        code="bad_code",
        params={"line": line},
    )


def _compiled(code: str) -> ast.Module:
    if stray := re.search(r"[\x00\ud800-\udfff]", code):
        line = code.count("\n", 0, stray.start()) + 1
        raise _refusal(line, f"The character {stray[0]!a} cannot be part of code", "Remove it.")
    try:
        module = parse(code)
        # Some syntax errors, such as a `break` outside a loop, are found only by the compiler.
        compile(module, FILENAME, "exec", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT, dont_inherit=True)
        functions_of(code)
    except SyntaxError as error:
        raise _refusal(error.lineno or 1, f"SyntaxError: {error.msg}", "Correct the syntax.") from None
    except (RecursionError, MemoryError):
        raise _refusal(1, "The code is nested too deeply", "Split its longest expression.") from None
    return module


def _check_signatures(module: ast.Module) -> None:
    hide = "or begin the function's name with _ to hide it from the model."
    for name, function in public_functions(module).items():
        if not re.fullmatch(r"[A-Za-z0-9_-]{1,64}", name):
            detail = f"A model cannot call a function named {name[:80]!r}"
            raise _refusal(function.lineno, detail, f"Use 1 to 64 ASCII letters, digits or _, {hide}")
        if unnamed := next(iter(function.args.posonlyargs), function.args.vararg):
            detail = f"A model passes arguments by name, and {name}() takes {unnamed.arg[:80]!r} by position"
            raise _refusal(unnamed.lineno, detail, f"Remove the / or *args, {hide}")


def _probes(module: ast.Module) -> dict[str, int]:
    """Snippets, each with its line, that ask monty now for what it would miss only on reaching that line."""
    nodes = list(_needed(module))
    imports = [node for node in nodes if isinstance(node, ast.Import | ast.ImportFrom)]
    imported = {_bound_by(alias) for node in imports for alias in node.names}
    own = {_bound_by(node) for node in ast.walk(module) if not isinstance(node, ast.alias)}
    own |= {_bound_by(node) for node in ast.walk(module) if isinstance(node, ast.alias)} - imported
    built_in = {*dir(builtins)} - own - imported
    probes: dict[str, int] = {}
    for statement in imports:
        probes.setdefault(ast.unparse(statement), statement.lineno)
    for node in nodes:
        match node:
            case ast.Name(name) if name in built_in:
                probes.setdefault(f"_ = {name}", node.lineno)
            case ast.ClassDef(bases=bases):
                for base in bases:
                    match base:
                        case ast.Name(name) | ast.Attribute(ast.Name(name)) if name not in own and (
                            name in built_in or name in imported
                        ):
                            probes.setdefault(f"class _({ast.unparse(base)}): pass", base.lineno)
    return probes


def _needed(module: ast.Module) -> Iterator[ast.AST]:
    """Every node in the order of the text, less annotations and imports that the code can do without."""
    pending: list[ast.AST] = [module]
    while pending:
        yield (node := pending.pop())
        skipped: list[object] = [getattr(node, "annotation", None), getattr(node, "returns", None)]
        match node:
            case ast.If(ast.Name("TYPE_CHECKING") | ast.Attribute(attr="TYPE_CHECKING")):
                skipped += node.body
            case ast.Try() if any(map(_forgives_imports, node.handlers)):
                skipped += [each for each in node.body if isinstance(each, ast.Import | ast.ImportFrom)]
        pending += reversed([child for child in ast.iter_child_nodes(node) if child not in skipped])


def _forgives_imports(handler: ast.ExceptHandler) -> bool:
    caught = handler.type.elts if isinstance(handler.type, ast.Tuple) else [handler.type]
    return any(isinstance(each, ast.Name) and each.id in _CATCHES_IMPORTS for each in caught)


def _bound_by(node: ast.AST) -> str | None:
    match node:
        case ast.alias():
            return node.asname or node.name.partition(".")[0]
        case ast.Name(name, ast.Store()) | ast.arg(name) | ast.MatchMapping(rest=str(name)):
            return name
    return getattr(node, "name", None)


def _load(code: str) -> None:
    """Monty parses all of the code and runs its top level, as far as that goes without a real run."""
    with run.worker(sleep="zero") as session:
        step = session.feed_start(
            f"{code}\n\nNone", inputs=dict(run.GLOBALS), print_callback=run.print_sink()
        )
        while not isinstance(step, monty.MontyComplete):
            match step:
                case (
                    monty.FunctionSnapshot(function_name=name) | monty.NameLookupSnapshot(variable_name=name)
                ) if name in _KNOWN_ONLY_IN_A_RUN:
                    return
            step = step.resume_auto()


def _first_to_run(module: ast.Module) -> int:
    """The likeliest culprit: the first loop of the top level, or else its first call."""
    statements = [
        each for each in module.body if not isinstance(each, ast.FunctionDef | ast.AsyncFunctionDef)
    ]
    for kind in (ast.While | ast.For | ast.comprehension, ast.Call, ast.BinOp):
        for statement in statements:
            if any(isinstance(node, kind) for node in ast.walk(statement)):
                return statement.lineno
    return 1
