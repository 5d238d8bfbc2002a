"""An embedded S3: ministack's engine, with each object in a file under the data folder."""

import logging
import threading
from urllib.parse import parse_qs, unquote, urlsplit

from ministack.services import s3 as engine

from toolroll.local.engines import Reply, halt, reply_of


class _HaltOnLostWrite(logging.Handler):
    """The engine only logs a file that it could not write, and would then acknowledge it."""

    def emit(self, record: logging.LogRecord) -> None:
        if record.getMessage().startswith("Failed to persist"):
            halt(record.getMessage())


class EmbeddedS3:
    def __init__(self, bucket: str) -> None:
        self._lock = threading.Lock()
        engine.logger.addHandler(_HaltOnLostWrite())
        self.handle("PUT", f"/{bucket}", {}, b"")

    def handle(self, method: str, url: str, headers: dict[str, str], body: bytes) -> Reply:
        parts = urlsplit(url)
        query = parse_qs(parts.query, keep_blank_values=True)
        with self._lock:
            return reply_of(engine.handle_request(method, unquote(parts.path), headers, body, query))
