"""What Lambda Web Adapter needs of the applications that stream through it."""

from http import HTTPStatus

from starlette.datastructures import MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send


class AlwaysABody:
    """A streamed response that has no body can hang or fail on Lambda, so it gets its status in words."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        filler = b"\n"  # for a stream that ends before it has said anything

        async def send_with_body(message: Message) -> None:
            nonlocal filler
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                if message["status"] == 204 or headers.get("content-length") == "0":
                    message["status"] = 200 if message["status"] == 204 else message["status"]
                    filler = HTTPStatus(message["status"]).phrase.encode()
                    headers.update({"content-type": "text/plain", "content-length": str(len(filler))})
            elif message.get("body"):
                filler = b""
            elif message["type"] == "http.response.body" and not message.get("more_body"):
                message["body"] = filler
            await send(message)

        await self._app(scope, receive, send_with_body)
