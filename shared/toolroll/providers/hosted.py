"""Tools that the provider runs itself, which only the Responses API has."""

import json

from toolroll.domain import limits
from toolroll.domain.base import cut
from toolroll.domain.parts import CodeSpec, HostedSpec, Json, McpSpec, WebSearchSpec
from toolroll.domain.runs import ToolCall, parse_arguments

# What to ask the provider to include in its report of each kind.
INCLUDE = {
    "web_search": "web_search_call.action.sources",
    "code_interpreter": "code_interpreter_call.outputs",
}


def as_tool(spec: HostedSpec) -> Json:
    match spec:
        case WebSearchSpec(domains):
            return {"type": "web_search"} | ({"filters": {"allowed_domains": domains}} if domains else {})
        case CodeSpec(files):
            container = {"type": "auto"} | ({"file_ids": files} if files else {})
            return {"type": "code_interpreter", "container": container}
        case McpSpec():
            optional = {"allowed_tools": spec.allowed_tools, "authorization": spec.authorization}
            server = {"server_label": spec.name, "server_url": spec.url, "require_approval": "never"}
            return {"type": "mcp", **server} | {name: value for name, value in optional.items() if value}


def as_tool_call(item: Json) -> ToolCall | None:
    """The same shape as a function's call, so that clients handle one kind."""
    arguments: Json | str
    match item["type"]:
        case "web_search_call":
            tool, arguments = "web_search", {k: v for k, v in (item.get("action") or {}).items() if v}
            output = "\n".join(source["url"] for source in arguments.pop("sources", []) if "url" in source)
        case "code_interpreter_call":
            tool, arguments = "code_interpreter", {"code": item.get("code") or ""}
            output = "\n".join(each.get("logs", "(an image)") for each in item.get("outputs") or [])
        case "mcp_call":
            tool, arguments = (
                f"{item['server_label']}.{item['name']}",
                parse_arguments(item.get("arguments") or ""),
            )
            output = _error(item) or item.get("output") or ""
        case "mcp_list_tools":
            tool, arguments = f"{item['server_label']}.list_tools", {}
            output = _error(item) or ", ".join(each["name"] for each in item.get("tools") or [])
        case _:
            return None
    # Well past the cut that is made once secrets are redacted.
    output = cut(output, limits.TOOL_OUTPUT_BYTES + 4 * limits.SECRET_CHARS) or str(
        item.get("status", "completed")
    )
    return ToolCall(call_id=item["id"], tool=tool, arguments=arguments, output=output)


def billed_as(item: Json) -> tuple[str, str] | None:
    """The kind of use, and what is charged once: a container, however much code runs in it."""
    if item["type"] == "mcp_list_tools":
        return None
    return item["type"].removesuffix("_call"), item.get("container_id") or item["id"]


def result_bytes(item: Json) -> int:
    """How much the tool gave the model to read. A search's pages are never shown, so they count as none."""
    results = [item[name] for name in ("output", "outputs", "tools") if item.get(name)]
    return sum(len(json.dumps(each, ensure_ascii=False).encode()) for each in results)


def notes(items: list[Json], kind: str) -> list[Json]:
    parts = [part for item in items if isinstance(item.get("content"), list) for part in item["content"]]
    return [note for part in parts for note in part.get("annotations") or [] if note["type"] == kind]


def _error(item: Json) -> str:
    error = item.get("error")
    return (
        f"Error: {error if isinstance(error, str) else json.dumps(error, ensure_ascii=False)}"
        if error
        else ""
    )
