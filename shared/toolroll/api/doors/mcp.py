"""The MCP server's routes."""

from fastapi import Response

from toolroll.api.app import new_router
from toolroll.api.requests import CallerOf, PathId
from toolroll.domain.problems import Problem
from toolroll.runs import doors

router = new_router("doors")


@router.post("/mcp", response_class=Response)
def serve_mcp(caller: CallerOf) -> Response:
    """Every agent as a tool. A model does the choosing, so none is armed."""
    from toolroll.api.doors.mcp_server import Exchange  # Slow to import, and the other door does without it.

    return Exchange(caller, doors.offered(caller), chosen=False)


@router.post("/mcp/{agent}", response_class=Response)
def serve_mcp_agent(caller: CallerOf, agent: PathId) -> Response:
    """One agent as a tool. A person put it in the URL, so it is armed."""
    from toolroll.api.doors.mcp_server import Exchange

    return Exchange(caller, [doors.find(caller, agent, "agent")], chosen=True)


@router.get("/mcp", name="listen_to_mcp")
def listen(_: CallerOf) -> None:
    """Clients ask for a stream of notifications, and take a 405 to mean that there is none."""
    raise Problem(405, "This MCP server is stateless, and has nothing to announce.", "Use POST.")


@router.get("/mcp/{agent}")
def listen_to_mcp_agent(caller: CallerOf, agent: PathId) -> None:
    listen(caller)
