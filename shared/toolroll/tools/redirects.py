"""What is sent after a redirect. Headers and secrets stay within the origin, and a write happens once."""

from urllib.parse import unquote

import httpx2

from toolroll.domain.problems import Failure

_BODY_HEADERS = ("content-type", "content-length", "content-encoding", "transfer-encoding")


def is_write(request: httpx2.Request) -> bool:
    return request.method not in ("GET", "HEAD", "OPTIONS")


def same_origin(one: httpx2.URL, other: httpx2.URL) -> bool:
    """httpx gives a scheme's default port as None, however it was written."""
    return (one.scheme, one.raw_host, one.port) == (other.scheme, other.raw_host, other.port)


def following(request: httpx2.Request, response: httpx2.Response, secret: str | None) -> httpx2.Request:
    """Each request is made from the one before, so what was dropped at one hop never comes back."""
    target, status = _target(request, response), response.status_code
    stays = same_origin(request.url, target)
    repeats = is_write(request) and _must_be_repeated(request, status, target)
    method = "GET" if is_write(request) and not repeats else request.method
    if not stays:
        return httpx2.Request(method, _without(secret, target))
    for name, value in request.url.params.multi_items():
        target = target.copy_set_param(name, value) if value == secret else target
    if repeats:
        return httpx2.Request(method, target, headers=request.headers, content=request.content)
    headers = [(name, value) for name, value in request.headers.multi_items() if name not in _BODY_HEADERS]
    return httpx2.Request(method, target, headers=headers)


def _must_be_repeated(write: httpx2.Request, status: int, target: httpx2.URL) -> bool:
    """False if the server carried the write out, and points at its result."""
    # A router adds or removes a final slash, or insists on https or www, before any handler runs.
    same_path = target.path.rstrip("/") == write.url.path.rstrip("/")
    stays = same_origin(write.url, target)
    respelled = same_path and (target.path != write.url.path or not stays)
    if status == 303 or (status == 302 and not respelled):
        return False
    # A 307 alone proves nothing: several frameworks use it by default after a handler has done its work.
    if stays and (status == 308 or (status == 307 and respelled)):
        return True
    # A GET in its place would answer 200, and pass for the write's success.
    where = target.copy_with(query=None, fragment=None, userinfo=b"")
    raise Failure(
        "redirected",
        f"The server redirected this write to {where} (HTTP {status}) without confirming it, and a write is "
        "not sent twice. Do not repeat it. The tool's address may need correcting.",
    )


def _target(request: httpx2.Request, response: httpx2.Response) -> httpx2.URL:
    try:
        return request.url.join(response.headers["location"])
    except (httpx2.InvalidURL, ValueError):
        raise Failure("redirected", "The server redirected to what is not a valid address.") from None


def _without(secret: str | None, url: httpx2.URL) -> httpx2.URL:
    """A redirect often repeats the query that it was asked with."""
    for name, value in url.params.multi_items():
        url = url.copy_remove_param(name) if secret and secret in unquote(value) + value else url
    return url
