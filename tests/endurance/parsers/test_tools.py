"""What describes a tool, and what goes into and comes out of its calls. No request is sent."""

import json
from pathlib import Path
from urllib.parse import unquote

import yaml
from jsonschema import Draft202012Validator
from pydantic import ValidationError

from tests.endurance.parsers import mutation
from toolroll.domain.importing import ImportInput
from toolroll.domain.problems import Failure
from toolroll.domain.tool_fields import SLOT
from toolroll.domain.tools import Http
from toolroll.formats.openapi.entries import entries_of
from toolroll.runs.sources import Sources
from toolroll.tools import mcp_schemas
from toolroll.tools.http_request import request_for
from toolroll.tools.redaction import Redactor

SHOP = (Path(__file__).parents[2] / "formats" / "openapi" / "shop.yaml").read_text()
ORDER = {"type": "object", "required": ["id"], "properties": {"id": {"type": "integer", "minimum": 1}}}
SWAGGER = {
    "swagger": "2.0",
    "host": "shop.example",
    "basePath": "/v1",
    "schemes": ["https"],
    "consumes": ["application/json"],
    "securityDefinitions": {"key": {"type": "apiKey", "in": "header", "name": "X-Key"}},
    "security": [{"key": []}],
    "definitions": {"Order": ORDER},
    "paths": {
        "/orders/{id}": {
            "parameters": [{"name": "id", "in": "path", "type": "string", "required": True}],
            "get": {"parameters": [{"name": "a", "in": "query", "type": "array", "collectionFormat": "csv"}]},
            "put": {"parameters": [{"name": "b", "in": "body", "schema": {"$ref": "#/definitions/Order"}}]},
            "post": {"parameters": [{"name": "f", "in": "formData", "type": "file"}]},
        }
    },
}
SCHEMA = {
    "$defs": {"Order": ORDER},
    "oneOf": [{"$ref": "#/$defs/Order"}, {"properties": {"a": {"type": "string", "pattern": "^a+$"}}}],
    "properties": {"b": {"items": [{"enum": [1]}], "nullable": True, "type": "array"}, "c": {"$ref": "#"}},
}
KEYWORDS = [
    "$ref",
    "allOf",
    "oneOf",
    "anyOf",
    "items",
    "properties",
    "required",
    "type",
    "enum",
    "default",
    "#",
]
KEYWORDS += [
    "#/paths",
    "#/definitions/Order",
    "#/$defs/Order",
    "#/properties/c",
    "array",
    "object",
    "header",
    "path",
]
KEYWORDS += [
    "query",
    "cookie",
    "style",
    "deepObject",
    "{id}",
    "{a}",
    "nullable",
    "pattern",
    "readOnly",
    "servers",
]
ENTRY = {"type": "http", "name": "order", "description": "An order.", "method": "POST"}
ENTRY |= {"url": "https://shop.example/orders/{id}/a?v=1", "headers": {"Content-Type": "application/json"}}
KINDS = [
    "application/x-www-form-urlencoded",
    "multipart/form-data",
    "text/plain; charset=latin-1",
    "GET",
    "{id}",
    "{a}",
]
ARGUMENTS = {"id": "7", "a": [1, "b"], "c": {"d": "e"}}


def test_openapi(fuzz):
    shop = json.loads(json.dumps(yaml.safe_load(SHOP), default=str))

    def make(chance):
        if chance.random() < 0.1:
            return mutation.encoded(
                chance, mutation.text(chance, SHOP, ["&a ", "*a", "!!set ", "<<: ", "? "])
            )
        return json.dumps(mutation.document(chance, chance.choice([shop, SWAGGER]), KEYWORDS)).encode()

    def check(content):
        result = entries_of(content, ImportInput(file=f"file_{'0' * 24}", secret="key"))
        for entry in json.loads(result.model_dump_json(by_alias=True))["items"]:
            Http.model_validate(entry)

    fuzz(make, check)


def test_an_mcp_schema_is_made_portable_or_is_not_used(fuzz):
    def check(schema):
        if mcp_schemas.is_usable(schema):
            Draft202012Validator.check_schema(mcp_schemas.portable(schema))

    fuzz(lambda c: mutation.document(c, SCHEMA, KEYWORDS), check, 1, ())


def test_a_url_template_that_is_accepted_makes_requests(fuzz):
    def check(given):
        entry = Http.model_validate(given)
        request_for(entry, dict.fromkeys(SLOT.findall(entry.url), "7") | ARGUMENTS, {})

    fuzz(lambda c: mutation.document(c, ENTRY, KINDS, [""]), check, 3, (ValidationError, Failure))


def test_an_argument_stays_within_its_place(fuzz):
    def make(chance):
        fields = {"method": chance.choice(["GET", "POST"])}
        fields["headers"] = {"Content-Type": chance.choice([*KINDS[:3], "application/json"])}
        return fields, ARGUMENTS | mutation.document(
            chance, ARGUMENTS, ["v", "../", "%2e%2e", "owner", "owner[a]"]
        )

    def check(given):
        request = request_for(Http.model_validate(ENTRY | given[0]), given[1], {"owner": "ana"})
        _, orders, id, last = request.url.raw_path.decode().partition("?")[0].split("/")
        assert (request.url.host, orders, last) == ("shop.example", "orders", "a")
        assert request.url.params.get_list("v") == ["1"]
        assert request.url.params.get_list("owner") in ([], ["ana"])
        assert not isinstance(given[1]["id"], str) or unquote(id) == given[1]["id"]

    fuzz(make, check, 3)


def test_a_secret_is_hidden_however_its_stream_is_cut(fuzz):
    def make(chance):
        secret = chance.choice(["sk-a/b+c", "ana:pass word", "abab", 'q"<é>'])
        return secret, mutation.pieces(
            chance, mutation.text(chance, f"It is {secret}, {secret}.", [secret, secret[:3]])
        )

    def check(given):
        (redactor := Redactor()).hide(given[0])
        assert given[0] not in "".join(map(redactor.stream, given[1])) + redactor.flush()

    fuzz(make, check, 3, ())


def test_marks_of_sources_leave_the_same_text_however_its_stream_is_cut(fuzz):
    def told(deltas):
        (sources := Sources()).are_marked = True
        return "".join(map(sources.stream, deltas)) + sources.flush()

    def check(deltas):
        whole = told(["".join(deltas)])
        is_nested = told([whole]) != whole
        assert is_nested or told(deltas).replace(" ", "") == whole.replace(" ", "")

    answer = "Free [ref:1]. Two days [refs: 2, ref:3] or [red] more [ref:none]"
    fuzz(lambda c: mutation.pieces(c, mutation.text(c, answer, ["[ref:", " [ref:1]"])), check, 3, ())
