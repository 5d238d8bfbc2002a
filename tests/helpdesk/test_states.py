"""Whatever happens in whatever order, those who wait are in the list of who needs a person, and no others.

The test knows nothing of the table of states. It keeps what each customer is owed.
"""

import random
from dataclasses import dataclass, field

import pytest

from tests.rig.client import ok
from tests.rig.provider import call, refuse, say
from tests.rig.samples import sample
from toolroll.channels import worker
from toolroll.helpdesk.mailing import Sent


@dataclass
class Owed:
    answers: set = field(default_factory=set)  # to these questions, from a person
    lost: set = field(default_factory=set)  # positions of answers that did not arrive
    draft: set | None = None  # the questions that it answers
    closed: bool = False
    taken_over: bool = False

    def comes_back(self):
        if self.closed:
            self.answers, self.lost, self.closed = set(), set(), False


class Shop:
    def __init__(self, api, customers, provider, desk, chance):
        self.api, self.customers, self.provider, self.desk, self.chance = (
            api,
            customers,
            provider,
            desk,
            chance,
        )
        self.plan = customers.plan(
            "chat", webhook="https://shop.example/hook", escalate_to="boss@shop.example"
        )
        self.chats, self.owed, self.failing, self.number = {}, {}, False, 0

    def deliver(self, conversation, plan, outgoing):
        if self.failing and outgoing.role != "notice":
            self.lost = outgoing.position
            return Sent("failed", why="refused")
        return Sent("sent")

    def step(self):
        who = self.chance.choice("ab")
        self.failing, self.lost, self.number = self.chance.random() < 0.25, None, self.number + 1
        moves = [self.write] * 5 + [
            self.reply,
            self.hand_back,
            self.close,
            self.reopen,
            self.suggest,
            self.note,
        ]
        if (owed := self.owed.setdefault(who, Owed())).draft is not None:
            moves += [self.send_draft] * 4 + [self.discard_draft] * 2
        moves += [self.retry] * 3 * bool(owed.lost and not owed.closed)
        move = self.chance.choice(moves) if who in self.chats else self.write
        move(who, self.chats.get(who), owed)
        self.customers.settle()
        if self.lost:
            owed.comes_back()
            owed.lost.add(self.lost)
        return f"{who}: {move.__name__}{' (lost)' * bool(self.lost)}"

    def write(self, who, _, owed):
        owed.comes_back()
        what = self.chance.choice(["answer", "answer", "draft", "draft", "fail", "escalate", "off", "cap"])
        mode = "draft" if what == "draft" or (what == "escalate" and self.chance.random() < 0.5) else "auto"
        self.api.change(
            "plans",
            self.plan["id"],
            mode=mode,
            active=what != "off",
            max_per_chat=0 if what == "cap" else 999,
        )
        runs = not owed.taken_over and what not in ("off", "cap")
        steps = {
            "fail": [refuse(400, "invalid_request_error")],
            "escalate": [call("ask_for_a_person"), say("One moment.")],
        }
        self.provider.will(*steps.get(what, [say("Here.")]) * runs)
        self.chats[who] = self.customers.chat(self.plan, contact=who)
        if not runs or what == "fail" or mode == "draft":
            owed.answers.add(self.number)
        if runs and mode == "draft":
            owed.draft = set(owed.answers)
        if runs and what == "escalate":
            owed.answers.add(-self.number)
            owed.taken_over = True

    def reply(self, _, chat, owed):
        ok(self.desk.post(chat, text="A person here."))
        owed.answers, owed.lost, owed.draft, owed.taken_over = set(), set(), None, True

    def note(self, _, chat, __):
        ok(self.desk.post(chat, text="Careful.", note=True))

    def hand_back(self, _, chat, owed):
        self.desk.set(chat, auto_reply=True)
        owed.taken_over = False

    def close(self, _, chat, owed):
        self.desk.set(chat, status="closed")
        owed.closed, owed.draft = True, None

    def reopen(self, _, chat, owed):
        self.desk.set(chat, status="open")
        owed.closed = False

    def suggest(self, _, chat, owed):
        self.provider.will(say("Perhaps this."))
        self.desk.ask_for_draft(chat)
        owed.draft, owed.closed = set(owed.answers), False

    def send_draft(self, _, chat, owed):
        ok(self.desk.post(chat, draft=self.desk.entry(chat)["draft"]))
        owed.answers, owed.draft = owed.answers - owed.draft, None

    def discard_draft(self, _, chat, owed):
        ok(self.desk.api.delete(f"/v1/chats/{chat}/drafts/{self.desk.entry(chat)['draft']}"))
        owed.draft = None

    def retry(self, _, chat, owed):
        ok(self.desk.api.post(f"/v1/chats/{chat}/messages/{owed.lost.pop()}/retry"))


@pytest.mark.sampled
@pytest.mark.parametrize("seed", sample(range(2), full=range(6)))
def test_whoever_waits_needs_a_person_and_nobody_else_does(api, customers, provider, desk, monkeypatch, seed):
    shop, story = Shop(api, customers, provider, desk, random.Random(seed)), []
    monkeypatch.setitem(worker.TRANSPORTS, "webhook", shop.deliver)
    for _ in range(45):
        story.append(shop.step())
        still_open = {shop.chats[who]: owed for who, owed in shop.owed.items() if not owed.closed}
        waiting = {chat for chat, owed in still_open.items() if owed.answers or owed.lost}
        page = desk.api.read("inbox")
        assert set(desk.ids(attention=True)) == waiting, story
        assert {entry["id"] for entry in page["items"] if entry["status"] == "open"} == still_open.keys(), (
            story
        )
        closed = len(shop.chats) - len(still_open)
        assert page["counts"] == {
            "open": len(still_open),
            "attention": len(waiting),
            "closed": closed,
            "mine": 0,
        }
