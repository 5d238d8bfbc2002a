"""Customers who are erased while the agent, the assistant and a trial are still busy with their words."""

import subprocess
import time
import uuid
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import httpx2

from tests.endurance.kills.customers import BOSS, letter
from tests.endurance.kills.model import new_tag, tags_in
from tests.endurance.kills.work import Work
from tests.rig.client import ok


class Erasure(Work):
    pause = 0.3

    def __init__(self, world):
        super().__init__(world)
        self.agent = self.api.agent()
        fields = {"active": True, "wait_seconds": 0, "escalate_to": BOSS}
        self.plan = self.api.create("plans", channel="email", agent=self.agent, **fields)
        self.erased, self.kept = [], []

    def steps(self):
        return [self.erase] * 4 + [self.keep]

    def keep(self):
        self.kept.append(self._write()[1][0])

    def erase(self):
        entry, words = self._write()
        uses = [self._ask_the_assistant, self._ask_the_assistant, self._replay, self._make_a_check]
        with ThreadPoolExecutor() as pool:
            using = [pool.submit(use, entry["id"]) for use in self.chance.sample(uses, 2)]
            time.sleep(self.chance.uniform(0, 0.6))
            self.api.remove(f"contacts/{entry['contact']}?erase=true")
            self.erased += words
        for each in using:
            each.result()

    def _write(self):
        address, tag, attached = f"{uuid.uuid4().hex}@example.com", new_tag(), new_tag()
        cue = self.chance.choice(["", "[unknown]", "[call ask_for_a_person]"])
        mail = letter(f"{tag} {cue}", address, attached=attached)
        ok(self.api.post("/_local/mail", params={"to": self.plan["address"]}, content=bytes(mail)), 202)
        [contact] = self.api.all("contacts", q=address)
        [entry] = self.api.all("inbox", contact=contact["id"])
        return entry, [tag, attached, address]

    def _ask_the_assistant(self, chat):
        own = self.api.create("chats", assistant=True)["id"]
        request = {"chat": own, "input": f"[call list_messages chat={chat}]"}
        with suppress(httpx2.TransportError):
            ok(self.api.post("/v1/runs", json=request, extensions={"once": True}))

    def _replay(self, _):
        response = self.api.post("/v1/trials", json={"agent": self.agent, "checks": [], "replay": 1})
        assert response.status_code < 500, response.text

    def _make_a_check(self, chat):
        response = self.api.post("/v1/checks", json={"chat": chat})
        assert response.status_code < 500, response.text

    def unsettled(self):
        trials = [trial for trial in self.api.all("trials") if trial["status"] == "running"]
        return trials + [entry for entry in self.api.all("inbox") if entry["in_progress"]]

    def check_no_route_shows_erased_words_and_the_others_are_kept(self):
        lists = {
            name: self.api.all(name)
            for name in ("contacts", "chats", "inbox", "runs", "files", "checks", "trials")
        }
        paths = ["gaps", *(f"chats/{chat['id']}/messages" for chat in lists["chats"])]
        paths += [f"runs/{run['id']}/trace" for run in lists["runs"]]
        paths += [f"trials/{trial['id']}" for trial in lists["trials"]]
        shown = {path: self.api.get(f"/v1/{path}").text for path in paths}
        shown |= {f"{name}/{each['id']}": str(each) for name, items in lists.items() for each in items}
        assert not {where: text for where, text in shown.items() if any(word in text for word in self.erased)}
        assert set(self.kept) <= set(tags_in("".join(shown.values())))

    def check_no_file_of_the_data_folder_has_erased_words(self):
        """The outbox stands for the world outside, which a mail that was on its way can still reach."""
        command = ["grep", "-raoF", "--exclude-dir=outbox", "-f", "-", self.world.server.data]
        found = subprocess.run(command, input="\n".join(self.erased), capture_output=True, text=True)
        assert found.returncode == 1, found.stdout + found.stderr
