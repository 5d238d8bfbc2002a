import json

from tests.rig.provider import Step, call, message, names_of, refuse, said_in, say
from toolroll.domain import limits


def test_an_agent_remembers_what_its_tools_told_it(api, provider, http_tool):
    agent = api.agent(http_tool())
    provider.will(call("order", {"id": "7"}), say("Shipped."), say("Yes."))
    api.run("Sure?", chat=api.run("Where?", agents=[agent])["chat"], agents=[agent])
    assert said_in(provider.requests[2]) == [
        ("user", "Where?"),
        ("function_call", "order"),
        ("function_call_output", '{"status": "shipped"}'),
        ("assistant", "Shipped."),
        ("user", "Sure?"),
    ]


def test_a_turn_with_no_tools_can_follow_one_that_used_them(api, provider, http_tool):
    provider.will(call("order", {"id": "7"}), say("Shipped."), say("You are welcome."))
    run = api.run("Thanks", chat=api.run("Where?", agents=[api.agent(http_tool())])["chat"])
    assert (run["status"], names_of(provider.requests[2])) == ("completed", [])
    assert said_in(provider.requests[2]) == [
        ("user", "Where?"),
        ("assistant", "Shipped."),
        ("user", "Thanks"),
    ]


def test_another_agent_is_not_told_a_tools_result(api, provider, http_tool):
    provider.will(call("order", {"id": "7"}), say("Done."), say("Hi."))
    api.run(chat=api.run(agents=[api.agent(http_tool())])["chat"], agents=[api.agent(http_tool())])
    assert "shipped" not in json.dumps(provider.requests[2])


def test_a_write_made_in_a_failed_turn_is_remembered(api, provider, http_tool):
    agent = api.agent(http_tool(method="POST"))
    provider.will(call("order", {"id": "7"}), say("Refund", ending="cut"), say("It was refunded."))
    api.run("Well?", chat=api.run("Refund 7", agents=[agent])["chat"], agents=[agent])
    kinds = [kind for kind, _ in said_in(provider.requests[2])]
    assert kinds == ["user", "function_call", "function_call_output", "user"]


def test_history_is_trimmed_by_whole_turns(api, provider, http_tool, monkeypatch):
    monkeypatch.setattr(limits, "HISTORY_BYTES", 600)
    request = {"chat": api.create("chats")["id"], "agents": [api.agent(http_tool())]}
    for number in range(8):
        provider.will(call("order", {"id": "7"}), say(f"Answer {number}"))
        assert api.run(f"Question {number}", **request)["status"] == "completed"
    assert said_in(provider.requests[-2])[0] == ("user", "Question 4")
    assert len(said_in(provider.requests[-2])) == 3 * 4 + 1


def test_a_chat_past_400_kb_goes_on_and_costs_no_more_a_turn(api, provider):
    provider.always = lambda _: say("Noted.")
    chat, questions = api.create("chats")["id"], [f"{number:02} {'é' * 15_000}" for number in range(30)]
    for question in questions:
        assert api.run(question, chat=chat)["status"] == "completed"
    sizes = [len(json.dumps(request)) for request in provider.requests]
    assert sizes[29] == sizes[10]
    assert [text for role, text in api.said(chat) if role == "user"] == questions


def test_one_message_or_answer_larger_than_an_item_is_kept_whole(api, provider):
    question, answer = "q" * 450_000, "a" * 450_000
    provider.will(say(answer), say("Yes."))
    run = api.run(question)
    assert said_in(provider.requests[0]) == [("user", question)]
    assert api.said(run["chat"]) == [("user", question), ("assistant", answer)]
    assert api.all("runs") == [run]
    assert api.run(chat=run["chat"])["status"] == "completed"
    assert "[cut" in said_in(provider.requests[1])[0][1]


def test_a_history_too_long_for_a_small_model_is_shortened_and_the_chat_goes_on(api, provider):
    provider.always = lambda r: say("Hi") if len(r["input"]) <= 3 else refuse(400, "context_length_exceeded")
    chat = api.create("chats")["id"]
    assert [api.run(str(number), chat=chat)["status"] for number in range(5)] == ["completed"] * 5
    assert said_in(provider.requests[-1]) == [("user", "3"), ("assistant", "Hi"), ("user", "4")]


def test_commentary_keeps_its_phase_in_later_turns(api, provider):
    provider.will(Step([message("Let me look.") | {"phase": "commentary"}, message("Shipped.")]), say("Yes."))
    api.run("Sure?", chat=api.run("Where?")["chat"])
    assert [(item["content"], item.get("phase")) for item in provider.requests[1]["input"][1:3]] == [
        ("Let me look.", "commentary"),
        ("Shipped.", "final_answer"),
    ]
