"""`web_search`, `code_interpreter` and `mcp`: the tools that the provider runs."""

from dataclasses import replace

import httpx2

from toolroll.domain.catalog import catalog
from toolroll.domain.parts import CodeSpec, McpSpec, WebSearchSpec
from toolroll.domain.problems import Failure
from toolroll.domain.tools import CodeInterpreter, Mcp, WebSearch
from toolroll.providers import media
from toolroll.storage import files, secrets
from toolroll.tools import credentials
from toolroll.tools.kinds import CompileContext, Hosted, ToolContext, Withhold


def _require_support(context: CompileContext) -> None:
    if not catalog().hosts_tools(context.model):
        raise Withhold("provider_unsupported", "This model, or its provider, does not run hosted tools.")


def web_search(entry: WebSearch, context: CompileContext) -> Hosted:
    _require_support(context)
    return Hosted(WebSearchSpec(entry.domains))


def code_interpreter(entry: CodeInterpreter, owner: str, context: CompileContext) -> Hosted:
    _require_support(context)

    def lend(id: str, tool_context: ToolContext) -> str:
        if not (found := files.read(owner, id)):
            raise Failure("not_ready", f"The code interpreter's file {id} has not been uploaded.")
        provider = catalog().provider_of(tool_context.model)
        return media.lend_file(provider, found[0].name, found[1], tool_context.deadline)

    for id in entry.files or []:
        if not (file := context.files.get(id)) or not file.content:
            raise Withhold("not_ready", f"The file {id} has not been uploaded.")
    return Hosted(
        CodeSpec(), lambda tool_context: CodeSpec([lend(id, tool_context) for id in entry.files or []])
    )


def mcp(entry: Mcp, context: CompileContext) -> Hosted:
    _require_support(context)
    spec = McpSpec(entry.name, entry.url, entry.allowed_tools)
    if not entry.secret:
        return Hosted(spec)
    sealed = credentials.for_url(context, entry.secret, httpx2.URL(entry.url))

    def complete(tool_context: ToolContext) -> McpSpec:
        value = secrets.unseal(context.project, sealed).strip()
        tool_context.record.hide(value)  # The model sees the server's answers before Toolroll does.
        return replace(spec, authorization=value)

    return Hosted(spec, complete)
