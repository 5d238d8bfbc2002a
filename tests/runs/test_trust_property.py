"""Whatever two projects do, in whatever order, the gate and consent hold and the preview tells the truth."""

import copy
import random

import pytest

from tests.rig.client import ok
from tests.rig.provider import names_of, say

SEARCH = {"type": "web_search"}


class World:
    """One agent and one recipient, and a model of their state that shares no code with Toolroll's."""

    def __init__(self, owner, guest, provider, seed):
        self.owner, self.guest, self.provider, self.random = owner, guest, provider, random.Random(seed)
        self.app, self.code = owner.create("apps", code="def act():\n    return 0")["id"], 0
        self.outcomes = set()
        self.create()

    def create(self):
        self.tools, self.instructions = [SEARCH, {"type": "plugin", "app": self.app}], "A"
        self.agent = self.owner.agent(*self.tools, instructions="A", suggestions=["Go"], description="D")
        self.published, self.pointer, self.alive, self.asked, self.consented = False, None, False, False, None

    def snapshot(self):
        writes = [tool for tool in self.tools if tool != SEARCH]
        return copy.deepcopy(
            (writes, self.code if any("app" in tool for tool in writes) else None)
        ), self.instructions

    def edit(self):
        http = {"type": "http", "name": "post", "description": "", "method": "POST"}
        choices = [
            {"type": "plugin", "app": self.app},
            http | {"url": f"https://{self.random.choice('ab')}.example/"},
        ]
        self.tools = self.random.sample([SEARCH, *choices], self.random.randint(1, 3))
        self.owner.change("agents", self.agent, tools=self.tools)

    def steer(self):
        self.instructions = self.random.choice("AB")
        self.owner.change("agents", self.agent, instructions=self.instructions)

    def recode(self):
        self.code = self.random.randint(0, 1)
        self.owner.change("apps", self.app, code=f"def act():\n    return {self.code}")

    def share(self):
        self.owner.share("agents", self.agent, self.guest)
        self.pointer, self.alive = "share", True

    def publish(self):
        ok(self.owner.post("/v1/marketplace", json={"agent": self.agent}))
        self.published = True

    def unpublish(self):
        assert self.owner.delete(f"/v1/marketplace/{self.agent}").is_success == self.published
        self.published, self.alive = False, self.pointer == "share"

    def install(self):
        assert self.guest.post(f"/v1/marketplace/{self.agent}/install").is_success == self.published
        if self.published:
            self.pointer, self.alive, self.asked = self.pointer or "install", True, True

    def consent(self):
        if self.alive:
            follow = self.random.random() < 0.3
            self.guest.consent(self.agent, follow_instructions=follow)
            self.consented = self.snapshot(), follow

    def withdraw_consent(self):
        assert self.guest.delete(f"/v1/agents/{self.agent}/consent").is_success == self.alive
        self.consented = None if self.alive else self.consented

    def revoke(self):
        who, path = self.random.choice([(self.owner, f"/shares/{self.guest.project}"), (self.guest, "")])
        assert who.delete(f"/v1/agents/{self.agent}{path}").is_success == bool(self.pointer)
        self.pointer, self.alive, self.asked, self.consented = None, False, False, None

    def delete(self):
        ok(self.owner.delete(f"/v1/agents/{self.agent}"))
        assert self.guest.get(f"/v1/agents/{self.agent}").status_code == (410 if self.pointer else 404)
        self.create()

    def run(self):
        who = self.random.choice([self.owner, self.guest, self.guest, self.guest])
        chosen, mine = self.random.random() < 0.75, who is self.owner
        roads = [{"input": "Hi", "agents": [self.agent]}, {"suggestion": {"agent": self.agent, "index": 0}}]
        request = self.random.choice(roads) if chosen else {"input": "Hi", "agent_mode": True}
        self.provider.requests.clear()
        preview, answer = who.post("/v1/runs/preview", json=request), who.post("/v1/runs", json=request)
        assert preview.status_code == answer.status_code
        assert answer.is_success == (mine or self.alive or not chosen)
        offered = [name for sent in self.provider.requests for name in names_of(sent)]

        then, follow = self.consented or (None, False)
        current = then is not None and (then[0] == self.snapshot()[0] if follow else then == self.snapshot())
        present = mine or (self.alive and (chosen or self.asked or self.consented))
        may_write = chosen and (mine or current)
        expected = [tool for tool in self.tools if present and (tool == SEARCH or may_write)]
        assert offered == [
            {"plugin": "act", "http": "post"}.get(tool["type"], "web_search") for tool in expected
        ]
        if answer.is_success:
            agents = preview.json()["agents"]
            assert [entry for agent in agents for entry in agent["bound"]] == expected
            assert [each for agent in agents for each in agent["withheld"]] == answer.json()["withheld"]
            self.outcomes |= {each["reason"] for each in answer.json()["withheld"]}
            self.outcomes |= {"wrote for a guest"} if not mine and set(offered) - {"web_search"} else set()


WEIGHTS = {
    "run": 12,
    "consent": 4,
    "share": 2,
    "publish": 2,
    "install": 2,
    "edit": 1,
    "steer": 1,
    "recode": 1,
}
WEIGHTS |= {"unpublish": 0.7, "withdraw_consent": 0.7, "revoke": 0.7, "delete": 0.3}


@pytest.mark.parametrize("seed", range(3))
def test_no_write_tool_reaches_the_provider_without_the_gate_and_a_current_consent(
    api, new_project, provider, seed
):
    provider.always = lambda _: say("Hi")
    world = World(api, new_project(), provider, seed)
    for step in world.random.choices(list(WEIGHTS), list(WEIGHTS.values()), k=200):
        getattr(world, step)()
    assert world.outcomes == {"gate_shut", "needs_consent", "wrote for a guest"}
