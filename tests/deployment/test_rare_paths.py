"""Paths that few requests take, through every function that can take them, so that its role is tested."""

import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.helpdesk.test_pipeline import ask
from tests.rig.client import eventually, ok, refused
from tests.rig.provider import KEY, call, held, say
from toolroll.records.conversation import ConversationTransaction, update_conversation
from toolroll.storage import bucket, conversations, parameters, routes, table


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


def test_knowledge_is_embedded_and_searched_from_a_cold_start(api, cold):
    cold()
    base = api.base({"a.md": "Mugs"})
    cold()
    ok(api.post(f"/v1/knowledge/{base}/search", json={"query": "cup"}))
    assert [row["purpose"] for row in api.all("usage")] == ["embedding"] * 2


def test_a_trial_runs_from_a_cold_start(api, provider, cold):
    api.check(agent := api.agent())
    provider.will(say("Hi"))
    cold()
    assert api.trial(agent)["passed"] == 1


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
    ok(api.post(f"/v1/chats/{chat}/messages", json={"draft": api.read(f"inbox/{chat}")["draft"]}))
    assert [text for _, text in api.said(chat)][3:] == [longest] * 12 + [longest * 2]

    form = customers.plan("form", active=False)
    refused(customers.form(form, message=longest, more=longest), 422, "body")
    ok(customers.form(form, message=longest, more=longest[7:]), 202)
    assert len(customers.messages()[-1]["text"]) == 20_000


@pytest.mark.parametrize("door", ["run", "openai", "chat", "widget", "phone"])
def test_a_large_run_whose_chat_is_deleted_under_it_leaves_no_text_in_the_bucket(
    api, customers, provider, door
):
    agent = api.agent()
    plan = door not in ("run", "openai") and customers.plan(door, agent)
    provider.will(step := held(say("x" * 70_000)))
    body = {"model": agent, "messages": [{"role": "user", "content": "Hello"}]}
    start = {
        "run": lambda: api.run(agents=[agent]),
        "openai": lambda: api.post("/openai/v1/chat/completions", json=body),
        "chat": lambda: customers.chat(plan),
    }.get(door, lambda: ask(customers, plan, "Hello"))
    with ThreadPoolExecutor() as pool:
        turn = pool.submit(start)
        eventually(lambda: provider.requests)
        [run] = api.all("runs")
        ok(api.delete(f"/v1/chats/{run['chat']}"), 204)
        bucket.put(f"runs/{api.project}/{run['id']}/checkpoint.json", b"{}")  # as one that raced the deletion
        step.resume.set()
        turn.exception()
    assert bucket.keys_in(f"runs/{api.project}") == []
    assert "xxx" not in api.get("/v1/runs").text


def test_the_assistant_reaches_every_kind_that_it_has_a_tool_for(api, provider):
    def told(tool, **arguments):
        provider.will(call(tool, arguments), say("Done."))
        return api.run(chat=api.create("chats", assistant=True)["id"])["tool_calls"][0]["output"]

    provider.will(say("x" * 70_000))
    large = api.run()
    assert "xxx" in told("list_messages", chat=large["chat"])
    assert large["id"] in told("get_run", id=large["id"])
    for kind in ("chat", "profile"):
        id = json.loads(told(f"create_{kind}", name="Old"))["id"]
        assert json.loads(told(f"update_{kind}", id=id, name="New"))["name"] == "New"
    for tool in (
        "list_apps",
        "list_chats",
        "list_files",
        "list_inbox",
        "list_profiles",
        "list_runs",
        "get_usage",
    ):
        assert told(tool).startswith('{"items":')


@pytest.mark.parametrize(
    ("collection", "fields"), [("apps", {"code": "def one():\n    return 1"}), ("contacts", {})]
)
def test_a_repeated_creation_returns_the_first_record(api, collection, fields):
    request = {"json": {"name": "Once"} | fields, "headers": {"Idempotency-Key": "once"}}
    assert ok(api.post(f"/v1/{collection}", **request)) == ok(api.post(f"/v1/{collection}", **request))


def test_a_plan_that_is_created_twice_is_one_plan(api):
    request = {"json": {"channel": "chat", "agent": api.agent()}, "headers": {"Idempotency-Key": "k"}}
    first, again = (ok(api.post("/v1/plans", **request)) for _ in range(2))
    assert (again, len(api.all("plans"))) == (first, 1)


def test_an_installed_agent_that_a_plan_needs_stays(api, new_project, customers):
    publisher = new_project()
    ok(publisher.post("/v1/marketplace", json={"agent": (agent := publisher.agent())}))
    ok(api.post(f"/v1/marketplace/{agent}/install"))
    plan = customers.plan("chat", agent)
    assert refused(api.delete(f"/v1/marketplace/{agent}/install"), 409)["needed_by"][0]["id"] == plan["id"]
    ok(publisher.delete(f"/v1/marketplace/{agent}"))


def test_erasure_finds_spam_that_the_first_release_did_not_file_under_its_sender(api, customers):
    customers.mail(customers.plan("email"), spam="FAIL")
    contact = api.create("contacts", email="buyer@example.com")
    traces = conversations.traces(api.project, routes.address_trace("email:buyer@example.com"))
    table.delete_many([*traces, table.Key(f"purges#{api.project}", "backfill")])
    ok(api.delete(f"/v1/contacts/{contact['id']}?erase=true"), 204)
    assert api.all("chats") == []


def test_deleting_a_project_takes_its_large_runs_and_unfinished_uploads(api, admin):
    folders = [f"runs/{api.project}", f"uploads/{api.project}"]
    for folder in folders:
        bucket.put(f"{folder}/left/over", b"private")
    ok(admin.delete(f"/v1/projects/{api.project}"), 204)
    assert [bucket.keys_in(folder) for folder in folders] == [[], []]


def test_the_reply_function_tells_a_customer_whose_chat_became_a_persons_while_they_waited(
    api, customers, provider
):
    plan = customers.plan("chat", acknowledge=True)
    provider.will(step := held(say("One moment.")))
    chat = customers.chat(plan, "First", wait=False)
    eventually(lambda: provider.requests)
    customers.chat(plan, "Second", wait=False)
    update_conversation(api.project, chat, ConversationTransaction.take_over)  # as an unsure delivery does
    step.resume.set()
    customers.settle()
    assert [each["notice"] for each in api.all(f"chats/{chat}/messages")].count(True) == 1
