"""What a program, such as the console, can tell from an import's or a try's refusal without reading it."""

import json

import pytest

from tests.rig.client import ok, refused


@pytest.mark.parametrize(
    ("content", "code"),
    [("swagger: '2.0'", "swagger_2"), ("{", "not_json_or_yaml"), ("sku,stock", "not_openapi")],
)
def test_each_kind_of_wrong_document_has_its_code(api, content, code):
    answer = api.post("/v1/tools/import", json={"file": api.upload("api.json", content)})
    assert refused(answer, 422, "file")["code"] == code


def test_an_operation_that_lacks_only_a_server_says_so(api):
    document = {"openapi": "3.0.0", "paths": {"/a": {"get": {}}, "/b": {"$ref": "other.yaml"}}}
    result = ok(api.post("/v1/tools/import", json={"file": api.upload("api.json", json.dumps(document))}))
    assert {each["operation"]: each["code"] for each in result["skipped"]} == {
        "GET /a": "no_server",
        "/b": "unusable",
    }


@pytest.mark.parametrize(
    ("arguments", "place"),
    [
        ({"it's: a.b": [{"units": "two"}]}, {"argument": "it's: a.b", "within": "[0].units"}),
        ({"it's: a.b": 1}, {"argument": "it's: a.b", "within": ""}),
        ({}, {}),
    ],
)
def test_a_bad_argument_is_named_apart_from_the_words(api, arguments, place):
    lines = {"type": "array", "items": {"properties": {"units": {"type": "integer"}}}}
    schema = {"type": "object", "properties": {"it's: a.b": lines}, "required": ["it's: a.b"]}
    tool = {"type": "http", "name": "order", "description": "Order.", "method": "POST", "parameters": schema}
    asked = {"tool": tool | {"url": "https://shop.example/orders"}, "arguments": arguments, "dry_run": True}
    problem = refused(api.post("/v1/tools/try", json=asked), 422, "arguments")
    assert problem["detail"].endswith(problem["params"].pop("why"))
    assert (problem["code"], problem["params"]) == ("bad_arguments", place)
