"""A stream goes on from any event's id, with no gap and no overlap."""

from concurrent.futures import ThreadPoolExecutor

from tests.rig.client import eventually, ok, refused, until
from tests.rig.dev_server import DevServer
from tests.rig.provider import Step, call, function_call, held, message, reasoning, say


def merged(events):
    """With neighbouring deltas joined, under the id of the last."""
    joined = []
    for event in events:
        if joined and event["type"] == joined[-1]["type"] == "text_delta":
            event = event | {"text": joined.pop()["text"] + event["text"]}
        joined.append(event)
    return joined


def resumed(api, run, after=None):
    with api.following(run, after) as events:
        return merged(events)


def test_a_finished_run_is_told_again_from_every_one_of_its_events(api, provider, shop, http_tool):
    api.secret("token", "hunter2-hunter2", shop.host)
    shop.on("/orders/7", "Your key is hunter2-hunter2")
    agents = [api.agent(http_tool(secret="token"), name="Desk"), api.agent(name="Other")]
    looking = Step([reasoning(), message("Un momento 🎉"), function_call("order", {"id": "7"})])
    provider.will(call("transfer_Desk"), looking, say("It says hunter2-hunter2 and más."))
    live = api.events(agents=agents)
    ids, run = [event["id"] for event in live], live[0]["run"]
    assert (ids, len({event["type"] for event in live})) == (sorted(set(ids)), 7)
    assert "hunter2" not in str(live)
    for seen, id in enumerate([None, *ids]):
        assert resumed(api, run, id) == merged(live[seen:])


def test_two_people_follow_a_run_whose_client_hung_up(api, new_key, provider):
    provider.will(step := held(say("One two three.")))
    with api.streaming() as events:
        run, first = next(events)["run"], until(events, "text_delta")
    with ThreadPoolExecutor() as pool, new_key().following(run) as newcomer:
        rest = pool.submit(resumed, api, run, first["id"])
        assert until(newcomer, "text_delta")["text"] == "One"  # While the model is still writing.
        step.resume.set()
        assert "".join(event.get("text", "") for event in newcomer) == " two three."
    delta, ended = rest.result()
    assert (delta["text"], ended["run"]) == (" two three.", api.read(f"runs/{run}"))


def test_a_run_that_nobody_follows_is_stored_only_as_it_begins_and_ends(api, aws, provider):
    provider.will(step := held(say("word " * 200)))
    heartbeat = (("dynamodb:GetItem", f"messages#{api.project}#{(chat := api.create('chats')['id'])}"),)
    with api.streaming(chat=chat) as events:
        eventually(lambda: sum(trip.needs == heartbeat for trip in aws.trips) > 2)
        step.resume.set()
        list(events)
    put = [key for trip in aws.trips for action, key in trip.needs if action == "dynamodb:PutItem"]
    assert sum(key.startswith("runs#") for key in put) == 2


def test_an_auto_reply_can_be_followed_and_a_deleted_chats_run_tells_nothing(api, customers, provider):
    provider.will(say("Private."))
    chat = customers.chat(customers.plan("chat"))
    run = api.all("runs")[0]["id"]
    assert [event.get("text") for event in resumed(api, run)] == [None, None, "Private.", None]
    ok(api.delete(f"/v1/chats/{chat}"))
    assert [event["type"] for event in resumed(api, run, 3)] == ["completed"]
    assert "Private" not in str(resumed(api, run))


def test_a_bad_id_and_someone_elses_run_are_refused(api, new_key, provider):
    provider.will(say("Hi"))
    path = f"/v1/runs/{api.run()['id']}/events"
    refused(api.get(path, headers={"Last-Event-ID": "latest"}), 422, "Last-Event-ID")
    refused(new_key(agents=[]).get(path), 403)


def test_another_process_replays_what_ended_and_says_that_what_was_killed_has_failed(
    tmp_path, provider, provider_settings, http_tool
):
    provider.will(say("All of it."), call("order", {"id": "7"}), held(say("Half of it.")))
    with DevServer(tmp_path / "data", **provider_settings) as dev:
        whole = dev.api.events()
        with dev.api.streaming(agents=[dev.api.agent(http_tool(method="POST"))]) as events:
            killed, last = next(events)["run"], until(events, "text_delta")
        dev.restart()
        assert resumed(dev.api, whole[0]["run"]) == merged(whole)
        [ended] = resumed(dev.api, killed, last["id"])
        assert (ended["run"]["error"]["code"], ended["id"] > last["id"]) == ("interrupted", True)
        assert [event["type"] for event in resumed(dev.api, killed)][1:] == ["tool_running", "failed"]
