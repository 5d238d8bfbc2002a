"""The tool compiler: it walks an agent's list in order, and each entry is bound or withheld with a reason."""

from dataclasses import dataclass, field
from typing import assert_never

from toolroll.documents.collections import Agent
from toolroll.documents.runs import Withheld
from toolroll.documents.tools import Http, ToolEntry, WebSearch
from toolroll.tools import http, web_search
from toolroll.tools.kinds import Context, Tool, Withhold


@dataclass(frozen=True)
class Toolkit:
    bound: list[ToolEntry] = field(default_factory=list)
    withheld: list[Withheld] = field(default_factory=list)
    tools: list[Tool] = field(default_factory=list)


def compile_tools(agent: Agent, armed: bool, context: Context) -> Toolkit:
    toolkit = Toolkit()
    for entry in agent.tools:
        try:
            if entry.needs_gate and not armed:
                raise Withhold("gate_shut", "Nobody chose this agent. Name it, or write in its own thread.")
            toolkit.tools.extend(_compile(entry, context))
            toolkit.bound.append(entry)
        except Withhold as why:
            toolkit.withheld.append(Withheld(agent=agent.id, tool=entry, reason=why.reason, detail=str(why)))
    return toolkit


def _compile(entry: ToolEntry, context: Context) -> list[Tool]:
    match entry:
        case WebSearch():
            return [web_search.build(entry)]
        case Http():
            return [http.build(entry, context)]
        case _:
            assert_never(entry)
