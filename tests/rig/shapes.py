"""Holds a JSON value against one of the openai SDK's own TypedDicts, unknown keys included."""

import collections.abc
import types
from functools import cache
from typing import Annotated, Literal, NotRequired, Required, Union, get_args, get_origin, get_type_hints

from typing_extensions import is_typeddict


@cache
def _fields(shape):
    return get_type_hints(shape, include_extras=True)


@cache
def _tags(shape):
    """The values that a TypedDict's `type` may have. Empty if it does not list them."""
    tag = _fields(shape).get("type") if is_typeddict(shape) else None
    while get_origin(tag) in (Required, NotRequired, Annotated):
        tag = get_args(tag)[0]
    return get_args(tag) if get_origin(tag) is Literal else ()


def _may_be(value, shape):
    return not (isinstance(value, dict) and "type" in value and _tags(shape)) or value["type"] in _tags(shape)


def faults(value, shape, at="$"):
    origin, arguments = get_origin(shape), get_args(shape)
    if origin in (Required, NotRequired, Annotated):
        return faults(value, arguments[0], at)
    if origin in (Union, types.UnionType):
        # Trying every member is slow, and only needed to say what is wrong.
        if any(not faults(value, each, at) for each in arguments if _may_be(value, each)):
            return []
        return min((faults(value, each, at) for each in arguments), key=len)
    if origin is Literal:
        return [] if value in arguments else [f"{at}: {value!r} is not one of {arguments}"] * 9
    if is_typeddict(shape) and isinstance(value, dict):
        fields = _fields(shape)
        found = [f"{at}.{name}: unknown" for name in value if name not in fields]
        found += [
            f"{at}.{n}: missing" for n, f in fields.items() if get_origin(f) is Required and n not in value
        ]
        return found + [f for n in value if n in fields for f in faults(value[n], fields[n], f"{at}.{n}")]
    if origin is dict and isinstance(value, dict):
        return [f for name, each in value.items() for f in faults(each, arguments[1], f"{at}.{name}")]
    if origin in (list, collections.abc.Iterable, collections.abc.Sequence) and isinstance(value, list):
        return [f for index, each in enumerate(value) for f in faults(each, arguments[0], f"{at}[{index}]")]
    plain = origin is None and not is_typeddict(shape)
    if plain and isinstance(value, int | float if shape is float else shape):
        return []
    return [f"{at}: {value!r:.60} is not a {shape}"] * 9
