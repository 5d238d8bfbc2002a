"""One batch of a trial, for the state machine. Each attempt is stored as it ends, so a crash loses few."""

import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from contextvars import copy_context
from typing import Any

from toolroll.creation.reading import read_files
from toolroll.domain import limits
from toolroll.domain.access import Caller
from toolroll.domain.collections import AGENTS, Agent
from toolroll.domain.deadline import Deadline, Heartbeat
from toolroll.domain.ledger import Cap
from toolroll.domain.problems import Failure
from toolroll.domain.trials import Stop, StoredItem, StoredTrial, Subject, TrialJob, TrialStatus
from toolroll.log import logger
from toolroll.providers.meter import Meter
from toolroll.records import fingerprints
from toolroll.records.access import get_project
from toolroll.runs.inputs import TrialInputs
from toolroll.storage import bucket, knowledge, records, runs, table, traces, trials
from toolroll.storage.records import Resolved
from toolroll.storage.table import Stale
from toolroll.trials import items
from toolroll.trials.rehearsal import Rehearsal, Stage

BATCH_SECONDS = 240.0  # after which no attempt begins. One takes limits.RUN_SECONDS at most.
_WATCH_SECONDS = 0.5
_READING_PATIENCE_SECONDS = 60
_HALTED = Failure("cancelled", "The trial was stopped.")


class _Erased(Exception):
    """The item's contact was erased while it was being tried."""


def handle(event: dict[str, Any]) -> dict[str, bool]:
    """A task of the state machine, or its report that a task kept crashing."""
    job = TrialJob.model_validate(event["job"])
    with suppress(Stale):  # The trial is another job's now.
        trial = trials.begin_batch(job)
        if "error" in event:
            logger.error("A trial kept crashing", trial=job.trial, error=event["error"])
            _end(job, "failed", "crashed")
        elif trial and trial.status == "running" and _carry_on(job, trial):
            return {"more": True}
        bucket.delete(bucket.keys_in(trials.folder(job.project, job.trial)))
        trials.release(job)
    return {"more": False}


def _carry_on(job: TrialJob, trial: StoredTrial) -> bool:
    """Returns whether there is more to do."""
    subject, project = trials.subject(job.project, job.trial).read(), get_project(job.project)
    assert subject
    cap = Cap(trial.id, trial.max_cost_usd, trial.created_at.date())
    if not subject.is_read:
        meter = Meter(
            project, trial.created_by, Deadline(limits.READING_SECONDS), agent=trial.agent, trial=cap
        )
        _read_files(job, trial, subject, meter)
        return True
    after = Resolved(subject.after) if subject.after else records.held(AGENTS, job.project, trial.agent or "")
    if not after or not after.record:
        return _end(job, "failed", "agent_gone")
    caller = Caller(job.project, trial.created_by, "owner")
    before = Stage(
        caller, project, Resolved(subject.before) if subject.before else after, TrialInputs({}, []), cap
    )
    batch = _Batch(
        job, trial, before, Stage(caller, project, after, TrialInputs(subject.apps, subject.without), cap)
    )
    return (batch.run() and not batch.stopped) or _end(job, "completed", batch.stopped)


def _read_files(job: TrialJob, trial: StoredTrial, subject: Subject, meter: Meter) -> None:
    """Into the trial's own folder: the files that only the edit has, or that the agent has not read yet."""

    def read(agent: Agent) -> tuple[Agent, list[str]]:
        outcome = read_files(agent, meter, trying_in=trials.folder(job.project, job.trial))
        return agent.model_copy(update=outcome.results), (outcome.error or "").splitlines()

    assert subject.after
    _let_its_bases_be_read(subject.after)
    tried = fingerprints.as_tried(subject.after, subject)  # Again, now that its bases have been read.
    after, unread = read(subject.after)
    before = read(subject.before)[0] if subject.before and trial.compare else subject.before
    new = subject.model_copy(update={"before": before, "after": after, "is_read": True})
    table.commit(
        trials.count(job, {}, unread=unread, tried=tried),
        trials.save_subject(trial, new),
    )


def _let_its_bases_be_read(agent: Agent) -> None:
    """So that an answer which was taught a moment ago is found. A long reading is not waited for."""
    slots = [knowledge.base(agent.owner, id) for tool in agent.tools for id in tool.knowledge_ids().values()]
    patience = Deadline(_READING_PATIENCE_SECONDS)
    while patience.remaining and any(
        (base := slot.read()) and base.is_behind and not base.error for slot in slots
    ):
        time.sleep(_WATCH_SECONDS)


def _end(job: TrialJob, status: TrialStatus, stopped: Stop | None) -> bool:
    with suppress(Stale):  # It has been cancelled.
        table.commit(trials.end(job.project, job.trial, status, stopped, job.id))
    return False


class _Batch:
    def __init__(self, job: TrialJob, trial: StoredTrial, before: Stage, after: Stage) -> None:
        self._job, self._trial, self._before, self._after = job, trial, before, after
        self._window, self._halted = Deadline(BATCH_SECONDS), threading.Event()
        self._under_way: set[Deadline] = set()
        self._storing = (
            threading.Lock()
        )  # All attempts add to one item, and transactions on it would conflict.
        self._has_begun = False
        self.stopped: Stop | None = None

    def run(self) -> bool:
        """Returns whether items are left."""
        stored = trials.items_of(self._job.project, self._job.trial)
        pending = [item for item in stored if item.status == "pending" and not item.erased]
        watch = Heartbeat(_WATCH_SECONDS, self._watch)
        try:
            with ThreadPoolExecutor(limits.TRIAL_CONCURRENCY) as pool:
                work = [pool.submit(copy_context().run, self._work_on, item) for item in pending]
            return False in [each.result() for each in work]
        finally:
            watch.stop()

    def _work_on(self, item: StoredItem) -> bool:
        """Returns whether it is done."""
        try:
            while item.status == "pending":
                if self._halted.is_set() or self.stopped or (self._has_begun and not self._window.remaining):
                    return False
                self._has_begun, item = True, self._attempt(item)
        except _Erased:
            pass
        except BaseException:
            self._halted.set()  # The state machine tries the batch again.
            raise
        return True

    def _attempt(self, old: StoredItem) -> StoredItem:
        is_before = self._trial.compare and not old.chat and not old.before
        self._under_way.add(deadline := Deadline(limits.RUN_SECONDS))
        rehearsal = Rehearsal(self._before if is_before else self._after, deadline)
        new = items.attempted(old, rehearsal, self._trial.repeat, is_before=is_before)
        self._under_way.discard(deadline)
        code = rehearsal.failure.code if rehearsal.failure else None
        if code == "over_daily_budget":
            self.stopped = "cost_limit"
        elif code == "over_budget":
            self.stopped = "over_budget"
        if code in ("over_daily_budget", "over_budget", "cancelled"):
            new = old
        return self._store(old, new, rehearsal)

    def _store(self, old: StoredItem, new: StoredItem, rehearsal: Rehearsal) -> StoredItem:
        project = self._job.project
        shown = {turn.run for each in (new.before, new.after) if each for turn in each.turns}
        kept = [run for run in rehearsal.runs if run.id in shown]
        if rehearsal.stage is self._after and self._trial.tries_an_edit:
            kept = [run.model_copy(update={"revision": None}) for run in kept]  # No revision has this edit.
        # The item names its runs before they are written, so that no crash hides one from an erasure.
        named = old.model_copy(update={"runs": [*old.runs, *(run.id for run in kept)]})
        with self._storing:
            table.commit(trials.count(self._job, {}), trials.save_item(self._trial, named, old, _Erased()))
        old = named.model_copy(update={"version": old.version + 1})
        new = new.model_copy(update={"runs": old.runs, "version": old.version + 1})
        saves = [
            trials.save_item(self._trial, new, old, _Erased()),
            *(runs.save(project, run) for run in kept),
        ]
        for run in kept:  # First, so that an erasure which finds the run finds its trace too.
            traces.put(project, run.id, rehearsal.traces[run.id])
        with self._storing:
            try:
                table.commit(trials.count(self._job, items.counts(new)), *saves)
            except _Erased:
                for run in kept:
                    runs.remove(project, run.id)
                raise
        return new

    def _watch(self) -> None:
        with suppress(Exception):  # The next beat tries again.
            trial = trials.trial(self._job.project, self._job.trial).read()
            if not trial or trial.status != "running" or trial.job != self._job.id:
                self._halted.set()
        for deadline in [*self._under_way] if self._halted.is_set() else ():
            deadline.stop(_HALTED)
