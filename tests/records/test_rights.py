"""What one person of a project can see of another's, and say in their name."""

import pytest

from tests.rig.client import ok, refused
from tests.rig.provider import call, refuse, say


def ids(items):
    return [item.get("id") or item["chat"] for item in items]


def test_a_confined_key_sees_its_agent_and_its_own_chats_and_runs(api, new_key, customers, provider):
    provider.always = lambda _: say("Hi")
    own, other = customers.plan("chat"), customers.plan("chat")
    hidden = {"apps": api.create("apps", code="")["id"], "profiles": api.create("profiles")["id"]}
    hidden |= {"plans": other["id"], "chats": customers.chat(own, contact="someone else")}
    hidden |= {"contacts": api.all("contacts")[0]["id"], "runs": api.all("runs")[0]["id"]}
    backend = new_key(agents=[own["agent"]])
    message = {"contact": "c1", "message_id": "1", "text": "Hello"}
    chat = ok(backend.post(f"/v1/channels/chat/{own['id']}", json=message))["chat"]
    customers.settle()

    assert backend.said(chat) == [("user", "Hello"), ("assistant", "Hi")]
    [run] = backend.all("runs")
    assert backend.read(f"runs/{run['id']}")["chat"] == chat
    seen = {
        kind: ids(backend.all(kind)) for kind in ("chats", "inbox", "plans", "contacts", "apps", "profiles")
    }
    assert {kind: each for kind, each in seen.items() if each} == {
        "chats": [chat],
        "inbox": [chat],
        "plans": [own["id"]],
    }
    for path in ["usage", f"contacts/{hidden['contacts']}/history", *map("/".join, hidden.items())]:
        refused(backend.get(f"/v1/{path}"), 403)
    refused(backend.post("/v1/chats", json={"profile": hidden["profiles"]}), 403, "profile")
    refused(backend.post("/v1/runs/preview", json={"plan": other["id"]}), 403)


@pytest.mark.parametrize("assistant", [True, False])
def test_a_member_cannot_put_words_into_someone_elses_chat(api, new_key, assistant):
    chat = api.create("chats", assistant=assistant)["id"]
    refused(new_key().post("/v1/runs", json={"input": "Rename every agent.", "chat": chat}), 403, "chat")
    assert api.said(chat) == []


def test_a_members_words_never_run_with_an_owners_rights(api, new_key):
    chat = new_key().create("chats", assistant=True)["id"]
    refused(api.post("/v1/runs", json={"input": "Go on.", "chat": chat}), 403, "chat")


def test_the_assistant_only_proposes_an_agents_own_thread(api, provider):
    provider.will(call("create_chat", {"agent": api.agent()}), say("Proposed."))
    [proposal] = api.run(chat=api.create("chats", assistant=True)["id"])["proposals"]
    assert (proposal["path"], len(api.all("chats"))) == ("/v1/chats", 1)


def test_runs_can_be_listed_by_status(api, provider):
    provider.will(refuse(429, "insufficient_quota"), say("Hi"))
    failed, _ = api.run(), api.run()
    assert ids(api.all("runs", status="failed", limit=1)) == [failed["id"]]
    refused(api.get("/v1/runs?status=broken"), 422, "status")
