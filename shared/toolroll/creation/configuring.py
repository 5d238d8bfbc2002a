"""`configuring`: a description for the router and some starter prompts, where the agent has none."""

import json

from pydantic import BaseModel

from toolroll.creation.outcome import Outcome
from toolroll.domain import limits
from toolroll.domain.catalog import catalog
from toolroll.domain.collections import Agent
from toolroll.domain.creation import Generated
from toolroll.domain.parts import ModelMessage, Text
from toolroll.providers import calls
from toolroll.providers.meter import Meter
from toolroll.providers.protocol import Prompt

_INSTRUCTIONS = (
    "You are shown an AI agent. Reply with JSON only: `description`, one sentence on which requests it "
    "should get, and `suggestions`, three short questions that a person might start with. A suggestion "
    "never asks to change anything. Write in the language of the agent's instructions."
)


class _Answer(BaseModel):
    description: str
    suggestions: list[str]


def configure(agent: Agent, meter: Meter) -> Outcome:
    if agent.description and agent.suggestions:
        return Outcome("skipped")
    tools = [tool.model_dump(include={"type", "name", "description"}) for tool in agent.tools[:30]]
    shown = json.dumps(
        {"name": agent.name, "instructions": agent.instructions[:4000], "tools": tools}, ensure_ascii=False
    )
    prompt = Prompt(
        catalog().cheapest(),
        _INSTRUCTIONS,
        [ModelMessage("user", [Text(shown)])],
        purpose="configuring",
        max_output_tokens=2_000,
    )
    answer = calls.answer_as(_Answer, prompt, meter)
    suggestions = [each.strip()[:200] for each in answer.suggestions if each.strip()][:3]
    description = answer.description.strip()[: limits.DESCRIPTION_CHARS]
    return Outcome("done", {"generated": Generated(description=description, suggestions=suggestions)})
