"""A function's parameters as providers take them. Arguments are still checked against the whole schema."""

from typing import Any

from toolroll.domain.parts import Json


def offered(parameters: Json) -> Json:
    """Providers refuse these keywords at the top, and an array that does not describe its items."""
    refused = ("oneOf", "anyOf", "allOf", "not", "enum")
    return {name: _with_items(value) for name, value in parameters.items() if name not in refused}


def _with_items(schema: Any) -> Any:
    if isinstance(schema, list):
        return [_with_items(each) for each in schema]
    if not isinstance(schema, dict):
        return schema
    kind = schema.get("type")
    is_array = kind == "array" or (isinstance(kind, list) and "array" in kind)
    whole = {"items": {}, **schema} if is_array else schema
    return {name: _with_items(each) for name, each in whole.items()}
