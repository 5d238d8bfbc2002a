"""Whether a request costs more as a chat or a project grows. Both sizes are timed in turn."""

import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import median
from typing import Any

from benchmarks import rig
from tests.rig.client import Api
from toolroll.domain.access import Caller, ProjectInput
from toolroll.domain.collections import AGENTS, AgentFields
from toolroll.records import access, revisions
from toolroll.storage import table


def compare(what: str, small: Callable[[], object], large: Callable[[], object], rounds: int) -> None:
    def timed(request: Callable[[], object]) -> float:
        started = time.perf_counter()
        request()
        return (time.perf_counter() - started) * 1000

    pairs = [(timed(small), timed(large)) for _ in range(rounds)]
    before, after = (median(pair[side] for pair in pairs) for side in (0, 1))
    print(f"{what}: {before:.1f} ms and {after:.1f} ms, ratio {after / before:.2f}")


def turn(api: Any, agent: str, chat: str | None = None) -> None:
    rig.timed_turn(
        api, "/v1/runs", json={"input": "Order 7?", "agents": [agent], "chat": chat, "stream": True}
    )


def project_of(url: str, agents: int, fields: dict[str, Any]) -> tuple[Any, str]:
    project = access.create_project(ProjectInput(name="Benchmark"))
    owner, given = Caller(project.id, "owner", "owner"), AgentFields(name="Desk", **fields)
    for _ in range(agents):
        table.commit(*revisions.writes(owner, AGENTS, None, agent := revisions.draft(owner, AGENTS, given)))
    return Api(url, project.api_key), agent.id


if __name__ == "__main__":
    with (
        rig.servers() as servers,
        tempfile.TemporaryDirectory() as scratch,
        rig.stack(servers, Path(scratch)) as (stack, _),
    ):
        (few, one), (many, other) = (project_of(stack.url, count, servers.agent) for count in (100, 10_000))
        compare(
            "read, of 100 and 10,000 agents",
            partial(few.read, f"agents/{one}"),
            partial(many.read, f"agents/{other}"),
            200,
        )
        compare("list", partial(few.read, "agents"), partial(many.read, "agents"), 100)
        compare("named run", partial(turn, few, one), partial(turn, many, other), 100)

        short, long = (partial(turn, few, one, few.create("chats")["id"]) for _ in range(2))
        for ask in [short] * 80 + [long] * 980:
            ask()
        compare("turns around 100 and 1,000 of a chat", short, long, 40)
