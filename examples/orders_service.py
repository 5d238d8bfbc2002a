"""A stand-in for a shop's own order system, for the order desk agent to call."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

ORDERS = {
    "1042": {"status": "shipped", "carrier": "DHL", "arrives": "Thursday"},
    "1043": {"status": "being packed", "carrier": "UPS", "arrives": "Monday"},
}


class Orders(BaseHTTPRequestHandler):
    def do_GET(self) -> None:
        order = ORDERS.get(self.path.removeprefix("/orders/"))
        self.send_response(200 if order else 404)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(json.dumps(order or {"error": "no such order"}).encode())

    def log_message(self, format: str, *args: object) -> None:
        pass


def start() -> str:
    """Serve on a free loopback port, and return it as host:port."""
    server = ThreadingHTTPServer(("127.0.0.1", 0), Orders)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    return f"127.0.0.1:{server.server_port}"
