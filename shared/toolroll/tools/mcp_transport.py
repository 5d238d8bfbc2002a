"""The guard of `outbound`, in the asynchronous form that the MCP SDK needs."""

from collections.abc import AsyncIterator, Callable
from contextlib import suppress

import httpx2

from toolroll import tls
from toolroll.domain.deadline import Deadline
from toolroll.domain.problems import Failure
from toolroll.tools import outbound, redirects

SESSION_BYTES = 10_000_000
_GOODBYE_SECONDS = 1


class GuardedTransport(httpx2.AsyncBaseTransport):
    """For one session with one origin. The SDK swallows or retries some errors, so `stop` hears of each."""

    def __init__(
        self, url: httpx2.URL, addresses: list[str], deadline: Deadline, stop: Callable[[Failure], None]
    ) -> None:
        self._url, self._addresses, self._deadline, self._stop = url, addresses, deadline, stop
        self._inner, self._room = httpx2.AsyncHTTPTransport(verify=tls.context()), SESSION_BYTES
        self.status = 0  # of the latest answer, which the SDK's errors do not tell

    async def handle_async_request(self, request: httpx2.Request) -> httpx2.Response:
        resumes = "last-event-id" in request.headers  # It fetches the rest of an answer.
        if request.method == "GET" and "mcp-session-id" in request.headers and not resumes:
            return httpx2.Response(405)  # A session this short has no use for the server's news.
        if not redirects.same_origin(self._url, request.url):
            raise self._stopped(Failure("address_refused", "Refused: the server pointed at another origin."))
        response = await self._send(request)
        if request.method != "DELETE":
            self.status = response.status_code
        if response.has_redirect_location and (refusal := self._refusal(request, response)):
            await response.aclose()
            raise self._stopped(refusal)
        headers = [each for each in response.headers.raw if each[0].lower() != b"content-encoding"]
        return httpx2.Response(response.status_code, headers=headers, stream=_Counted(response, self._count))

    async def aclose(self) -> None:
        await self._inner.aclose()

    def _count(self, size: int) -> None:
        self._room -= size
        if self._room < 0:
            raise self._stopped(Failure("too_large", f"The server sent more than {SESSION_BYTES:,} bytes."))

    async def _send(self, request: httpx2.Request) -> httpx2.Response:
        await request.aread()
        seconds = _GOODBYE_SECONDS if request.method == "DELETE" else self._deadline.remaining
        for address in self._addresses:
            try:
                response = await self._inner.handle_async_request(outbound.pinned(request, address, seconds))
            except (httpx2.HTTPError, httpx2.InvalidURL) as error:
                if failure := outbound.failure_of(error, self._url.host):
                    raise self._stopped(failure) from None
            else:
                self._addresses = [address]
                return response
        raise self._stopped(Failure("unreachable", f"Could not connect to {self._url.host}."))

    def _refusal(self, request: httpx2.Request, response: httpx2.Response) -> Failure | None:
        """The SDK would repeat a call after any 307. Only what `redirects` would repeat gets that far."""
        with suppress(Failure):
            following = redirects.following(request, response, None)
            if following.method == request.method and redirects.same_origin(self._url, following.url):
                return None
        where = response.headers["location"].partition("?")[0][:200]
        return Failure("redirected", f"The server redirects to {where}. If that is right, put it in `url`.")

    def _stopped(self, failure: Failure) -> httpx2.TransportError:
        self._stop(failure)
        return httpx2.TransportError(failure.code)


class _Counted(httpx2.AsyncByteStream):
    """A body, counted once it is decompressed."""

    def __init__(self, response: httpx2.Response, count: Callable[[int], None]) -> None:
        self._response, self._count = response, count

    async def __aiter__(self) -> AsyncIterator[bytes]:
        async for piece in self._response.aiter_bytes():
            self._count(len(piece))
            yield piece

    async def aclose(self) -> None:
        await self._response.aclose()
