"""What must hold of the ledgers and budgets of all the projects together."""

from collections import Counter
from datetime import UTC, datetime
from decimal import Decimal
from functools import cached_property

MOST_UNSENT_AT_ONCE = 10


class Money:
    def __init__(self, world, kills):
        self.world, self.kills, self.done = world, kills, Counter()

    def unsettled(self):
        held = [api.read("usage", limit=1)["budget_held_usd"] for api in self.world.clients]
        running = [run for api in self.world.clients for run in api.all("runs", status="running")]
        return running + [f"{amount} USD is held" for amount in held if Decimal(amount)]

    def invariants(self):
        return [self.check_each_call_has_one_row, self.check_totals_and_budgets_agree_with_the_rows]

    @cached_property
    def ledgers(self):
        return {api: api.all("usage", **self.world.period) for api in self.world.clients}

    def check_each_call_has_one_row(self):
        rows, model = [row for ledger in self.ledgers.values() for row in ledger], self.world.model
        exact = Counter((row["input_tokens"], row["output_tokens"]) for row in rows if not row["estimated"])
        refused, estimated = exact.pop((0, 0), 0), sum(row["estimated"] for row in rows)
        assert max(exact.values()) == 1
        assert exact.keys() <= model.counted
        assert refused <= len(model.refused)
        # A call that was cut has an estimate. So has one that was killed between its hold and its request.
        cut = len(model.counted) - len(exact) + len(model.refused) - refused
        self.done.update(rows=len(rows), cut=cut, estimated=estimated)
        assert cut <= estimated <= cut + self.kills * MOST_UNSENT_AT_ONCE

    def check_totals_and_budgets_agree_with_the_rows(self):
        month = f"{datetime.now(UTC):%Y-%m}"
        for api, rows in self.ledgers.items():
            usage = api.read("usage", group_by="channel", **self.world.period)
            assert sum(group["calls"] for group in usage["items"]) == len(rows)
            assert Decimal(usage["cost_usd"]) == sum(Decimal(row["cost_usd"]) for row in rows)
            costs = (
                (row["cost_usd"], row["provider_cost_usd"]) for row in rows if row["at"].startswith(month)
            )
            assert Decimal(usage["budget_used_usd"]) == sum(max(map(Decimal, each)) for each in costs)
            assert Decimal(usage["budget_held_usd"]) == 0
