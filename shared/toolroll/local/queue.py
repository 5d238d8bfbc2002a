"""The FIFO reply queue's part: one message of a group at a time, until it succeeds or has had its tries."""

import threading
import uuid
from collections import deque
from typing import Any

from toolroll.domain.deadline import spawn
from toolroll.local import template
from toolroll.local.lambdas import Lambdas
from toolroll.log import logger


class Queue:
    def __init__(self, resource: str, lambdas: Lambdas) -> None:
        self._tries = template.properties(resource)["RedrivePolicy"]["maxReceiveCount"]
        self._function, self._lambdas = template.function_for("SQS"), lambdas
        self._groups: dict[str, deque[str]] = {}
        self._delays: dict[str, float] = {}
        self._lock, self._closed = threading.Lock(), threading.Event()
        self._room = threading.Semaphore(16)

    def handle(self, operation: str, request: dict[str, Any]) -> None:
        if operation == "ChangeMessageVisibility":
            self._delays[request["ReceiptHandle"]] = request["VisibilityTimeout"]
            return
        with self._lock:
            group = self._groups.setdefault(name := request["MessageGroupId"], deque())
            group.append(request["MessageBody"])
            if len(group) == 1:
                spawn(lambda: self._drain(name))

    @property
    def is_empty(self) -> bool:
        return not self._groups

    def close(self) -> None:
        self._closed.set()  # The next start wakes whatever is unfinished.

    def _drain(self, name: str) -> None:
        while not self._closed.is_set():
            self._deliver(name, self._groups[name][0])
            with self._lock:
                self._groups[name].popleft()
                if not self._groups[name]:
                    del self._groups[name]
                    return

    def _deliver(self, group: str, body: str) -> None:
        for tries in range(1, self._tries + 1):
            handle = str(uuid.uuid4())
            record = {
                "messageId": handle,
                "receiptHandle": handle,
                "body": body,
                "attributes": {"MessageGroupId": group, "ApproximateReceiveCount": str(tries)},
            }
            with self._room:
                running = self._lambdas.invoke(self._function, {"Records": [record]})
                if not running.exception() and not running.result()["batchItemFailures"]:
                    return
            if self._closed.wait(self._delays.pop(handle, 10)):
                return
        logger.error(
            "A reply has had all its tries. On AWS it would be in the dead-letter queue.", chat=group
        )
