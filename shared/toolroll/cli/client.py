"""The public API over HTTP. Whatever goes wrong with a request leaves here as a `Stop`."""

import json
from collections.abc import Generator, Iterator
from contextlib import contextmanager, suppress
from typing import Any, Self
from urllib.parse import quote

import httpx2

from toolroll.cli.exits import Exit, Refusal, Stop

Json = dict[str, Any]

_TIMEOUT = httpx2.Timeout(120, connect=10)


def segment(text: str) -> str:
    """A name or id as one part of a path. Dots are escaped, because `..` would climb out of it."""
    return quote(text, safe="").replace(".", "%2E")


class Client:
    def __init__(self, url: str, key: str) -> None:
        self.url = url.rstrip("/")
        proxied = httpx2.URL(url).host not in ("127.0.0.1", "localhost", "::1")
        headers = {"Authorization": f"Bearer {key}"}
        self._api = httpx2.Client(base_url=url, headers=headers, timeout=_TIMEOUT, trust_env=proxied)
        # A client of its own, which never holds the key.
        self._bucket = httpx2.Client(timeout=_TIMEOUT, trust_env=proxied)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._api.close()
        self._bucket.close()

    def send(self, method: str, path: str, body: Json | None = None, **options: Any) -> Json:
        # json.dumps escapes what cannot be encoded, so that the server is the one to refuse it.
        headers = {"Content-Type": "application/json"} | options.pop("headers", {})
        content = None if body is None else json.dumps(body)
        with _reaching(self.url):
            response = _checked(self._api.request(method, path, content=content, headers=headers, **options))
        if response.status_code == 204:
            return {}
        with suppress(ValueError):
            if isinstance(answer := response.json(), dict):
                return answer
        raise Stop(f"The server at {self.url} is not Toolroll.", "Check the URL.", code=Exit.NO_CONNECTION)

    def send_until_finished(self, method: str, path: str) -> None:
        """For work that takes more than one request."""
        while True:
            try:
                self.send(method, path)
                return
            except Refusal as refusal:
                if refusal.problem.get("code") != "unfinished":
                    raise

    def get(self, path: str, **query: str | None) -> Json:
        return self.send("GET", path, params={name: value for name, value in query.items() if value})

    def pages(self, path: str, **query: str | None) -> Iterator[Json]:
        yield (page := self.get(path, **query))
        while cursor := page.get("next_cursor"):
            yield (page := self.get(path, **query, cursor=cursor))

    def all(self, path: str, **query: str | None) -> list[Json]:
        return [item for page in self.pages(path, **query) for item in page["items"]]

    def events(self, request: Json) -> Generator[Json, None, None]:
        """Run a turn. Closing the iterator hangs up."""
        body, headers = json.dumps(request | {"stream": True}), {"Content-Type": "application/json"}
        with _reaching(self.url), self._api.stream("POST", "/v1/runs", content=body, headers=headers) as sent:
            for each in httpx2.EventSource(_checked(sent)):
                yield (event := json.loads(each.data))
                if event["type"] in ("completed", "failed"):
                    return
        remedy = "The turn goes on without it: GET /v1/runs has the result."
        raise Stop("The stream ended before the turn did.", remedy, code=Exit.NO_CONNECTION)

    def upload(self, url: str, content: bytes) -> None:
        with _reaching("The file store"):
            _checked(self._bucket.put(url, content=content))

    def download(self, url: str) -> bytes:
        with _reaching("The file store"):
            return _checked(self._bucket.get(url)).content


@contextmanager
def _reaching(who: str) -> Iterator[None]:
    try:
        yield
    except httpx2.TimeoutException:
        raise Stop(f"{who} gave no answer in time.", "Try again.", code=Exit.NO_CONNECTION) from None
    except httpx2.HTTPError as error:
        remedy = "Check the URL. On a laptop, start `toolroll dev`."
        raise Stop(f"{who} is not answering: {error}", remedy, code=Exit.NO_CONNECTION) from None


def _checked(response: httpx2.Response) -> httpx2.Response:
    if response.is_success:
        return response
    response.read()
    with suppress(ValueError, KeyError, TypeError, AttributeError):  # A gateway's errors are not problems.
        raise Refusal(response.status_code, response.json())
    asked = f"{response.request.method} {response.url.path}"
    raise Stop(
        f"{asked} answered {response.status_code}: {response.text[:500]}",
        "Check the URL, with its stage if it has one.",
        code=Exit.NO_CONNECTION,
    )
