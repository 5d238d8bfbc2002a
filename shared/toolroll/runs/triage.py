"""Triage: a router with no tools of its own, which hands the turn to one of several agents."""

import re
from collections.abc import Sequence
from itertools import count

from anyascii import anyascii

from toolroll.documents.collections import Agent
from toolroll.tools.kinds import Json

INSTRUCTIONS = (
    "You pass the user's latest message to the agent that is best placed to handle it. "
    "Call exactly one transfer function and write nothing. Answer yourself only if no agent fits."
)
_NAME_CHARS = 55  # With the prefix, the provider's limit of 64.


def transfer_names(agents: Sequence[Agent]) -> list[str]:
    names: list[str] = []
    for agent in agents:
        stem = re.sub(r"[^A-Za-z0-9_-]+", "_", anyascii(agent.name)).strip("_") or "agent"
        endings = ("" if n == 1 else f"_{n}" for n in count(1))
        spellings = (f"transfer_{stem[: _NAME_CHARS - len(ending)]}{ending}" for ending in endings)
        names.append(next(name for name in spellings if name not in names))
    return names


def transfer_spec(name: str, agent: Agent) -> Json:
    about = agent.description or agent.instructions[:300]
    return {
        "type": "function",
        "name": name,
        "description": f'Hand the conversation to the agent "{agent.name}". {about}'.strip(),
        "parameters": {"type": "object", "properties": {}, "additionalProperties": False},
        "strict": False,
    }
