import json

import pytest

from tests.rig.client import ok, refused
from toolroll.domain import limits
from toolroll.records import verbs

JSON = {"Content-Type": "application/json"}


@pytest.mark.parametrize(
    ("fields", "field", "hint"),
    [
        ({"instruction": "x"}, "instruction", "'instructions'"),
        ({"name": "  "}, "name", ""),
        ({"instructions": "x" * 50_001}, "instructions", "50,000"),
        ({"tools": [{"type": "shell"}]}, "tools[0].type", "'http'"),
        ({"tools": [{}]}, "tools[0].type", "Add"),
        ({"tools": [{"type": "web_search", "depth": 1}]}, "tools[0].depth", "Remove"),
        (
            {"tools": [{"type": "web_search", "domains": ["https://a.example"]}]},
            "tools[0].domains[0]",
            "scheme",
        ),
        ({"tools": [{"type": "web_search"}] * 2}, "tools", "Rename"),
        ({"suggestions": "Hi"}, "suggestions", ""),
    ],
)
def test_bad_input_names_the_field_and_the_remedy_and_changes_nothing(api, fields, field, hint):
    agent = api.agent()
    path, body = f"/v1/agents/{agent}", {"name": "Changed"} | fields
    for response in (api.post("/v1/agents", json=body), api.put(path, json=body), api.patch(path, json=body)):
        assert hint in refused(response, 422, field)["remedy"]
    assert [(each["id"], each["revision"]) for each in api.all("agents")] == [(agent, 1)]


@pytest.mark.parametrize(
    ("entry", "field"),
    [
        ({"name": "has space"}, "name"),
        ({"method": "TRACE"}, "method"),
        ({"url": "file:///etc/passwd"}, "url"),
        ({"url": "https://{tenant}.example.com/"}, "url"),
        ({"url": "https://example.com{path}"}, "url"),
        ({"url": "https://me:pw@example.com/"}, "url"),
        ({"url": "https://example.com/{open"}, "url"),
        ({"url": "https://example.com:99999/"}, "url"),
        ({"url": "https://999.1.1.1/"}, "url"),
        ({"url": "https://exa%mple..com/"}, "url"),
        ({"headers": {"Authorization": "Bearer x"}}, "headers.Authorization"),
        ({"headers": {"X-Shop": "a\r\nHost: b"}}, "headers.X-Shop"),
        ({"auth": "basic"}, "auth"),
        ({"secret": "s", "auth": "cookie"}, "auth"),
        ({"bind": {"email": "user.email"}}, "bind.email"),
        ({"parameters": {"type": "string"}}, "parameters.type"),
        ({"parameters": {"type": "object", "properties": None}}, "parameters.properties"),
        ({"parameters": {"id": {"type": "string"}}}, "parameters.type"),
        (
            {"parameters": {"type": "object", "properties": {"id": {"type": "text"}}}},
            "parameters.properties.id.type",
        ),
        (
            {"parameters": {"type": "object", "properties": {"id": {"$ref": "http://a.example/s"}}}},
            "parameters",
        ),
    ],
)
def test_a_bad_http_tool_is_refused_on_save(api, http_tool, entry, field):
    refused(
        api.post("/v1/agents", json={"name": "A", "tools": [http_tool(**entry)]}), 422, f"tools[0].{field}"
    )


def test_two_entries_cannot_give_a_function_the_same_name(api, http_tool):
    problem = refused(api.post("/v1/agents", json={"name": "A", "tools": [http_tool()] * 2}), 422, "tools")
    assert "tools[0] and tools[1]" in problem["detail"]


@pytest.mark.parametrize(
    ("content", "status"),
    [
        (b'{"name": "A",}', 400),
        (b'{"name": "\\ud800"}', 400),
        (b'{"name": NaN}', 400),
        (b'{"name": "caf\xe9"}', 400),
        (b"[" * 100_000, 400),
        (b"[]", 422),
        (b"null", 422),
        (b"", 422),
        (b" " * (limits.BODY_BYTES + 1), 413),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_broken_body_is_refused(api, content, status):
    refused(api.post("/v1/agents", content=content, headers=JSON), status, "body")
    refused(api.post("/v1/runs", content=content, headers=JSON), status, "body")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_json_as_windows_saves_it_is_read(api, encoding):
    content = json.dumps({"name": "Café"}, ensure_ascii=False).encode(encoding)
    assert ok(api.post("/v1/contacts", content=content, headers=JSON))["name"] == "Café"


def test_a_forgotten_content_type_is_named(api):
    refused(api.post("/v1/agents", data={"name": "A"}), 415, "Content-Type")


@pytest.mark.parametrize(
    ("params", "field"), [({"limit": 0}, "limit"), ({"limit": 201}, "limit"), ({"cursor": "é!"}, "cursor")]
)
def test_bad_paging_is_refused(api, params, field):
    refused(api.get("/v1/agents", params=params), 422, field)


def test_a_document_past_the_size_limit_is_refused(api):
    body = {"name": "A", "instructions": "🎉" * 50_000, "guide": "🎉" * 50_000}
    assert "250,000" in refused(api.post("/v1/agents", json=body), 413)["detail"]


def test_an_unknown_route_is_a_problem_too(api):
    refused(api.get("/v1/robots"), 404)
    refused(api.get("/v1/runs/preview"), 404)


def test_a_crash_is_a_problem_that_reveals_nothing(api, monkeypatch):
    monkeypatch.setattr(verbs, "list_records", lambda *_: {}["an internal detail"])
    assert "internal detail" not in str(refused(api.get("/v1/agents"), 500))


@pytest.mark.parametrize(
    ("path", "body", "code", "params"),
    [
        ("files", {"name": "a", "size": 0}, "empty_file", {}),
        ("files", {"name": "a", "size": 10**12}, "file_too_large", {"limit": limits.FILE_BYTES}),
        ("contacts", {}, "required", {}),
        ("contacts", {"name": "A", "colour": 1}, "unknown_field", {}),
        ("contacts", {"name": "A" * 999}, "too_long", {"limit": limits.NAME_CHARS}),
        ("contacts", {"name": "A", "email": "nope"}, "not_an_email_address", {}),
        ("agents", {"name": "A", "model": "nope"}, "unknown_model", None),
    ],
)
def test_a_refusal_has_a_code_and_figures_for_a_client_to_put_in_its_own_words(api, path, body, code, params):
    problem = refused(api.post(f"/v1/{path}", json=body), 422)
    assert problem["code"] == code
    assert params in (None, problem["params"])
