"""Following a run from any process, by reading it as it is stored.

A run stores nothing for this until somebody asks, so one that nobody follows pays nothing for it.
"""

import time
from collections.abc import Callable
from contextlib import suppress

from toolroll import log
from toolroll.domain.access import Caller
from toolroll.domain.deadline import spawn
from toolroll.domain.events import Emit, Ended, retold
from toolroll.domain.runs import StoredRun
from toolroll.records.runs import get_stored_run
from toolroll.storage import table
from toolroll.storage.chats import ChatStore, LeaseLost

_POLL_SECONDS = 0.25


def follow_run(caller: Caller, id: str, after: int, emit: Emit, hang_up: Callable[[], None]) -> None:
    """Raise a Problem, or return, and then `emit` hears each event after the one numbered `after`."""
    first = get_stored_run(caller, id)
    if first.status == "running":
        with suppress(LeaseLost):
            table.commit(ChatStore(caller.project, first.chat).ask(id, "store_progress"))

    def follow(run: StoredRun = first, after: int = after) -> None:
        try:
            while True:
                for event in retold(run, after):
                    emit(event)
                    after = event.id
                if run.status != "running":
                    break
                time.sleep(_POLL_SECONDS)
                run = get_stored_run(caller, id)
            if (ended := Ended.of(run)).id > after:
                emit(ended)
        except Exception:  # The client can resume from the last event that it has.
            log.logger.exception("A run could not be followed", run=id)
        finally:
            hang_up()

    spawn(follow)
