"""The connection to the provider, and the key that goes with each call.

Text goes over plain HTTP: importing the SDK is a quarter of a cold start, and its model of every
delta would be most of a turn's CPU time. The other calls use the SDK, from `sdk`.
"""

import json
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from typing import TypeVar

import httpx2

from toolroll.domain import limits
from toolroll.providers.errors import Refused, described_in, explain, refusal
from toolroll.settings import settings
from toolroll.storage import parameters

T = TypeVar("T")

TIMEOUT = httpx2.Timeout(limits.PROVIDER_SILENCE_SECONDS, connect=5)
_ACCOUNT_HEADERS = {
    "OPENAI_ORG_ID": "OpenAI-Organization",
    "OPENAI_PROJECT_ID": "OpenAI-Project",
}  # as the SDK


def api_key(*, reread: bool = False) -> str:
    given = settings().openai_api_key
    key = given.get_secret_value() if given else parameters.recent("openai-api-key", reread=reread)
    if not key and settings().provider_is_openai:
        where = parameters.path("openai-api-key")
        raise Refused("provider_key_refused", f"No OpenAI key is set. Store one in the parameter {where}.")
    return (key or "none").strip()


@contextmanager
def current_key() -> Iterator[str]:
    """The key for one attempt. If it is refused because it has been replaced, another is worth making."""
    key = api_key()
    try:
        yield key
    except Refused as refused:
        if refused.code == "provider_key_refused" and api_key(reread=True) != key:
            refused.retry_after = 0
        raise


def free_call(request: Callable[[str], T]) -> T:
    """A call that costs nothing has no meter to repeat it when the key has been replaced."""
    try:
        with current_key() as key:
            return request(key)
    except Refused as refused:
        if refused.code != "provider_key_refused" or refused.retry_after is None:
            raise
    return request(api_key())


def bearer(key: str) -> dict[str, str]:
    return {"Authorization": f"Bearer {key}"}


@cache
def client() -> httpx2.Client:
    headers = {header: os.environ[name] for name, header in _ACCOUNT_HEADERS.items() if os.environ.get(name)}
    return httpx2.Client(
        base_url=settings().openai_base_url,
        headers=headers,
        timeout=TIMEOUT,
        limits=httpx2.Limits(max_connections=None),
    )


def served_ids() -> set[str]:
    try:
        listed = free_call(lambda key: accepted(client().get("models", headers=bearer(key), timeout=20)))
        return {model["id"] for model in listed.json()["data"]}
    except httpx2.HTTPError as error:
        raise explain(error) from error


def accepted(response: httpx2.Response) -> httpx2.Response:
    if response.is_success:
        return response
    try:
        body = json.loads(response.read())
    except ValueError:
        body = None
    raise refusal(response.status_code, described_in(body), response.headers.get("retry-after", ""))
