"""Who has the turn: an agent, the assistant, the router, or the chat's model alone."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from toolroll.domain.ledger import Purpose
from toolroll.domain.messages import PastTurn
from toolroll.domain.parts import FunctionCall, FunctionResult, ModelMessage, Part, Text, ToolSpec
from toolroll.domain.runs import Withheld
from toolroll.runs import triage
from toolroll.runs.prepared import Candidate, PreparedRun
from toolroll.tools.kinds import Function, Hosted, Tool, ToolContext


@dataclass(frozen=True)
class ActiveAgent:
    instructions: str
    agent: str | None = None
    tools: list[Tool] = field(default_factory=list)
    transfers: dict[str, Candidate] = field(default_factory=dict)
    foreign: bool = False
    has_files: bool = False  # for the router

    @property
    def purpose(self) -> Purpose:
        return "routing" if self.transfers else "answer"

    @property
    def functions(self) -> dict[str, Function]:
        return {tool.name: tool for tool in self.tools if isinstance(tool, Function)}

    def specs(self) -> list[ToolSpec]:
        transfers: list[ToolSpec] = [
            triage.transfer_spec(name, to.agent) for name, to in self.transfers.items()
        ]
        return [*transfers, *[triage.READ_FILES] * self.has_files] or [tool.spec for tool in self.tools]

    def equipped(self, tool_context: ToolContext) -> "ActiveAgent":
        """With its hosted tools completed. That opens secrets and lends files, so it waits for its turn."""
        tools: list[Tool] = []
        lost = []
        for tool in self.tools:
            if not (isinstance(tool, Hosted) and tool.complete):
                tools.append(tool)
            elif isinstance(completed := tool.complete(tool_context), Withheld):
                tool_context.record.withhold(completed)
                lost.append(completed)
            else:
                tools.append(Hosted(completed))
        instructions = "\n\n".join(filter(None, [self.instructions, _unavailable(lost)]))
        return replace(self, tools=tools, instructions=instructions)

    def may_recall(self, turns: list[PastTurn]) -> list[PastTurn]:
        """Someone else's agent is told nothing of the chat but its own turns."""
        return [turn for turn in turns if not self.foreign or turn.agent == self.agent]

    def files_of(self, turns: list[PastTurn], attached: Sequence[str]) -> list[Sequence[str]]:
        """Of each question that it is told, with this turn's last."""
        return [*(turn.files or [] for turn in self.may_recall(turns)), attached]

    def recall(self, turns: list[PastTurn], attached: list[list[Part]]) -> Iterator[ModelMessage]:
        """Earlier turns. A tool's result is retold only to the agent that called it, and still may."""
        functions = self.functions
        for number, turn in enumerate(self.may_recall(turns)):
            # A person's message to a customer has no question, nor has unheard audio.
            if asked := [*[Text(turn.question)] * bool(turn.question), *attached[number]]:
                yield ModelMessage("user", asked)
            if turn.commentary:
                yield ModelMessage("assistant", [Text(turn.commentary, commentary=True)])
            for index, call in enumerate(turn.tool_calls if turn.agent == self.agent else []):
                if call.tool in functions and isinstance(call.arguments, dict):
                    id = f"call_{number}_{index}"  # Some servers reuse call ids from one turn to the next.
                    arguments = json.dumps(call.arguments, ensure_ascii=False)
                    yield ModelMessage("assistant", [FunctionCall(id, call.tool, arguments)])
                    yield ModelMessage("tool", [FunctionResult(id, call.output or "")])
            if turn.answer:
                yield ModelMessage("assistant", [Text(turn.answer)])


def first_active_agent(prepared: PreparedRun) -> ActiveAgent:
    eligible = prepared.eligible
    if prepared.assistant_tools:
        from toolroll.runs import assistant  # as in `prepared`

        return ActiveAgent(_with_profile(assistant.INSTRUCTIONS, prepared), tools=prepared.assistant_tools)
    match prepared.routing:
        case "none":
            return model_alone(prepared)
        case "direct":
            return active_agent_for(eligible[0], prepared)
        case "triage":
            names = triage.transfer_names([candidate.agent for candidate in eligible])
            transfers = dict(zip(names, eligible, strict=True))
            instructions = _with_profile(triage.INSTRUCTIONS, prepared)
            return ActiveAgent(instructions, transfers=transfers, has_files=bool(prepared.files))


def model_alone(prepared: PreparedRun) -> ActiveAgent:
    return ActiveAgent(_with_profile("", prepared))


def active_agent_for(candidate: Candidate, prepared: PreparedRun) -> ActiveAgent:
    agent = candidate.agent
    instructions = agent.instructions if agent.via else _with_profile(agent.instructions, prepared)
    if plan := prepared.turn.plan:
        instructions = f"{instructions}\n\n{plan.traits.manner}".strip()
    instructions = "\n\n".join(filter(None, [instructions, _unavailable(candidate.toolkit.withheld)]))
    return ActiveAgent(instructions, agent.id, candidate.toolkit.tools, foreign=bool(agent.via))


def _unavailable(withheld: list[Withheld]) -> str:
    """An agent that was written around its tools would otherwise make up what they should have told it."""
    named = [f"{getattr(each.tool, 'name', each.tool.type)} ({each.reason})" for each in withheld]
    advice = "If the request needs one, say that you cannot do that now. Never make up its result."
    return f"These tools of yours are unavailable in this turn: {', '.join(named)}. {advice}" if named else ""


def _with_profile(instructions: str, prepared: PreparedRun) -> str:
    profile = prepared.turn.profile
    return "\n\n".join(filter(None, [instructions, profile.instructions if profile else ""]))
