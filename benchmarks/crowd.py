"""1,000 conversations in one project, each with a turn under way at all times: the load on each key.

One process cannot answer them at life's pace, so every period is stretched, and rates are given for life's.
Each conversation keeps its own habit of allowance, as a Lambda process of its own would.

Usage: python -m benchmarks.crowd widget|api [CONVERSATIONS]
"""

import contextvars
import re
import resource
import sys
import tempfile
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from decimal import Decimal
from functools import partial
from pathlib import Path
from types import SimpleNamespace
from typing import Any

from benchmarks import ordinary_turn, rig
from benchmarks.ordinary_turn import Conversation, Model
from tests.rig.capacity import Capacity, Use
from tests.rig.client import Api, ok
from toolroll.domain import deadline, limits
from toolroll.domain.deadline import started
from toolroll.local.folder import read_private
from toolroll.runs import active_run
from toolroll.storage import budgets, queue, table

SLOWER = 25
ARRIVING_SECONDS = 12  # Lambda adds 1,000 processes in ten.
SECONDS = 20
STORAGE_SECONDS = 0.005  # Without it, hardly any race would be lost.
LIMITS = {"written": 1_000, "read": 3_000}  # a second, for an item and for a partition
_habits = contextvars.ContextVar[defaultdict[Any, Any]]("habits")


@contextmanager
def slow_motion(aws: Any) -> Iterator[None]:
    def sleep(seconds: float) -> None:
        time.sleep(seconds * SLOWER)

    periods = ["LEASE_SECONDS", "REPLY_SECONDS", "RUN_SECONDS", "BUDGET_WAIT_SECONDS"]
    retry_after, shared = queue.retry_after, defaultdict[Any, Any](budgets._Habit)
    with ExitStack() as patches:
        for target, changes in [
            (limits, {name: getattr(limits, name) * SLOWER for name in periods}),
            (active_run, {"_HEARTBEAT_SECONDS": active_run._HEARTBEAT_SECONDS * SLOWER}),
            (deadline, {"_CHECK_SECONDS": deadline._CHECK_SECONDS * SLOWER}),
            (table, {"time": SimpleNamespace(sleep=sleep)}),
            (queue, {"retry_after": lambda handle, seconds: retry_after(handle, seconds * SLOWER)}),
            (budgets, {"_habit": lambda payer: _habits.get(shared)[payer]}),
        ]:
            patches.enter_context(rig.patched(target, **changes))
        patches.enter_context(rig.slower_storage(aws, STORAGE_SECONDS * SLOWER))
        yield


def converse(turn: Conversation, arrives: float, leaves: float) -> list[float]:
    """When each turn began."""
    _habits.set(defaultdict(budgets._Habit))
    time.sleep(max(arrives - time.monotonic(), 0))
    began = []
    while time.monotonic() < leaves:
        began.append(time.monotonic())
        turn()
    return began


def crowd(stack: Any, conversation: Callable[[], Conversation], size: int) -> None:
    start = time.monotonic() + 5

    def second_of(at: float) -> int:
        return int((at - start) // SLOWER)

    with slow_motion(stack.aws), Capacity(stack.aws) as capacity:
        arrivals = [start + ARRIVING_SECONDS * SLOWER * number / size for number in range(size)]
        going = [started(partial(converse, conversation(), at, start + SECONDS * SLOWER)) for at in arrivals]
        began = Counter(second_of(at) for each in going for at in each.result())
    full = range(ARRIVING_SECONDS, SECONDS)
    print(f"{began.total()} turns; with all present, {sum(began[s] for s in full) / len(full):.0f} a second")
    by_second = defaultdict[int, list[Use]](list)
    for use in capacity.uses:
        by_second[second_of(use.at)].append(use)
    report(list(by_second.values()))


def report(seconds: list[list[Use]]) -> None:
    for what, limit in LIMITS.items():
        print(f"Units {what} in the busiest second (an item or a partition takes {limit:,}):")
        print(f"  the table: {max(sum(getattr(use, what) for use in uses) for uses in seconds):,}")
        print("  items:", _peaks(seconds, lambda use: use.sk and f"{use.pk} {use.sk}", what, 3))
        print("  partitions:", _peaks(seconds, lambda use: use.pk, what, 8))
    transacted = [
        [use._replace(written=1) for use in uses if "Transact" in use.operation] for uses in seconds
    ]
    print("Transactions on one item:", _peaks(transacted, lambda use: f"{use.pk} {use.sk}", "written", 4))


def _peaks(seconds: list[list[Use]], key_of: Callable[[Use], str | None], what: str, shown: int) -> str:
    """The most that any one key took in a second, for each kind of data."""
    peaks = Counter[str]()
    for uses in seconds:
        sums = Counter[str | None]()
        for use in uses:
            sums[key_of(use)] += getattr(use, what)
        for key, units in sums.items():
            if key:
                kind = re.split("[# ]", key)[0]
                peaks[kind] = max(peaks[kind], units)
    return ", ".join(f"{kind} {units:,}" for kind, units in peaks.most_common(shown))


def require_an_exact_budget(api: Any) -> None:
    usage, rows = api.read("usage"), api.all("usage")
    spent = sum(max(Decimal(row["cost_usd"]), Decimal(row["provider_cost_usd"])) for row in rows)
    if (Decimal(usage["budget_used_usd"]), usage["budget_held_usd"]) != (spent, "0"):
        raise RuntimeError(f"The ledger has {spent}, and the budget {usage | {'items': []}}")
    print(f"The budget counts exactly the {spent} USD of the ledger's {len(rows):,} rows, and holds nothing.")


if __name__ == "__main__":
    way, size = sys.argv[1], int(sys.argv[2]) if sys.argv[2:] else 1_000
    sys.setswitchinterval(1)  # Or thousands of waiting threads spend both cores on asking for their turn.
    resource.setrlimit(resource.RLIMIT_NOFILE, (most := resource.getrlimit(resource.RLIMIT_NOFILE)[1], most))
    with (
        ordinary_turn.servers(model := Model()) as servers,
        tempfile.TemporaryDirectory() as scratch,
        rig.stack(servers, Path(scratch)) as (stack, api),
    ):
        keys = read_private(Path(scratch) / "credentials.json")
        with Api(stack.url, keys["admin_key"]) as admin:
            ok(admin.patch(f"/v1/projects/{keys['project']}", json={"monthly_budget_usd": "1000"}))
        agent = servers.agent_in(api)
        plan = ordinary_turn.widget_plan(api, agent, wait_seconds=1)
        ways = {
            "api": partial(ordinary_turn.by_api, api.key, agent),
            "widget": partial(ordinary_turn.by_widget, plan),
        }
        model.seconds = (ordinary_turn.SECONDS - 0.1) * SLOWER
        crowd(stack, ways[way], size)
        require_an_exact_budget(api)
