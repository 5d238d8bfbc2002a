"""200 customers at once under a default plan, with a kill, and a provider that fails one call in ten."""

import random
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from decimal import Decimal
from email import message_from_string, policy

import httpx2
import pytest

from tests.rig.client import eventually, ok
from tests.rig.dev_server import DevServer
from tests.rig.provider import Step, refuse, say

CUSTOMERS, BOSS = 200, "boss@shop.example"


@pytest.mark.parametrize("channel", ["email", "chat"])
def test_each_is_answered_once_or_flagged_and_a_person_is_mailed(
    tmp_path, provider, provider_settings, channel
):
    luck, failures = random.Random(0), [
        lambda: say("Half an", ending="cut"),
        lambda: refuse(500, "server_error"),
        lambda: Step(ending="error", response={"code": "rate_limit_exceeded", "message": "Slow down."}),
        lambda: refuse(400, "invalid_request_error"),
    ]  # fmt: skip

    def answer(_):
        time.sleep(0.3)
        return luck.choice(failures)() if luck.random() < 0.1 else say("Gladly.")

    provider.always = answer
    with DevServer(tmp_path / "data", **provider_settings, POWERTOOLS_LOG_LEVEL="CRITICAL") as dev:
        agent, is_up = dev.api.agent(model="gpt-5"), threading.Event()
        plan = dev.api.create("plans", channel=channel, agent=agent, active=True, escalate_to=BOSS)
        is_up.set()

        def write(number):
            """Again until it is acknowledged, as SES and a backend do."""
            letter = f"From: c{number}@example.com\nMessage-ID: <{number}@example.com>\n\nQuestion {number}"
            message = {"contact": f"c{number}", "message_id": "1", "text": f"Question {number}"}
            while is_up.wait():
                try:
                    if channel == "chat":
                        return ok(dev.api.post(f"/v1/channels/chat/{plan['id']}", json=message))
                    return ok(dev.api.post("/_local/mail", params={"to": plan["address"]}, content=letter))
                except (httpx2.TransportError, RuntimeError):
                    continue
            return None

        with ThreadPoolExecutor(CUSTOMERS) as pool:
            writing = [pool.submit(write, number) for number in range(CUSTOMERS)]
            eventually(lambda: len(provider.requests) >= 30, 120)
            is_up.clear()
            dev.restart()
            is_up.set()
        api = dev.api
        assert all(each.result() for each in writing)
        eventually(
            lambda: time.sleep(1) or not any(e["in_progress"] for e in api.all("inbox", limit=200)), 400
        )

        sent = [
            message_from_string(e["raw"], policy=policy.default)
            for e in ok(api.get("/_local/outbox"))["items"]
        ]
        notices = "".join(mail.get_content() for mail in sent if mail["To"] == BOSS)
        answers = Counter(mail["To"] for mail in sent if "Gladly." in mail.get_content())
        inbox, outcomes = api.all("inbox", limit=200), Counter()
        for entry in inbox:
            said = api.said(entry["chat"])
            [question] = [text for role, text in said if role == "user"]
            answered = said.count(("assistant", "Gladly."))
            mailed = answers[f"c{question.split()[1]}@example.com"] if channel == "email" else answered
            assert max(answered, mailed) <= 1
            assert mailed or (entry["attention"] and entry["chat"] in notices), entry
            outcomes[entry["attention"] or "answered"] += 1
        usage = api.read("usage")
        print(channel, dict(outcomes), len(provider.requests), "calls;", usage["budget_used_usd"], "USD")
        assert (len(inbox), usage["budget_held_usd"]) == (CUSTOMERS, "0")
        assert outcomes.keys() <= {"answered", "run_failed", "delivery_unknown"}
        assert outcomes["answered"] > 0.9 * CUSTOMERS
        assert Decimal(usage["budget_used_usd"]) < 1
