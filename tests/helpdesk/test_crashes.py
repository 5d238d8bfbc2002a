"""The pipeline is killed at every request that it makes to AWS, and each event is then delivered twice."""

import json
from contextlib import suppress
from datetime import datetime, timedelta
from itertools import count

import pytest

from tests.rig.client import eventually, ok
from tests.rig.dev_server import DevServer
from tests.rig.provider import call, say
from tests.rig.samples import sample
from toolroll.domain import base
from toolroll.domain.base import now
from toolroll.helpdesk import delivery
from toolroll.storage import bucket, budgets, chats


class Killed(Exception):
    pass


class Later:
    @staticmethod
    def now(zone):
        return datetime.now(zone) + timedelta(minutes=20)


@pytest.mark.sampled
def test_no_message_is_lost_no_customer_gets_two_answers_and_no_write_runs_twice(
    api, aws, stack, customers, provider, shop, http_tool, monkeypatch
):
    plan = customers.plan(
        "email", api.agent(http_tool(method="POST")), armed=True, escalate_to="boss@shop.example"
    )
    provider.always = lambda r: (
        say("Refunded.")
        if len(r["input"]) > 1
        else call("order", {"id": r["input"][0]["content"].split()[-1]})
    )
    wakes, outcomes, late = [], set(), [0]
    monkeypatch.setattr(
        stack.drivers.queue, "handle", lambda _, sent: wakes.extend(filter(None, [sent.get("MessageBody")]))
    )
    monkeypatch.setattr(chats, "_milliseconds", lambda real=chats._milliseconds: real() + late[0] * 1000)
    monkeypatch.setattr(delivery, "now", lambda: now() + timedelta(seconds=late[0]))

    def deliver(name):
        receipt = {"recipients": [plan["address"]], "dmarcVerdict": {"status": "PASS"}}
        with suppress(Exception):
            event = {
                "Records": [
                    {"ses": {"mail": {"messageId": name, "source": "a@example.com"}, "receipt": receipt}}
                ]
            }
            stack.lambdas.invoke("EmailFunction", event).result()
        for body in set(wakes):
            record = {
                "messageId": "1",
                "receiptHandle": "1",
                "body": body,
                "attributes": {"MessageGroupId": "1", "ApproximateReceiveCount": "1"},
            }
            stack.lambdas.invoke("ReplyFunction", {"Records": [record]}).result()

    def writes_for(name):
        return sum(request.path == f"/orders/{name}" for request in shop.received)

    def survives(last, is_dead):
        """Whether it got to its end alive. `is_dead` is given the order, and the requests made before."""
        name, made, killed = f"order{last}", [], []
        bucket.put(f"mail/{name}", customers.letter(name, From=f"{name}@example.com").as_bytes())

        def dead_from_then_on(trip):
            if trip.function in ("EmailFunction", "ReplyFunction"):
                if is_dead(name, made):
                    killed.append(trip)
                    raise Killed
                made.append(trip)

        wakes.clear()
        aws.intercept = dead_from_then_on
        deliver(name)
        aws.intercept = None
        late[0] += 60  # The dead process's lease lapses.
        deliver(name)
        assert not api.read("inbox", limit=1)["items"][0]["in_progress"], last  # Staff have been mailed, too.
        deliver(name)

        [chat] = {json.loads(body)["chat"] for body in wakes}
        [question] = [m for m in api.all(f"chats/{chat}/messages") if m["role"] == "user"]
        mails = [
            each["raw"]
            for each in ok(api.get("/_local/outbox"))["items"]
            if each["to"] == f"{name}@example.com"
        ]
        writes = writes_for(name)
        entry = api.read("inbox", limit=1)["items"][0]
        assert (question["text"], entry["chat"], entry["in_progress"]) == (name, chat, False)
        assert (len(mails) <= 1, writes <= 1) == (True, True), last
        answered = bool(mails) and "Refunded." in mails[0]
        assert (answered and writes == 1) or not api.read(f"chats/{chat}")["auto_reply"], last
        outcomes.add(entry["attention"])
        return not killed

    def after(action, kind=""):
        return lambda _, made: any(
            need == action and key.startswith(kind) for trip in made for need, key in trip.needs
        )

    # A sample must not step over the moments at which something is done and not yet known to be.
    assert not survives("charged", after("dynamodb:PutItem", "ledger#"))
    assert not survives("written", lambda name, _: writes_for(name))
    assert not survives("mailed", after("ses:SendEmail"))
    for last in count(*sample((3, 7), full=(0, 1))):
        if survives(last, lambda _, made, last=last: len(made) >= last):
            break
    assert last > 25
    assert outcomes == {None, "outcome_unknown", "delivery_unknown"}


def test_after_a_real_kill_an_accepted_message_is_answered_once(tmp_path, provider, provider_settings):
    provider.always = lambda _: say("Once.")
    with DevServer(tmp_path / "data", **provider_settings) as dev:
        plan = dev.api.create("plans", channel="chat", agent=dev.api.agent(), active=True, wait_seconds=3)[
            "id"
        ]
        chat = ok(
            dev.api.post(f"/v1/channels/chat/{plan}", json={"contact": "c", "message_id": "1", "text": "Hi"})
        )["chat"]
        dev.restart()
        eventually(lambda: not dev.api.all("inbox")[0]["in_progress"], 60)
        assert dev.api.said(chat) == [("user", "Hi"), ("assistant", "Once.")]


def test_a_call_that_was_charged_just_before_a_crash_is_not_charged_again(api, provider, monkeypatch):
    provider.always = lambda _: say("Hi")
    with monkeypatch.context() as dead:
        dead.setattr(budgets, "release", lambda *_: None)
        api.run()
    [charged] = api.ledger()
    monkeypatch.setattr(base, "datetime", Later)  # Its hold lapses, so the next call settles it.
    api.run()
    assert [row for row in api.ledger() if row["run"] == charged["run"]] == [charged]
    assert budgets.this_month(api.project).held == 0
