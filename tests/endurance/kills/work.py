"""What every kind of work has in common."""

import random
import threading
from collections import Counter
from dataclasses import dataclass, field
from datetime import UTC, datetime

import httpx2

from tests.endurance.kills.client import Persistent
from tests.endurance.kills.model import Model
from tests.endurance.kills.server import Server
from tests.rig.client import ok
from tests.rig.loopback import Shop


@dataclass
class World:
    server: Server
    model: Model
    shop: Shop  # for tools and webhooks
    help_site: Shop
    seed: int
    clients: list = field(default_factory=list)
    stopping: threading.Event = field(default_factory=threading.Event)
    period: dict = field(default_factory=lambda: {"from": str(datetime.now(UTC).date())})  # of the usage

    def new_project(self, name):
        with Persistent(self.server, self.server.admin_key) as admin:
            made = ok(admin.post("/v1/projects", json={"name": name, "monthly_budget_usd": 10_000}))
        self.clients.append(Persistent(self.server, made["api_key"], made["id"]))
        return self.clients[-1]

    def write_tool(self):
        url = f"{self.shop.url}/refunds/{{id}}"
        return {"type": "http", "name": "refund", "description": "Refunds.", "method": "POST", "url": url}

    def refunds(self):
        """How often the write tool was executed, by tag."""
        paths = (request.path for request in self.shop.received)
        return Counter(path.removeprefix("/refunds/") for path in paths if path.startswith("/refunds/"))


class Work:
    """In a project of its own, it takes steps between kills, and notes what was acknowledged.

    Afterwards `unsettled` names what is still going on, and each `check_` method is an invariant.
    """

    threads = 1
    pause = 0.05  # seconds between steps

    def __init__(self, world):
        self.world, self.api = world, world.new_project(name := type(self).__name__)
        self.chance, self.done = random.Random(f"{world.seed} {name}"), Counter()
        self.surprises = []

    def steps(self):
        """Methods, each as often as it should be chosen."""
        raise NotImplementedError

    def keep_going(self):
        while not self.world.stopping.wait(self.pause):
            step = self.chance.choice(self.steps())
            try:
                step()
                self.done[step.__name__] += 1
            except httpx2.TransportError:
                self.done["cut"] += 1
            except Exception as error:
                self.surprises.append(error)

    def unsettled(self):
        return []

    def check_every_request_was_answered_as_expected(self):
        if self.surprises:
            raise ExceptionGroup(f"The first of {len(self.surprises)}", self.surprises[:3])

    def invariants(self):
        return [getattr(self, name) for name in dir(self) if name.startswith("check_")]
