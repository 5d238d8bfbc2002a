"""Where the server's CPU time goes in the turn of `turn.py`, up to its first word and to its end."""

import tempfile
import time
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path
from statistics import median
from typing import Any

from botocore.client import BaseClient

from benchmarks import rig
from toolroll.providers import connection
from toolroll.tools import outbound

WARM_UP, TURNS = 20, 200
used = Counter[str]()  # microseconds


def timed(name: str, work: Callable[..., Any]) -> Callable[..., Any]:
    def call(*arguments: Any, **options: Any) -> Any:
        began = time.thread_time_ns()
        try:
            return work(*arguments, **options)
        finally:
            used[name] += (time.thread_time_ns() - began) // 1000

    return call


def so_far() -> Counter[str]:
    """This thread is the client, and is left out."""
    parts = Counter(used)
    parts["all else"] = (time.process_time_ns() - time.thread_time_ns()) // 1000 - parts.total()
    parts["all else"] += parts["the stand-in for AWS"]
    parts["boto3"] -= parts["the stand-in for AWS"]
    return parts


def turn(api: Any, agent: str) -> tuple[Counter[str], Counter[str]]:
    began, first = so_far(), None
    with api.stream(
        "POST", "/v1/runs", json={"input": "Order 7?", "agents": [agent], "stream": True}
    ) as sent:
        for chunk in sent.iter_bytes():
            first = first or (so_far() if b"word0" in chunk else None)
    assert first
    return first - began, so_far() - began


if __name__ == "__main__":
    events = connection.events

    def timed_events(*request: Any) -> Iterator[Any]:
        return iter(timed("HTTP with the provider", events(*request).__next__), None)

    with (
        rig.servers() as servers,
        tempfile.TemporaryDirectory() as scratch,
        rig.stack(servers, Path(scratch)) as (stack, api),
        rig.patched(BaseClient, _make_api_call=timed("boto3", BaseClient._make_api_call)),  # type: ignore[attr-defined]
        rig.patched(stack.aws, _dispatch=timed("the stand-in for AWS", stack.aws._dispatch)),
        rig.patched(outbound, fetch=timed("HTTP with the tool", outbound.fetch)),
        rig.patched(connection, events=timed_events),
    ):
        agent = servers.agent_in(api)
        turns = [turn(api, agent) for _ in range(WARM_UP + TURNS)][WARM_UP:]
    for name in turns[0][1]:
        first, whole = (median(each[side][name] for each in turns) / 1000 for side in (0, 1))
        print(f"{name}: {first:.1f} ms before the first word, {whole:.1f} ms in all")
