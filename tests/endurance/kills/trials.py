"""Checks, and trials of an agent that has a write tool."""

from decimal import Decimal

from tests.endurance.kills.model import new_tag
from tests.endurance.kills.work import Work
from tests.rig.client import ok

CHECKS, REPEAT = 4, 2


class Trials(Work):
    pause = 0.5

    def __init__(self, world):
        super().__init__(world)
        self.agent, self.checks, self.trials = self.api.agent(world.write_tool()), {}, {}
        for _ in range(CHECKS):
            self.write_check()

    def steps(self):
        return [self.write_check, self.start, self.start]

    def write_check(self):
        tag, should_pass = new_tag(), self.chance.random() < 0.7
        expect = {"calls": ["refund"], "says" if should_pass else "never_says": [tag]}
        id = self.api.check(self.agent, f"[call refund id={tag}]", results={"refund": "Done."}, expect=expect)
        self.checks[id] = tag, "passed" if should_pass else "failed"

    def start(self):
        """Once the last has ended, so that they cannot crowd out all other work."""
        if self.trials and self.api.read(f"trials/{[*self.trials][-1]}", items=False)["status"] == "running":
            return
        checks = self.chance.sample([*self.checks], CHECKS)
        given = {"agent": self.agent, "checks": checks, "repeat": REPEAT}
        self.trials[ok(self.api.post("/v1/trials", json=given), 202)["id"]] = checks

    def unsettled(self):
        return [trial for trial in self.api.all("trials") if trial["status"] == "running"]

    def check_each_check_and_trial_was_made_once(self):
        assert sorted(each["id"] for each in self.api.all("checks")) == sorted(self.checks)
        assert sorted(each["id"] for each in self.api.all("trials")) == sorted(self.trials)

    def check_each_trial_gave_each_check_its_verdict_once(self):
        for id, checks in self.trials.items():
            trial, expected = self.api.read(f"trials/{id}"), {each: self.checks[each][1] for each in checks}
            assert (trial["status"], trial["done"]) == ("completed", CHECKS), trial
            assert {item["check"]: item["status"] for item in trial["items"]} == expected
            assert {item["attempts"] for item in trial["items"]} == {REPEAT}
            assert trial["passed"] == [*expected.values()].count("passed")

    def check_no_write_was_executed(self):
        assert not self.world.refunds().keys() & {tag for tag, _ in self.checks.values()}

    def check_trials_cost_what_the_ledger_says(self):
        rows = [row for row in self.api.all("usage", **self.world.period) if row["channel"] == "trial"]
        costs = (Decimal(trial["cost_usd"]) for trial in self.api.all("trials"))
        assert sum(costs) == sum(Decimal(row["cost_usd"]) for row in rows)
