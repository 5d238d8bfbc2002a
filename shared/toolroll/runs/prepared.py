"""Everything that a turn will use. The preview and the run both come from here."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from toolroll.domain import limits, rules
from toolroll.domain.access import Caller
from toolroll.domain.attachments import AttachmentPreview
from toolroll.domain.catalog import catalog
from toolroll.domain.collections import PROFILES, Agent
from toolroll.domain.files import File
from toolroll.domain.rules import TurnRequest
from toolroll.domain.runs import AgentPreview, Preview, Routing
from toolroll.domain.sharing import Pointer
from toolroll.domain.tools import ToolEntry
from toolroll.runs import plan_tools
from toolroll.runs.attachments import newest_ids
from toolroll.runs.briefing import briefing_for, can_make_files, date_for
from toolroll.runs.dependencies import ToolDependencies
from toolroll.runs.inputs import RunInputs, too_many
from toolroll.storage import files, records
from toolroll.storage.slots import BatchRead
from toolroll.tools.compiler import Toolkit, compile_tools
from toolroll.tools.kinds import CompileContext, Function, Tool


@dataclass(frozen=True)
class Candidate:
    agent: Agent
    armed: bool
    toolkit: Toolkit
    eligible: bool
    briefing: str


@dataclass(frozen=True)
class PreparedRun:
    inputs: RunInputs
    turn: TurnRequest
    candidates: list[Candidate]
    assistant_tools: list[Tool]
    model: str
    fallback: str | None
    files: Mapping[str, File | None]  # the chat's latest attachments, or None for one that is gone

    @property
    def eligible(self) -> list[Candidate]:
        return [candidate for candidate in self.candidates if candidate.eligible]

    @property
    def routing(self) -> Routing:
        return "direct" if self.assistant_tools else rules.routing_for(len(self.eligible))

    @property
    def briefing(self) -> str:
        """Of whoever has the turn first. Only a plan's agent is told more than the date."""
        return self.eligible[0].briefing if len(self.eligible) == 1 else date_for(self.inputs)

    def preview(self, files: list[AttachmentPreview]) -> Preview:
        return Preview(
            armed=any(candidate.armed for candidate in self.candidates),
            model=self.model,
            fallback=self.fallback,
            routing=self.routing,
            agents=[
                AgentPreview(
                    id=candidate.agent.id,
                    name=candidate.agent.name,
                    armed=candidate.armed,
                    eligible=candidate.eligible,
                    bound=[*candidate.toolkit.bound, *(entry for entry, _ in plan_tools.of(self.turn.plan))],
                    withheld=candidate.toolkit.withheld,
                )
                for candidate in self.candidates
            ],
            assistant=[tool.name for tool in self.assistant_tools if isinstance(tool, Function)],
            told=self.briefing,
            files=files,
        )


def prepare(caller: Caller, inputs: RunInputs) -> PreparedRun:
    """One more read, of what the cast names in turn. What is checked here is what will run."""
    agents = [(held.record, held.pointer) for held in inputs.considered if held.record]
    profile_id = inputs.turn.chat.profile
    profile = records.entry(PROFILES, caller.project, profile_id) if profile_id else None
    dependencies = ToolDependencies(caller.project, [agent for agent, _ in agents])
    attached = newest_ids([*(each.files or [] for each in inputs.transcript.turns), inputs.turn.files])
    unread = {id: files.file(caller.project, id) for id in attached if id not in inputs.files}
    read = BatchRead([profile, *dependencies.slots, *unread.values()])
    found = {id: inputs.files.get(id) or read[unread[id]] for id in attached}
    visible = {id: f if f and caller.may_see_work_of(f.created_by) else None for id, f in found.items()}
    profiles = records.follow(PROFILES, [read[profile]]).values()
    turn = replace(inputs.turn, profile=next((held.record for held in profiles), inputs.turn.profile))
    context = replace(
        dependencies.context(read, caller.user), sender=inputs.sender, unattended=bool(turn.plan)
    )
    if trial := inputs.trial:
        context = replace(context, apps={**context.apps, **trial.apps}, without=trial.without, is_trial=True)

    def candidates_on(model: str) -> list[Candidate]:
        return [
            _candidate(agent, pointer, inputs, replace(context, model=model)) for agent, pointer in agents
        ]

    candidates = candidates_on(model := rules.model_for(turn))
    fallback = known.fallback if (known := catalog().get(model)) else None
    if fallback and _bound(candidates_on(fallback)) != _bound(candidates):
        fallback = None  # What the preview shows must bind, whichever model answers.
    assistant_tools = _assistant_tools(caller) if turn.is_assistants else []
    prepared = PreparedRun(inputs, turn, candidates, assistant_tools, model, fallback, visible)
    if len(prepared.eligible) > limits.CANDIDATES:
        raise too_many(f"{len(prepared.eligible)} agents could take this turn")
    return prepared


def _assistant_tools(caller: Caller) -> list[Tool]:
    from toolroll.runs import assistant  # It brings most of `records` with it, which no other turn needs.

    return assistant.tools(caller)


def _bound(candidates: list[Candidate]) -> list[list[ToolEntry]]:
    return [candidate.toolkit.bound for candidate in candidates]


def _candidate(
    agent: Agent, pointer: Pointer | None, inputs: RunInputs, context: CompileContext
) -> Candidate:
    turn = inputs.turn
    armed, consented = rules.is_armed(agent, turn), rules.has_consent(agent, pointer, context.apps)
    added = [tool for _, tool in plan_tools.of(turn.plan)]
    toolkit = compile_tools(agent, context, armed=armed, consented=consented, added=added)
    briefing = briefing_for(
        inputs,
        knows_customer=rules.may_know_customer(agent, pointer, context.apps),
        makes_files=can_make_files(toolkit.bound, context.apps),
    )
    return Candidate(agent, armed, toolkit, rules.is_eligible(agent, toolkit.bound, turn), briefing)
