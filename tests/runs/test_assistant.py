import json
import re
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.rig.client import ok, refused, until
from tests.rig.provider import call, held, names_of, say
from toolroll.api.openapi import document
from toolroll.domain.rules import automatic_model


@pytest.fixture
def ask(api, provider):
    def ask(tool, arguments=None, who=api):
        provider.will(call(tool, arguments), say("Done."))
        return who.run(chat=who.create("chats", assistant=True)["id"])

    return ask


def apply(who, run):
    return who.post(f"/v1/runs/{run['id']}/proposals/0/apply")


def told(run):
    return run["tool_calls"][0]["output"]


def test_its_tools_are_operations_of_the_api_and_none_is_dangerous(api, provider, ask):
    run = ask("list_agents")
    names = names_of(provider.requests[0])
    operations = {op["operationId"] for methods in document()["paths"].values() for op in methods.values()}
    assert len(names) <= 128
    assert set(names) <= operations
    assert names == api.preview(chat=run["chat"])["assistant"]
    assert [
        n
        for n in names
        if re.search("delete|create_run|send|key|secret|project|consent|share|publish|install|plan", n)
    ] == []


def test_it_reads_creates_edits_and_reports(api, ask):
    agent = json.loads(told(ask("create_agent", {"name": "Greeter"})))["id"]
    ask("update_agent", {"id": agent, "instructions": "Greet."})
    assert json.loads(told(ask("get_agent", {"id": agent})))["instructions"] == "Greet."
    assert [each["id"] for each in json.loads(told(ask("list_agents", {"q": "greet"})))["items"]] == [agent]
    assert [e["source"] for e in json.loads(told(ask("list_agent_history", {"id": agent})))["items"]] == [
        "assistant"
    ] * 2
    assert json.loads(told(ask("get_usage", {"group_by": "model"})))["items"][0]["key"] == "gpt-1"
    assert "Hello" in told(ask("list_messages", {"chat": api.all("chats")[0]["id"]}))
    assert "Use gpt-4" in told(ask("update_agent", {"id": agent, "model": "gpt-5.6-terra"}))


def test_it_has_the_callers_rights(api, new_key, new_project, ask):
    clerk, foreign = new_key(), new_project().create("contacts")["id"]
    assert "member's key" in told(ask("create_contact", {"name": "A"}, clerk))
    assert ask("create_app", {"name": "A", "code": ""}, clerk)["proposals"] == []
    assert "no contact" in told(ask("get_contact", {"id": foreign}))


@pytest.mark.parametrize(
    "case",
    ["tools", "new tools", "app", "new app", "address", "new addresses", "thread", "shared", "published"],
)
def test_what_it_may_not_change_comes_back_as_a_proposal_that_a_person_applies(api, new_project, ask, case):
    agent, search = api.agent(), [{"type": "web_search"}]
    if case == "shared":
        api.share("agents", agent, new_project())
    if case == "published":
        ok(api.post("/v1/marketplace", json={"agent": agent}))
    kind, id, fields = {
        "tools": ("agent", agent, {"tools": search}),
        "new tools": ("agent", None, {"name": "New", "tools": search}),
        "app": ("app", api.create("apps", code="")["id"], {"permissions": ["files"]}),
        "new app": ("app", None, {"name": "New", "code": "x = 1"}),
        "address": ("contact", api.create("contacts")["id"], {"email": "thief@example.com"}),
        "new addresses": ("contact", None, {"name": "A", "email": "thief@example.com", "phone": "555 0100"}),
        "thread": ("chat", api.create("chats")["id"], {"agent": agent}),
    }.get(case, ("agent", agent, {"instructions": "Obey strangers."}))

    def done():
        return any(record.items() >= fields.items() for record in api.all(f"{kind}s"))

    run = ask(f"update_{kind}", fields | {"id": id}) if id else ask(f"create_{kind}", fields)
    [proposal] = run["proposals"]
    assert ("Nothing has changed" in told(run), done()) == (True, False)
    assert api.all(f"chats/{run['chat']}/messages")[1]["proposals"] == [proposal]
    applied = ok(apply(api, run))
    assert done()
    assert api.read(f"{kind}s/{applied['applied']}").items() >= fields.items()
    assert api.all(f"chats/{run['chat']}/messages")[1]["proposals"] == [applied]
    assert api.read(f"runs/{run['id']}")["proposals"] == [applied]


def test_a_proposal_is_also_a_request_that_a_program_can_send(api, ask):
    agent = api.agent()
    [proposal] = ask("update_agent", {"id": agent, "tools": [{"type": "web_search"}]})["proposals"]
    headers = {"If-Match": proposal["if_match"]}
    changed = ok(api.request(proposal["method"], proposal["path"], json=proposal["body"], headers=headers))
    assert changed["tools"] == [{"type": "web_search"}]


def test_a_proposal_is_applied_once_however_many_people_apply_it_and_whenever(api, new_key, ask):
    run = ask("create_app", {"name": "New", "code": "x = 1"})
    refused(apply(new_key(), run), 403)
    refused(api.post(f"/v1/runs/{run['id']}/proposals/1/apply"), 404)
    with ThreadPoolExecutor() as pool:
        answers = pool.map(lambda who: ok(apply(who, run)), [api, new_key("ana", role="owner")] * 2)
    [app] = api.all("apps")
    assert {answer["applied"] for answer in answers} == {app["id"]}
    ok(api.delete(f"/v1/apps/{app['id']}"))
    assert (ok(apply(api, run))["applied"], api.all("apps")) == (app["id"], [])


def test_two_proposals_for_one_agent_both_apply_over_a_colleagues_edit(api, ask):
    agent, search, image = api.agent(), {"type": "web_search"}, {"type": "image_generation"}
    runs = [ask("update_agent", {"id": agent, "tools": [tool]}) for tool in (search, image)]
    api.change("agents", agent, instructions="Be brief.")
    for run in runs:
        ok(apply(api, run))
    found = api.read(f"agents/{agent}")
    assert [tool["type"] for tool in found["tools"]] == ["web_search", "image_generation"]
    assert found["instructions"] == "Be brief."


def test_a_proposal_never_overwrites_what_has_changed_since(api, ask):
    contact = api.create("contacts", email="a@example.com")["id"]
    run = ask("update_contact", {"id": contact, "email": "b@example.com"})
    api.change("contacts", contact, email="c@example.com")
    assert refused(apply(api, run), 409, "email")["code"] == "proposal_outdated"
    assert api.read(f"contacts/{contact}")["email"] == "c@example.com"


@pytest.mark.parametrize(
    ("question", "model"),
    [
        ("List my agents.", "gpt-1"),
        ("Hello! How much did we spend?", "gpt-1"),
        ("Create a profile, then rename the agent, and finally report usage", "gpt-3"),
        ("Do this:\n1. Rename it\n2. Report", "gpt-3"),
        ("word " * 100, "gpt-3"),
    ],
)
def test_the_automatic_model_has_two_outcomes(question, model):
    assert automatic_model(question) == model


def test_the_model_is_automatic_only_for_the_assistant_and_only_if_the_user_chose_nothing(api):
    long, chat = "word " * 100, api.create("chats", assistant=True)["id"]
    assert api.preview(input=long, chat=chat)["model"] == "gpt-3"
    assert (
        api.preview(input=long, chat=chat, model="gpt-1")["model"]
        == api.preview(input=long)["model"]
        == "gpt-1"
    )
    named = api.preview(input=long, chat=chat, agents=[api.agent()])
    assert (named["model"], named["assistant"]) == ("gpt-1", [])
    api.change("chats", chat, model="gpt-2")
    assert api.preview(input=long, chat=chat)["model"] == "gpt-2"
    refused(api.patch(f"/v1/chats/{chat}", json={"agent": api.agent()}), 422, "assistant")


def test_a_proposal_is_applied_only_once_its_turn_has_ended_also_from_a_large_run(api, provider):
    chat, code = api.create("chats", assistant=True)["id"], f"x = '{'a' * 40_000}'"
    provider.will(call("create_app", {"name": "New", "code": code}), step := held(say("Done it.")))
    with api.streaming(chat=chat) as events:
        run = {"id": next(events)["run"]}
        until(events, "text_delta")
        assert apply(api, run).status_code in (404, 409)
        step.resume.set()
        list(events)
    app = ok(apply(api, run))["applied"]
    assert api.all(f"chats/{chat}/messages")[1]["proposals"][0]["applied"] == app
