"""From a request to a trial: the edit is validated as a save would be, and its cost is estimated."""

from dataclasses import dataclass
from decimal import Decimal
from itertools import islice

from toolroll.domain import limits
from toolroll.domain.access import Caller
from toolroll.domain.base import new_id, now
from toolroll.domain.catalog import catalog
from toolroll.domain.checks import CHECKS, Check, Said, Scenario, UnsavedCheck
from toolroll.domain.collections import AGENTS, APPS, CHATS, Agent, Chat
from toolroll.domain.deadline import Deadline
from toolroll.domain.history import changes
from toolroll.domain.ledger import Cap
from toolroll.domain.messages import Transcript
from toolroll.domain.problems import Problem
from toolroll.domain.trials import Estimate, StoredItem, Subject, Trial, TrialInput, TrialRecord
from toolroll.providers.meter import BYTES_PER_TOKEN
from toolroll.records import fingerprints, references, revisions, rights, validation
from toolroll.records.access import get_project
from toolroll.records.checks import checks_of
from toolroll.records.trials import erase_item, get_trial, start, traced
from toolroll.runs.engine import Engine
from toolroll.runs.inputs import TrialInputs
from toolroll.storage import erasures, idempotency, records, runs, table, trials
from toolroll.storage.idempotency import AlreadyDone, IdempotencyKey
from toolroll.storage.records import Resolved
from toolroll.storage.slots import BatchRead
from toolroll.tools import mcp_discovery
from toolroll.trials import judge
from toolroll.trials.rehearsal import Stage, prepared_for

# What a turn usually takes besides its prompt.
_ANSWER_TOKENS = 400
_RESULT_TOKENS = 2_000
_TURNS_A_CONVERSATION = 2


@dataclass(frozen=True)
class _Planned:
    saved: Resolved[Agent] | None
    subject: Subject
    tried: Agent
    checks: list[Check | UnsavedCheck]
    chats: list[Chat]
    estimate: Estimate


def estimate_trial(caller: Caller, given: TrialInput) -> Estimate:
    return _plan(caller, given).estimate


def start_trial(caller: Caller, given: TrialInput, idempotency_key: IdempotencyKey | None = None) -> Trial:
    if idempotency_key and (made := idempotency_key.slot.read()):
        return get_trial(caller, made)
    planned = _plan(caller, given)
    before, after = planned.subject.before, planned.subject.after
    moved = (
        changes(*(revisions.fields_of(AGENTS, each) for each in (before, after))) if before and after else []
    )
    record = TrialRecord(
        **dict(planned.estimate),
        **given.model_dump(include={"agent", "repeat", "max_cost_usd"}),
        id=new_id("trial"),
        owner=caller.project,
        revision=planned.saved.record.revision if planned.saved and planned.saved.record else None,
        changed=[each["field"] for each in moved],
        apps=[app.name for app in given.apps.values()],
        without=len(set(given.without)),
        compare=given.compare and bool(given.agent),
        created_by=caller.user,
        created_at=now(),
    )
    writes = [trials.save_subject(record, planned.subject)]
    items = [_item(index, source) for index, source in enumerate([*planned.checks, *planned.chats])]
    for item, whose in items:
        writes += [*traced(record, item.index, whose), trials.save_item(record, item)]
    trials.commit_in_parts(writes)  # If this is cut short, nobody sees them, and they expire.
    being_erased = erasures.marked(caller.project, (id for _, whose in items for id in whose))
    for item, whose in items:
        if being_erased.intersection(whose):
            erase_item(caller.project, f"{record.id}:{item.index}")
    tried = fingerprints.as_tried(planned.tried, planned.subject)
    try:
        table.commit(*idempotency.claims(idempotency_key, record.id), trials.create(record, tried))
    except AlreadyDone as done:
        return get_trial(caller, done.made())
    start(caller.project, record.id)
    return get_trial(caller, record.id)


def _item(index: int, source: object) -> tuple[StoredItem, list[str]]:
    if isinstance(source, Check):
        return StoredItem(index=index, name=source.name, check=source.id), source.whose
    if isinstance(source, Chat):
        return StoredItem(index=index, name=source.name, chat=source.id), [source.id]
    assert isinstance(source, UnsavedCheck)
    whose = [source.contact] if isinstance(source.contact, str) else []
    return StoredItem(index=index, name=source.name, unsaved=source), whose


def _plan(caller: Caller, given: TrialInput) -> _Planned:
    caller.require_owner("run trials")
    saved = records.held(AGENTS, caller.project, given.agent) if given.agent else None
    agent = rights.readable(caller, AGENTS, given.agent, saved, "agent") if given.agent else None
    subject = _subject(caller, given, agent)
    tried = Resolved(subject.after) if subject.after else saved
    assert tried
    assert tried.record
    if (model := catalog().get(tried.record.model)) and model.kind != "text":
        raise Problem(
            422,
            "A trial needs a text model.",
            "Give one in `changes`.",
            field="model",
            code="wrong_kind_of_model",
            params={"model": model.code},
        )
    checks = _checks(caller, given)
    chats = _latest_chats(caller.project, agent.id, given.replay) if agent else []
    if not checks and not chats:
        detail = (
            "The agent has no checks"
            + ", and has had no conversation." * bool(given.replay)
            + "." * (not given.replay)
        )
        raise Problem(422, detail, "Add a check with POST /v1/checks.", field="checks", code="nothing_to_try")
    inputs, cap = TrialInputs(subject.apps, subject.without), Cap("estimate", Decimal(0), now().date())
    stage = Stage(caller, get_project(caller.project), tried, inputs, cap)
    return _Planned(saved, subject, tried.record, checks, chats, _estimate(stage, given, checks, len(chats)))


def _subject(caller: Caller, given: TrialInput, saved: Agent | None) -> Subject:
    if saved and saved.via and not (given.changes or given.apps or given.without):
        return Subject(is_read=True)
    if not saved and not given.changes:
        raise Problem(
            422,
            "There is no agent to try.",
            "Give `agent`, or a whole one in `changes`.",
            field="agent",
            code="required",
        )
    old = revisions.fields_of(AGENTS, rights.own(AGENTS, saved, "changes")) if saved else {}
    fields = revisions.parse(AGENTS, old | (given.changes or {}))
    after = saved.model_copy(update=dict(fields)) if saved else revisions.draft(caller, AGENTS, fields)
    after = mcp_discovery.as_saved(caller, saved, after)
    apps = {
        id: revisions.draft(caller, APPS, app).model_copy(update={"id": id}) for id, app in given.apps.items()
    }
    for record in (after, *apps.values()):
        validation.check(caller, None, record)
    references.require_present(after, but=apps.keys())
    return Subject(before=saved, after=after, apps=apps, without=given.without)


def _checks(caller: Caller, given: TrialInput) -> list[Check | UnsavedCheck]:
    if given.checks is None:
        found: list[Check | UnsavedCheck] = [
            *islice(checks_of(caller.project, given.agent or ""), limits.TRIAL_CHECKS + 1)
        ]
        if len(found) > limits.TRIAL_CHECKS:
            detail, params = (
                f"A trial takes {limits.TRIAL_CHECKS:,} checks at most.",
                {"limit": limits.TRIAL_CHECKS},
            )
            raise Problem(
                422,
                detail,
                "Name some of them in `checks`.",
                field="checks",
                code="too_long",
                params={**params},
            )
        return found
    slots = {id: records.record(CHECKS, caller.project, id) for id in given.checks if isinstance(id, str)}
    stored, found = BatchRead(slots.values()), []
    for index, each in enumerate(given.checks):
        if isinstance(each, str):
            held = Resolved(check) if (check := stored[slots[each]]) else None
            found.append(rights.readable(caller, CHECKS, each, held, f"checks[{index}]"))
        else:
            validation.require_size(each, f"checks[{index}]")
            found.append(each)
    return found


def _latest_chats(project: str, agent: str, count: int) -> list[Chat]:
    chats: dict[str, Chat | None] = {}
    for run in runs.latest_of(project, agent) if count else ():
        if run.chat not in chats and not run.text_removed:
            chats[run.chat] = records.record(CHATS, project, run.chat).read()  # A door's turn may have none.
        if sum(map(bool, chats.values())) == count:
            break
    return [chat for chat in chats.values() if chat]


def _estimate(stage: Stage, given: TrialInput, checks: list[Check | UnsavedCheck], chats: int) -> Estimate:
    prepared = prepared_for(stage, Scenario(), Said(text="?"), Transcript())
    prompt = Engine(prepared, stage.caller.user, Deadline(0)).first_quote().likely.input_tokens
    price, judges = (catalog().require(code).price for code in (prepared.model, judge.model()))
    agent, cost = prepared.candidates[0].agent, Decimal(0)

    def turn(tokens: int) -> Decimal:
        """An agent with tools is taken to call one, and then to answer."""
        first = price.of(prompt + tokens, _ANSWER_TOKENS)
        return first + price.of(prompt + tokens + _RESULT_TOKENS, _ANSWER_TOKENS) * bool(agent.tools)

    times, turns = given.repeat + (given.compare and bool(given.agent)), chats * _TURNS_A_CONVERSATION
    cost += turns * turn(_RESULT_TOKENS)
    for check in checks:
        tokens = sum(len(said.text.encode()) for said in check.said) // BYTES_PER_TOKEN
        graded = judges.of(tokens + _RESULT_TOKENS, _ANSWER_TOKENS) * bool(check.expect.judge)
        cost += times * (len(check.questions) * turn(tokens) + graded)
        turns += times * len(check.questions)
    return Estimate(checks=len(checks), conversations=chats, turns=turns, likely_cost_usd=round(cost, 6))
