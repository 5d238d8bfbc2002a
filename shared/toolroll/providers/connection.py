"""The connection to a provider that speaks one of OpenAI's formats, and the key that goes with each call.

Text goes over plain HTTP: importing the SDK is a quarter of a cold start, and its model of every
delta would be most of a turn's CPU time. The other calls use the SDK, from `sdk`.
"""

import json
import os
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any, TypeVar

import httpx2

from toolroll import tls
from toolroll.domain import limits
from toolroll.domain.catalog import DEFAULT, Provider
from toolroll.domain.parts import Json
from toolroll.providers import errors
from toolroll.providers.errors import Refused, described_in, explain, interrupted, refusal
from toolroll.storage import parameters

T = TypeVar("T")

TIMEOUT = httpx2.Timeout(limits.PROVIDER_SILENCE_SECONDS, connect=5)
_EVENT_BYTES = 16_000_000
ACCOUNT_HEADERS = {
    "OPENAI_ORG_ID": "OpenAI-Organization",
    "OPENAI_PROJECT_ID": "OpenAI-Project",
}  # as the SDK


def api_key(provider: Provider, *, reread: bool = False) -> str:
    key = os.environ.get(provider.key_variable) or parameters.recent(provider.key_parameter, reread=reread)
    if not key and provider.is_openai:
        where = parameters.path(provider.key_parameter)
        raise Refused("provider_key_refused", f"No OpenAI key is set. Store one in the parameter {where}.")
    return (key or "none").strip()


@contextmanager
def current_key(provider: Provider) -> Iterator[str]:
    """The key for one attempt. If it is refused because it has been replaced, another is worth making."""
    key = api_key(provider)
    try:
        yield key
    except Refused as refused:
        if refused.code == "provider_key_refused" and api_key(provider, reread=True) != key:
            refused.retry_after = 0
        raise


def free_call(request: Callable[[], T]) -> T:
    """A call that costs nothing has no meter to repeat it when the key has been replaced."""
    try:
        return request()
    except Refused as refused:
        if refused.code != "provider_key_refused" or refused.retry_after is None:
            raise
    return request()


# Two first calls at once would each make a client, and one would never be closed.
_creating = threading.Lock()


@cache
def client() -> httpx2.Client:
    return httpx2.Client(verify=tls.context(), timeout=TIMEOUT, limits=httpx2.Limits(max_connections=None))


def events(provider: Provider, path: str, request: Json) -> Iterator[Json]:
    """Post a request, and yield the data of each server-sent event."""
    try:
        with _exchange(provider, "POST", path, json=request) as response:
            if "json" in response.headers.get("content-type", ""):
                _raise_any_refusal(json.loads(response.read()))
            for event in httpx2.EventSource(response, max_event_size=_EVENT_BYTES):
                if event.data.startswith("{"):
                    yield json.loads(event.data)
                elif event.data.startswith("[{"):
                    yield from json.loads(event.data)
    except Refused as refused:
        if errors.lacks_path(refused):
            raise errors.wrong_api(provider, path, refused.status) from None
        raise


def post(provider: Provider, path: str, request: Json, seconds: float) -> Any:
    """Post a request whose answer is one piece of JSON."""
    timeout = httpx2.Timeout(min(seconds, limits.PROVIDER_SILENCE_SECONDS), connect=TIMEOUT.connect)
    with _exchange(provider, "POST", path, json=request, timeout=timeout) as response:
        body = json.loads(response.read().decode(errors="replace"))
        if not (isinstance(body, dict) and body.get("data")):
            _raise_any_refusal(body)
        return body


def _raise_any_refusal(body: Any) -> None:
    """OpenRouter refuses with a 200, too, and has the real status as the error's code."""
    if (error := described_in(body)).keys() & {"code", "message"}:
        raise refusal(code if isinstance(code := error.get("code"), int) else 400, error, "")


def served_ids(provider: Provider) -> set[str] | None:
    def listed() -> bytes:
        with _exchange(provider, "GET", "models", timeout=20) as response:
            return response.read()

    try:
        body = json.loads(free_call(listed))
        ids = {model["id"] for model in (body if isinstance(body, list) else body["data"])}
    except Refused as refused:
        if refused.status in (404, 405, 501):
            return None
        raise
    except (ValueError, KeyError, TypeError):
        return None
    # Gemini and Ollama list a longer name than the one that they are usually sent.
    return ids | {id.removeprefix("models/").removesuffix(":latest") for id in ids}


@contextmanager
def _exchange(provider: Provider, method: str, path: str, **options: Any) -> Iterator[httpx2.Response]:
    with current_key(provider) as key:
        headers = {"Authorization": f"Bearer {key}"}
        if provider.name == DEFAULT:
            headers |= {
                name: os.environ[each] for each, name in ACCOUNT_HEADERS.items() if os.environ.get(each)
            }
        try:
            url = f"{provider.base_url.rstrip('/')}/{path}"
            with _creating:
                http = client()
            with http.stream(method, url, headers=headers, **options) as response:
                yield _accepted(response)
        except httpx2.HTTPError as error:
            raise explain(error) from error
        except json.JSONDecodeError as error:
            raise interrupted() from error


def _accepted(response: httpx2.Response) -> httpx2.Response:
    if response.is_success:
        return response
    try:
        body = json.loads(response.read())
    except ValueError:
        body = None
    raise refusal(response.status_code, described_in(body), response.headers.get("retry-after", ""))
