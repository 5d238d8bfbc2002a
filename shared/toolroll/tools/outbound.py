"""Requests that leave Toolroll for an address that a user, a model or a redirect chose."""

import codecs
import re
import socket
from collections.abc import Collection, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, replace
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network

import httpx2

from toolroll import tls
from toolroll.domain import limits
from toolroll.domain.deadline import Deadline
from toolroll.domain.problems import Failure
from toolroll.settings import settings
from toolroll.tools import redirects

AFTER_A_WRITE = (
    "The write may have taken effect; do not repeat it. It was redirected to a page that could not be read."
)
HEADERS = {"User-Agent": "Toolroll", "Accept": "*/*"}
_BOMS = (codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE, codecs.BOM_UTF32_BE)
_NAT64, _GLOBAL_IPV6 = ip_network("64:ff9b::/96"), ip_network("2000::/3")


@dataclass(frozen=True)
class Answer:
    status: int
    content_type: str
    text: str  # may run past the limit on output, so that the caller's cut is a visible one
    left_the_origin: bool = False
    follows_a_write: bool = False  # The write was carried out, and this is the page that it pointed at.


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
        entry = f"[{host}]:{port}" if ":" in host else f"{host}:{port}"
        remedy = f"To allow it, the server must be started with {entry} in TOOLROLL_ALLOW_HOSTS."
        raise Failure("address_refused", f"Refused: {host} is a private address. {remedy}")
    return sorted(dict.fromkeys(addresses), key=lambda address: ":" in address)  # Lambda has only IPv4.


def fetch(
    request: httpx2.Request,
    secret: str | None = None,
    *,
    only_hosts: Collection[str] | None = None,
    max_chars: int = limits.TOOL_OUTPUT_BYTES,
) -> Answer:
    """Send a request, follow its redirects, and read the start of the last answer as text."""
    deadline = Deadline(limits.TOOL_SECONDS)
    with _followed(request, deadline, secret, only_hosts) as (response, sent):
        return replace(
            _read(response, max_chars, deadline),
            left_the_origin=not all(redirects.same_origin(request.url, each.url) for each in sent),
            follows_a_write=_follows_a_write(sent),
        )


def download(request: httpx2.Request, max_bytes: int, *, follow_redirects: bool = False) -> httpx2.Response:
    """Send a request, and read the whole body."""
    deadline = Deadline(limits.TOOL_SECONDS)
    if follow_redirects:
        with _followed(request, deadline) as (response, sent):
            return _whole(sent[-1], response, max_bytes, deadline)
    with _send(request, deadline) as response:
        return _whole(request, response, max_bytes, deadline)


def text_of(content: bytes, content_type: str) -> str:
    """As in a browser: a byte order mark, then the header's charset, then what the document declares."""
    header = [] if content.startswith(_BOMS) else [(b"content-type", content_type.encode())]
    return httpx2.Response(200, headers=header, content=content, default_encoding=_detect).text


def status_of(request: httpx2.Request, seconds: float) -> int:
    """Send a request once, follow no redirect, and read no body."""
    with _send(request, Deadline(seconds)) as response:
        return response.status_code


@contextmanager
def _followed(
    request: httpx2.Request,
    deadline: Deadline,
    secret: str | None = None,
    only_hosts: Collection[str] | None = None,
) -> Iterator[tuple[httpx2.Response, list[httpx2.Request]]]:
    """The answer that is no redirect, and every request up to it. The address is checked at each hop."""
    sent = []
    for _ in range(limits.REDIRECTS + 1):
        sent.append(request)
        host, port = host_and_port(request.url)
        try:
            if only_hosts is not None and not is_listed(host, port, only_hosts):
                raise Failure("address_refused", f"Refused: the app lacks the permission fetch:{host}.")
            with _send(request, deadline) as response:
                if not response.has_redirect_location:
                    yield response, sent
                    return
                request = redirects.following(request, response, secret)
        except Failure as failure:
            if _follows_a_write(sent):
                raise Failure("redirected", f"{AFTER_A_WRITE} {failure}") from None
            raise
    message = f"The server redirected more than {limits.REDIRECTS} times."
    raise Failure("redirected", f"{AFTER_A_WRITE} {message}" if _follows_a_write(sent) else message)


def _follows_a_write(sent: list[httpx2.Request]) -> bool:
    return redirects.is_write(sent[0]) and not redirects.is_write(sent[-1])


@contextmanager
def _send(request: httpx2.Request, deadline: Deadline) -> Iterator[httpx2.Response]:
    if request.url.scheme not in ("http", "https"):
        raise Failure("address_refused", "Refused: only http and https addresses are allowed.")
    host, port = host_and_port(request.url)
    # A bare transport has no cookie jar, proxy, retry or log line, and is not shared between projects.
    with httpx2.HTTPTransport(verify=tls.context()) as transport:
        for address in allowed_addresses(host, port):
            deadline.check()
            try:
                with closing(
                    transport.handle_request(pinned(request, address, deadline.remaining))
                ) as response:
                    yield response
                    return
            except (httpx2.HTTPError, httpx2.InvalidURL) as error:
                if failure := failure_of(error, host):
                    raise failure from None
    raise Failure("unreachable", f"Could not connect to {host}.")


def pinned(request: httpx2.Request, address: str, seconds: float) -> httpx2.Request:
    """The request, aimed at an address that has been checked. Its host still names the certificate."""
    headers = httpx2.Headers(HEADERS)
    headers.update(request.headers)
    timeout = httpx2.Timeout(seconds, connect=5).as_dict()
    return httpx2.Request(
        request.method,
        request.url.copy_with(host=address),
        headers=headers,
        content=request.content,
        extensions={"sni_hostname": host_and_port(request.url)[0], "timeout": timeout},
    )


def failure_of(error: Exception, host: str) -> Failure | None:
    """None if nothing was sent, and the host's next address may be tried."""
    # The library's own messages are left out, because they can quote a header.
    if isinstance(error, httpx2.ConnectError | httpx2.ConnectTimeout):
        distrusted = "CERTIFICATE_VERIFY_FAILED" in str(error)
        return Failure("unreachable", f"The TLS certificate of {host} is not valid.") if distrusted else None
    if isinstance(error, httpx2.TimeoutException):
        return Failure("timed_out", f"{host} did not answer in time.")
    return Failure("broke_off", f"The exchange with {host} broke off ({type(error).__name__}).")


def _whole(
    request: httpx2.Request, response: httpx2.Response, max_bytes: int, deadline: Deadline
) -> httpx2.Response:
    content = bytearray()
    for piece in response.iter_bytes():
        deadline.check()
        content += piece
        if len(content) > max_bytes:
            raise Failure("file_too_large", f"It is over the limit of {max_bytes:,} bytes.")
    headers = [each for each in response.headers.raw if each[0].lower() != b"content-encoding"]
    return httpx2.Response(response.status_code, headers=headers, content=bytes(content), request=request)


def _read(response: httpx2.Response, max_chars: int, deadline: Deadline) -> Answer:
    # Well past the cut, so that a secret which straddles it is still whole when it is redacted.
    chars, content = max_chars + 4 * limits.SECRET_CHARS, bytearray()
    for piece in response.iter_bytes():
        deadline.check()
        content += piece
        if len(content) > 4 * chars:  # No encoding takes more than four bytes for a character.
            break
    content_type = response.headers.get("content-type", "")
    return Answer(response.status_code, content_type, text_of(bytes(content), content_type)[:chars])


def _detect(content: bytes) -> str | None:
    if re.fullmatch(rb"[\s -~]*", content):  # Loading chardet takes 34 MB and a tenth of a second.
        return "ascii"
    import chardet

    era = chardet.EncodingEra.MODERN_WEB | chardet.EncodingEra.LEGACY_ISO
    found = chardet.detect(content, encoding_era=era, max_bytes=len(content) + 1, prefer_superset=True)
    return found["encoding"]
