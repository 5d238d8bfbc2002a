"""What keeps storage off the way to the first word must give up nothing."""

import subprocess
import sys
import threading

import pytest

from tests.rig.client import ok, refused
from tests.rig.provider import call, held, said_in, say
from toolroll.local.engines import Reply
from toolroll.local.template import ROOT
from toolroll.runs import chat_turn
from toolroll.storage import chats


def writes_a_row(trip):
    return any(action == "dynamodb:PutItem" and key.startswith("ledger#") for action, key in trip.needs)


def test_a_key_that_has_just_been_used_starts_no_turn_once_it_is_revoked(api, new_key, provider):
    clerk = new_key()
    provider.will(say("Hi"))
    chat = clerk.run()["chat"]
    ok(api.delete(f"/v1/keys/{next(key['id'] for key in api.all('keys') if key['user'] == 'clerk')}"))
    for request in ({}, {"chat": chat}, {"agents": ["agent_none"]}):
        refused(clerk.post("/v1/runs", json={"input": "Again"} | request), 401)
    assert (len(api.all("runs")), len(api.said(chat))) == (1, 2)


def test_the_first_hold_is_taken_with_the_lease(api, aws, provider):
    provider.will(say("One"), step := held(say("Two words")))
    api.run()
    aws.trips.clear()
    with api.streaming() as events:
        [begin] = [
            trip for trip in aws.trips if any(action == "dynamodb:UpdateItem" for action, _ in trip.needs)
        ]
        assert {"spend", "messages", "runs"} <= {key.partition("#")[0] for _, key in begin.needs}
        assert api.read("usage")["budget_held_usd"] != "0"
        step.resume.set()
        list(events)
    assert api.read("usage")["budget_held_usd"] == "0"


@pytest.mark.parametrize("budget", ["50", "0.00002"])
def test_a_hold_that_was_likely_to_fit_obeys_a_budget_that_has_changed(api, admin, provider, budget):
    provider.always = lambda _: say("Hi")
    chat = api.run()["chat"]
    ok(admin.patch(f"/v1/projects/{api.project}", json={"monthly_budget_usd": budget}))
    answer = api.post("/v1/runs", json={"input": "Again", "chat": chat})
    assert (answer.status_code, len(api.said(chat))) == ((200, 4) if budget == "50" else (402, 2))
    assert api.read("usage")["budget_held_usd"] == "0"


def test_a_turn_goes_on_while_a_row_is_written_but_does_not_end_before_it(api, aws, provider, http_tool):
    agent, may_write = api.agent(http_tool()), threading.Event()
    provider.will(call("order", {"id": "7"}), say("Shipped."))
    aws.intercept = lambda trip: writes_a_row(trip) and may_write.wait(30) and None
    with api.streaming(agents=[agent]) as events:
        run = next(events)["run"]
        assert next(event for event in events if event["type"] == "text_delta")["text"] == "Shipped."
        assert (api.read(f"runs/{run}")["status"], api.ledger()) == ("running", [])
        may_write.set()
        assert list(events)[-1]["type"] == "completed"
    assert [row["estimated"] for row in api.ledger()] == [False, False]


def test_a_run_whose_row_cannot_be_written_is_not_called_complete(api, aws, provider):
    provider.will(say("Hi"))
    aws.intercept = lambda trip: writes_a_row(trip) and Reply(400, {}, b'{"__type": "ValidationException"}')
    assert api.run()["status"] == "failed"
    assert api.read("usage")["budget_held_usd"] != "0"  # It lapses, and becomes the row.


def test_the_questions_of_killed_turns_are_told_to_every_later_one(api, provider, monkeypatch):
    provider.always = lambda _: say("Noted")
    chat = api.run("One")["chat"]
    with monkeypatch.context() as killed:
        killed.setattr(chat_turn._ChatTurn, "_end", lambda *_: None)
        killed.setattr(chats.ChatStore, "_term", staticmethod(lambda: {"until": 0}))
        for question in ("Two", "Three"):
            api.run(question, chat=chat)
    for question in ("Four", "Five"):
        api.run(question, chat=chat)
    told = [text for _, text in said_in(provider.requests[-1])]
    assert told == ["One", "Noted", "Two", "Three", "Four", "Noted", "Five"]
    assert [text for _, text in api.said(chat)] == [*told, "Noted"]


def test_the_run_function_loads_only_what_every_turn_needs():
    program = "import sys, handler; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", program], cwd=ROOT / "functions/run", text=True)
    rarely_needed = {"openai", "cryptography", "toolroll.runs.assistant", "toolroll.tools.table"}
    assert "toolroll.runs.engine" in loaded.split()
    assert rarely_needed.isdisjoint(loaded.split())
