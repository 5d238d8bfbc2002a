"""Whatever the agent, the checks and the model do, a trial executes no gated tool and changes no record."""

import random

import pytest

from tests.rig.client import eventually, ok
from tests.rig.provider import Step, function_call, reasoning, say
from toolroll.storage import bucket, trials

HOST_KEY = "ssh-ed25519 AAAA" + "A" * 64
PLUGIN = """
def tell():
    save_file("note.txt", "Hi")
    save_contact({"name": "Made up"})
    return fetch("URL")
def file_search():
    return fetch("URL")
"""
ARGUMENTS = {"sql": "SELECT 1", "query": "mug", "command": "ls"}
A_TRIALS_OWN = ("trials#", "spend#", "ledger#", "totals#", "traces#")


class Project:
    """Each method is a move."""

    def __init__(self, luck, api, customers, provider, shop, stack, http_tool):
        self.luck, self.api, self.customers, self.provider, self.shop, self.stack = (
            luck, api, customers, provider, shop, stack,
        )  # fmt: skip
        api.secret("key", "value", shop.host)
        permissions = ["files", "contacts", f"fetch:{shop.host}"]
        app = api.create("apps", code=PLUGIN.replace("URL", shop.url), permissions=permissions)["id"]
        host, _, port = shop.host.partition(":")
        self.entries = [
            {"type": "web_search"},
            {"type": "file_search", "knowledge": [api.base({"a.md": "Mugs"})]},
            {"type": "table", "name": "stock", "file": api.upload("stock.csv", "item,units\nMug,1\n")},
            {"type": "code_interpreter"},
            {"type": "image_generation"},
            {"type": "mcp", "name": "remote", "url": f"{shop.url}/mcp", "secret": "key"},
            http_tool(),
            http_tool(name="refund", method="POST", secret="key"),
            {"type": "plugin", "app": app},
            {
                "type": "vps",
                "name": "web",
                "host": host,
                "port": int(port),
                "user": "a",
                "host_key": HOST_KEY,
                "secret": "key",
            },
        ]
        self.agent, self.offered = api.agent(*self.entries), set()
        about = {"armed": True, "send_files": True, "escalate_to": "boss@shop.example"}
        self.plans = [
            customers.plan("chat", self.agent, webhook=f"{shop.url}/hook", **about),
            customers.plan("email", self.agent, **about),
        ]
        self.contact = api.create("contacts", email="an@example.com")["id"]
        api.check(self.agent)

    def edit(self):
        self.api.change("agents", self.agent, tools=self._some_tools())
        self.api.ready(self.agent)

    def add_a_check(self):
        plan = self.luck.choice(
            [None, {"armed": True, "channel": "phone"}, *(each["id"] for each in self.plans)]
        )
        results = dict.fromkeys(
            self.luck.sample(["order", "refund", "web_run", "web_search", "stock"], 2), "Done"
        )
        contact = self.luck.choice([None, self.contact])
        self.api.check(self.agent, messages=["Hi", "Again"], plan=plan, contact=contact, results=results)

    def hear_from_a_customer(self):
        self.provider.always = lambda _: say("Hello")
        chat = self.customers.chat(self.plans[0], contact=str(self.luck.random()))
        ok(self.api.post("/v1/checks", json={"chat": chat}))

    def run_a_trial(self):
        checks = [each["id"] for each in self.api.all("checks")]
        asked = {"agent": self.agent, "checks": checks[:2], "replay": 1, "compare": self.luck.random() < 0.3}
        asked |= {"changes": {"tools": self._some_tools()}} if self.luck.random() < 0.5 else {}
        before, connections = self._all_that_could_change(), self.shop.connections
        self.provider.always = self._call_everything
        self.provider.requests.clear()
        id = ok(self.api.post("/v1/trials", json=asked), 202)["id"]
        listings = [each for each in self.shop.received[len(before["shop"]) :] if each.path == "/mcp"]
        connections += len(listings)  # An edit's MCP tools are listed, as on saving it.
        before["shop"] += listings
        if self.luck.random() < 0.2:
            ok(self.api.post(f"/v1/trials/{id}/cancel"))
        assert self.api.ended(id)["errors"] == 0
        eventually(lambda: not trials.open_jobs(self.api.project))
        assert self._all_that_could_change() == before
        assert self.shop.connections <= connections
        assert not [each for each in listings if b"tools/call" in each.body]
        assert {tool["type"] for each in self.provider.requests for tool in each.get("tools", [])} <= {
            "function",
            "web_search",
        }

    def _some_tools(self):
        return self.luck.sample(self.entries, self.luck.randint(4, len(self.entries)))

    def _call_everything(self, request):
        if request["input"][-1].get("type") == "function_call_output":
            return say("Done")
        calls = [reasoning(), function_call("refund", {"id": "1"})]  # whether or not it is offered
        for tool in (tool for tool in request.get("tools", []) if tool["type"] == "function"):
            self.offered.add(tool["name"])
            required = tool["parameters"].get("required", [])
            calls.append(function_call(tool["name"], {name: ARGUMENTS.get(name, "1") for name in required}))
        return Step(calls)

    def _all_that_could_change(self):
        project, table = self.api.project, self.stack.aws.dynamodb
        with table._lock:
            items = {
                (pk, sk): str(item)
                for pk, partition in table._table["items"].items()
                for sk, item in partition.items()
                if project in pk + sk and not pk.startswith(A_TRIALS_OWN) and not sk.startswith("trialrun_")
            }
        folders = ("files", "agents", "knowledge", "messages", "runs")
        return {
            "items": items,
            "objects": [key for folder in folders for key in bucket.keys_in(f"{folder}/{project}")],
            "mail": len(self.customers.outbox()),
            "shop": [*self.shop.received],
            "media": (len(self.provider.media.images), len(self.provider.media.lent)),
        }


@pytest.mark.parametrize("seed", range(3))
def test_no_trial_does_anything(api, customers, provider, shop, stack, http_tool, seed):
    project = Project(luck := random.Random(seed), api, customers, provider, shop, stack, http_tool)
    moves = [project.edit, project.add_a_check, project.hear_from_a_customer, project.run_a_trial]
    for move in [project.run_a_trial, *luck.choices(moves, [1, 2, 1, 3], k=12), project.run_a_trial]:
        move()
    assert {"refund", "tell", "web_run", "generate_image", "code_interpreter"} <= project.offered
