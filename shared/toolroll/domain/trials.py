"""A trial: an agent, perhaps with an unsaved edit, tried on checks and on real conversations."""

from datetime import datetime
from decimal import Decimal
from typing import Annotated, Any, Literal, Self

from pydantic import Field

from toolroll.domain import limits
from toolroll.domain.access import Budget
from toolroll.domain.base import Document, Id, Money, cut
from toolroll.domain.checks import UnsavedCheck
from toolroll.domain.collections import Agent, App, AppFields
from toolroll.domain.fingerprints import Fingerprint, Part
from toolroll.domain.problems import Failure

Stop = Literal["cancelled", "cost_limit", "over_budget", "agent_gone", "crashed"]
TrialStatus = Literal["running", "completed", "cancelled", "failed"]
# `error` says nothing of the agent. `answered` is a replay, which has no expectations.
Outcome = Literal["passed", "failed", "error", "answered"]


class TrialInput(Document):
    agent: Id | None = Field(None, description="Without it, `changes` is a whole agent that is not saved.")
    changes: dict[str, Any] | None = Field(None, description="An unsaved edit, as PATCH would take it.")
    checks: Annotated[list[Id | UnsavedCheck], Field(max_length=limits.TRIAL_CHECKS)] | None = Field(
        None, description="By default, all the agent's."
    )
    repeat: int = Field(1, ge=1, le=limits.TRIAL_REPEATS, description="A check must pass every time.")
    replay: int = Field(0, ge=0, le=limits.TRIAL_REPLAYS, description="How many of its latest conversations.")
    compare: bool = Field(False, description="Also run each check once on the agent as it is saved.")
    max_cost_usd: Annotated[Budget, Field(gt=0)] = Decimal(2)
    apps: dict[Id, AppFields] = Field(
        {}, max_length=limits.AGENT_FILES, description="Unsaved apps, by the id used."
    )
    without: list[Id] = Field([], max_length=limits.KNOWLEDGE_DOCUMENTS, description="Files not to be found.")


class Estimate(Document):
    checks: int
    conversations: int
    turns: int
    likely_cost_usd: Money


class TrialTurn(Document):
    question: str
    answer: str
    run: str | None = None
    calls: list[str] = Field([], description="The tools that were called. The run has their arguments.")
    handed_over: bool = False
    by_a_person: bool = False


class Finding(Document):
    """Something that a trial has to say. `code` and `params` are for programs, `message` for people."""

    code: str
    message: str
    params: dict[str, str | int] = {}

    @classmethod
    def of(cls, code: str, wording: str, **params: str | int) -> Self:
        return cls(code=code, message=wording.format(**params), params=params)

    @classmethod
    def of_failure(cls, failure: Failure) -> Self:
        return cls(code=failure.code, message=cut(str(failure), 2_000))


class Judgement(Document):
    """A model's verdict on a rubric."""

    model: str
    passed: bool
    reason: str = Field(description="In the model's words.")


class Attempt(Document):
    outcome: Outcome
    reason: str | None = Field(None, description="Every unmet expectation, or what went wrong.")
    findings: list[Finding] = Field([], description="`reason` in parts, but for `unrecorded` and `judged`.")
    turns: list[TrialTurn] = []
    unrecorded: list[str] = Field([], description="Gated tools that were called, and had no recorded result.")
    judged: Judgement | None = None

    @classmethod
    def error(cls, code: str, message: str) -> Self:
        return cls(outcome="error", reason=message, findings=[Finding(code=code, message=message)])


class TrialItem(Document):
    index: int
    name: str
    check: str | None = None
    chat: str | None = Field(None, description="The conversation that is replayed.")
    status: Literal["pending", "skipped"] | Outcome = "pending"
    passed: bool | None = Field(None, description="Null unless the check passed or failed.")
    reason: str | None = None
    run: str | None = Field(None, description="The last run of `after`.")
    attempts: int = 0
    passes: int = 0
    unrecorded: list[str] = []
    before: Attempt | None = Field(
        None, description="On the saved agent; for a replay, what really happened."
    )
    after: Attempt | None = Field(None, description="The first attempt that failed, or else the first.")
    erased: bool = False


class WholeItem(TrialItem):
    check_changed: bool = Field(description="What its stored check asks or expects has been edited since.")


class Tally(Document):
    passed: int = 0
    unrecorded: int = Field(0, description="Of `passed`, those that made a call with no recorded result.")
    failed: int = 0
    errors: int = 0
    answered: int = 0
    worse: int = Field(0, description="With `compare`: checks that passed before the edit and fail after it.")
    better: int = 0


class TrialRecord(Estimate):
    id: str
    owner: str
    agent: str | None
    revision: int | None = Field(description="Of the saved agent, when the trial began.")
    changed: list[str] = Field(description="The fields that the edit moves.")
    apps: list[str] = Field([], description="The names of the unsaved apps that were tried.")
    without: int = Field(0, description="How many files of knowledge bases were left out.")
    repeat: int
    compare: bool
    max_cost_usd: Money
    created_by: str
    created_at: datetime

    @property
    def tries_an_edit(self) -> bool:
        return bool(self.changed or self.apps or self.without or not self.agent)


class TrialState(Tally):
    status: TrialStatus = "running"
    unread: list[str] = Field([], description="Files of the edit that could not be read, each with why.")
    finished_at: datetime | None = None


class TrialSummary(TrialState, TrialRecord):
    cost_usd: Money = Field(description="Of its rows in the ledger.")
    stopped: Finding | None = Field(description="Why items were skipped.")
    of_an_edit: bool = Field(description="It tried something that was not saved when it began.")
    differs: list[Part] = Field(description="Where the agent, as it is saved now, is not what was tried.")
    is_current: bool = Field(description="The agent is saved, and differs in `knowledge` at most.")
    done: int
    pass_rate: float | None = Field(description="Of the checks with a verdict, those that passed every time.")
    all_passed: bool = Field(description="It completed, and nothing failed, erred or was skipped.")


class Trial(TrialSummary):
    items: list[TrialItem] = Field(description="Each with its last turn alone, shortened.")


class CheckVerdict(Document):
    check: str
    trial: str | None = Field(None, description="Null if no recent trial has a verdict on it.")
    status: Literal["pending", "skipped"] | Outcome | None = None
    unrecorded: list[str] = []
    differs: list[Part] = Field([], description="As on its trial.")
    check_changed: bool = False
    is_current: bool = Field(False, description="Its trial is current, and the check has not changed.")


class Verdicts(Document):
    items: list[CheckVerdict]


class StoredTrial(TrialState, TrialRecord):
    tried: Fingerprint = {}
    stop: Stop | None = None
    job: str | None = None
    job_until: int = 0


class StoredItem(TrialItem):
    unsaved: UnsavedCheck | None = None
    digest: str | None = None  # of the check, as it was first run
    runs: list[str] = []  # that are stored for it
    version: int = 0

    def public(self) -> TrialItem:
        return TrialItem(**{name: getattr(self, name) for name in TrialItem.model_fields})


class Subject(Document):
    """What is tried. Someone else's agent is not copied here, since they can take it back."""

    before: Agent | None = None
    after: Agent | None = None
    apps: dict[str, App] = {}
    without: list[str] = []
    is_read: bool = False  # whether the files that only the edit has have been read


class TrialJob(Document):
    id: str
    project: str
    trial: str
