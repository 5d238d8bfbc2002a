"""Attaching a file to an agent that other projects have."""

import io

import pytest
from openpyxl import Workbook

from tests.rig.client import ok, refused
from tests.rig.provider import call, say

PAY = "email,salary\nann@example.com,50000\n"
BIND = {"bind": {"email": "contact.email"}}


@pytest.fixture
def other(new_project):
    return new_project(name="Rival")


def table(file, **more):
    return {"type": "table", "name": "pay", "file": file} | more


def hand_out(api, agent, other, how):
    if how == "share":
        return api.share("agents", agent, other)
    return ok(api.post("/v1/marketplace", json={"agent": agent}))


@pytest.mark.parametrize("how", ["share", "publish"])
@pytest.mark.parametrize("verb", ["PATCH", "PUT", "restore"])
def test_it_is_refused_with_the_file_and_its_readers_until_the_owner_agrees(api, other, how, verb):
    tools = [table(file := api.upload("pay.csv", PAY))]
    agent = api.agent(*tools)
    api.change("agents", agent, tools=[])
    hand_out(api, agent, other, how)
    request = (
        {"method": "POST", "url": f"/v1/agents/{agent}/restore", "json": {"revision": 1}}
        if verb == "restore"
        else {"method": verb, "url": f"/v1/agents/{agent}", "json": {"name": "Desk", "tools": tools}}
    )
    problem = refused(api.request(**request), 409, "tools[0].file")
    who = {"share": f"Rival ({other.project})", "publish": "every project"}[how]
    assert (who in problem["detail"], "pay.csv" in problem["detail"]) == (True, True)
    assert problem["exposes"]["files"] == [{"id": file, "name": "pay.csv"}]
    assert api.read(f"agents/{agent}")["tools"] == []
    assert ok(api.request(**request, params={"expose": "true"}))["tools"] == tools


@pytest.mark.parametrize(
    ("before", "after", "status"),
    [
        (None, {"type": "file_search"}, 409),
        (None, {"type": "code_interpreter"}, 409),
        (None, BIND, 409),
        ({"sheet": "Prices"}, {"sheet": "Pay"}, 409),
        ({"sheet": "Prices"}, {"type": "code_interpreter"}, 409),
        (BIND, {}, 409),
        (BIND, {"bind": {"email": "contact.name"}}, 409),
        ({}, BIND, 200),
        ({}, {"name": "renamed"}, 200),
        ({"type": "code_interpreter"}, {"sheet": "Pay"}, 200),
        ({}, None, 200),
    ],
)
def test_only_a_change_that_lets_more_be_read_is_refused(api, other, before, after, status):
    book, saved = Workbook(), io.BytesIO()
    for sheet in ("Prices", "Pay"):
        for row in (["email", "amount"], ["ann@example.com", 5]):
            (book[sheet] if sheet in book else book.create_sheet(sheet)).append(row)
    book.save(saved)
    file = api.upload("pay.xlsx", saved.getvalue())

    def tools(entry):
        return (
            [] if entry is None else [entry | {"files": [file]} if "type" in entry else table(file, **entry)]
        )

    api.share("agents", agent := api.agent(*tools(before)), other)
    assert api.patch(f"/v1/agents/{agent}", json={"tools": tools(after)}).status_code == status


def test_an_agent_that_nobody_has_any_longer_takes_files_freely(api, other, new_project):
    agent, installer = api.agent(), new_project()
    hand_out(api, agent, other, "share"), hand_out(api, agent, other, "publish")
    ok(installer.post(f"/v1/marketplace/{agent}/install"))
    change = {"tools": [table(api.upload("pay.csv", PAY))]}
    readers = refused(api.patch(f"/v1/agents/{agent}", json=change), 409)["exposes"]["projects"]
    assert {each["id"] for each in readers} == {other.project, installer.project}
    ok(api.delete(f"/v1/marketplace/{agent}")), ok(api.delete(f"/v1/agents/{agent}/shares/{other.project}"))
    ok(api.patch(f"/v1/agents/{agent}", json=change))


def before_the_commit_of(aws, function, work):
    def intercept(trip):
        if trip.function == function and len({action for action, _ in trip.needs}) > 1:
            aws.intercept = None
            work()

    aws.intercept = intercept


@pytest.mark.parametrize("how", ["share", "publish"])
@pytest.mark.parametrize("shared_once", [False, True])
def test_a_share_that_overtakes_the_save_makes_it_ask(api, other, aws, how, shared_once):
    agent, change = api.agent(), {"tools": [table(api.upload("pay.csv", PAY))]}
    if shared_once:
        api.share("agents", agent, other)
        ok(api.delete(f"/v1/agents/{agent}/shares/{other.project}"))
    before_the_commit_of(aws, "UpdateFunction", lambda: hand_out(api, agent, other, how))
    refused(api.patch(f"/v1/agents/{agent}", json=change), 409)


@pytest.mark.parametrize(
    ("how", "function"), [("share", "ShareFunction"), ("publish", "MarketplaceFunction")]
)
def test_a_save_that_overtakes_the_share_is_in_its_list_of_files(api, other, aws, how, function):
    agent, tools = api.agent(), [table(api.upload("pay.csv", PAY))]
    before_the_commit_of(aws, function, lambda: api.change("agents", agent, tools=tools))
    assert [file["name"] for file in hand_out(api, agent, other, how)["files"]] == ["pay.csv"]


def test_the_assistant_cannot_agree_for_the_owner(api, other, provider):
    api.share("agents", agent := api.agent(), other)
    change = {"id": agent, "tools": [table(api.upload("pay.csv", PAY))]}
    provider.will(call("update_agent", change | {"expose": True}), call("update_agent", change), say("Done."))
    [proposal] = api.run(chat=api.create("chats", assistant=True)["id"])["proposals"]
    refused(api.request(proposal["method"], proposal["path"], json=proposal["body"]), 409)
