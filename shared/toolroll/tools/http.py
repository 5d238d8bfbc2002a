"""`http`: one request to one URL. The model fills in arguments, and never chooses the host."""

import base64
import json
from email.message import Message
from urllib.parse import quote, urlencode

import httpx2

from toolroll.domain.parts import Json
from toolroll.domain.problems import Failure
from toolroll.domain.tool_fields import SLOT
from toolroll.domain.tools import Http
from toolroll.storage import secrets
from toolroll.tools import credentials, outbound
from toolroll.tools.kinds import CompileContext, Function, ToolContext, Withhold, as_text


def build(entry: Http, context: CompileContext) -> Function:
    bound = _bound_arguments(entry, context)
    sealed = credentials.for_url(context, entry.secret, httpx2.URL(entry.url)) if entry.secret else None

    def run(arguments: Json, tool_context: ToolContext) -> str:
        if secret := secrets.unseal(context.project, sealed).strip() if sealed else None:
            tool_context.record.hide(secret)
        return _describe(outbound.fetch(_request(entry, arguments | bound, secret), secret), bool(secret))

    return Function(entry.name, entry.description, _parameters(entry), run, only_asks=entry.method == "GET")


def _bound_arguments(entry: Http, context: CompileContext) -> Json:
    bound = {}
    for name, source in (entry.bind or {}).items():
        bound[name] = getattr(context.sender, source.removeprefix("contact."), None)
        if not bound[name]:
            raise Withhold("unproven_sender", f"The tool needs {source} of a proven sender.")
    return bound


def _parameters(entry: Http) -> Json:
    """What the model is offered: slots are required, bound arguments are gone, and no others get in."""
    schema, slots, bound = entry.parameters or {}, SLOT.findall(entry.url), entry.bind or {}
    properties = dict(schema.get("properties", {}))
    for slot in slots:
        properties.setdefault(slot, {"type": "string"})
    required = dict.fromkeys([*schema.get("required", []), *slots])
    return {
        "type": "object",
        "additionalProperties": False,
        **schema,
        "properties": {name: value for name, value in properties.items() if name not in bound},
        "required": [name for name in required if name not in bound],
    }


def _request(entry: Http, arguments: Json, secret: str | None) -> httpx2.Request:
    url = httpx2.URL(SLOT.sub(lambda slot: _segment(slot[1], arguments[slot[1]]), entry.url))
    rest = {name: value for name, value in arguments.items() if name not in SLOT.findall(entry.url)}
    headers, query = httpx2.Headers(entry.headers), {}
    has_body = entry.method not in ("GET", "DELETE")
    if not has_body:
        # What the URL already says is the owner's decision, not the model's.
        query = {name: value for name, value in rest.items() if value is not None and name not in url.params}
    if secret:
        kind, _, name = (entry.auth or "bearer").partition(":")
        if kind == "query":
            query[name] = secret
        elif kind == "basic":
            headers["Authorization"] = f"Basic {base64.b64encode(secret.encode()).decode()}"
        elif not (secret.isascii() and secret.isprintable()):
            raise Failure(
                "bad_secret", f"The secret {entry.secret} is not one line of ASCII, as a header needs."
            )
        else:
            headers[name or "Authorization"] = secret if name else f"Bearer {secret}"
    for name, value in _fields(query):
        url = url.copy_add_param(name, value)
    if has_body:
        return _with_body(entry.method, url, headers, rest)
    return httpx2.Request(entry.method, url, headers=headers)


def _with_body(method: str, url: httpx2.URL, headers: httpx2.Headers, values: Json) -> httpx2.Request:
    """The body is what the tool's Content-Type says that it is, or nothing is sent."""
    label = Message()
    label["content-type"] = headers.setdefault("Content-Type", "application/json")
    kind, charset = label.get_content_type(), label.get_content_charset("utf-8")
    if kind == "multipart/form-data":
        del headers["Content-Type"]  # httpx writes it again, with the boundary.
        parts = [(name, (None, value.encode())) for name, value in _fields(values)]
        (request := httpx2.Request(method, url, headers=headers, files=parts)).read()
        return request
    try:
        if kind == "application/x-www-form-urlencoded":
            content = urlencode(_fields(values), encoding=charset, errors="strict").encode()
        elif "json" in kind:
            text = json.dumps(values, ensure_ascii=charset != "utf-8", separators=(",", ":"))
            content = text.encode(charset)
        elif not values:
            content = b""
        else:
            raise Failure(
                "bad_content_type",
                f"Nothing was sent: arguments cannot be written as {headers['Content-Type']}. The tool's "
                "Content-Type must be JSON, application/x-www-form-urlencoded or multipart/form-data.",
            )
    except (LookupError, UnicodeError):
        message = f"Nothing was sent: the arguments cannot be written in the tool's charset, {charset}."
        raise Failure("bad_arguments", message) from None
    return httpx2.Request(method, url, headers=headers, content=content)


def _fields(values: Json) -> list[tuple[str, str]]:
    """For a query or a form. A list repeats its name, and null is left out."""
    return [
        (name, as_text(each))
        for name, value in values.items()
        if value is not None
        for each in (value if isinstance(value, list) else [value])
    ]


def _segment(name: str, value: object) -> str:
    text = as_text(value)
    # Escaping is not enough: many servers and proxies decode a path before they resolve it.
    if not text or {".", ".."} & set(text.replace("\\", "/").split("/")):
        raise Failure("bad_arguments", f"{name} cannot be empty, or step through the path with dots.")
    return quote(text, safe="")


def _describe(answer: outbound.Answer, has_secret: bool) -> str:
    text = f"(binary content of type {answer.content_type})" if "\0" in answer.text[:1000] else answer.text
    if not 200 <= answer.status < 300:
        notes = [f"Error: HTTP {answer.status}"]
        if answer.follows_a_write:
            notes.append(outbound.AFTER_A_WRITE)
        if answer.left_the_origin and has_secret:
            notes.append("The server redirected to another origin, and the secret is not sent there.")
        return "\n".join([*notes, text]).strip()
    return text if text.strip() else f"HTTP {answer.status}, with an empty body."
