import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from jsonschema import Draft202012Validator
from referencing import Registry

from tests.rig.provider import is_refused
from tests.rig.samples import sample
from toolroll.providers.schemas import offered
from toolroll.tools.mcp_schemas import is_usable, portable

TEXT, NUMBER = {"type": "string"}, {"type": "number"}


def accepts(schema, arguments):
    return Draft202012Validator(portable(schema), registry=Registry()).is_valid(arguments)


@pytest.mark.parametrize(
    ("written", "good", "bad"),
    [
        ({"type": "array", "items": [TEXT, NUMBER], "additionalItems": False}, ["a", 1], [1, "a"]),
        (NUMBER | {"minimum": 0, "exclusiveMinimum": True}, 1, -1),
        (TEXT | {"pattern": r"^\p{L}+$"}, "é", 1),
        (TEXT | {"pattern": "^a"}, "a", "b"),
        (TEXT | {"required": True, "nullable": True, "description": None}, None, 1),
        (TEXT | {"$ref": "https://schemas.example/a.json"}, "a", 1),
        (TEXT | {"$ref": "#/$defs/missing"}, "a", 1),
        ({"$ref": "#/definitions/id"}, "a", 1),
        ({"$ref": "#/properties/pattern"}, "a", 1),
        ({"oneOf": [TEXT, TEXT | {"$ref": "other.json"}]}, "a", 1),
        ({"type": "object", "properties": {"child": {"$ref": "#"}}}, {"child": {}}, {"child": {"a": 1}}),
    ],
)
def test_an_argument_in_any_draft_is_still_checked(written, good, bad):
    schema = {
        "$schema": "http://json-schema.org/draft-07/schema#",
        "definitions": {"id": TEXT},
        "properties": {"a": written, "pattern": TEXT},
    }
    assert (is_usable(schema), accepts(schema, {"a": good}), accepts(schema, {"a": bad})) == (
        True,
        True,
        False,
    )


def test_arguments_behind_a_reference_or_in_branches_are_shown_to_the_model():
    kinds = [{"properties": {"kind": {"const": kind}, kind: TEXT}, "required": [kind]} for kind in "ab"]
    schema = {
        "$ref": "#/$defs/all",
        "$defs": {"a": kinds[0], "all": {"oneOf": [{"$ref": "#/$defs/a"}, kinds[1]]}},
    }
    assert list(offered(portable(schema))["properties"]) == ["kind", "a", "b"]
    assert [accepts(schema, {"kind": "b", name: ""}) for name in "ab"] == [False, True]


KEYWORDS = ["type", "properties", "items", "required", "anyOf", "oneOf", "allOf", "not", "enum", "$ref"]
KEYWORDS += ["$defs", "pattern", "nullable", "a"]
WORDS = st.sampled_from(["object", "array", "#", "#/$defs/a", "#/anyOf/0", "a.json", "(", True, None, 1])
ANYTHING = st.recursive(
    WORDS, lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(KEYWORDS), inner)
)


@given(st.dictionaries(st.sampled_from(KEYWORDS), ANYTHING))
@pytest.mark.sampled
@settings(max_examples=sample(100, full=500))
def test_whatever_a_server_writes_is_left_out_or_taken_by_a_provider(schema):
    assert not is_usable(schema) or not is_refused(offered(portable(schema)))
