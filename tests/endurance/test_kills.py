"""Twenty `kill -9` under mixed load."""

import random
import threading
import time
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from itertools import count

import httpx2

from tests.rig.client import eventually, ok
from tests.rig.dev_server import DevServer
from tests.rig.provider import call, say

KILLS = 20


class Load:
    """Each kind of work notes what the server acknowledged."""

    def __init__(self, api, tool):
        self.agent, self.sheet = api.agent(tool), api.upload("stock.csv", "item,units\nMug,1\n")
        self.plan = api.create("plans", channel="chat", agent=api.agent(), active=True, wait_seconds=0)["id"]
        self.edited = api.create("contacts")["id"]
        self.acknowledged, self._numbers = defaultdict(list), count()

    def create(self, api):
        return api.create("agents", tools=[{"type": "table", "name": "stock", "file": self.sheet}])["id"]

    def edit(self, api):
        return api.change("contacts", self.edited, notes=str(next(self._numbers)))["revision"]

    def upload(self, api):
        return api.upload("note.txt", text := f"Note {next(self._numbers)}"), text

    def run(self, api):
        return api.run(agents=[self.agent])

    def customer(self, api):
        message = {"contact": (who := str(next(self._numbers))), "message_id": "1", "text": who}
        return ok(api.post(f"/v1/channels/chat/{self.plan}", json=message))["chat"], who

    def keep_at(self, kind, api, stop):
        with suppress(httpx2.TransportError):
            while not stop.wait(0.05):
                self.acknowledged[kind].append(getattr(self, kind)(api))


def test_nothing_acknowledged_is_lost_no_agent_stays_preparing_and_no_chat_stays_locked(
    tmp_path, provider, provider_settings, http_tool
):
    provider.always = lambda r: (
        call("order", {"id": "7"}) if r.get("tools") and len(r["input"]) == 1 else say("Done.")
    )
    moments, kinds = random.Random(0), ["create", "edit", "upload", "run", "customer"]
    with DevServer(tmp_path / "data", **provider_settings, POWERTOOLS_LOG_LEVEL="ERROR") as dev:
        load = Load(dev.api, http_tool())
        for _ in range(KILLS):
            with ThreadPoolExecutor(len(kinds)) as pool:
                stop = threading.Event()
                workers = [pool.submit(load.keep_at, kind, dev.api, stop) for kind in kinds]
                time.sleep(moments.uniform(1, 3))
                dev.kill()
                stop.set()
            assert [worker.result() for worker in workers] == [None] * len(kinds)
            dev.restart()

        api, acknowledged = dev.api, load.acknowledged
        print({kind: len(each) for kind, each in acknowledged.items()})
        assert all(len(acknowledged[kind]) >= KILLS // 2 for kind in kinds)
        eventually(lambda: all(agent["status"] == "ready" for agent in api.all("agents", limit=200)), 120)
        eventually(lambda: not any(entry["in_progress"] for entry in api.all("inbox", limit=200)), 120)
        eventually(lambda: all(run["status"] != "running" for run in api.all("runs", limit=200)), 60)

        assert {agent["id"] for agent in api.all("agents")} >= set(acknowledged["create"])
        assert {entry["revision"] for entry in api.all(f"contacts/{load.edited}/history")} >= set(
            acknowledged["edit"]
        )
        assert all(api.download(file).text == text for file, text in acknowledged["upload"])
        assert all(api.read(f"runs/{run['id']}") == run for run in acknowledged["run"])
        for chat, text in acknowledged["customer"]:
            assert [(role, said if role == "user" else "") for role, said in api.said(chat)] == [
                ("user", text),
                ("assistant", ""),
            ]
        killed = [run for run in api.all("runs", user="owner") if run["status"] == "failed"]
        assert killed
        assert all(api.run(chat=run["chat"])["status"] == "completed" for run in killed)
