import pytest
from jsonschema import Draft202012Validator

from toolroll.sandbox.signatures import Signature, functions_of

STRING, INTEGER, NULL = {"type": "string"}, {"type": "integer"}, {"type": "null"}


def test_a_function_is_described_by_its_docstring_annotations_and_defaults():
    code = 'def quote(item: str, count: int = 1, *, rush, at=now()):\n    """Price an order."""'
    properties = {"item": STRING, "count": INTEGER | {"default": 1}, "rush": {}, "at": {}}
    schema = {"type": "object", "properties": properties, "required": ["item", "rush"]}
    assert functions_of(code) == [
        Signature("quote", "Price an order.", schema | {"additionalProperties": False})
    ]


def test_only_public_top_level_functions_are_offered_and_nothing_runs():
    code = (
        "1 / 0\ndef a(x):\n def inner(): ...\ndef _b(): ...\nclass C:\n def m(s): ...\nasync def d(): ...\n"
    )
    found = functions_of(code + "def a(y): ...")
    assert [(each.name, each.parameters["required"]) for each in found] == [("a", ["y"]), ("d", [])]


@pytest.mark.parametrize(
    ("parameter", "schema"),
    [
        ("x: float", {"type": "number"}),
        ("x: bool = False", {"type": "boolean", "default": False}),
        ("x: list", {"type": "array", "items": {}}),
        ("x: typing.List[int]", {"type": "array", "items": INTEGER}),
        ("x: dict", {"type": "object"}),
        ("x: dict[str, int]", {"type": "object", "additionalProperties": INTEGER}),
        ("x: dict[str, Any]", {"type": "object", "additionalProperties": True}),
        ("x: Literal['a', 'b']", STRING | {"enum": ["a", "b"]}),
        ("x: Literal[-1, None]", {"enum": [-1, None]}),
        ("x: str | int | None = None", {"anyOf": [STRING, INTEGER, NULL], "default": None}),
        ("x: Optional[str]", {"anyOf": [STRING, NULL]}),
        ("x: Union[str, int]", {"anyOf": [STRING, INTEGER]}),
        ("x: Annotated[int, 'cents']", INTEGER),
        ("x: 'int'", INTEGER),
        ("x: 'the order id'", {}),
        ("x: Order | None", {}),
        ("x: Literal[NAME]", {}),
        ("x = {1}", {}),
        ("x = 1e999", {}),
        ("x = '\\ud800'", {}),
    ],
)
def test_a_parameter_becomes_a_valid_schema(parameter, schema):
    [function] = functions_of(f"def f({parameter}): ...")
    Draft202012Validator.check_schema(function.parameters)
    assert function.parameters["properties"] == {"x": schema}
