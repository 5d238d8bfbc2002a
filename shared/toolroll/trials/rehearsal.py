"""One attempt at a scenario: its turns on the real engine, with stand-ins. Nothing here stores anything."""

from collections.abc import Callable
from dataclasses import dataclass, field

from toolroll.domain import limits
from toolroll.domain.access import Caller, Project
from toolroll.domain.base import cut
from toolroll.domain.checks import ImaginedPlan, Said, Scenario, Sender
from toolroll.domain.collections import CHATS, CONTACTS, Agent, ChatFields, Contact
from toolroll.domain.deadline import Deadline
from toolroll.domain.ledger import Cap
from toolroll.domain.messages import Transcript
from toolroll.domain.plans import PLANS, Plan, PlanFields
from toolroll.domain.problems import Failure
from toolroll.domain.rules import TurnRequest, Writer
from toolroll.domain.runs import StoredRun
from toolroll.domain.tools import ESCALATE
from toolroll.domain.traces import StoredTrace
from toolroll.domain.trials import Attempt, Finding, Judgement, Outcome, TrialTurn
from toolroll.providers.meter import Meter
from toolroll.records import revisions
from toolroll.runs.engine import Engine
from toolroll.runs.inputs import RunInputs, TrialInputs
from toolroll.runs.prepared import PreparedRun, prepare
from toolroll.storage import records
from toolroll.storage.records import Resolved
from toolroll.trials import expectations, judge
from toolroll.trials.stand_ins import StandIns

TEXT_BYTES = 4_000  # of a question or an answer in an item. Its run has the whole.
FINDINGS = 30  # of an attempt, so that its item stays small
# The agent's own doing. Any other failure says nothing about it.
_ITS_OWN_FAULT = {"too_many_steps", "empty_answer"}


@dataclass(frozen=True)
class Stage:
    """What all attempts on one version of an agent share."""

    caller: Caller
    project: Project
    agent: Resolved[Agent]
    inputs: TrialInputs
    cap: Cap

    @property
    def agent_id(self) -> str | None:
        return self.agent.record.id if self.agent.record else None


@dataclass
class Rehearsal:
    stage: Stage
    deadline: Deadline
    runs: list[StoredRun] = field(default_factory=list)
    traces: dict[str, Callable[[], StoredTrace]] = field(default_factory=dict)  # by run
    turns: list[TrialTurn] = field(default_factory=list)
    unrecorded: list[str] = field(default_factory=list)
    failure: Failure | None = None
    _answers: list[str] = field(default_factory=list)
    _shown: list[object] = field(default_factory=list)  # to the judge

    def check(self, scenario: Scenario) -> Attempt:
        self.play(scenario)
        if self.failure:
            return self.attempt(
                "failed" if self.failure.code in _ITS_OWN_FAULT else "error", Finding.of_failure(self.failure)
            )
        handed_over = any(turn.handed_over for turn in self.turns)
        unmet, judged = list(expectations.unmet(scenario.expect, self.runs, self._answers, handed_over)), None
        if rubric := scenario.expect.judge:
            stage = self.stage
            meter = Meter(
                stage.project, stage.caller.user, self.deadline, agent=stage.agent_id, trial=stage.cap
            )
            try:
                judged = judge.grade(rubric, self._shown, meter)
            except Failure as failure:
                self.failure = failure
                why = Finding.of("judge_failed", "The judge failed."), Finding.of_failure(failure)
                return self.attempt("failed" if unmet else "error", *unmet, *why)
        has_failed = unmet or (judged and not judged.passed)
        return self.attempt("failed" if has_failed else "passed", *unmet, judged=judged)

    def play(self, scenario: Scenario) -> None:
        """Put each of its questions to the agent, until one fails or a person has the conversation."""
        stand_ins, transcript, questions = StandIns(scenario.results), Transcript(), scenario.questions
        try:
            for number, said in enumerate(scenario.said):
                if number in questions:
                    prepared = stand_ins.put_into(prepared_for(self.stage, scenario, said, transcript))
                    transcript = self._turn(prepared, transcript.asked(said.text, said.files or ()))
                    if self.turns[-1].handed_over:
                        break
                    continue
                self._shown.append({said.role: said.text})
                if said.role == "user" or not transcript.turns or transcript.turns[-1].answer:
                    transcript = transcript.asked(said.text * (said.role == "user"), said.files or ())
                if said.role == "assistant":
                    transcript = transcript.answered(said.text, self.stage.agent_id, said.tool_calls or [])
        except Failure as failure:
            self.failure = failure
        self.unrecorded += [tool for tool in stand_ins.unrecorded if tool not in self.unrecorded]

    def attempt(self, outcome: Outcome, *findings: Finding, judged: Judgement | None = None) -> Attempt:
        reasons = [each.message for each in findings]
        if judged and not judged.passed:
            reasons.append(f"A model ({judged.model}) judged the rubric not met: {judged.reason}")
        reasons += [
            f"No result was recorded for its call to {tool}, and the model was told so."
            for tool in self.unrecorded
        ]
        kept = list(findings[:FINDINGS])
        if more := len(findings) - len(kept):
            kept.append(Finding.of("more", "And {count} more.", count=more))
        return Attempt(
            outcome=outcome,
            reason=cut(" ".join(reasons), 8_000) or None,
            findings=kept,
            turns=self.turns,
            unrecorded=self.unrecorded,
            judged=judged,
        )

    def _turn(self, prepared: PreparedRun, transcript: Transcript) -> Transcript:
        question = cut(prepared.turn.question, TEXT_BYTES)
        if not prepared.eligible:  # As in life: a plan's agent that is left with no tools hands over.
            self.turns.append(TrialTurn(question=question, answer="", handed_over=True))
            self._shown.append({"graded": True, "user": question, "handed to a person": True})
            return transcript
        engine, cause = Engine(prepared, self.stage.caller.user, self.deadline, self.stage.cap), None
        try:
            for _ in engine.events():
                pass
        except Exception as error:
            cause = error
        self.runs.append(run := engine.ended(cause))
        self.traces[run.id] = engine.trace
        self._answers.append(answer := engine.progress.answer)
        calls = [call.tool[: limits.NAME_CHARS] for call in run.tool_calls]
        handed_over = ESCALATE in calls and bool(prepared.turn.plan and prepared.turn.plan.can_escalate)
        self.turns.append(
            TrialTurn(
                question=question,
                answer=cut(answer, TEXT_BYTES),
                run=run.id,
                calls=calls,
                handed_over=handed_over,
            )
        )
        if run.error:
            raise Failure(run.error.code, run.error.message)
        tools = [
            call.model_dump(exclude={"call_id"}) | {"output": cut(call.output or "", TEXT_BYTES)}
            for call in run.tool_calls
        ]
        self._shown.append(
            {"graded": True, "user": prepared.turn.question, "tools": tools, "assistant": answer}
        )
        return transcript.answered(run.output, run.agent, run.tool_calls, engine.progress.commentary)


def prepared_for(stage: Stage, scenario: Scenario, said: Said, transcript: Transcript) -> PreparedRun:
    """As for the agent's own thread, or for the scenario's plan. Its chat is never stored."""
    caller, agent = stage.caller, stage.agent.record
    assert agent
    plan, (sender, writer) = _plan(caller, scenario.plan, agent), _sender(caller, scenario)
    turn = TurnRequest(
        revisions.draft(caller, CHATS, ChatFields()),
        thread_of=None if plan else agent,
        question=said.text,
        plan=plan,
        plans_agent=agent if plan else None,
        files=said.files or (),
        writer=writer,
    )
    sender = None if plan and not plan.traits.proves_senders else sender
    return prepare(
        caller,
        RunInputs(stage.project, turn, None, True, transcript, [stage.agent], sender, trial=stage.inputs),
    )


def _plan(caller: Caller, given: str | ImaginedPlan | None, agent: Agent) -> Plan | None:
    if isinstance(given, ImaginedPlan):
        staff = "staff@toolroll.invalid" if given.can_hand_over else None
        plan = revisions.draft(caller, PLANS, PlanFields(channel="chat", agent=agent.id, escalate_to=staff))
        return plan.model_copy(update={"channel": given.channel, "armed": given.armed})
    if not given:
        return None
    if not (stored := records.record(PLANS, caller.project, given).read()):
        raise Failure("plan_deleted", f"Its plan, {given}, does not exist.")
    return stored.model_copy(update={"agent": agent.id})


def _sender(caller: Caller, scenario: Scenario) -> tuple[Contact | None, Writer]:
    """The proven contact if there is one, and what the messages themselves would say."""
    given = scenario.contact or Sender(proven=False)
    if isinstance(given, Sender):
        writer = Writer(given.name, given.email or given.phone, subject=scenario.subject)
        return revisions.imagined_contact(caller, given), writer
    if not (stored := records.record(CONTACTS, caller.project, given).read()):
        raise Failure("contact_deleted", f"Its contact, {given}, does not exist.")
    return stored, Writer(subject=scenario.subject)
