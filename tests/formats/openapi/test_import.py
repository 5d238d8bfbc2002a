"""OpenAPI documents as `http` entries."""

import gzip
import json
import os
import random
from pathlib import Path

import pytest

from tests.rig.openapi import faults_of_any_call, validator
from tests.rig.samples import sample
from toolroll.domain import limits
from toolroll.domain.collections import AgentFields
from toolroll.domain.importing import ImportInput
from toolroll.domain.problems import Failure
from toolroll.formats.openapi.document import Spec
from toolroll.formats.openapi.entries import entries_of
from toolroll.formats.openapi.schemas import size_of

SHOP = Path(__file__).with_name("shop.yaml").read_bytes()
# Makers' documents are not in the project. Name a folder of them to try those too.
OTHERS = [
    path
    for folder in [os.environ.get("OPENAPI_DOCUMENTS")]
    if folder
    for path in Path(folder).glob("*.[jy]*")
]


def imported(content, **given):
    return entries_of(
        content if isinstance(content, bytes) else json.dumps(content).encode(),
        ImportInput(file="f", **given),
    )


def by_name(content, **given):
    return {each.name: each.model_dump(mode="json") for each in imported(content, **given).items}


def with_body(schema, **schemas):
    operation = {"requestBody": {"content": {"application/json": {"schema": schema}}}}
    paths = {"/a": {"post": operation}, "/b": {"get": {}}}
    return {
        "openapi": "3.1.0",
        "servers": [{"url": "https://a.example"}],
        "paths": paths,
        "components": {"schemas": schemas},
    }


def ref(name):
    return {"$ref": f"#/components/schemas/{name}"}


@pytest.mark.parametrize("path", [Path(__file__).with_name("shop.yaml"), *OTHERS], ids=lambda path: path.name)
def test_whatever_an_entrys_schema_allows_is_a_request_that_its_document_allows(path):
    content = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
    result, api = imported(content, secret="key"), validator(Spec(content).root)
    assert [each for each in result.skipped if "HEAD" not in each.reason] == []
    for entry in result.items:
        AgentFields(name="A", tools=[entry])
        found, made = faults_of_any_call(api, entry, 5 if path in OTHERS else 20)
        assert (found[:1], made > 0) == ([], True), entry.name


def test_arguments_keep_their_names_side_by_side_and_the_owners_are_not_among_them():
    entries = by_name(SHOP, secret="key")
    listing, replace, create = entries["orders_list"], entries["orders_replace"], entries["orders_create"]
    assert list(listing["parameters"]["properties"]) == ["status", "tag", "ids", "filter", "created<"]
    assert (listing["fixed"], listing["url"]) == (
        {"api-version": "2027-01-01"},
        "https://eu.shop.example/v2/orders",
    )
    assert replace["place"] == {"notify": "query", "body_id": {"in": "body", "name": "id"}}
    assert create["parameters"]["required"] == ["Idempotency-Key", "lines"]
    assert create["parameters"]["properties"]["country"]["enum"] == ["NO", "ES"]
    assert (
        entries["patch_orders_id"]["body"],
        list(entries["orders_cancel"]["parameters"]["properties"]),
    ) == ("body", ["id", "reason"])


def test_signing_in_follows_the_document_and_the_server_that_is_given():
    entries = by_name(SHOP, secret="key", server="http://127.0.0.1:1/api/")
    signs_in = {name: (each.get("auth"), each.get("token_url")) for name, each in entries.items()}
    assert signs_in["refund"] == ("oauth2", "http://127.0.0.1:1/token")
    assert (signs_in["orders_cancel"], "secret" in entries["pay"]) == (("header:X-Key", None), False)
    assert entries["pay"]["url"] == "http://127.0.0.1:1/api/payments"
    result = imported(SHOP, operations=["refund", "GET /orders"])
    assert [(each.writes, each.signs_in) for each in result.operations] == [
        (w, "CLIENT_ID:CLIENT_SECRET") for w in (False, True)
    ]
    assert "cookie" in result.operations[0].notes[0]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_document_saved_on_windows_is_the_same(encoding):
    assert by_name(SHOP.decode().replace("\n", "\r\n").encode(encoding)) == by_name(SHOP)


@pytest.mark.parametrize(
    "target", ["https://a.example/x.json#/A", "other.yaml", "file:///etc/passwd", "#/nowhere"]
)
def test_a_reference_out_of_the_document_skips_only_what_needs_it(target):
    result = imported(with_body({"$ref": target}))
    assert ([each.name for each in result.items], target in result.skipped[0].reason) == (["get_b"], True)
    optional = imported(with_body({"properties": {"a": {"$ref": target}, "b": {}}}))
    assert (list(optional.items[0].parameters["properties"]), len(optional.operations[0].notes)) == (["b"], 1)


def test_cycles_end_and_a_schema_that_multiplies_is_cut_down_or_skipped():
    circle = {
        "A": {"required": ["b"], "properties": {"b": ref("B")}},
        "B": {"required": ["a"], "properties": {"a": ref("A")}},
        "C": ref("C"),
    }
    for name in circle:
        assert len(imported(with_body(ref(name), **circle)).items) == 2
    tree = {f"L{n}": {"properties": {f"p{m}": ref(f"L{n + 1}") for m in range(10)}} for n in range(30)} | {
        "L30": {}
    }
    [entry, _] = imported(with_body(ref("L0"), **tree)).items
    assert size_of(entry.parameters) < limits.IMPORTED_SCHEMA_BYTES + 100
    assert "Also takes: p0" in json.dumps(entry.parameters)
    required = {name: each | {"required": list(each.get("properties", []))} for name, each in tree.items()}
    assert "even in brief" in imported(with_body(ref("L0"), **required)).skipped[0].reason


def test_aliases_that_stand_for_gigabytes_are_not_expanded():
    bomb = "\n".join(f"x-{n + 1}: &a{n + 1} [{', '.join([f'*a{n}'] * 10)}]" for n in range(12))
    schema = "{enum: *a12, default: *a12, required: *a12, description: *a12, type: *a12}"
    text = f"openapi: 3.0.0\nx-0: &a0 [x]\n{bomb}\n"
    text += f"paths: {{/a: {{get: {{parameters: [{{name: a, in: query, schema: {schema}}}]}}}}}}"
    assert imported(text.encode(), server="https://a.example").items[0].parameters["properties"] == {"a": {}}


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (b"swagger: '2.0'", "Swagger 2"),
        (b"<html>", "not an OpenAPI 3"),
        (b"{", "not valid"),
        (b"- " * 100_000, "too deeply"),
    ],
)
def test_what_is_no_document_says_why(content, words):
    with pytest.raises(Failure, match=words):
        imported(content)


@pytest.mark.sampled
def test_no_mangling_of_a_document_crashes_the_import():
    luck = random.Random(0)
    for _ in range(sample(40, full=150)):
        root = json.loads(json.dumps(Spec(SHOP).root))
        node, key = root, luck.choice(["paths", "paths", "components", "servers", "security"])
        while isinstance(node[key], dict | list) and node[key] and luck.random() < 0.85:
            node = node[key]
            key = luck.choice(list(node) if isinstance(node, dict) else range(len(node)))
        node[key] = luck.choice(
            [None, 1, -1.5, True, "", "{x", "http://[", [], [[]], [{}], {}, {"$ref": 1}, {"a": []}]
        )
        try:
            result = imported(root, secret="key")
        except Failure:
            continue
        AgentFields(name="A", tools=result.items)


def test_a_key_that_is_only_a_header_parameter_is_the_secret():
    document = with_body({})
    document["paths"]["/b"]["get"]["parameters"] = [{"name": "X-API-Key", "in": "header", "required": True}]
    entry = by_name(document, secret="key")["get_b"]
    assert (entry["auth"], entry["parameters"]["properties"]) == ("header:X-API-Key", {})
