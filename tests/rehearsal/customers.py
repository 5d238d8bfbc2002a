"""Customers of a deployed stack. ministack has no inbound SES, Lex or Connect, so these send their events."""

import json
import uuid

from tests.rig import customers
from tests.rig.client import eventually
from toolroll.local import contact_flow, template


def sample(folder, **values):
    text = (template.ROOT / "events" / f"{folder}.json").read_text()
    for name, value in values.items():
        text = text.replace(name, value)
    return json.loads(text)


class Customers(customers.Customers):
    def __init__(self, stack, api, admin):
        super().__init__(api, admin, None)
        self._stack = stack

    def settle(self):
        eventually(lambda: not any(entry["in_progress"] for entry in self.api.all("inbox")), 180)

    def public(self, method, plan, **request):
        url = f"{self._stack.url}/v1/channels/{plan['channel']}/{plan['id']}"
        return self.api.keyless(method, url, **{"headers": {"Origin": customers.SITE}} | request)

    def mail(self, plan, mail=None):
        id, stack = uuid.uuid4().hex, self._stack
        raw = (mail or self.letter()).as_bytes()
        stack.cloud.client("s3").put_object(Bucket=stack.physical["Bucket"], Key=f"mail/{id}", Body=raw)
        stack.invoke(
            "EmailFunction", sample("email", EMAIL_PLAN=plan["id"], GRAY="PASS", **{"sample-mail": id})
        )
        self.settle()

    def call(self, plan, *lines):
        heard, lines = [], iter(lines)

        def hook(event):
            return self._stack.invoke("PhoneFunction", event)

        contact_flow.walk(plan["number"], "+12025550142", hook, heard.append, lambda: next(lines, None))
        return [line for line in heard[1:] if line.strip()]
