import pytest

from tests.rig.client import ok, refused
from tests.rig.provider import call, names_of, say


def test_no_key_and_an_unknown_key_are_refused(connect):
    assert connect().get("/v1/agents").headers["www-authenticate"] == "Bearer"
    refused(connect().get("/v1/agents"), 401, "Authorization")
    refused(connect("trk_guess").get("/v1/agents"), 401)
    refused(connect("trk_guess").post("/v1/projects", json={"name": "Mine"}), 401)


def test_the_admin_key_manages_projects_and_nothing_else(admin, api):
    refused(admin.get("/v1/agents"), 403)
    refused(api.patch(f"/v1/projects/{api.project}", json={"monthly_budget_usd": "9999"}), 403)
    assert admin.read(f"projects/{api.project}")["monthly_budget_usd"] == "100"
    changed = ok(admin.patch(f"/v1/projects/{api.project}", json={"monthly_budget_usd": "2.50"}))
    assert (changed["name"], changed["monthly_budget_usd"]) == ("Shop", "2.5")
    assert admin.read("projects", limit=1)["items"] == [changed]


def test_an_unset_admin_key_matches_nothing(admin, configure):
    configure(TOOLROLL_ADMIN_KEY_SHA256="")
    refused(admin.get("/v1/projects"), 401)


def test_a_key_is_shown_once_and_stored_only_as_a_hash(api, stack):
    def create():
        return ok(api.post("/v1/keys", json={"user": "clerk"}, headers={"Idempotency-Key": "k"}), 201)

    key, replay = create(), create()
    assert (key["role"], replay["id"], replay["api_key"]) == ("member", key["id"], None)
    assert key["api_key"] not in api.get("/v1/keys").text
    on_disk = b"".join(path.read_bytes() for path in stack.data.glob("table.sqlite*"))
    assert key["id"].encode() in on_disk
    assert key["api_key"].encode() not in on_disk


def test_a_repeated_request_makes_one_project(admin):
    first, replay = (
        ok(admin.post("/v1/projects", json={"name": "P"}, headers={"Idempotency-Key": "p"})) for _ in "12"
    )
    assert replay == first | {"api_key": None}


def test_a_revoked_key_fails_on_its_next_request(api, new_key, new_project):
    clerk = new_key()
    clerk.read("agents")
    path = f"/v1/keys/{api.all('keys')[0]['id']}"
    refused(new_project().delete(path), 404)
    ok(api.delete(path), 204)
    refused(clerk.get("/v1/agents"), 401)


def test_the_last_owner_key_cannot_be_revoked(api, new_key):
    path = f"/v1/keys/{api.all('keys')[0]['id']}"
    refused(api.delete(path), 409)
    new_key(role="owner")
    ok(api.delete(path), 204)


@pytest.mark.parametrize("collection", ["agents", "contacts", "profiles"])
def test_a_member_reads_but_does_not_write(api, new_key, collection):
    clerk, path = new_key(), f"/v1/{collection}/{api.create(collection)['id']}"
    assert ok(clerk.get(path))["name"] == "Unnamed"
    refused(clerk.post(f"/v1/{collection}", json={"name": "New"}), 403)
    refused(clerk.patch(path, json={"name": "New"}), 403)
    refused(clerk.delete(path), 403)


def test_a_member_touches_neither_keys_nor_secrets(new_key):
    clerk = new_key()
    refused(clerk.post("/v1/keys", json={"user": "clerk", "role": "owner"}), 403)
    refused(clerk.get("/v1/keys"), 403)
    refused(clerk.put("/v1/secrets/s", json={"value": "v", "hosts": ["example.com"]}), 403)
    refused(clerk.get("/v1/secrets"), 403)


def test_a_member_chats_and_changes_only_their_own_chats(api, new_key, provider):
    provider.will(say("Hi"), say("Hi"))
    clerk = new_key()
    own, others = clerk.run(), api.run()
    assert own["user"] == "clerk"
    refused(clerk.delete(f"/v1/chats/{others['chat']}"), 403)
    refused(clerk.post(f"/v1/runs/{others['id']}/cancel"), 403)
    ok(clerk.delete(f"/v1/chats/{own['chat']}"), 204)


def test_a_confined_key_reaches_no_other_agent_by_any_road(api, new_key, provider):
    allowed, other = api.agent(name="Allowed"), api.agent(name="Other", suggestions=["Go"])
    also = api.agent(name="Also")
    clerk, thread = new_key(agents=[allowed, also]), api.create("chats", agent=other)["id"]
    refused(clerk.post("/v1/runs", json={"input": "Hi", "agents": [other]}), 403, "agents[0]")
    refused(clerk.post("/v1/runs", json={"suggestion": {"agent": other, "index": 0}}), 403)
    refused(clerk.post("/v1/runs", json={"input": "Hi", "chat": thread}), 403, "chat")
    refused(clerk.post("/v1/chats", json={"agent": other}), 403, "agent")
    refused(clerk.get(f"/v1/agents/{other}"), 403)
    assert {agent["id"] for agent in clerk.all("agents")} == {allowed, also}

    provider.will(call("transfer_Allowed"), say("Hi"))
    assert clerk.run(agent_mode=True)["agent"] == allowed
    assert names_of(provider.requests[0]) == ["transfer_Allowed", "transfer_Also"]


def test_a_confined_key_reads_nobody_elses_conversations(api, new_key, provider):
    provider.will(say("The payroll is..."))
    run, clerk = api.run(), new_key(agents=[])
    assert clerk.all("chats") == clerk.all("runs") == []
    refused(clerk.get(f"/v1/chats/{run['chat']}/messages"), 403)
    refused(clerk.get(f"/v1/runs/{run['id']}"), 403)


def test_a_key_is_confined_only_to_agents_that_exist(api):
    refused(api.post("/v1/keys", json={"user": "clerk", "agents": ["agent_0"]}), 422, "agents[0]")
    refused(api.post("/v1/keys", json={"user": "boss", "role": "owner", "agents": []}), 422, "agents")
