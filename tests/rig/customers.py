import json
from email import message_from_string, policy
from email.message import EmailMessage
from itertools import count

import httpx2

from tests.rig.client import eventually, ok
from toolroll.local import contact_flow

SITE = "https://shop.example"
_numbers = count(100)


class Customers:
    """Customers on every channel, and what they get back."""

    def __init__(self, api, admin, queue):
        self.api, self._admin, self._queue, self._ids = api, admin, queue, count()

    def plan(self, channel, agent=None, **fields):
        needs = {"origins": [SITE]} if channel == "widget" else {}
        if channel == "phone":
            needs = {"number": f"+12025560{next(_numbers)}"}
            ok(
                self._admin.patch(
                    f"/v1/projects/{self.api.project}", json={"phone_numbers": [needs["number"]]}
                )
            )
        defaults = {"channel": channel, "agent": agent or self.api.agent(), "active": True, "wait_seconds": 0}
        return self.api.create("plans", **defaults | needs | fields)

    def settle(self):
        eventually(lambda: self._queue.is_empty)

    def chat(self, plan, text="Hello", contact="c1", wait=True, **more):
        body = {"contact": contact, "message_id": str(next(self._ids)), "text": text} | more
        chat = ok(self.api.post(f"/v1/channels/chat/{plan['id']}", json=body), 202)["chat"]
        return chat if not wait else self.settle() or chat

    def public(self, method, plan, **request):
        url = self.api.base_url.join(f"/v1/channels/{plan['channel']}/{plan['id']}")
        return self.api.keyless(method, url, **{"headers": {"Origin": SITE}} | request)

    def widget(self, plan, text="Hello", **more):
        response = self.public("POST", plan, json={"text": text} | more)
        assert response.status_code == 200, response.text
        return [json.loads(event.data) for event in httpx2.EventSource(response)]

    def form(self, plan, **fields):
        response = self.public(
            "POST", plan, data={"name": "Buyer", "email": "buyer@example.com", "message": "Hello"} | fields
        )
        self.settle()
        return response

    def letter(self, text="Hello", **headers):
        mail = EmailMessage()
        defaults = {
            "From": "Buyer <buyer@example.com>",
            "Subject": "My order",
            "Message-ID": f"<{next(self._ids)}@example.com>",
        }
        for name, value in (
            defaults | {name.replace("_", "-"): value for name, value in headers.items()}
        ).items():
            mail[name] = value
        mail.set_content(text)
        return mail

    def mail(self, plan, mail=None, **verdicts):
        raw = mail if isinstance(mail, bytes) else (mail or self.letter()).as_bytes()
        ok(self.api.post("/_local/mail", params={"to": plan["address"]} | verdicts, content=raw), 202)
        self.settle()

    def outbox(self):
        self.settle()
        return [
            message_from_string(each["raw"], policy=policy.default)
            for each in ok(self.api.get("/_local/outbox"))["items"]
        ]

    def call(self, plan, *lines):
        heard, lines = [], iter(lines)

        def hook(event):
            return ok(self.api.post("/_local/phone", json=event))

        ending = contact_flow.walk(
            plan["number"], "+12025550142", hook, heard.append, lambda: next(lines, None)
        )
        return [line for line in heard[1:] if line.strip()], ending

    def messages(self):
        self.settle()
        return [
            m for chat in self.api.all("chats")[::-1] for m in self.api.all(f"chats/{chat['id']}/messages")
        ]

    def reasons(self):
        return [message["not_answered_reason"] for message in self.messages() if message["role"] == "user"]
