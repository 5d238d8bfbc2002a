"""The storage round trips before a turn's first word, and that word's time if each takes 5 ms longer."""

import tempfile
from pathlib import Path
from statistics import median
from typing import Any

from benchmarks import rig
from benchmarks.ordinary_turn import widget_plan
from tests.rig.customers import SITE

TURNS, ADDED_MS, COUNTING_MS = 60, 5, 100


def measure(stack: Any, api: Any, what: str, path: str, **request: Any) -> None:
    """Trips are counted by making each so slow that only those in sequence add to the time."""
    first = dict[int, list[float]]()
    for number in range(TURNS):
        for added in (0, ADDED_MS, COUNTING_MS)[: 3 if number < 7 else 2]:
            with rig.slower_storage(stack.aws, added / 1000):
                first.setdefault(added, []).append(
                    rig.timed_turn(api, path, b"word199", **request).first_token
                )
    plain, slower, slowest = map(median, first.values())
    trips = round((slowest - plain) / COUNTING_MS)
    print(
        f"{what}: {trips} round trips; {plain:.0f} ms, or {slower:.0f} with {ADDED_MS} ms added to each call"
    )


if __name__ == "__main__":
    with (
        rig.servers() as servers,
        tempfile.TemporaryDirectory() as scratch,
        rig.stack(servers, Path(scratch)) as (stack, api),
    ):
        agent = servers.agent_in(api)
        chat = api.create("chats")["id"]
        widget = f"/v1/channels/widget/{widget_plan(api, agent, wait_seconds=0)}"
        for what, question in {"with no tool": rig.NO_TOOL, "after a tool call": "Order 7?"}.items():
            asked = {"input": question, "agents": [agent], "chat": chat, "stream": True}
            measure(stack, api, f"API, {what}", "/v1/runs", json=asked)
            measure(stack, api, f"widget, {what}", widget, json={"text": question}, headers={"Origin": SITE})
