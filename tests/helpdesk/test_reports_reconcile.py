"""Whatever happens on whichever channel, the report agrees with the chats' messages and with the ledger.

The test knows nothing of the counters. It reads every message again, and notes only what messages do not
show: when an answer was sent again, when a person was asked for, and where the inbox had a chat.
"""

import random
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from datetime import datetime
from decimal import Decimal
from statistics import mean, median_high, median_low
from zoneinfo import ZoneInfo

import pytest

from tests.rig.client import ok
from tests.rig.provider import call, refuse, say
from tests.rig.samples import sample
from toolroll.channels import worker
from toolroll.helpdesk.mailing import Sent

ZONE = ZoneInfo("Pacific/Chatham")
CHANNELS = ("chat", "widget", "email", "form", "phone")
OUTCOMES = ("solved", "ended_without_a_person", "handed_over", "unanswered", "still_going")


def day_of(moment):
    return (datetime.fromisoformat(moment) if isinstance(moment, str) else moment).astimezone(ZONE).date()


def is_a_reply(message):
    return message["role"] != "user" and not (message["note"] or message["notice"] or message["draft"])


def is_a_question(message):
    return message["role"] == "user" and message["not_answered_reason"] not in ("spam", "virus", "machine")


@dataclass
class Story:
    """Of one chat."""

    entry: dict
    messages: list = field(default_factory=list)
    with_a_person: set = field(default_factory=set)  # positions of messages that found it so
    handovers: dict = field(default_factory=dict)  # when, by the position of the last message
    sent_again: dict = field(default_factory=dict)

    def conversations(self):
        found, last = [], None
        for message in self.messages:
            day, position = day_of(message["at"]), message["position"]
            patience = 7 if position in self.with_a_person else 1
            if is_a_question(message) and (not found or (day - last).days > patience):
                found.append([])
            if found:
                found[-1].append(message)
                last = day if is_a_question(message) or is_a_reply(message) else last
                last = day_of(self.handovers[position]) if position in self.handovers else last
        return found

    def figures(self, messages, today):
        questions, replies = [*filter(is_a_question, messages)], [*filter(is_a_reply, messages)]
        was_asked_for = any(each["position"] in self.handovers for each in messages)
        is_a_call = self.entry["channel"] == "phone"
        heard = [each for each in replies if not (is_a_call and each["position"] in self.handovers)]
        arrived = [each for each in heard if each["delivery"] == "sent"]
        reasons = {each["not_answered_reason"] for each in questions}
        if was_asked_for or "taken_over" in reasons or any(each["role"] == "staff" for each in replies):
            outcome = "handed_over"
        elif reasons != {None} or arrived != replies:
            outcome = "unanswered"
        elif replies[-1]["rating"] == "good":
            outcome = "solved"
        elif is_a_call or self.entry["status"] == "closed" or (today - day_of(replies[-1]["at"])).days > 1:
            outcome = "ended_without_a_person"
        else:
            outcome = "still_going"
        counts = Counter(["conversations", outcome, *filter(None, (each["rating"] for each in replies))])
        if outcome == "handed_over" and not is_a_call and all(each["role"] != "staff" for each in arrived):
            counts["no_reply_from_a_person"] += 1
        times = [
            self.sent_again.get(each["position"], datetime.fromisoformat(each["at"])) for each in arrived
        ]
        began = datetime.fromisoformat(messages[0]["at"])
        return counts, [(min(times) - began).total_seconds()] if times else []


class Shop:
    def __init__(self, api, customers, provider, visit, clock, stack, chance):
        self.api, self.customers, self.provider, self.visit = api, customers, provider, visit
        self.clock, self.stack, self.chance = clock, stack, chance
        hook = {"chat": {"webhook": "https://shop.example/hook"}}
        self.plans = {
            channel: customers.plan(channel, escalate_to="boss@shop.example", **hook.get(channel, {}))
            for channel in CHANNELS
        }
        self.stories, self.visitors, self.deleted, self.failing, self.steps = {}, {}, set(), False, []
        provider.always = lambda _: self.steps.pop(0) if self.steps else say("Here.")

    def deliver(self, *_):
        return Sent("failed", why="refused") if self.failing else Sent("sent")

    def step(self):
        chance = self.chance
        self.clock.wait(seconds=chance.choice([3, 40, 40, 900, 900, 7_000, 30_000, 170_000]))
        self.failing, self.steps, self.escalates = chance.random() < 0.2, [], False
        possible = [(self.write, None)] * 9 + [(self.junk, None)]
        if chats := [chat for chat in self.stories if chat not in self.deleted]:
            story = self.stories[chance.choice(chats[-6:])]
            possible += [(move, story) for move in self.moves_in(story)]
        move, story = chance.choice(possible)
        move(story)
        self.customers.settle()
        self.read_again()
        return move.__name__

    def moves_in(self, story):
        entry, moves = story.entry, [self.close, self.reopen, self.hand_back, self.note]
        moves += [self.delete] * (entry["channel"] in ("form", "phone"))
        if entry["channel"] != "phone":
            moves += [self.reply, self.suggest] + [self.send_draft, self.send_draft, self.discard] * bool(
                entry["draft"]
            )
        if entry["channel"] == "widget":
            moves += [self.ask_for_a_person] + [self.rate] * 12 * any(map(is_a_reply, story.messages))
        if entry["channel"] == "email" and any(each["delivery"] == "sent" for each in story.messages):
            moves += [self.bounce] * 3
        return moves + [self.retry] * 6 * any(each["delivery"] == "failed" for each in story.messages)

    def read_again(self):
        for entry in self.api.all("inbox")[::-1]:
            story = self.stories.setdefault(entry["id"], Story(entry | {"version": None}))
            if (before := story.entry)["version"] == entry["version"]:
                continue
            known, story.entry = len(story.messages), entry
            story.messages = self.api.all(f"chats/{entry['id']}/messages")
            story.with_a_person.discard(known + 1)
            if before["status"] == "open" and (before["attention"] or not before["auto_reply"]):
                story.with_a_person.add(known + 1)
            if self.escalates and not self.steps:
                story.handovers[len(story.messages)] = self.clock.at

    def write(self, _):
        channel, who = self.chance.choice([*CHANNELS, "widget", "widget", "chat"]), self.chance.choice("ab")
        what = self.chance.choice([*["answer"] * 9, "draft", "fail", "escalate", "off", "cap"])
        plan, mode = self.plans[channel], "draft" if what == "draft" and channel != "phone" else "auto"
        self.api.change(
            "plans", plan["id"], mode=mode, active=what != "off", max_per_chat=0 if what == "cap" else 99
        )
        self.escalates = what == "escalate"
        self.steps = {
            "fail": [refuse(400, "invalid_request_error")],
            "escalate": [call("ask_for_a_person"), say("One moment.")],
        }.get(what, [])
        match channel:
            case "chat":
                self.customers.chat(plan, contact=who)
            case "widget":
                back = self.chance.choice([None, *list(self.visitors.values())[-2:]])
                visitor = self.customers.widget(plan, visitor=back)[0]["visitor"]
                self.visitors[visitor.partition(".")[0]] = visitor
            case "email":
                self.customers.mail(plan, self.customers.letter(From=f"{who}@example.com"))
            case "form":
                self.customers.form(plan, message=str(self.clock.at))
            case "phone":
                self.customers.call(plan, "Hello")

    def junk(self, _):
        plan, sender = self.plans["email"], f"{self.chance.choice('ab')}@example.com"
        if self.chance.random() < 0.5:
            self.customers.mail(plan, self.customers.letter(From=sender), spam="FAIL")
        else:
            self.customers.mail(plan, self.customers.letter(From=sender, Auto_Submitted="auto-replied"))

    def post(self, story, path="messages", **body):
        ok(self.api.post(f"/v1/chats/{story.entry['id']}/{path}", json=body or None))

    def reply(self, story):
        self.post(story, text="A person here.")

    def note(self, story):
        self.post(story, text="Careful.", note=True)

    def suggest(self, story):
        self.post(story, "drafts")

    def send_draft(self, story):
        self.post(story, draft=story.entry["draft"])

    def discard(self, story):
        ok(self.api.delete(f"/v1/chats/{story.entry['id']}/drafts/{story.entry['draft']}"))

    def retry(self, story):
        position = self.chance.choice(
            [each["position"] for each in story.messages if each["delivery"] == "failed"]
        )
        self.post(story, f"messages/{position}/retry")
        story.sent_again[position] = self.clock.at

    def bounce(self, story):
        position = self.chance.choice(
            [each["position"] for each in story.messages if each["delivery"] == "sent"]
        )
        tags = {"project": [self.api.project], "chat": [story.entry["id"]], "position": [str(position)]}
        detail = {"eventType": "Bounce", "bounce": {"bounceType": "Transient"}, "mail": {"tags": tags}}
        self.stack.lambdas.invoke("EmailFunction", {"detail": detail}).result()

    def close(self, story):
        self.api.change("chats", story.entry["id"], status="closed")

    def reopen(self, story):
        self.api.change("chats", story.entry["id"], status="open")

    def hand_back(self, story):
        self.api.change("chats", story.entry["id"], auto_reply=True)

    def delete(self, story):
        ok(self.api.delete(f"/v1/chats/{story.entry['id']}"))
        self.deleted.add(story.entry["id"])

    def rate(self, story):
        message = self.chance.choice([*filter(is_a_reply, story.messages)][-3:])["id"]
        rating = self.chance.choice(["good", "good", "good", "bad", None])
        self.visit(
            self.plans["widget"],
            "rating",
            visitor=self.visitors[story.entry["id"]],
            message=message,
            rating=rating,
        )

    def ask_for_a_person(self, story):
        self.visit(self.plans["widget"], "person", visitor=self.visitors[story.entry["id"]])
        if story.entry["auto_reply"] or not story.entry["attention"]:
            story.handovers[len(story.messages)] = self.clock.at

    def expected(self, channels):
        """By day, and under None in total."""
        counts, waits = defaultdict(Counter), defaultdict(list)
        for story in (each for each in self.stories.values() if each.entry["channel"] in channels):
            for messages in story.conversations():
                counted, waited = story.figures(messages, day_of(self.clock.at))
                for day in (str(day_of(messages[0]["at"])), None):
                    counts[day] += counted
                    waits[day] += waited
        return counts, waits


def check(report, counts, waits, steps):
    for figures in [*report["days"], report["total"]]:
        day, first_reply = figures.get("day"), figures["first_reply"]
        named = {name: figures[name] for name in ("conversations", "no_reply_from_a_person", *OUTCOMES)}
        assert Counter(named | figures["ratings"]) == counts[day], (day, steps)
        assert first_reply["count"] == len(waits[day]), (day, steps)
        if not waits[day]:
            continue
        assert first_reply["mean_seconds"] == pytest.approx(mean(waits[day]), abs=0.001), (day, steps)
        bands = [(band["from_seconds"], band["to_seconds"] or 1e9) for band in first_reply["histogram"]]
        low, high = (
            next(band for band in bands if band[0] <= middle(waits[day]) < band[1])
            for middle in (median_low, median_high)
        )
        assert (low[0] + high[0]) / 2 <= first_reply["median_seconds"] < (low[1] + high[1]) / 2


@pytest.mark.sampled
@pytest.mark.parametrize("seed", sample(range(1), full=range(3)))
def test_the_report_agrees_with_the_messages_and_the_ledger(
    api, customers, provider, visit, clock, stack, monkeypatch, seed
):
    ok(api.patch("/v1/project", json={"timezone": ZONE.key}))
    period, steps = {"from": str(day_of(clock.at))}, []
    shop = Shop(api, customers, provider, visit, clock, stack, random.Random(seed))
    monkeypatch.setitem(worker.TRANSPORTS, "webhook", shop.deliver)
    for _ in range(60):
        steps.append(shop.step())
        check(api.read("reports", **period), *shop.expected(CHANNELS), steps)

    rows = api.all("usage", **{"from": "2020-01-01"})
    for channel, plan in shop.plans.items():
        costs = Counter()
        for row in (row for row in rows if row["channel"] == channel):
            costs[str(day_of(row["at"]))] += Decimal(row["cost_usd"])
        for only in ({"plan": plan["id"]}, {"agent": plan["agent"]}):
            check(report := api.read("reports", **period, **only), *shop.expected([channel]), steps)
            assert Counter({day["day"]: Decimal(day["cost_usd"]) for day in report["days"]}) == costs
            assert Decimal(report["total"]["cost_usd"]) == costs.total()
