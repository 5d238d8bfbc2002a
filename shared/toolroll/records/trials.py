"""Reading, cancelling and erasing trials. Starting one is the business of toolroll.trials."""

import time
from collections.abc import Sequence
from contextlib import suppress
from decimal import Decimal

from toolroll.domain import fingerprints
from toolroll.domain.access import Caller, forbidden
from toolroll.domain.base import cut, usd
from toolroll.domain.checks import CHECKS
from toolroll.domain.fingerprints import Fingerprint
from toolroll.domain.paging import Page, Paging
from toolroll.domain.problems import not_found
from toolroll.domain.trials import (
    Attempt,
    Finding,
    Stop,
    StoredItem,
    StoredTrial,
    Trial,
    TrialItem,
    TrialRecord,
    TrialSummary,
    WholeItem,
)
from toolroll.log import logger
from toolroll.records.fingerprints import as_saved
from toolroll.storage import budgets, conversations, records, runs, table, trial_costs, trials
from toolroll.storage.table import Stale, Write

ERASED = "Removed, because it was about a contact who has been erased."
_SHOWN_BYTES = 500
_STOPS: dict[Stop, str] = {
    "cancelled": "The trial was cancelled.",
    "cost_limit": "It reached its max_cost_usd, {limit} USD.",
    "over_budget": "The project's monthly budget is spent.",
    "agent_gone": "The agent is no longer shared with this project.",
    "crashed": "The trial kept crashing.",
}


def list_trials(caller: Caller, paging: Paging, agent: str | None = None) -> Page[TrialSummary]:
    found = trials.page(caller.project, paging, lambda t: caller.agents is None and agent in (None, t.agent))
    return Page(items=summaries(caller.project, found.items), next_cursor=found.next_cursor)


def get_trial(caller: Caller, id: str, with_items: bool = True) -> Trial:
    trial = _readable(caller, id)
    if trial.status == "running" and not (trial.job and trial.job_until >= time.time()):
        start(trial.owner, id)  # Nothing runs on a clock, so a job that died unheard is replaced here.
    stored = trials.items_of(caller.project, id) if with_items else ()
    [summary] = summaries(caller.project, [trial])
    return Trial(**dict(summary), items=[_shortened(_as_it_stands(each, trial)) for each in stored])


def get_item(caller: Caller, id: str, index: int) -> WholeItem:
    trial = _readable(caller, id)
    if not (item := trials.item(caller.project, id, index).read()):
        raise not_found("item", str(index), field="index")
    check = records.record(CHECKS, caller.project, item.check).read() if item.check and item.digest else None
    has_changed = check is not None and fingerprints.of_check(check) != item.digest
    return WholeItem(**dict(_as_it_stands(item, trial)), check_changed=has_changed)


def cancel_trial(caller: Caller, id: str) -> Trial:
    """One that has ended is returned as it is."""
    _readable(caller, id)
    caller.require_owner("cancel trials")
    with suppress(Stale):
        table.commit(trials.end(caller.project, id, "cancelled", "cancelled"))
    return get_trial(caller, id)


def start(project: str, id: str) -> None:
    with suppress(Stale):
        job = trials.claim(project, id)
        try:
            trials.launch(job)
        except Exception:
            logger.exception("A trial could not be started; its next reader tries again", trial=id)
            trials.release(job)


def traced(of: TrialRecord, index: int, whose: list[str]) -> list[Write]:
    """So that erasing any of these contacts, or the contact of any of these chats, reaches the item."""
    return [conversations.trace(of.owner, each, f"{of.id}:{index}") for each in whose]


def erase_item(project: str, trace: str) -> None:
    """Its verdict stays, so that the trial still adds up. Safe to repeat."""
    id, _, index = trace.partition(":")

    def attempt() -> None:
        if (old := trials.item(project, id, int(index)).read()) and not old.erased:
            for run in old.runs:
                runs.remove(project, run)
            kept = old.model_dump(include={"index", "status", "passed", "attempts", "passes"})
            new = StoredItem(**kept, name="Erased", reason=ERASED, erased=True)
            table.commit(trials.replace_item(project, id, new, old))

    table.retry_on_conflict(attempt)


def _readable(caller: Caller, id: str) -> StoredTrial:
    if not (trial := trials.trial(caller.project, id).read()):
        raise not_found("trial", id)
    require_reader(caller)
    return trial


def require_reader(caller: Caller) -> None:
    if caller.agents is not None:
        raise forbidden("This key is confined to some agents, and cannot read trials.")


def summaries(project: str, found: Sequence[StoredTrial]) -> list[TrialSummary]:
    if not found:
        return []
    saved = as_saved(project, {trial.agent for trial in found if trial.agent})
    if any(trial.status != "running" for trial in found):
        budgets.this_month(project)  # It writes the rows of calls that died.
    costs = trial_costs.of(project, [trial.id for trial in found])
    return [_summary(trial, saved.get(trial.agent or "", {}), costs[trial.id]) for trial in found]


def _stopped(trial: StoredTrial) -> Finding | None:
    params = {"limit": str(usd(trial.max_cost_usd))} if trial.stop == "cost_limit" else {}
    return Finding.of(trial.stop, _STOPS[trial.stop], **params) if trial.stop else None


def _summary(trial: StoredTrial, saved: Fingerprint, cost: Decimal) -> TrialSummary:
    differs = [part for part, digest in saved.items() if trial.tried.get(part) != digest]
    verdicts = trial.passed + trial.failed
    good = trial.passed + trial.answered
    return TrialSummary(
        **trial.model_dump(exclude={"job", "job_until", "tried", "stop"}),
        cost_usd=cost,
        stopped=_stopped(trial),
        of_an_edit=trial.tries_an_edit,
        differs=differs,
        is_current=bool(saved) and differs in ([], ["knowledge"]),
        done=verdicts + trial.errors + trial.answered,
        pass_rate=trial.passed / verdicts if verdicts else None,
        all_passed=trial.status == "completed" and good == trial.checks + trial.conversations,
    )


def _as_it_stands(item: StoredItem, trial: StoredTrial) -> TrialItem:
    if item.status == "pending" and (trial.status != "running" or item.erased):
        reason = item.reason or (stopped.message if (stopped := _stopped(trial)) else None)
        return item.public().model_copy(update={"status": "skipped", "reason": reason})
    return item.public()


def _shortened(item: TrialItem) -> TrialItem:
    def last_turn(attempt: Attempt | None) -> Attempt | None:
        short = [
            turn.model_copy(
                update={name: cut(getattr(turn, name), _SHOWN_BYTES) for name in ("question", "answer")}
            )
            for turn in (attempt.turns[-1:] if attempt else [])
        ]
        return attempt and attempt.model_copy(
            update={"turns": short, "reason": None, "findings": [], "judged": None}
        )

    return item.model_copy(update={"before": last_turn(item.before), "after": last_turn(item.after)})
