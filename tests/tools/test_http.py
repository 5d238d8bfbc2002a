import base64
import gzip
import json
import threading
from urllib.parse import parse_qs

import pytest

from tests.rig.media import form_of
from tests.rig.provider import call, say
from toolroll.domain import limits
from toolroll.domain.access import Caller
from toolroll.domain.collections import CONTACTS
from toolroll.domain.deadline import Deadline
from toolroll.domain.tools import Http
from toolroll.providers.meter import Meter
from toolroll.records.revisions import draft
from toolroll.tools import http
from toolroll.tools.kinds import CompileContext, ToolContext

SCHEMA = {
    "type": "object",
    "properties": {"id": {"type": "string"}, "tags": {"type": "array"}, "rush": {"type": "boolean"}},
}
FORM = "application/x-www-form-urlencoded"
XML = '<?xml version="1.0" encoding="{}"?><city>Köln</city>'
VALUE = "tok/9f+Very=Secret"


def test_arguments_fill_the_path_and_then_the_query(use, shop, http_tool):
    entry = http_tool(url=f"{shop.url}/orders/{{id}}?v=2", parameters=SCHEMA, headers={"X-Shop": "north"})
    assert use(entry, {"id": "7", "tags": ["a&b", "é"], "rush": True}) == '{"status": "shipped"}'
    [sent] = shop.received
    assert (sent.method, sent.path, sent.body) == ("GET", "/orders/7", b"")
    assert sent.query == {"v": ["2"], "tags": ["a&b", "é"], "rush": ["true"]}
    assert (sent.headers["x-shop"], sent.headers["host"]) == ("north", shop.host)


def test_a_post_sends_the_rest_as_json(use, shop, http_tool):
    use(http_tool(method="post", parameters=SCHEMA), {"id": "7", "rush": False})
    [sent] = shop.received
    assert (sent.method, sent.target, sent.json()) == ("POST", "/orders/7", {"rush": False})


@pytest.mark.parametrize(
    ("label", "charset"), [(FORM, "utf-8"), (f"{FORM.upper()}; charset=ISO-8859-1", "latin-1")]
)
def test_a_form_content_type_sends_a_form(use, shop, http_tool, label, charset):
    entry = http_tool(method="POST", parameters=SCHEMA, headers={"content-type": label})
    use(entry, {"id": "7", "tags": ["a&b=c", "Köln"], "rush": True})
    [sent] = shop.received
    assert sent.headers["content-type"] == label
    assert parse_qs(sent.body.decode(), encoding=charset) == {"tags": ["a&b=c", "Köln"], "rush": ["true"]}


def test_a_multipart_content_type_sends_parts_with_their_boundary(use, shop, http_tool):
    entry = http_tool(method="PUT", parameters=SCHEMA, headers={"Content-Type": "multipart/form-data"})
    use(entry, {"id": "7", "tags": [{"a": 1}], "rush": False})
    assert form_of(shop.received[0]) == {"tags": '{"a": 1}', "rush": "false"}


def test_json_keeps_a_vendors_label(use, shop, http_tool):
    label = "application/vnd.api+json"
    use(
        http_tool(method="POST", parameters=SCHEMA, headers={"Content-Type": label}),
        {"id": "7", "tags": ["é"]},
    )
    assert [(sent.headers["content-type"], sent.json()) for sent in shop.received] == [
        (label, {"tags": ["é"]})
    ]


@pytest.mark.parametrize(
    "label", ["application/xml", "xml", f"{FORM}; charset=latin-1", f"{FORM}; charset=none"]
)
def test_a_body_that_cannot_be_what_its_label_says_is_not_sent(use, shop, http_tool, label):
    entry = http_tool(method="POST", parameters=SCHEMA, headers={"Content-Type": label})
    assert "Nothing was sent" in use(entry, {"id": "7", "tags": ["東京"]})
    assert shop.received == []


@pytest.mark.parametrize(
    ("text", "encoding", "label"),
    [
        (XML.format("ISO-8859-1"), "latin-1", "application/xml"),
        (XML.format("UTF-16"), "utf-16", "text/xml"),
        (XML.format("UTF-8"), "utf-8-sig", "text/xml; charset=ISO-8859-1"),
        ("<meta charset=latin1><p>Köln, 5 €", "cp1252", "text/html"),
        ("<meta charset=iso-8859-2><p>Łódź", "iso-8859-2", "text/html"),
        ('{"page": "<meta charset=latin1>Köln"}', "utf-8", "application/json"),
        ('{"city": "Köln"}', "utf-8-sig", "application/json; charset=utf-8"),
        ("\x1b[31mKöln\x1b[0m", "utf-8", "text/plain"),
    ],
)
def test_an_answer_is_read_in_the_encoding_that_it_declares(use, shop, http_tool, text, encoding, label):
    shop.on("/orders/7", text.encode(encoding), content_type=label)
    assert use(http_tool(), {"id": "7"}) == text


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "utf-32"])
def test_a_long_answer_is_still_read_in_its_encoding_and_marked_as_cut(use, shop, http_tool, encoding):
    shop.on("/orders/7", ("€" * 500_000).encode(encoding))
    assert use(http_tool(), {"id": "7"}) == "€" * 10_666 + "\n[cut: longer than 32,000 bytes]"


def test_an_argument_stays_inside_its_slot(use, shop, http_tool):
    use(http_tool(), {"id": "@evil.example/x?admin=1#{id}\r\n"})
    assert shop.received[0].target == "/orders/%40evil.example%2Fx%3Fadmin%3D1%23%7Bid%7D%0D%0A"


def test_an_argument_cannot_override_the_urls_own_query(use, shop, http_tool):
    entry = http_tool(
        url=f"{shop.url}/orders?shop=north", parameters={"type": "object", "additionalProperties": True}
    )
    use(entry, {"shop": "south"})
    assert shop.received[0].query == {"shop": ["north"]}


@pytest.mark.parametrize(
    ("arguments", "told"),
    [
        ({}, "'id' is a required property"),
        ({"id": 7}, "$.id"),
        ({"id": "7", "admin": True}, "'admin' was unexpected"),
        ({"id": ".."}, "dots"),
        ({"id": "../../admin"}, "dots"),
        ({"id": ""}, "empty"),
        ('{"id": ', "JSON object"),
        ("[1]", "JSON object"),
    ],
)
def test_bad_arguments_go_back_to_the_model_and_nothing_is_sent(use, shop, http_tool, arguments, told):
    assert told in use(http_tool(parameters=SCHEMA), arguments)
    assert shop.received == []


def test_a_tool_that_does_not_exist_gets_the_valid_names(use, http_tool):
    assert use(http_tool(), name="refund").endswith("Valid names: order.")


@pytest.mark.parametrize(
    ("answer", "told"),
    [
        ({"status": 204}, "HTTP 204, with an empty body."),
        ({"body": "Sold out", "status": 409}, "Error: HTTP 409\nSold out"),
        ({"body": "Größe".encode("cp1252"), "content_type": "text/plain; charset=windows-1252"}, "Größe"),
        ({"body": gzip.compress(b"Packed"), "content_encoding": "gzip"}, "Packed"),
        ({"body": b"\x89PNG\0\0", "content_type": "image/png"}, "(binary content of type image/png)"),
    ],
)
def test_any_answer_reaches_the_model_as_text(use, shop, http_tool, answer, told):
    shop.on("/orders/7", **answer)
    assert use(http_tool(), {"id": "7"}) == told


def test_five_megabytes_are_cut_with_a_visible_mark(use, shop, http_tool):
    shop.on("/orders/7", "x" * 5_000_000)
    assert use(http_tool(), {"id": "7"}) == "x" * 32_000 + "\n[cut: longer than 32,000 bytes]"


@pytest.mark.parametrize(
    ("fault", "told"),
    [
        (lambda _, to: to.reply("Busy", 503), "HTTP 503"),
        (lambda _, to: setattr(to, "close_connection", True), "do not repeat"),
        (lambda _, to: to.reply(status=307, location="/again"), "not sent twice"),
        (lambda _, to: threading.Event().wait(2), "do not repeat"),
    ],
)
def test_a_write_is_never_retried(use, shop, http_tool, monkeypatch, fault, told):
    monkeypatch.setattr(limits, "TOOL_SECONDS", 1)
    shop.on("/orders/7", fault)
    assert told in use(http_tool(method="POST"), {"id": "7"})
    assert len(shop.received) == 1


@pytest.mark.parametrize(
    ("auth", "sent"),
    [
        ({}, lambda r: r.headers["authorization"] == f"Bearer {VALUE}"),
        ({"auth": "basic"}, lambda r: base64.b64decode(r.headers["authorization"][6:]) == VALUE.encode()),
        ({"auth": "header:X-Api-Key"}, lambda r: r.headers["x-api-key"] == VALUE),
        ({"auth": "query:key"}, lambda r: r.query == {"key": [VALUE]}),
    ],
)
def test_a_secret_is_sent_and_never_comes_back(api, provider, shop, http_tool, caplog, capfd, auth, sent):
    caplog.set_level("INFO")
    api.secret("token", f"{VALUE}\n", "127.0.0.1")
    shop.on("/orders/7", lambda request, to: to.reply([request.target, request.headers], 401))
    provider.will(call("order", {"id": "7"}), say("Refused."))
    events = api.events(agents=[api.agent(http_tool(secret="token", **auth))])
    assert sent(shop.received[0])
    assert "[secret]" in events[-1]["run"]["tool_calls"][0]["output"]
    everything = json.dumps([events, provider.requests, api.all("agents"), caplog.text, capfd.readouterr()])
    assert "Very" not in everything
    assert base64.b64encode(VALUE.encode()).decode() not in everything


def test_a_secret_that_straddles_the_cut_is_not_half_shown(api, use, shop, http_tool):
    api.secret("token", VALUE, shop.host)
    shop.on("/orders/7", "x" * (limits.TOOL_OUTPUT_BYTES - 10) + VALUE + "x" * 200_000)
    assert VALUE[:6] not in use(http_tool(secret="token"), {"id": "7"})


@pytest.mark.parametrize(
    ("url", "hosts", "detail"),
    [
        ("https://api.example.com/", None, "no secret token"),
        ("https://api.example.com/", ["example.com"], "may not go to api.example.com"),
        ("https://api.example.com/", ["api.example.com:8443"], "may not go"),
        ("http://api.example.com/", ["api.example.com"], "unencrypted"),
    ],
)
def test_a_tool_is_withheld_unless_its_secret_may_go_there(api, new_project, http_tool, url, hosts, detail):
    new_project().secret("token", "another project's", "api.example.com")
    if hosts:
        api.secret("token", VALUE, *hosts)
    [withheld] = api.preview(agents=[api.agent(http_tool(url=url, secret="token"))])["agents"][0]["withheld"]
    assert withheld["reason"] == "missing_secret"
    assert detail in withheld["detail"]


def test_a_bound_tool_is_withheld_without_a_proven_sender(api, http_tool):
    agent = api.agent(http_tool(bind={"email": "contact.email"}))
    assert api.preview(agents=[agent])["agents"][0]["withheld"][0]["reason"] == "unproven_sender"


def test_a_bound_argument_is_the_servers_to_fill(api, shop, http_tool):
    sender = draft(Caller("p", "u", "owner"), CONTACTS, CONTACTS.fields(name="Buyer", email="me@example.com"))
    schema = {
        "type": "object",
        "properties": {"email": {}},
        "required": ["email"],
        "additionalProperties": True,
    }
    entry = Http(**http_tool(parameters=schema, bind={"email": "contact.email"}))
    tool = http.build(entry, CompileContext("p", "u", sender=sender))
    assert "email" not in str(tool.spec)
    tool.call(
        {"id": "7", "email": "victim@example.com"},
        ToolContext(Meter(None, "owner", Deadline(10)), "chat", None, Deadline(10)),
    )
    assert shop.received[0].query == {"email": ["me@example.com"]}


def test_a_rule_that_the_provider_cannot_be_offered_is_still_enforced(use, shop, http_tool):
    schema = SCHEMA | {"anyOf": [{"required": ["tags"]}, {"required": ["rush"]}]}
    assert use(http_tool(parameters=schema), {"id": "7"}).startswith("Error: Bad arguments")
    assert shop.received == []
