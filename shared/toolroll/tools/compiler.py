"""The tool compiler: it walks an agent's list in order, and each entry is bound or withheld with a reason."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import assert_never

from toolroll.domain import limits
from toolroll.domain.base import unique_name
from toolroll.domain.collections import Agent
from toolroll.domain.runs import Withheld
from toolroll.domain.tools import (
    ESCALATE,
    HANG_UP,
    CodeInterpreter,
    FileSearch,
    Http,
    ImageGeneration,
    Mcp,
    Plugin,
    Table,
    ToolEntry,
    Vps,
    WebSearch,
)
from toolroll.tools import file_search, hosted, http, image, mcp
from toolroll.tools.kinds import CompileContext, Function, Tool, Withhold


@dataclass(frozen=True)
class Toolkit:
    bound: list[ToolEntry] = field(default_factory=list)
    withheld: list[Withheld] = field(default_factory=list)
    tools: list[Tool] = field(default_factory=list)


def compile_tools(
    agent: Agent, context: CompileContext, *, armed: bool, consented: bool, added: Sequence[Function] = ()
) -> Toolkit:
    toolkit = Toolkit()
    names = {name for entry in agent.tools for name in entry.function_names()} | {tool.name for tool in added}
    names |= {ESCALATE, HANG_UP}
    for entry in agent.tools:
        try:
            if entry.needs_gate and not armed:
                raise Withhold(
                    "gate_shut", "Nobody chose this agent. Name it, write in its thread, or arm its plan."
                )
            if entry.needs_gate and not consented:
                raise Withhold(
                    "needs_consent", f"An owner must first consent, at /v1/agents/{agent.id}/consent."
                )
            tools = _compile(entry, agent, context)
            if len(toolkit.tools) + len(tools) + len(added) > limits.TOOLS:
                raise Withhold("provider_unsupported", f"A model can be offered only {limits.TOOLS} tools.")
            unclaimed = isinstance(entry, Plugin | Mcp)
            toolkit.tools.extend([_renamed(tool, names) for tool in tools] if unclaimed else tools)
            toolkit.bound.append(entry)
        except Withhold as why:
            # Every run stores this, and a server's definitions can be most of a document.
            brief = entry.having(None) if isinstance(entry, Mcp) else entry
            toolkit.withheld.append(Withheld(agent=agent.id, tool=brief, reason=why.reason, detail=str(why)))
    toolkit.tools.extend(added)
    return toolkit


def _compile(entry: ToolEntry, agent: Agent, context: CompileContext) -> list[Tool]:
    """The larger types are loaded by the first agent that has one."""
    match entry:
        case WebSearch():
            return [hosted.web_search(entry, context)]
        case FileSearch():
            return [file_search.build(entry, agent, context)]
        case Table():
            from toolroll.tools import table

            return [table.build(entry, agent, context)]
        case CodeInterpreter():
            return [hosted.code_interpreter(entry, agent.owner, context)]
        case ImageGeneration():
            return [image.build(entry)]
        case Mcp():
            return mcp.build(entry, agent.id, context)
        case Http():
            return [http.build(entry, context)]
        case Plugin():
            from toolroll.tools import plugin

            return plugin.build(entry, context)
        case Vps():
            from toolroll.tools import vps

            return vps.build(entry, context)
        case _:
            assert_never(entry)


def _renamed(tool: Tool, taken: set[str]) -> Tool:
    """An app or a server chooses its own names, so their clashes are settled here and not on save."""
    if isinstance(tool, Function):
        tool = replace(tool, name=unique_name(tool.name, taken))
        taken.add(tool.name)
    return tool
