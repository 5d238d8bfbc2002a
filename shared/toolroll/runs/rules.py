"""The gate, the routing rule and the model rule: pure functions over documents."""

from collections.abc import Sequence
from dataclasses import dataclass

from toolroll.documents.catalog import catalog
from toolroll.documents.collections import Agent, Chat, Profile
from toolroll.documents.runs import Routing
from toolroll.tools.compiler import Toolkit


@dataclass(frozen=True)
class Turn:
    """What a person did to start this turn. Nothing from an earlier turn is in it."""

    chat: Chat
    profile: Profile | None = None
    thread_of: Agent | None = None
    named: Sequence[Agent] = ()
    suggested_by: Agent | None = None
    model: str | None = None

    @property
    def chosen(self) -> list[Agent]:
        """A clicked suggestion is addressed to its own agent alone."""
        if self.suggested_by:
            return [self.suggested_by]
        return list({agent.id: agent for agent in (self.thread_of, *self.named) if agent}.values())

    @property
    def chosen_agent_ids(self) -> set[str]:
        return {agent.id for agent in self.chosen}


def is_armed(agent: Agent, turn: Turn) -> bool:
    """Write tools bind only when a person chose this agent."""
    return agent.id in turn.chosen_agent_ids


def is_eligible(agent: Agent, toolkit: Toolkit) -> bool:
    """An agent that was written around its tools would have to make things up without them."""
    return bool(toolkit.bound) or not agent.tools


def routing_for(eligible_agents: int) -> Routing:
    return "none" if eligible_agents == 0 else "direct" if eligible_agents == 1 else "triage"


def model_for(turn: Turn) -> str:
    """An agent brings its own model only to its own thread and its own suggestions."""
    preferences = (turn, turn.suggested_by, turn.thread_of, turn.chat, turn.profile)
    return next((p.model for p in preferences if p and p.model), catalog().cheapest())
