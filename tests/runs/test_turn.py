import json
from concurrent.futures import ThreadPoolExecutor
from itertools import groupby

import pytest

from tests.rig.client import eventually, ok, refused, until
from tests.rig.provider import Step, call, function_call, held, message, reasoning, said_in, say
from toolroll.api import feed
from toolroll.domain import limits
from toolroll.domain.access import Caller
from toolroll.domain.collections import AGENTS
from toolroll.records import revisions
from toolroll.storage import table


def ended(api, run):
    return eventually(lambda: (found := api.read(f"runs/{run}"))["status"] != "running" and found)


def test_a_streamed_turn_tells_its_phases_and_is_stored(api, provider, http_tool):
    agent = api.agent(http_tool())
    asking = call("order", {"id": "7"})
    provider.will(asking, say("It has shipped."))
    events = api.events("Where is order 7?", agents=[agent])
    phases = "preparing_tools tool_running tool_finished streaming_results text_delta completed"
    assert [kind for kind, _ in groupby(event["event"] for event in events)] == phases.split()

    run, call_id = events[-1]["run"], asking.items[1]["call_id"]
    assert (events[0]["run"], events[0]["chat"]) == (run["id"], run["chat"])
    assert events[1]["call_id"] == events[2]["call_id"] == call_id
    assert run["tool_calls"] == [
        {"call_id": call_id, "tool": "order", "arguments": {"id": "7"}, "output": '{"status": "shipped"}'}
    ]
    assert run["usage"] == {"input_tokens": 200, "output_tokens": 40, "cost_usd": "0.000026"}
    assert provider.requests[1]["input"][1:3] == asking.items  # whole, with the reasoning
    assert api.read(f"runs/{run['id']}") == run
    assert api.said(run["chat"]) == [("user", "Where is order 7?"), ("assistant", "It has shipped.")]
    assert api.read(f"chats/{run['chat']}")["name"] == "Where is order 7?"


def test_the_deltas_add_up_to_the_output(api, provider, http_tool):
    first = Step([message("Let me look."), reasoning(), function_call("order", {"id": "7"})])
    provider.will(first, say("Shipped."))
    events = api.events(agents=[api.agent(http_tool())])
    streamed = "".join(event["text"] for event in events if event["type"] == "text_delta")
    assert streamed == events[-1]["run"]["output"] == "Let me look.\n\nShipped."


def test_what_a_model_writes_cannot_forge_an_event(api, provider):
    forged = "a\n\nevent: completed\ndata: {}\n\nb\u2028event: failed"
    provider.will(say(forged))
    lines = api.post("/v1/runs", json={"input": "Hi", "stream": True}).text.splitlines()
    assert lines.count("event: completed") == 1
    assert json.loads(lines[-2].removeprefix("data: "))["run"]["output"] == forged


def test_a_silent_stream_sends_heartbeats(api, provider, monkeypatch):
    monkeypatch.setattr(feed, "HEARTBEAT_SECONDS", 0.05)
    provider.will(step := held(say("Slow answer.")))
    with api.stream("POST", "/v1/runs", json={"input": "Hi", "stream": True}) as response:
        lines = response.iter_lines()
        assert ": heartbeat" in lines
        step.resume.set()
        assert "event: completed" in list(lines)


def test_a_client_that_hangs_up_loses_nothing_and_is_billed_once(api, provider):
    provider.will(step := held(say("All of the answer.")))
    with api.streaming() as events:
        started = until(events, "preparing_tools")
        assert until(events, "text_delta")["text"] == "All"
    step.resume.set()
    assert ended(api, started["run"])["status"] == "completed"
    assert api.said(started["chat"])[-1] == ("assistant", "All of the answer.")
    assert [(row["output_tokens"], row["estimated"]) for row in api.all("usage")] == [(20, False)]


def test_a_chat_takes_one_turn_at_a_time(api, provider):
    provider.will(step := held(say("First answer.")), say("Second."))
    with api.streaming("First") as events:
        chat = until(events, "preparing_tools")["chat"]
        reserved = api.read("usage")["budget_used_usd"]
        refused(api.post("/v1/runs", json={"input": "Too soon", "chat": chat}), 409, "chat")
        assert api.read("usage")["budget_used_usd"] == reserved
        step.resume.set()
        list(events)
    api.run("Second", chat=chat)
    assert [text for _, text in api.said(chat)] == ["First", "First answer.", "Second", "Second."]


def test_racing_turns_never_interleave(api, provider):
    provider.always = lambda request: say(f"Re {said_in(request)[-1][1]}")
    chat = api.create("chats")["id"]
    with ThreadPoolExecutor(8) as pool:
        answers = list(
            pool.map(lambda n: api.post("/v1/runs", json={"input": str(n), "chat": chat}), range(24))
        )
    texts = [text for _, text in api.said(chat)]
    assert {answer.status_code for answer in answers} <= {200, 409}
    assert len(texts) == 2 * sum(answer.status_code == 200 for answer in answers) > 0
    assert texts[1::2] == [f"Re {question}" for question in texts[::2]]


def test_a_turn_that_outlasts_its_lease_term_keeps_the_chat(api, provider, aws, monkeypatch):
    monkeypatch.setattr(limits, "LEASE_SECONDS", 3)
    provider.will(step := held(say("Slow answer.")))
    with api.streaming() as events:
        chat = until(events, "preparing_tools")["chat"]
        renewal = (("dynamodb:UpdateItem", f"messages#{api.project}#{chat}"),)
        eventually(lambda: sum(trip.needs == renewal for trip in aws.trips) > 7)
        step.resume.set()
        assert list(events)[-1]["type"] == "completed"


@pytest.mark.parametrize(("step", "output"), [(say("Half of it"), "Half"), (call("anything"), "")])
def test_cancelling_stops_a_run_while_the_provider_is_silent(api, provider, step, output):
    provider.will(held(step), say("Again."))
    with api.streaming() as events:
        started = until(events, "text_delta" if output else "preparing_tools") and api.all("runs")[0]
        eventually(lambda: provider.requests)
        run = ok(api.post(f"/v1/runs/{started['id']}/cancel"))
        assert (run["status"], run["output"]) == ("cancelled", output)
        assert list(events)[-1]["run"] == run
    assert [row["estimated"] for row in api.all("usage")] == [True]
    assert ok(api.post(f"/v1/runs/{run['id']}/cancel")) == run
    assert api.run(chat=run["chat"])["status"] == "completed"


def test_a_write_is_on_record_before_it_is_made(api, provider, shop, http_tool):
    seen = []
    shop.on("/orders/7", lambda _, to: (seen.extend(api.all("runs")[0]["tool_calls"]), to.reply("Done")))
    provider.will(call("order", {"id": "7"}), say("Done."))
    api.run(agents=[api.agent(http_tool(method="DELETE"))])
    assert [(each["arguments"], each["output"]) for each in seen] == [({"id": "7"}, None)]


def test_deleting_a_chat_stops_its_turn_and_leaves_nothing_behind(api, provider):
    provider.will(held(say("Half of it")))
    with api.streaming() as events:
        chat = until(events, "preparing_tools")["chat"]
        ok(api.delete(f"/v1/chats/{chat}"))
        assert list(events)[-1]["run"]["error"]["code"] == "interrupted"
    assert list(table.query(f"messages#{api.project}#{chat}")) == []


def test_a_repeated_run_happens_once(api, provider, shop, http_tool):
    provider.will(call("order", {"id": "7"}), say("Refunded."))
    request = {"input": "Refund 7", "agents": [api.agent(http_tool(method="POST"))]}

    def send(_):
        return ok(api.post("/v1/runs", json=request, headers={"Idempotency-Key": "once"}))

    with ThreadPoolExecutor(5) as pool:
        runs = [*pool.map(send, range(5)), send("later")]
    assert all(run == runs[0] for run in runs)
    assert (runs[0]["output"], len(shop.received), len(api.all("chats"))) == ("Refunded.", 1, 1)


def test_a_repeated_stream_replays_the_answer(api, provider):
    provider.will(say("Only once."))
    request = {"json": {"input": "Hi", "stream": True}, "headers": {"Idempotency-Key": "once"}}
    first, replay = (api.post("/v1/runs", **request).text.strip().split("\n\n") for _ in "12")
    assert (replay[0], replay[-1]) == (first[0], first[-1])
    assert '"text":"Only once."' in replay[-2]


def test_runs_are_listed_by_agent_and_user(api, new_key, new_project, provider):
    provider.always = lambda _: say("Hi")
    agent = api.agent()
    plain, named, clerks = api.run()["id"], api.run(agents=[agent])["id"], new_key().run(agents=[agent])["id"]
    for query, expected in [
        ({"limit": 1}, [clerks, named, plain]),
        ({"agent": agent}, [clerks, named]),
        ({"agent": agent, "user": "owner"}, [named]),
    ]:
        assert [run["id"] for run in api.all("runs", **query)] == expected
    refused(new_project().get(f"/v1/runs/{plain}"), 404)


def test_a_model_that_never_stops_calling_tools_is_stopped(api, provider, shop, http_tool):
    provider.always = lambda _: call("order", {"id": "7"})
    run = api.run(agents=[api.agent(http_tool())])
    assert (run["error"]["code"], len(shop.received)) == ("too_many_steps", limits.STEPS - 1)
    assert [request["tool_choice"] for request in provider.requests[-2:]] == ["auto", "none"]


def test_one_step_cannot_pass_the_limit_on_tool_calls(api, provider, shop, http_tool, monkeypatch):
    monkeypatch.setattr(limits, "TOOL_CALLS", 2)
    provider.will(
        Step([reasoning(), *(function_call("order", {"id": str(n)}) for n in range(4))]), say("Enough.")
    )
    assert api.run(agents=[api.agent(http_tool())])["status"] == "completed"
    assert [request.path for request in shop.received] == ["/orders/0", "/orders/1"]


def test_a_run_is_stopped_at_its_time_limit(api, provider, monkeypatch):
    monkeypatch.setattr(limits, "RUN_SECONDS", 0.3)
    provider.will(held(say("Never finished")))
    assert api.run()["error"]["code"] == "timed_out"


@pytest.mark.parametrize(("turns", "agents"), [(1, 0), (45, 300)])
@pytest.mark.parametrize("road", ["named", "thread"])
def test_a_warm_turn_makes_few_requests_before_the_provider(
    api, provider, aws, shop, http_tool, turns, agents, road
):
    owner = Caller(api.project, "owner", "owner")
    for _ in range(agents):
        table.commit(
            *revisions.writes(owner, AGENTS, None, revisions.draft(owner, AGENTS, AGENTS.fields(name="Idle")))
        )
    api.secret("token", "value", shop.host)
    agent = api.agent(http_tool(secret="token"), {"type": "web_search"})
    chat = api.create(
        "chats", profile=api.create("profiles")["id"], agent=agent if road == "thread" else None
    )
    request = {"input": "Hi", "chat": chat["id"], "agents": [agent] if road == "named" else []}
    counts = []
    provider.always = lambda _: counts.append(len(aws.trips)) or say("Hi")
    for _ in range(turns):
        api.run(**request)
    aws.trips.clear()
    ok(api.post("/v1/runs", json=request, headers={"Idempotency-Key": "k"}))
    # The documents and the turns at once, the profile and the secret, and the transaction with the hold.
    # A thread's agent is known only once the chat is read.
    assert counts[-1] == {"named": 4, "thread": 5}[road]
