"""A run that holds a chat: its budget, its lease and what is stored of it while it goes.

This is a run's life for a chat and for an auto-reply alike. Each adds its own writes to the transaction
that begins the run and to the one that ends it.
"""

import threading
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from datetime import datetime

from toolroll import log
from toolroll.domain.deadline import Deadline, Heartbeat, spawn
from toolroll.domain.events import Event, ToolRunning
from toolroll.domain.problems import Failure
from toolroll.domain.runs import StoredRun
from toolroll.records.runs import INTERRUPTED
from toolroll.runs.engine import Engine
from toolroll.runs.prepared import PreparedRun
from toolroll.storage import runs, table, traces
from toolroll.storage.chats import ChatStore, LeaseLost
from toolroll.storage.table import Write

_HEARTBEAT_SECONDS = 0.5
_STORED_BYTES_A_BEAT = 50_000  # A run is stored whole, so a large one is stored less often.


def interrupted() -> Failure:
    return Failure(INTERRUPTED.code, INTERRUPTED.message)


class ActiveRun:
    def __init__(self, prepared: PreparedRun, user: str, deadline: Deadline) -> None:
        self.engine, self.id = (engine := Engine(prepared, user, deadline)), engine.id
        self.chat, self._deadline = ChatStore(prepared.inputs.project.id, prepared.turn.chat.id), deadline
        self._storing, self._stored_up_to, self._beats_to_skip = threading.Lock(), 1, 0
        self.conditions: list[Write] = []  # of storing its progress

    def beginning(self, taken: Exception) -> list[Write]:
        """Commit these once the first call's budget is held. They raise `taken` if the chat is not free."""
        return [self.chat.take_lease(self.id, taken), self.save(self.engine.run), self.chat.note_run(self.id)]

    def carry_out(self, on_event: Callable[[Event], None]) -> StoredRun:
        """However it goes, the result is a run that has ended. The caller stores it."""
        heartbeat, cause = Heartbeat(_HEARTBEAT_SECONDS, self._beat), None
        try:
            with closing(self.engine.events()) as events:
                for event in events:
                    if isinstance(event, ToolRunning) and event.writes:
                        self._store_progress()  # Before the call is made, so that no crash can hide it.
                    on_event(event)
        except Exception as error:
            cause = interrupted() if isinstance(error, LeaseLost) else error
        heartbeat.stop()
        with suppress(Exception):  # It would lapse by itself.
            self.engine.meter.release_unused()
        run = self.engine.ended(cause)
        log.logger.info("Run ended", run=run.id, status=run.status, code=run.error and run.error.code)
        if run.status == "failed":
            log.count("FailedRuns")
        return run

    @contextmanager
    def storing_trace(self, read_at: datetime | None = None) -> Iterator[None]:
        """Beside the commit that ends the run. `read_at` is when the turn began to read its chat.

        It is waited for, since a Lambda is frozen once it has answered, but a slow bucket gets only so long.
        """

        def store() -> None:
            since = read_at or self.engine.progress.run.created_at
            if traces.put(self.chat.project, self.id, self.engine.trace):
                traces.withdraw_if_erased(self.chat, self.id, since)

        storing = spawn(store)
        try:
            yield
        finally:
            storing.join(traces.WRITE_SECONDS)

    def save(self, run: StoredRun) -> Write:
        return runs.save(self.chat.project, run)

    def _beat(self) -> None:
        try:
            asked, self._beats_to_skip = self.chat.keep_alive(self.id), self._beats_to_skip - 1
            if "cancel" in asked:
                self._deadline.stop(Failure("cancelled", "The run was cancelled."))
            has_moved = self.engine.progress.last_id > self._stored_up_to
            if "store_progress" in asked and has_moved and self._beats_to_skip < 0:
                self._beats_to_skip = len(self._store_progress().model_dump_json()) // _STORED_BYTES_A_BEAT
            if self.engine.progress.last_id > 1:  # The first word is out, and the last should not wait.
                traces.connect()
        except LeaseLost:
            self._deadline.stop(interrupted())
        except Exception:
            log.logger.exception("A lease was not renewed; the next beat tries again", run=self.id)

    def _store_progress(self) -> StoredRun:
        with self._storing:  # An older state must never replace a newer one.
            up_to, run = self.engine.progress.last_id, self.engine.run
            table.commit(self.chat.renew_lease(self.id), self.save(run), *self.conditions)
            self._stored_up_to = up_to
        return run
