"""The team's own runs: with a write tool or attachments, repeated under one key, streamed and resumed."""

import json
import time
import uuid
from collections import Counter, deque
from contextlib import suppress
from dataclasses import dataclass, field

import httpx2

from tests.endurance.kills.model import UNREAD, new_tag
from tests.endurance.kills.work import Work
from tests.rig.client import ok
from toolroll.domain.limits import LEASE_SECONDS

ENDS = ("completed", "failed")


@dataclass
class Asked:
    tag: str
    request: dict
    attached: str | None = None
    key: str = field(default_factory=lambda: uuid.uuid4().hex)
    events: list = field(default_factory=list)
    run: dict | None = None  # as it was acknowledged
    was_cut: bool = False


class Runs(Work):
    threads = 2

    def __init__(self, world):
        super().__init__(world)
        self.agent, self.asked = self.api.agent(world.write_tool()), []
        self.free_chats, self.cut = deque(), deque()

    def steps(self):
        return [self.write, self.stream, self.attach, self.repeat, self.take_up, self.take_up]

    def write(self):
        self._begin(tag := new_tag(), f"[call refund id={tag}]")

    def stream(self):
        self._begin(tag := new_tag(), self.chance.choice([tag, f"[call refund id={tag}]"]), stream=True)

    def attach(self):
        file = self.api.upload("invoice.txt", attached := new_tag())
        self._begin(tag := new_tag(), tag, attached, files=[file])

    def repeat(self):
        if ended := [each for each in self.asked[-50:] if each.run and not each.events]:
            assert self._post(asked := self.chance.choice(ended)) == asked.run

    def take_up(self):
        """Sooner, it would only wait for the dead run's lease to lapse."""
        if self.cut and self.cut[0][0] < time.monotonic():
            self._carry_on(self.cut.popleft()[1])

    def _begin(self, tag, text, attached=None, **request):
        if self.chance.random() < 0.6:
            with suppress(IndexError):
                request["chat"] = self.free_chats.pop()
        self.asked.append(asked := Asked(tag, {"input": text, "agents": [self.agent]} | request, attached))
        self._carry_on(asked)

    def _carry_on(self, asked):
        try:
            while not asked.run:
                asked.run = self._listen(asked) if asked.request.get("stream") else self._post(asked)
        except httpx2.TransportError:
            asked.was_cut = True
            self.cut.append((time.monotonic() + LEASE_SECONDS, asked))
            raise
        self.free_chats.append(asked.run["chat"])

    def _post(self, asked):
        headers = {"Idempotency-Key": asked.key}
        return ok(self.api.post("/v1/runs", json=asked.request, headers=headers, extensions={"once": True}))

    def _listen(self, asked):
        """Returns the run, unless it has hung up on purpose."""
        if asked.events:
            path, after = f"/v1/runs/{asked.events[0]['run']}/events", str(asked.events[-1]["id"])
            opening = self.api.stream("GET", path, headers={"Last-Event-ID": after})
        else:
            headers = {"Idempotency-Key": asked.key}
            opening = self.api.stream("POST", "/v1/runs", json=asked.request, headers=headers)
        with opening as response:
            assert response.status_code == 200, response.read()
            for sent in httpx2.EventSource(response):
                asked.events.append(event := json.loads(sent.data) | {"id": int(sent.id)})
                if event["type"] in ENDS:
                    return event["run"]
                if self.chance.random() < 0.05:
                    asked.was_cut = True
                    break
        return None

    def unsettled(self):
        while self.cut:
            self._carry_on(self.cut.popleft()[1])
        return []

    def check_each_request_made_one_run_which_is_as_it_was_acknowledged(self):
        stored = {run["id"]: run for run in self.api.all("runs")}
        assert len(stored) == len(self.asked)
        for asked in self.asked:
            assert stored[asked.run["id"]] == asked.run

    def check_only_kills_made_runs_fail(self):
        codes = Counter(each.run["error"]["code"] for each in self.asked if each.run["error"])
        self.done["interrupted"] = codes["interrupted"]
        assert codes.keys() <= {"interrupted"}

    def check_a_write_is_made_once_at_most_and_its_run_shows_it(self):
        refunds = self.world.refunds()
        for asked in self.asked:
            calls = asked.run["tool_calls"]
            assert sum(call["output"] is not None for call in calls) <= refunds[asked.tag] <= len(calls) <= 1

    def check_a_resumed_stream_has_no_gap_and_no_overlap(self):
        for asked in (each for each in self.asked if each.events):
            ids, output = [event["id"] for event in asked.events], asked.run["output"]
            text = "".join(event["text"] for event in asked.events if event["type"] == "text_delta")
            assert ids == sorted(set(ids)), asked
            # A run that was killed had sent more than it had stored.
            assert text.startswith(output) if asked.run["error"] else text == output, asked

    def check_each_chat_has_its_turns_once_and_in_order(self):
        expected = {}
        for asked in sorted(self.asked, key=lambda each: each.run["created_at"]):
            said = expected.setdefault(asked.run["chat"], [])
            said.append(("user", asked.request["input"]))
            if not asked.run["error"]:
                output = asked.run["output"]
                assert asked.tag in output, asked
                assert not asked.attached or asked.attached in output or UNREAD in output, asked
                said.append(("assistant", asked.run["output"]))
        assert {chat["id"] for chat in self.api.all("chats")} == expected.keys()
        for chat, said in expected.items():
            assert self.api.said(chat) == said

    def check_a_run_that_was_seen_to_end_has_its_trace(self):
        for asked in self.asked:
            trace = self.api.get(f"/v1/runs/{asked.run['id']}/trace")
            if trace.is_success:
                assert asked.tag in trace.text
            else:  # A kill can fall between a run's last commit and the write beside it.
                why = trace.json()["params"]["no_trace"]
                assert why == ("interrupted" if asked.run["error"] else "not_recorded")
                assert asked.was_cut, asked
