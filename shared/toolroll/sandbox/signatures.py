"""The functions that an app's code offers to a model, read from its text without running it."""

import ast
import json
import warnings
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

Schema = dict[str, Any]
Definition = ast.FunctionDef | ast.AsyncFunctionDef

FILENAME = "<plugin>"
_TYPES = {
    "str": "string",
    "int": "integer",
    "float": "number",
    "bool": "boolean",
    "None": "null",
    **dict.fromkeys(["list", "List", "Sequence"], "array"),
    **dict.fromkeys(["dict", "Dict", "Mapping"], "object"),
}


@dataclass(frozen=True)
class Signature:
    name: str
    description: str
    parameters: Schema


@lru_cache(maxsize=256)
def functions_of(code: str) -> list[Signature]:
    """Takes code that has passed `check`. Callers share the result, and must not change it."""
    return [
        Signature(name, ast.get_docstring(function) or "", _parameters(function.args))
        for name, function in public_functions(parse(code)).items()
    ]


def parse(code: str) -> ast.Module:
    # Remarks on a plugin's style do not belong in our log, and `catch_warnings` is not safe among threads.
    warnings.filterwarnings("ignore", module=FILENAME)
    return ast.parse(code, FILENAME)


def public_functions(module: ast.Module) -> dict[str, Definition]:
    """As in Python, the last definition of a name is the one that counts."""
    return {node.name: node for node in module.body if isinstance(node, Definition) and node.name[0] != "_"}


def _parameters(arguments: ast.arguments) -> Schema:
    positional = [*arguments.posonlyargs, *arguments.args]
    defaults = [*[None] * (len(positional) - len(arguments.defaults)), *arguments.defaults]
    properties, required = {}, []
    for argument, default in zip(
        [*positional, *arguments.kwonlyargs], [*defaults, *arguments.kw_defaults], strict=True
    ):
        properties[argument.arg] = _schema(argument.annotation)
        if default is None:
            required.append(argument.arg)
        elif values := _literals([default]):
            properties[argument.arg]["default"] = values[0]
    return {"type": "object", "properties": properties, "required": required, "additionalProperties": False}


def _schema(annotation: ast.expr | None) -> Schema:
    """An annotation that JSON has no word for allows any value, as a missing one does."""
    match annotation:
        case ast.Constant(value=str(quoted)):
            with suppress(SyntaxError, ValueError):
                [statement] = parse(quoted.strip()).body
                return _schema(statement.value) if isinstance(statement, ast.Expr) else {}
        case ast.BinOp(left, ast.BitOr(), right):
            return _union([_schema(left), _schema(right)])
        case ast.Subscript(generic, inner):
            return _generic(_name(generic), inner.elts if isinstance(inner, ast.Tuple) else [inner])
        case ast.expr():
            return _generic(_name(annotation), [])
    return {}


def _generic(name: str, arguments: list[ast.expr]) -> Schema:
    match _TYPES.get(name, name), arguments:
        case "array", _:
            # The provider refuses an array without `items`.
            return {"type": "array", "items": _schema(arguments[0]) if arguments else {}}
        case "object", [_, value]:
            return {"type": "object", "additionalProperties": _schema(value) or True}
        case "Optional", [inner]:
            return _union([_schema(inner), {"type": "null"}])
        case "Union", [_, *_]:
            return _union([_schema(each) for each in arguments])
        case "Annotated", [inner, *_]:
            return _schema(inner)
        case "Literal", _ if values := _literals(arguments):
            kinds = {_TYPES.get(type(value).__name__, "null") for value in values}
            return ({"type": kinds.pop()} if len(kinds) == 1 else {}) | {"enum": values}
    return {"type": _TYPES[name]} if name in _TYPES else {}


def _union(schemas: list[Schema]) -> Schema:
    options = [option for schema in schemas for option in schema.get("anyOf", [schema])]
    return {"anyOf": options} if all(options) else {}


def _name(node: ast.expr) -> str:
    match node:
        case ast.Name(name) | ast.Attribute(attr=name):
            return name
        case ast.Constant(value=None):
            return "None"
    return ""


def _literals(nodes: list[ast.expr]) -> list[Any]:
    """The nodes as JSON values, or nothing if one of them is computed or has no form in JSON."""
    try:
        text = json.dumps([ast.literal_eval(node) for node in nodes], allow_nan=False, ensure_ascii=False)
        return list(json.loads(text.encode()))
    except (ValueError, TypeError, OverflowError):
        return []
