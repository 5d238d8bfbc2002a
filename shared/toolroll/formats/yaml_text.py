"""YAML as another spelling of JSON, so that `no`, `007` and `2027-01-01` stay the text that was typed."""

import json
import re
from collections.abc import Iterator
from typing import Any, ClassVar

import yaml
from pydantic_core import from_json

from toolroll.domain.problems import Problem

_TAG = "tag:yaml.org,2002:"
_PLAIN = {
    "null": r"~|null|Null|NULL|",
    "bool": r"true|True|TRUE|false|False|FALSE",
    "int": r"-?(0|[1-9][0-9]{0,30})",
    "float": r"-?(0|[1-9][0-9]{0,30})\.[0-9]+([eE](-[0-9]{1,3}|\+[0-9]{1,2}))?",
}
JSON_SCALARS: dict[Any, Any] = {
    None: [(_TAG + kind, re.compile(rf"(?:{pattern})\Z")) for kind, pattern in _PLAIN.items()]
}
_DEPTH = 50
_PATH_CHARS = 200


class _Loader(yaml.SafeLoader):
    yaml_implicit_resolvers: ClassVar[dict[Any, Any]] = JSON_SCALARS  # type: ignore[misc]
    depth = 0

    def compose_node(self, parent: yaml.Node | None, index: Any) -> yaml.Node:
        event = self.peek_event()  # type: ignore[no-untyped-call]
        # A few aliases can stand for gigabytes.
        if isinstance(event, yaml.AliasEvent) or event.tag or self.depth > _DEPTH:
            raise yaml.MarkedYAMLError(
                None, None, "aliases, tags and deep nesting are not allowed", event.start_mark
            )
        self.depth += 1
        node = super().compose_node(parent, index)
        self.depth -= 1
        if isinstance(node, yaml.ScalarNode):
            try:  # JSON spells an emoji as two escapes, which YAML leaves apart.
                node.value = node.value.encode("utf-16", "surrogatepass").decode("utf-16")
            except UnicodeError:
                raise yaml.MarkedYAMLError(None, None, "half a character", event.start_mark) from None
        return node

    def scan_flow_scalar(self, style: str) -> Any:
        try:
            return super().scan_flow_scalar(style)
        except (ValueError, OverflowError):
            mark = self.get_mark()
            raise yaml.MarkedYAMLError(None, None, "an escape that names no character", mark) from None

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        mapping = {}
        for key, value in node.value:
            if not isinstance(key.value, str) or key.value in mapping:
                raise yaml.MarkedYAMLError(None, None, "a key must be text, and appear once", key.start_mark)
            mapping[key.value] = self.construct_object(value, deep)
        return mapping


class _Dumper(yaml.SafeDumper):
    def ignore_aliases(self, data: object) -> bool:
        return True


def _text(dumper: _Dumper, text: str) -> yaml.Node:
    # YAML reads these three as line ends unless they are escaped.
    style = '"' if re.search("[\x85\u2028\u2029]", text) else "|" if "\n" in text else None
    return dumper.represent_scalar(_TAG + "str", text, style)


_Dumper.add_representer(str, _text)


def load(content: bytes | str) -> Any:
    try:
        return yaml.load(content, _Loader)
    except yaml.MarkedYAMLError as error:
        raise _not_yaml(error.problem_mark.line + 1 if error.problem_mark else 1, error.problem) from None
    except yaml.reader.ReaderError as error:
        if isinstance(content, str):
            line = content.count("\n", 0, error.position) + 1
            raise _not_yaml(line, "an invisible control character") from None
        raise Problem(400, "This is not UTF-8 or UTF-16 text.", "Save it as UTF-8.", field="body") from None


def _not_yaml(line: int, cause: str | None) -> Problem:
    detail, remedy = f"Not valid YAML at line {line}: {cause}.", "Correct it at that line."
    return Problem(400, detail, remedy, field="body", line=line, code="not_yaml", params={"line": line})


def load_with_lines(text: str) -> tuple[Any, dict[str, int]]:
    """Also the line of each field, under the name that a problem would give it."""
    return load(text), dict(_lines(yaml.compose(text, _Loader), ""))


def load_json_with_lines(text: str) -> tuple[Any, dict[str, int]]:
    try:
        document = from_json(text, allow_inf_nan=False)
    except ValueError as error:
        line = int(found[1]) if (found := re.search(r"at line (\d+)", str(error))) else 1
        remedy = "Correct it at that place."
        raise Problem(
            400, f"Not valid JSON: {error}.", remedy, field="body", line=line, code="not_json"
        ) from None
    # In ASCII and without tabs, JSON is YAML, whose parser knows lines and refuses a repeated key.
    plain = re.sub(r"[^\x00-\x7e]", lambda found: json.dumps(found[0])[1:-1], text).replace("\t", " ")
    return document, load_with_lines(plain)[1]


def _lines(node: yaml.Node | None, path: str) -> Iterator[tuple[str, int]]:
    if isinstance(node, yaml.MappingNode):
        for key, value in node.value:
            # A long key would be repeated in the name of everything under it.
            if len(field := f"{path}.{key.value}" if path else key.value) <= _PATH_CHARS:
                yield field, key.start_mark.line + 1
                yield from _lines(value, field)
    elif isinstance(node, yaml.SequenceNode):
        for index, item in enumerate(node.value):
            yield f"{path}[{index}]", item.start_mark.line + 1
            yield from _lines(item, f"{path}[{index}]")


def dump(value: Any) -> str:
    return yaml.dump(value, Dumper=_Dumper, sort_keys=False, allow_unicode=True, width=100)
