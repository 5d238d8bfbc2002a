"""From an `http` entry and its arguments to one request. No I/O."""

import base64
import json
from collections import defaultdict
from collections.abc import Iterator
from email.message import Message
from urllib.parse import quote, urlencode

import httpx2

from toolroll.domain.parts import Json
from toolroll.domain.problems import Failure
from toolroll.domain.tool_fields import SLOT, Style
from toolroll.domain.tools import Http
from toolroll.tools.kinds import as_text

_FORM, _MULTIPART = "application/x-www-form-urlencoded", "multipart/form-data"
_SEPARATORS = {"comma": ",", "spaceDelimited": " ", "pipeDelimited": "|"}
Placed = dict[str, tuple[object, Style | None]]  # by the name that is sent


def request_for(entry: Http, chosen: Json, owners: Json) -> httpx2.Request:
    """`chosen` are the model's arguments. Nothing in them can take the place of one of `owners`."""
    try:
        return _request(entry, chosen, owners)
    except httpx2.InvalidURL as error:
        raise Failure("bad_arguments", f"Nothing was sent: the arguments make no address. {error}") from None


def _request(entry: Http, chosen: Json, owners: Json) -> httpx2.Request:
    arguments, slots = chosen | owners, SLOT.findall(entry.url)
    url = httpx2.URL(SLOT.sub(lambda slot: _segment(slot[1], arguments[slot[1]]), entry.url))
    placed: dict[str, Placed] = defaultdict(dict)
    guarded: dict[str, Placed] = defaultdict(dict)
    for name, value in arguments.items():
        if name not in slots and name != entry.body:
            place = entry.place_of(name)
            (guarded if name in owners else placed)[place.where][place.name or name] = value, place.style
    headers = httpx2.Headers()
    for name, (value, _) in (placed["header"] | guarded["header"]).items():
        if value is not None:
            headers[name] = _one_line(name, _joined(value, ","))
    headers.update(entry.headers)
    # What the URL already says is the owner's decision, not the model's.
    query = [
        (name, value) for name, value in _fields(placed["query"], guarded["query"]) if name not in url.params
    ]
    for name, value in query:
        url = url.copy_add_param(name, value)
    has_fields = entry.method not in ("GET", "DELETE") or placed["body"] or guarded["body"]
    if entry.body and arguments.get(entry.body) is not None:
        return _with_body(entry.method, url, headers, arguments[entry.body], None)
    if entry.body or not has_fields:
        if entry.body:  # An optional body was left out.
            headers.pop("Content-Type", None)
        return httpx2.Request(entry.method, url, headers=headers)
    values = {name: value for name, (value, _) in (placed["body"] | guarded["body"]).items()}
    return _with_body(entry.method, url, headers, values, (placed["body"], guarded["body"]))


def signed(request: httpx2.Request, auth: str | None, secret: str) -> httpx2.Request:
    """`secret` is the token, for OAuth2."""
    kind, _, name = (auth or "bearer").partition(":")
    url, headers = request.url, httpx2.Headers(request.headers)
    if kind == "query":
        url = url.copy_set_param(name, secret)
    elif kind == "basic":
        headers["Authorization"] = f"Basic {base64.b64encode(secret.encode()).decode()}"
    elif not (secret.isascii() and secret.isprintable()):
        raise Failure("bad_secret", "The secret is not one line of ASCII, as a header needs.")
    else:
        headers[name if kind == "header" else "Authorization"] = (
            secret if kind == "header" else f"Bearer {secret}"
        )
    return httpx2.Request(request.method, url, headers=headers, content=request.content)


def _with_body(
    method: str, url: httpx2.URL, headers: httpx2.Headers, value: object, fields: tuple[Placed, Placed] | None
) -> httpx2.Request:
    """The body is what the tool's Content-Type says that it is, or nothing is sent."""
    label = Message()
    label["content-type"] = headers.setdefault("Content-Type", "application/json")
    kind, charset = label.get_content_type(), label.get_content_charset("utf-8")
    if not fields and isinstance(value, dict):
        fields = {name: (each, None) for name, each in value.items()}, {}
    if kind == _MULTIPART and fields:
        del headers["Content-Type"]  # httpx writes it again, with the boundary.
        files = {name for part in fields for name, (_, style) in part.items() if style == "file"}
        parts = [(name, (name if name in files else None, text.encode())) for name, text in _fields(*fields)]
        (request := httpx2.Request(method, url, headers=headers, files=parts)).read()
        return request
    try:
        if kind == _FORM and fields:
            content = urlencode(_fields(*fields), encoding=charset, errors="strict").encode()
        elif "json" in kind:
            content = json.dumps(value, ensure_ascii=charset != "utf-8", separators=(",", ":")).encode(
                charset
            )
        elif isinstance(value, str) or not value:
            content = str(value or "").encode(charset)
        else:
            raise Failure(
                "bad_content_type",
                f"Nothing was sent: arguments cannot be written as {headers['Content-Type']}. The tool's "
                f"Content-Type must be JSON, {_FORM} or {_MULTIPART}, unless `body` names a text.",
            )
    except (LookupError, UnicodeError):
        message = f"Nothing was sent: the arguments cannot be written in the tool's charset, {charset}."
        raise Failure("bad_arguments", message) from None
    return httpx2.Request(method, url, headers=headers, content=content)


def _fields(chosen: Placed, owners: Placed) -> list[tuple[str, str]]:
    """For a query or a form. An object that the model wrote may spell out any name, but not the owner's."""
    theirs, ours = (
        [pair for name, each in part.items() for pair in _pairs(name, *each)] for part in (chosen, owners)
    )
    taken = {*owners, *(name for name, _ in ours)}
    return [pair for pair in theirs if not {pair[0], pair[0].partition("[")[0]} & taken] + ours


def _pairs(name: str, value: object, style: Style | None) -> Iterator[tuple[str, str]]:
    """With no style, a list repeats its name and an object is JSON. Null is left out."""
    if value is None or (value == [] and style != "json"):
        return
    if style in _SEPARATORS:
        yield name, _joined(value, _SEPARATORS[style])
    elif style == "json":
        yield name, json.dumps(value, ensure_ascii=False)
    elif style == "deepObject" and isinstance(value, dict | list):
        for key, each in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _pairs(f"{name}[{key}]", each, style)
    elif style == "form" and isinstance(value, dict):
        for key, each in value.items():
            yield from _pairs(key, each, None)
    else:
        yield from ((name, as_text(each)) for each in (value if isinstance(value, list) else [value]))


def _joined(value: object, separator: str) -> str:
    parts = [each for pair in value.items() for each in pair] if isinstance(value, dict) else value
    return separator.join(map(as_text, parts)) if isinstance(parts, list) else as_text(value)


def _one_line(name: str, text: str) -> str:
    if not (text.isascii() and text.isprintable()):
        raise Failure("bad_arguments", f"Nothing was sent: {name} must be one line of plain ASCII.")
    return text.strip()


def _segment(name: str, value: object) -> str:
    texts = [as_text(each) for each in value] if isinstance(value, list) else [as_text(value)]
    # Escaping is not enough: many servers and proxies decode a path before they resolve it.
    if not any(texts) or any({".", ".."} & set(text.replace("\\", "/").split("/")) for text in texts):
        raise Failure("bad_arguments", f"{name} cannot be empty, or step through the path with dots.")
    return ",".join(quote(text, safe="") for text in texts)
