"""Holding a chat for the length of a turn. The same heartbeat hears a request to cancel."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

from toolroll.documents.deadline import Deadline, spawn
from toolroll.documents.problems import Failure
from toolroll.log import logger
from toolroll.records.runs import INTERRUPTED
from toolroll.storage.chats import ChatStore, LeaseLost

_HEARTBEAT_SECONDS = 0.5


def lost() -> Failure:
    return Failure(INTERRUPTED.code, INTERRUPTED.message)


@contextmanager
def kept(chat: ChatStore, run: str, deadline: Deadline) -> Iterator[None]:
    over = threading.Event()

    def beat() -> None:
        while not over.wait(_HEARTBEAT_SECONDS):
            try:
                if not chat.keep_alive(run):
                    deadline.stop(Failure("cancelled", "The run was cancelled."))
            except LeaseLost:
                return deadline.stop(lost())
            except Exception:
                logger.exception("A lease was not renewed; the next beat tries again", run=run)
        return None

    heart = spawn(beat)
    try:
        yield
    finally:
        over.set()
        heart.join()
