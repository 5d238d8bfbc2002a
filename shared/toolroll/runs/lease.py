"""Holding a chat for the length of a turn. The same heartbeat hears a request to cancel."""

from collections.abc import Iterator
from contextlib import contextmanager

from toolroll.domain.deadline import Deadline, Heartbeat
from toolroll.domain.problems import Failure
from toolroll.log import logger
from toolroll.records.runs import INTERRUPTED
from toolroll.storage.chats import ChatStore, LeaseLost

_HEARTBEAT_SECONDS = 0.5


def lost() -> Failure:
    return Failure(INTERRUPTED.code, INTERRUPTED.message)


@contextmanager
def kept(chat: ChatStore, run: str, deadline: Deadline) -> Iterator[None]:
    def beat() -> None:
        try:
            if not chat.keep_alive(run):
                deadline.stop(Failure("cancelled", "The run was cancelled."))
        except LeaseLost:
            deadline.stop(lost())
        except Exception:
            logger.exception("A lease was not renewed; the next beat tries again", run=run)

    heartbeat = Heartbeat(_HEARTBEAT_SECONDS, beat)
    try:
        yield
    finally:
        heartbeat.stop()
