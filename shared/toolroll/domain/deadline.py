"""The time that a piece of work has left, and the way to stop it sooner."""

import contextvars
import threading
import time
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from queue import Empty, SimpleQueue
from typing import TypeVar

from toolroll.domain.problems import Failure

T = TypeVar("T")
_CHECK_SECONDS = 0.1


def spawn(work: Callable[[], object], *, daemon: bool = True) -> threading.Thread:
    thread = threading.Thread(target=contextvars.copy_context().run, args=(work,), daemon=daemon)
    thread.start()
    return thread


def started(work: Callable[[], T]) -> Future[T]:
    """Ask for its result before answering, since a Lambda is frozen once it has."""
    outcome = Future[T]()

    def run() -> None:
        try:
            outcome.set_result(work())
        except BaseException as error:
            outcome.set_exception(error)

    spawn(run)
    return outcome


def at_once(works: list[Callable[[], T]]) -> list[T]:
    with ThreadPoolExecutor(len(works) or 1) as pool:
        return [each.result() for each in [pool.submit(contextvars.copy_context().run, w) for w in works]]


class Heartbeat:
    """Calls `beat` every so many seconds, until it is stopped."""

    def __init__(self, seconds: float, beat: Callable[[], object]) -> None:
        self._over = threading.Event()

        def run() -> None:
            while not self._over.wait(seconds):
                beat()

        self._thread = spawn(run)

    def stop(self) -> None:
        """Once this returns, no beat is under way."""
        self._over.set()
        self._thread.join()


class Deadline:
    def __init__(self, seconds: float) -> None:
        self._seconds, self._ends = seconds, time.monotonic() + seconds
        self._stopped = threading.Event()
        self._why: Failure | None = None

    @property
    def remaining(self) -> float:
        return max(self._ends - time.monotonic(), 0)

    def stop(self, why: Failure) -> None:
        self._why = self._why or why
        self._stopped.set()

    def check(self) -> None:
        if self._why:
            raise self._why
        if not self.remaining:
            raise Failure("timed_out", f"Stopped at the limit of {self._seconds:g} seconds.")

    def sleep(self, seconds: float) -> None:
        self._stopped.wait(min(seconds, self.remaining))
        self.check()

    def follow(
        self, source: Callable[[], Iterable[T]], check: Callable[[], None] = lambda: None
    ) -> Generator[T, None, None]:
        """Yield what a blocking source yields. Even while it is silent, stop on time or if `check` raises."""
        queue: SimpleQueue[tuple[T] | Exception | None] = SimpleQueue()
        abandoned = threading.Event()

        def pump() -> None:
            try:
                for value in source():
                    if abandoned.is_set():
                        return
                    queue.put((value,))
                queue.put(None)
            except Exception as error:
                queue.put(error)

        spawn(pump)
        try:
            while True:
                self.check()
                check()
                try:
                    arrived = queue.get(timeout=_CHECK_SECONDS)
                except Empty:
                    continue
                if arrived is None:
                    return
                if isinstance(arrived, Exception):
                    raise arrived
                yield arrived[0]
        finally:
            abandoned.set()

    def wait_for(self, work: Callable[[], T]) -> T:
        [result] = self.follow(lambda: [work()])
        return result
