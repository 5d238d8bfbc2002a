"""Requests that leave Toolroll for an address that a user, a model or a redirect chose."""

import socket
import ssl
from collections.abc import Collection, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from functools import cache
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network
from urllib.parse import unquote

import httpx2

from toolroll.documents import limits
from toolroll.documents.deadline import Deadline
from toolroll.documents.problems import Failure
from toolroll.settings import settings

_HEADERS = {"User-Agent": "Toolroll", "Accept": "*/*"}
_NAT64, _GLOBAL_IPV6 = ip_network("64:ff9b::/96"), ip_network("2000::/3")


@dataclass(frozen=True)
class Answer:
    status: int
    content_type: str
    text: str  # may run past the limit on output, so that the caller's cut is a visible one


def host_and_port(url: httpx2.URL) -> tuple[str, int]:
    return url.raw_host.decode(), url.port or (443 if url.scheme == "https" else 80)


def is_listed(host: str, port: int, hosts: Collection[str]) -> bool:
    names = [host, f"[{host}]"] if ":" in host else [host]
    return any(name in hosts or f"{name}:{port}" in hosts for name in names)


def is_public(address: IPv4Address | IPv6Address) -> bool:
    if isinstance(address, IPv6Address):
        translated = IPv4Address(address.packed[-4:]) if address in _NAT64 else None
        if inner := address.ipv4_mapped or address.sixtofour or translated:
            return is_public(inner)
        return address in _GLOBAL_IPV6 and address.is_global
    return address.is_global and not address.is_multicast


def resolve(host: str, port: int) -> list[str]:
    return [str(found[4][0]) for found in socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)]


def allowed_addresses(host: str, port: int) -> list[str]:
    """Connect to these and not to the name, which could resolve differently a second time."""
    try:
        addresses = resolve(host, port)
    except (OSError, UnicodeError):
        raise Failure("unreachable", f"The name {host} does not resolve.") from None
    private = not all(is_public(ip_address(address)) for address in addresses)
    if private and not is_listed(host, port, settings().allow_hosts):
        message = f"Refused: {host} is a private address, which is not allowed outside TOOLROLL_ALLOW_HOSTS."
        raise Failure("address_refused", message)
    return sorted(dict.fromkeys(addresses), key=lambda address: ":" in address)  # Lambda has only IPv4.


def fetch(
    request: httpx2.Request,
    secret: str | None = None,
    *,
    only_hosts: Collection[str] | None = None,
    max_chars: int = limits.TOOL_OUTPUT_BYTES,
) -> Answer:
    """Send a request once. A redirect is followed by a bare GET: no header, body or secret goes with it."""
    deadline = Deadline(limits.TOOL_SECONDS)
    for _ in range(limits.REDIRECTS + 1):
        host, port = host_and_port(request.url)
        if only_hosts is not None and not is_listed(host, port, only_hosts):
            raise Failure("address_refused", f"Refused: the app lacks the permission fetch:{host}.")
        with _send(request, deadline) as response:
            if not response.has_redirect_location:
                return _read(response, max_chars, deadline)
            if request.method != "GET" and response.status_code in (307, 308):
                raise Failure(
                    "redirected", "The server redirected this write, and a write is not sent twice."
                )
            request = httpx2.Request("GET", _without(secret, _target(request, response)))
    raise Failure("redirected", f"The server redirected more than {limits.REDIRECTS} times.")


def status_of(request: httpx2.Request, seconds: float) -> int:
    """Send a request once, follow no redirect, and read no body."""
    with _send(request, Deadline(seconds)) as response:
        return response.status_code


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


@contextmanager
def _send(request: httpx2.Request, deadline: Deadline) -> Iterator[httpx2.Response]:
    if request.url.scheme not in ("http", "https"):
        raise Failure("address_refused", "Refused: only http and https addresses are allowed.")
    host, port = host_and_port(request.url)
    headers = httpx2.Headers(_HEADERS)
    headers.update(request.headers)
    # A bare transport has no cookie jar, proxy, retry or log line, and is not shared between projects.
    with httpx2.HTTPTransport(verify=_tls()) as transport:
        for address in allowed_addresses(host, port):
            deadline.check()
            timeout = httpx2.Timeout(deadline.remaining, connect=5).as_dict()
            pinned = httpx2.Request(
                request.method,
                request.url.copy_with(host=address),
                headers=headers,
                content=request.content,
                extensions={"sni_hostname": host, "timeout": timeout},
            )
            # The library's own messages are left out, because they can quote a header.
            try:
                with closing(transport.handle_request(pinned)) as response:
                    yield response
                    return
            except (httpx2.ConnectError, httpx2.ConnectTimeout) as error:
                if "CERTIFICATE_VERIFY_FAILED" in str(error):
                    raise Failure("unreachable", f"The TLS certificate of {host} is not valid.") from None
            except httpx2.TimeoutException:
                raise Failure("timed_out", f"{host} did not answer in time.") from None
            except (httpx2.HTTPError, httpx2.InvalidURL) as error:
                message = f"The exchange with {host} broke off ({type(error).__name__})."
                raise Failure("broke_off", message) from None
    raise Failure("unreachable", f"Could not connect to {host}.")


def _read(response: httpx2.Response, max_chars: int, deadline: Deadline) -> Answer:
    text = ""
    for piece in response.iter_text():
        deadline.check()
        # Well past the cut, so that a secret which straddles it is still whole when it is redacted.
        if len(text := text + piece) > max_chars + 4 * limits.SECRET_CHARS:
            break
    return Answer(response.status_code, response.headers.get("content-type", ""), text)


@cache
def _tls() -> ssl.SSLContext:
    return httpx2.create_ssl_context()
