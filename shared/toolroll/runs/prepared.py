"""Everything that a turn will use. The preview and the run both come from here."""

from dataclasses import dataclass, replace

from toolroll.domain import limits, rules
from toolroll.domain.access import Caller
from toolroll.domain.catalog import catalog
from toolroll.domain.collections import PROFILES, Agent
from toolroll.domain.rules import TurnRequest
from toolroll.domain.runs import AgentPreview, Preview, Routing
from toolroll.domain.sharing import Pointer
from toolroll.domain.tools import ToolEntry
from toolroll.runs import assistant, plan_tools
from toolroll.runs.dependencies import ToolDependencies
from toolroll.runs.inputs import RunInputs, too_many
from toolroll.storage import records
from toolroll.storage.slots import BatchRead
from toolroll.tools.compiler import Toolkit, compile_tools
from toolroll.tools.kinds import CompileContext, Function, Tool


@dataclass(frozen=True)
class Candidate:
    agent: Agent
    armed: bool
    toolkit: Toolkit
    eligible: bool


@dataclass(frozen=True)
class PreparedRun:
    inputs: RunInputs
    turn: TurnRequest
    candidates: list[Candidate]
    assistant_tools: list[Tool]
    model: str
    fallback: str | None

    @property
    def eligible(self) -> list[Candidate]:
        return [candidate for candidate in self.candidates if candidate.eligible]

    @property
    def routing(self) -> Routing:
        return "direct" if self.assistant_tools else rules.routing_for(len(self.eligible))

    def preview(self) -> Preview:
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
        )


def prepare(caller: Caller, inputs: RunInputs) -> PreparedRun:
    """One more read, of what the cast names in turn. What is checked here is what will run."""
    agents = [(held.record, held.pointer) for held in inputs.considered if held.record]
    profile_id = inputs.turn.chat.profile
    profile = records.entry(PROFILES, caller.project, profile_id) if profile_id else None
    dependencies = ToolDependencies(caller.project, [agent for agent, _ in agents])
    read = BatchRead([profile, *dependencies.slots])
    profiles = records.follow(PROFILES, [read[profile]]).values()
    turn = replace(inputs.turn, profile=next((held.record for held in profiles), inputs.turn.profile))
    context = replace(
        dependencies.context(read, caller.user), sender=inputs.sender, unattended=bool(turn.plan)
    )

    def candidates_on(model: str) -> list[Candidate]:
        return [_candidate(agent, pointer, turn, replace(context, model=model)) for agent, pointer in agents]

    candidates = candidates_on(model := rules.model_for(turn))
    fallback = known.fallback if (known := catalog().get(model)) else None
    if fallback and _bound(candidates_on(fallback)) != _bound(candidates):
        fallback = None  # What the preview shows must bind, whichever model answers.
    assistant_tools = assistant.tools(caller) if turn.is_assistants else []
    prepared = PreparedRun(inputs, turn, candidates, assistant_tools, model, fallback)
    if len(prepared.eligible) > limits.CANDIDATES:
        raise too_many(f"{len(prepared.eligible)} agents could take this turn")
    return prepared


def _bound(candidates: list[Candidate]) -> list[list[ToolEntry]]:
    return [candidate.toolkit.bound for candidate in candidates]


def _candidate(
    agent: Agent, pointer: Pointer | None, turn: TurnRequest, context: CompileContext
) -> Candidate:
    armed, consented = rules.is_armed(agent, turn), rules.has_consent(agent, pointer, context.apps)
    added = [tool for _, tool in plan_tools.of(turn.plan)]
    toolkit = compile_tools(agent, context, armed=armed, consented=consented, added=added)
    return Candidate(agent, armed, toolkit, rules.is_eligible(agent, toolkit.bound, turn))
