"""Reading and cancelling runs. Starting one is the business of toolroll.runs."""

import time
from contextlib import suppress

from toolroll.domain.access import Caller, forbidden
from toolroll.domain.collections import CHATS
from toolroll.domain.paging import Page, Paging
from toolroll.domain.problems import not_found
from toolroll.domain.runs import Run, RunError, RunStatus, StoredRun
from toolroll.storage import records, runs, table
from toolroll.storage.chats import ChatStore, LeaseLost

INTERRUPTED = RunError(code="interrupted", message="The run stopped unfinished: its process or chat is gone.")
_CANCEL_WAIT_SECONDS = 5


def get_run(caller: Caller, id: str) -> Run:
    return get_stored_run(caller, id).public()


def get_stored_run(caller: Caller, id: str) -> StoredRun:
    if not (run := runs.run(caller.project, id).read()):
        raise not_found("run", id)
    if not _may_see(caller, run):
        raise forbidden("This key is confined to some agents, and cannot read other people's runs.")
    return as_it_stands(caller.project, run)


def list_runs(
    caller: Caller,
    paging: Paging,
    agent: str | None = None,
    user: str | None = None,
    status: RunStatus | None = None,
) -> Page[Run]:
    def wanted(its_user: str, its_agent: str | None) -> bool:
        may = caller.may_see_work_of(its_user) or caller.may_use(its_agent or "")
        return may and user in (None, its_user) and agent in (None, its_agent)

    def shown(run: StoredRun) -> Run | None:
        run = as_it_stands(caller.project, run)
        return run.public() if status in (None, run.status) and _may_see(caller, run) else None

    return runs.page(caller.project, paging, wanted, shown)


def _may_see(caller: Caller, run: Run) -> bool:
    if caller.may_see_work_of(run.user):
        return True
    chat = records.record(CHATS, caller.project, run.chat).read() if caller.may_use(run.agent or "") else None
    return bool(chat and caller.may_see_work_of(*chat.posted_by))


def cancel_run(caller: Caller, id: str) -> Run:
    """Ask a run to stop, and give it a moment to. A run that has ended is returned as it is."""
    run = get_run(caller, id)
    if not caller.may_change_work_of(run.user):
        raise forbidden("A member's key cannot cancel someone else's run.")
    with suppress(LeaseLost):
        table.commit(ChatStore(caller.project, run.chat).ask(id, "cancel"))
    give_up = time.monotonic() + _CANCEL_WAIT_SECONDS
    while (run := get_run(caller, id)).status == "running" and time.monotonic() < give_up:
        time.sleep(0.2)
    return run


def as_it_stands(project: str, run: StoredRun) -> StoredRun:
    """A killed turn cannot record its own end, but its lease shows it."""
    if run.status != "running" or ChatStore(project, run.chat).holder.read() == run.id:
        return run
    run = runs.run(project, run.id).read() or run  # It may have ended properly between the two reads.
    return (
        run.model_copy(update={"status": "failed", "error": INTERRUPTED}) if run.status == "running" else run
    )
