"""`web_search`, `code_interpreter` and `mcp`: the tools that the provider runs."""

import httpx2

from toolroll.domain.problems import Failure
from toolroll.domain.tools import CodeInterpreter, Mcp, WebSearch
from toolroll.providers import media
from toolroll.settings import settings
from toolroll.storage import files, secrets
from toolroll.tools import credentials
from toolroll.tools.kinds import CompileContext, Hosted, Json, ToolContext, Withhold


def require_provider() -> None:
    if not settings().provider_hosts_tools:
        raise Withhold("provider_unsupported", "This model provider does not run hosted tools.")


def _require_support(context: CompileContext) -> None:
    require_provider()
    if context.spoken:
        raise Withhold("provider_unsupported", "A spoken turn cannot use hosted tools.")


def web_search(entry: WebSearch, context: CompileContext) -> Hosted:
    _require_support(context)
    return Hosted(
        {"type": "web_search"} | ({"filters": {"allowed_domains": entry.domains}} if entry.domains else {})
    )


def code_interpreter(entry: CodeInterpreter, owner: str, context: CompileContext) -> Hosted:
    _require_support(context)

    def lend(id: str, tool_context: ToolContext) -> str:
        if not (found := files.read(owner, id)):
            raise Failure("not_ready", f"The code interpreter's file {id} has not been uploaded.")
        return media.lend_file(found[0].name, found[1], tool_context.deadline)

    def complete(tool_context: ToolContext) -> Json:
        return {
            "container": {"type": "auto", "file_ids": [lend(id, tool_context) for id in entry.files or []]}
        }

    for id in entry.files or []:
        if not (file := context.files.get(id)) or not file.content:
            raise Withhold("not_ready", f"The file {id} has not been uploaded.")
    return Hosted(
        {"type": "code_interpreter", "container": {"type": "auto"}}, complete if entry.files else None
    )


def mcp(entry: Mcp, context: CompileContext) -> Hosted:
    _require_support(context)
    spec: Json = {
        "type": "mcp",
        "server_label": entry.name,
        "server_url": entry.url,
        "require_approval": "never",
    }
    if entry.allowed_tools is not None:
        spec["allowed_tools"] = entry.allowed_tools
    if not entry.secret:
        return Hosted(spec)
    sealed = credentials.for_url(context, entry.secret, httpx2.URL(entry.url))

    def complete(tool_context: ToolContext) -> Json:
        value = secrets.unseal(context.project, sealed).strip()
        tool_context.record.hide(value)  # The model sees the server's answers before Toolroll does.
        return {"authorization": value}

    return Hosted(spec, complete)
