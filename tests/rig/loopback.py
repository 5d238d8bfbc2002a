import json
import selectors
import socket
import threading
from contextlib import suppress
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, urlsplit


@dataclass
class Received:
    method: str
    target: str
    headers: dict
    body: bytes

    @property
    def path(self):
        return urlsplit(self.target).path

    @property
    def query(self):
        return parse_qs(urlsplit(self.target).query, keep_blank_values=True)

    def json(self):
        return json.loads(self.body)


class Exchange(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle(self):
        with suppress(ConnectionError):
            super().handle()

    def serve(self):
        body = self.rfile.read(int(self.headers.get("content-length", 0)))
        headers = {name.lower(): value for name, value in self.headers.items()}
        self.server.answer(Received(self.command, self.path, headers, body), self)

    do_GET = do_POST = do_PUT = do_PATCH = do_DELETE = serve  # noqa: N815

    def reply(self, body=b"", status=200, **headers):
        if not isinstance(body, bytes | str):
            body, headers = json.dumps(body), {"content_type": "application/json"} | headers
        content = body.encode() if isinstance(body, str) else body
        self.begin(status, content_length=len(content), **headers)
        self.wfile.write(content)

    def begin(self, status, **headers):
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name.replace("_", "-"), str(value))
        self.end_headers()

    def chunk(self, content):
        self.wfile.write(b"%x\r\n%s\r\n" % (len(content), content))

    def log_message(self, *_):
        pass


class Server(ThreadingHTTPServer):
    request_queue_size = 128

    def __init__(self, tls=None):
        super().__init__(("127.0.0.1", 0), Exchange)
        if tls:
            self.socket = tls.wrap_socket(self.socket, server_side=True)
        self.host = f"127.0.0.1:{self.server_port}"
        self.url = f"http://{self.host}"
        self._stop, stopped = socket.socketpair()
        self._accepting = threading.Thread(target=self._accept_until, args=(stopped,), daemon=True)
        self._accepting.start()

    def _accept_until(self, stopped):
        """`serve_forever` either wakes many times a second or is slow to stop."""
        with stopped, selectors.DefaultSelector() as selector:
            selector.register(self, selectors.EVENT_READ)
            selector.register(stopped, selectors.EVENT_READ)
            while all(key.fileobj is self for key, _ in selector.select()):
                self.handle_request()

    def shutdown(self):
        self._stop.close()
        self._accepting.join()

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()


class Shop(Server):
    """A user's own system, for tools to call. It answers by path, and keeps what it received."""

    def __init__(self, tls=None):
        self.reset()
        super().__init__(tls)

    def reset(self):
        self.received, self.routes, self.connections = [], {}, 0

    def verify_request(self, *_):
        self.connections += 1
        return True

    def on(self, path, body=b"", status=200, **headers):
        self.routes[path] = body if callable(body) else lambda _, to: to.reply(body, status, **headers)

    def answer(self, request, exchange):
        self.received.append(request)
        self.routes.get(request.path, lambda _, to: to.reply({"status": "shipped"}))(request, exchange)
