"""Customers who write by widget, form, mail and chat, and the staff who work their chats."""

import json
import uuid
from contextlib import suppress
from dataclasses import dataclass, field
from email import message_from_string, policy
from email.message import EmailMessage
from itertools import count

import httpx2

from tests.endurance.kills.model import new_tag
from tests.endurance.kills.work import Work
from tests.rig.client import ok
from tests.rig.customers import SITE
from toolroll.domain.limits import FORMS_PER_SOURCE

BOSS, MANY = "boss@shop.example", 10_000
CUES = [
    *[""] * 6,
    "[call refund id={}]",
    "[call refund id={}]",
    "[call ask_for_a_person]",
    "[unknown]",
    "[refuse]",
]


@dataclass
class Customer:
    plan: dict
    name: str = field(default_factory=lambda: uuid.uuid4().hex)
    visitor: str | None = None
    thread: list = field(default_factory=list)  # the ids of their mails
    tags: list = field(default_factory=list)  # of their acknowledged messages, in order

    @property
    def address(self):
        return f"{self.name}@example.com"


def letter(text, sender, thread=(), attached=None):
    mail = EmailMessage()
    mail["From"], mail["Subject"], mail["Message-ID"] = (
        sender,
        "My order",
        f"<{uuid.uuid4().hex}@example.com>",
    )
    if thread:
        mail["In-Reply-To"], mail["References"] = thread[-1], " ".join(thread)
    mail.set_content(text)
    if attached:
        mail.add_attachment(attached, filename="receipt.txt")
    return mail


def outbox_of(api):
    sent = ok(api.get("/_local/outbox"))["items"]
    return [message_from_string(each["raw"], policy=policy.default) for each in sent]


class HelpdeskLoad(Work):
    threads = 4
    pause = 0.2

    def __init__(self, world):
        super().__init__(world)
        common = {
            "agent": self.api.agent(world.write_tool()),
            "active": True,
            "armed": True,
            "wait_seconds": 0,
        }
        common |= {
            "escalate_to": BOSS,
            "daily_budget_usd": 1_000,
            "max_per_sender": MANY,
            "max_per_day": MANY,
        }
        own = [
            {"channel": "widget", "origins": [SITE]},
            {"channel": "widget", "origins": [SITE]},
            {"channel": "form"},
            {"channel": "email"},
            {"channel": "email", "mode": "draft"},
            {"channel": "chat", "webhook": f"{world.shop.url}/hook"},
        ]
        self.plans = [self.api.create("plans", **common | each) for each in own]
        self._forms, self._form_plans, self._form_fields = count(1), [self.plans[2]], common | own[2]
        self.customers, self.idle = [], []
        self.attached = {}  # by a message's tag, that of its file
        self.posts, self.ratings, self.shown = {}, {}, {}  # by the message's id

    def steps(self):
        return [self.write] * 6 + [self.work_a_chat] * 2

    def write(self):
        customer = None
        if self.chance.random() < 0.4:
            with suppress(IndexError):
                customer = self.idle.pop()
        if not customer:
            self.customers.append(customer := Customer(self.chance.choice(self.plans)))
        tag, channel = new_tag(), customer.plan["channel"]
        getattr(self, f"_by_{channel}")(customer, tag, f"{tag} {self.chance.choice(CUES).format(tag)}")
        self.done[channel] += 1
        if channel != "form":
            self.idle.append(customer)

    def _by_chat(self, customer, tag, text):
        message = {"contact": customer.name, "message_id": tag, "text": text}
        if self.chance.random() < 0.2:
            message["files"] = [self.api.upload("receipt.txt", self.attached.setdefault(tag, new_tag()))]
        ok(self.api.post(f"/v1/channels/chat/{customer.plan['id']}", json=message), 202)
        customer.tags.append(tag)

    def _by_email(self, customer, tag, text):
        attached = self.attached.setdefault(tag, new_tag()) if self.chance.random() < 0.2 else None
        mail = letter(text, customer.address, customer.thread, attached)
        ok(self.api.post("/_local/mail", params={"to": customer.plan["address"]}, content=bytes(mail)), 202)
        customer.thread.append(mail["Message-ID"])
        customer.tags.append(tag)

    def _by_form(self, customer, tag, text):
        """A form has no id by which a repeat could be known, so one that is cut is not sent again."""
        if not (sent := next(self._forms)) % (FORMS_PER_SOURCE // 2):  # They all come from one address.
            self._form_plans.append(self.api.create("plans", **self._form_fields | {"name": str(sent)}))
        customer.plan = self._form_plans[-1]
        fields = {"name": "Buyer", "email": customer.address, "message": text}
        ok(self._public(customer, json=fields, extensions={"once": True}), 202)
        customer.tags.append(tag)

    def _by_widget(self, customer, tag, text):
        message = {"text": text, "visitor": customer.visitor, "message_id": str(uuid.uuid4())}
        request = self._request(customer, json=message)
        while tag not in customer.tags:
            with suppress(httpx2.TransportError):
                response = self.api.send(request, stream=True)
                try:
                    assert response.status_code == 200, response.read()
                    for event in (json.loads(sent.data) for sent in httpx2.EventSource(response)):
                        self._hear(customer, tag, event)
                finally:
                    response.close()

    def _hear(self, customer, tag, event):
        if event["type"] == "accepted":
            customer.visitor = event["visitor"]
            customer.tags.append(tag)
        if event["type"] != "completed" or event["notice"] or not event["message"]:
            return
        self.shown[event["message"]] = event["text"]
        if (choice := self.chance.choice(["good", "bad", "person", None])) == "person":
            ok(self._public(customer, "/person", json={"visitor": customer.visitor}))
        elif choice:
            rating = {"visitor": customer.visitor, "message": event["message"], "rating": choice}
            ok(self._public(customer, "/rating", json=rating))
            self.ratings[event["message"]] = choice

    def _request(self, customer, path="", **request):
        url = self.api.base_url.join(f"/v1/channels/{customer.plan['channel']}/{customer.plan['id']}{path}")
        return httpx2.Request("POST", url, headers={"Origin": SITE}, **request)

    def _public(self, customer, path="", **request):
        return self.api.send(self._request(customer, path, **request))

    def work_a_chat(self):
        if not (entries := self.api.read("inbox", attention=True, limit=5)["items"]):
            return
        entry, tag = self.chance.choice(entries), new_tag()
        move = self.chance.choice(
            ["note", "reply", "ask for a draft", *["send the draft"] * 4 * bool(entry["draft"])]
        )
        if move == "ask for a draft":
            ok(self.api.post(f"/v1/chats/{entry['id']}/drafts"), 202)
        else:
            body = {"text": f"From staff: {tag}", "note": move == "note"}
            body |= {"draft": entry["draft"]} if move == "send the draft" else {}
            response = self.api.post(f"/v1/chats/{entry['id']}/messages", json=body)
            if move == "send the draft" and response.status_code == 409:  # It has been sent or replaced.
                return
            self.posts[ok(response, 201)["id"]] = body
        if move == "reply" and self.chance.random() < 0.5:
            self.api.change("chats", entry["id"], auto_reply=True)
        self.done[move] += 1
