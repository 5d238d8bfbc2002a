"""A chat says by itself who answered each question, and what became of one with no answer."""

from tests.rig.client import ok, refused, until
from tests.rig.provider import call, held, refuse, say


def test_a_long_chat_is_read_from_its_end(api, provider):
    chat = api.create("chats")["id"]
    for number in range(3):
        provider.will(say(f"a{number}"))
        api.run(f"q{number}", chat=chat)
    newest = api.all(f"chats/{chat}/messages", order="newest", limit=4)
    assert [message["text"] for message in newest] == ["a2", "q2", "a1", "q1", "a0", "q0"]
    assert all(message["outcome"] is None for message in newest)


def test_an_answer_keeps_the_name_of_its_agent_when_that_is_gone(api, provider):
    agent = api.agent(name="Desk")
    provider.will(say("Hi"))
    chat = api.run(agents=[agent])["chat"]
    ok(api.delete(f"/v1/agents/{agent}"))
    answer = api.all(f"chats/{chat}/messages")[1]
    assert (answer["agent"], answer["agent_name"], answer["stopped"]) == (agent, "Desk", False)


def test_a_failed_turn_shows_what_it_did_to_those_who_may_read_its_run(
    api, new_project, provider, shop, http_tool
):
    shop.on("/orders/7", "Refunded")
    provider.will(call("order", {"id": "7"}), refuse(400, "invalid_request_error"))
    run, friend = api.run(agents=[api.agent(http_tool(method="POST"))]), new_project()
    [question] = api.all(f"chats/{run['chat']}/messages")
    assert question["outcome"] == {field: run[field] for field in question["outcome"]}
    assert "Refunded" in question["outcome"]["tool_calls"][0]["output"]
    api.share("chats", run["chat"], friend)
    [shared] = friend.all(f"chats/{run['chat']}/messages")
    assert (shared["outcome"]["status"], "Refunded" in str(shared)) == ("failed", False)


def test_a_turn_is_seen_to_be_running_and_then_to_have_been_stopped(api, provider):
    chat = api.create("chats")["id"]
    provider.will(held(say("One two three.")))
    with api.streaming(chat=chat) as events:
        run = next(events)["run"]
        until(events, "text_delta")
        assert api.all(f"chats/{chat}/messages")[0]["outcome"]["status"] == "running"
        ok(api.post(f"/v1/runs/{run}/cancel"))
        list(events)
    question, answer = api.all(f"chats/{chat}/messages")
    assert (question["outcome"]["status"], answer["text"], answer["stopped"]) == ("cancelled", "One", True)


def test_a_clicked_suggestion_sends_the_words_that_were_shown_or_nothing(api, provider):
    agent = api.agent(suggestions=["Refund me", "Track it"])
    click = {"suggestion": {"agent": agent, "index": 1, "text": "Track it"}}
    api.change("agents", agent, suggestions=["Track it", "Close my account"])
    provider.will(say("Here."))
    assert api.said(ok(api.post("/v1/runs", json=click))["chat"])[0] == ("user", "Track it")
    api.change("agents", agent, suggestions=["Refund me", "Close my account"])
    assert refused(api.post("/v1/runs", json=click), 409)["code"] == "suggestion_changed"
