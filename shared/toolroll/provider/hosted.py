"""Tools that the provider runs itself, read from the output items that report them."""

from typing import Any

from toolroll.documents.runs import ToolCall


def as_tool_call(item: dict[str, Any]) -> ToolCall | None:
    """The same shape as a function's call, so that clients handle one kind."""
    match item["type"]:
        case "web_search_call":
            action = {name: value for name, value in (item.get("action") or {}).items() if value}
            sources = [source["url"] for source in action.pop("sources", []) if "url" in source]
            output = "\n".join(sources) or str(item.get("status", "completed"))
            return ToolCall(call_id=item["id"], tool="web_search", arguments=action, output=output)
    return None
