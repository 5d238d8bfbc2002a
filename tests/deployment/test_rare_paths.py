"""Paths that few requests take, through every function that can take them, so that its role is tested."""

import pytest

from tests.helpdesk.test_pipeline import ask
from tests.rig.client import ok, refused
from tests.rig.provider import KEY, call, say
from toolroll.storage import parameters


@pytest.fixture
def cold(stack, configure):
    """As after a cold start on AWS: keys come from the parameter store."""
    parameters.set_once("openai-api-key", KEY)
    return lambda: parameters._recent.clear() or configure(OPENAI_API_KEY="")


@pytest.mark.parametrize("door", ["run", "openai", "chat", "widget", "phone"])
def test_every_function_that_answers_can_read_and_make_files_from_a_cold_start(
    api, customers, provider, cold, door
):
    file = api.upload("sales.csv", "a\n1\n")
    agent = api.agent({"type": "code_interpreter", "files": [file]}, {"type": "image_generation"})
    ok(api.put(f"/v1/files/{file}", json={"size": 9}))  # and never uploaded
    plan = door not in ("run", "openai") and customers.plan(door, agent, armed=True)
    provider.will(call("generate_image", {"prompt": "A mug"}), say("Drawn."))
    cold()
    if plan:
        ask(customers, plan, "Draw")
    elif door == "run":
        api.run(agents=[agent])
    else:
        ok(
            api.post(
                "/openai/v1/chat/completions",
                json={"model": agent, "messages": [{"role": "user", "content": "Draw"}]},
            )
        )
    [run] = api.all("runs")
    assert (run["output"], len(run["files"]), provider.media.lent[0]["file"][1]) == ("Drawn.", 1, b"a\n1\n")


def test_creation_steps_work_from_a_cold_start_and_stop_at_the_budget(api, new_project, cold):
    cold()
    assert api.ready(api.agent())["steps"][0]["status"] == "done"
    poor = new_project(monthly_budget_usd=0)
    assert "budget" in poor.ready(poor.agent())["steps"][0]["error"]


def test_the_first_plan_of_a_deployment_makes_its_signing_key(api, configure):
    agent = api.agent()
    configure(TOOLROLL_PARAMETERS="/first-plan")
    assert api.create("plans", channel="chat", agent=agent)["webhook_secret"].startswith("whsec_")


def test_an_event_for_bytes_that_are_not_there_changes_nothing(api, stack):
    file = ok(api.post("/v1/files", json={"name": "a.txt", "size": 1}))
    key = f"uploads/{api.project}/{file['id']}/{file['awaited']['id']}"
    stack.lambdas.invoke("UploadedFunction", {"detail": {"object": {"key": key}}}).result()
    assert api.all("files")[0]["status"] == "uploading"


def test_a_phone_call_can_notify_escalate_to(customers, provider):
    provider.will(call("ask_for_a_person"), say("We will call back."))
    customers.call(customers.plan("phone", escalate_to="boss@shop.example"), "A human!")
    assert [mail["To"] for mail in customers.outbox()] == ["boss@shop.example"]


def test_a_conversation_larger_than_an_item_is_kept_whole(api, stack, customers, provider, monkeypatch):
    plan, longest = customers.plan("chat", mode="draft"), "🎉" * 10_000
    provider.will(say(longest * 2))
    chat = customers.chat(plan)
    monkeypatch.setattr(stack.drivers.queue, "handle", lambda *_: None)
    for _ in range(12):
        customers.chat(plan, longest)
    ok(api.post(f"/v1/chats/{chat}/messages", json={"draft": customers.messages()[1]["id"]}))
    assert [text for _, text in api.said(chat)][2:] == [longest] * 12 + [longest * 2]

    form = customers.plan("form", active=False)
    refused(customers.form(form, message=longest, more=longest), 422, "body")
    ok(customers.form(form, message=longest, more=longest[7:]), 202)
    assert len(customers.messages()[-1]["text"]) == 20_000
