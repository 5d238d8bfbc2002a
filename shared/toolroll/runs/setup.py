"""Everything that a turn will use. The preview and the run both come from here."""

from dataclasses import dataclass, replace

from toolroll.documents import limits
from toolroll.documents.access import Caller
from toolroll.documents.catalog import catalog
from toolroll.documents.collections import PROFILES, Agent
from toolroll.documents.runs import AgentPreview, Preview, Routing
from toolroll.documents.sharing import Pointer
from toolroll.runs import assistant, plan_tools, rules
from toolroll.runs.cast import Cast, too_many
from toolroll.runs.rules import Turn
from toolroll.runs.supplies import Supplies
from toolroll.storage import records
from toolroll.storage.slots import Reading
from toolroll.tools.compiler import Toolkit, compile_tools
from toolroll.tools.kinds import Context, Function, Tool


@dataclass(frozen=True)
class Candidate:
    agent: Agent
    armed: bool
    toolkit: Toolkit
    eligible: bool


@dataclass(frozen=True)
class Setup:
    cast: Cast
    turn: Turn
    candidates: list[Candidate]
    assistant_tools: list[Tool]

    @property
    def eligible(self) -> list[Candidate]:
        return [candidate for candidate in self.candidates if candidate.eligible]

    @property
    def routing(self) -> Routing:
        return "direct" if self.assistant_tools else rules.routing_for(len(self.eligible))

    def preview(self) -> Preview:
        return Preview(
            armed=any(candidate.armed for candidate in self.candidates),
            model=rules.model_for(self.turn),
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


def set_up(caller: Caller, cast: Cast) -> Setup:
    """One more read, of what the cast names in turn. What is checked here is what will run."""
    agents = [(held.record, held.pointer) for held in cast.considered if held.record]
    profile_id = cast.turn.chat.profile
    profile = records.entry(PROFILES, caller.project, profile_id) if profile_id else None
    supplies = Supplies(caller.project, [agent for agent, _ in agents])
    read = Reading([profile, *supplies.slots])
    profiles = records.follow(PROFILES, [read[profile]]).values()
    turn = replace(cast.turn, profile=next((held.record for held in profiles), cast.turn.profile))
    context = supplies.context(read, caller.user, spoken=catalog().speaks(rules.model_for(turn)))
    context = replace(context, sender=cast.sender, unattended=bool(turn.plan))
    candidates = [_candidate(agent, pointer, turn, context) for agent, pointer in agents]
    setup = Setup(cast, turn, candidates, assistant.tools(caller) if turn.is_assistants else [])
    if len(setup.eligible) > limits.CANDIDATES:
        raise too_many(f"{len(setup.eligible)} agents could take this turn")
    return setup


def _candidate(agent: Agent, pointer: Pointer | None, turn: Turn, context: Context) -> Candidate:
    armed, consented = rules.is_armed(agent, turn), rules.has_consent(agent, pointer, context.apps)
    added = [tool for _, tool in plan_tools.of(turn.plan)]
    toolkit = compile_tools(agent, context, armed=armed, consented=consented, added=added)
    return Candidate(agent, armed, toolkit, rules.is_eligible(agent, toolkit, turn))
