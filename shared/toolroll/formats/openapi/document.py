"""Loading a document, and following its references. Nothing outside it is ever fetched."""

import json
from typing import Any, ClassVar

import yaml
from referencing import Registry, Resource
from referencing.exceptions import Unresolvable

from toolroll.domain.importing import SkipCode
from toolroll.domain.parts import Json
from toolroll.domain.problems import Failure
from toolroll.formats.content import as_text
from toolroll.formats.yaml_text import JSON_SCALARS

_DEPTH = 200
_REFERENCES_IN_A_ROW = 50


class Unusable(Exception):
    """Why an operation, or a part of one, cannot be imported."""

    def __init__(self, reason: str, code: SkipCode = "unusable") -> None:
        super().__init__(reason)
        self.code = code


class _Loader(yaml.CSafeLoader):
    """Makers' documents use aliases, so these are allowed. Whatever walks the result must bound its work."""

    yaml_implicit_resolvers: ClassVar[dict[Any, Any]] = JSON_SCALARS | {  # type: ignore[misc]
        "<": yaml.CSafeLoader.yaml_implicit_resolvers["<"]
    }

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        self.flatten_mapping(node)
        return {
            str(key.value): self.construct_object(value, deep)
            for key, value in node.value
            if isinstance(key.value, str)
        }


class Spec:
    def __init__(self, content: bytes) -> None:
        self.root = _load(as_text(content))
        self._resolver = Registry[Any]().resolver_with_root(Resource.opaque(self.root))

    def target(self, reference: object) -> Any:
        if not isinstance(reference, str) or not reference.startswith("#/"):
            raise Unusable(
                f"It refers to {str(reference)[:100]}, outside the document. Bundle the files into one."
            )
        try:
            return self._resolver.lookup(reference).contents
        except (Unresolvable, ValueError, TypeError):
            raise Unusable(f"It refers to {reference[:100]}, which the document does not have.") from None

    def resolved(self, node: Any) -> Json:
        """A path, a parameter, a body or a security scheme."""
        for _ in range(_REFERENCES_IN_A_ROW):
            if not isinstance(node, dict) or "$ref" not in node:
                return node if isinstance(node, dict) else {}
            node = self.target(node["$ref"])
        raise Unusable("Its references lead in a circle.")


def _load(text: str) -> Json:
    try:
        root = json.loads(text) if text.lstrip().startswith("{") else _yaml(text)
    except (ValueError, yaml.YAMLError, RecursionError) as error:
        raise Failure(
            "not_json_or_yaml", f"This is not valid JSON or YAML: {' '.join(str(error).split())[:300]}"
        ) from None
    if isinstance(root, dict) and "swagger" in root:
        raise Failure("swagger_2", "This is a Swagger 2 document. Convert it to OpenAPI 3 first.")
    if (
        not isinstance(root, dict)
        or str(root.get("openapi"))[:1] != "3"
        or not isinstance(root.get("paths"), dict)
    ):
        raise Failure("unreadable_file", "This is not an OpenAPI 3 document with `paths`.")
    return root


def _yaml(text: str) -> Any:
    depth = 0
    for event in yaml.parse(text, _Loader):  # libyaml builds by recursion, and would overflow the stack.
        depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(event, yaml.CollectionEndEvent)
        if depth > _DEPTH:
            raise ValueError("it is nested too deeply")
    return yaml.load(text, _Loader)
