"""What one turn deep in a chat asks of AWS, counted from its requests, and what a month of them costs."""

import tempfile
from collections import Counter
from pathlib import Path
from typing import Any

from benchmarks import ordinary_turn, rig
from benchmarks.ordinary_turn import Conversation, Model
from tests.rig.capacity import Capacity
from tests.rig.client import eventually
from toolroll.local.stack import Stack

DEPTH = 100
WORKER_SECONDS = 0.05  # assumed, for each time that the reply function looks at a chat
# USD for one of each, in us-east-1 with no free tier. Storage is for a month, with recovery.
PRICES = {
    "GB-seconds": 0.0000133334,
    "invocations": 0.20 / 1e6,
    "gateway requests": 3.50 / 1e6,
    "write units": 0.625 / 1e6,
    "read units": 0.125 / 1e6,
    "bytes in the table": 0.45 / 1e9,
    "objects written": 5 / 1e6,
    "bytes in the bucket": 0.023 / 1e9,
    "queue requests": 0.50 / 1e6,
}


def count(stack: Stack, model: Model, turn: Conversation) -> dict[str, float]:
    """The chat's earlier turns take no time, and the counted one takes what it would in life."""
    model.seconds = 0
    for _ in range(DEPTH - 1):
        turn()
    eventually(lambda: stack.drivers.queue.is_empty, 300)
    used, dispatch, invoke = Counter[str](), stack.aws._dispatch, stack.lambdas.invoke

    def dispatched(service: str, method: str, url: str, headers: dict[str, str], body: bytes) -> Any:
        used["queue requests"] += service == "sqs"
        if (service, method) == ("s3", "PUT"):
            used.update({"objects written": 1, "bytes in the bucket": len(body)})
        return dispatch(service, method, url, headers, body)

    def invoked(function: str, event: Any) -> Any:
        used.update(["invocations", "queue requests"])  # Lambda receives the message.
        return invoke(function, event)

    model.seconds = ordinary_turn.SECONDS
    with (
        Capacity(stack.aws) as capacity,
        rig.patched(stack.aws, _dispatch=dispatched),
        rig.patched(stack.lambdas, invoke=invoked),
    ):
        turn()
        eventually(lambda: stack.drivers.queue.is_empty, 60)
    used["queue requests"] += bool(used["invocations"])  # and deletes it in the end
    seconds = ordinary_turn.SECONDS + used["invocations"] * WORKER_SECONDS
    used.update(["invocations", "gateway requests"])
    used["write units"], used["read units"] = capacity.total("written"), capacity.total("read")
    used["bytes in the table"] = capacity.total("grown")
    return {name: used[name] for name in PRICES} | {"GB-seconds": seconds}


if __name__ == "__main__":
    with (
        ordinary_turn.servers(model := Model()) as servers,
        tempfile.TemporaryDirectory() as scratch,
        rig.stack(servers, Path(scratch)) as (stack, api),
    ):
        agent = servers.agent_in(api)
        plan = ordinary_turn.widget_plan(api, agent, wait_seconds=0)
        counts = {
            "API": count(stack, model, ordinary_turn.by_api(api.key, agent)),
            "widget": count(stack, model, ordinary_turn.by_widget(plan)),
        }
    for way, used in counts.items():
        print(
            f"Turn {DEPTH} by the {way}: {sum(used[n] * PRICES[n] for n in PRICES) * 1e6:.0f} USD a million"
        )
        for name, price in PRICES.items():
            print(f"  {used[name]:>8g} {name:<20} {used[name] * price * 1e6:6.2f}")
