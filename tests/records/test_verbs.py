from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.rig.client import ok, refused
from tests.rig.provider import say
from toolroll.domain import limits
from toolroll.storage import bucket, purges, table
from toolroll.storage.aws import client
from toolroll.storage.chats import ChatStore

FIELDS = {
    "chats": {"model": "gpt-2"},
    "apps": {"code": "def ping():\n    return 1\n", "permissions": ["files", "fetch:example.com"]},
    "contacts": {"email": "orders@example.com", "phone": "+1 202 555 0100", "notes": "أهلا 🎉"},
    "agents": {"instructions": "Be brief.", "tools": [{"type": "web_search"}], "suggestions": ["Hi"]},
    "profiles": {"model": "gpt-3", "instructions": "Be formal."},
}
every_collection = pytest.mark.parametrize("collection", FIELDS)


@every_collection
def test_a_record_is_created_read_changed_replaced_and_deleted(api, collection):
    record = api.create(collection, **FIELDS[collection])
    path = f"/v1/{collection}/{record['id']}"
    assert record.items() >= (FIELDS[collection] | {"revision": 1, "owner": api.project}).items()
    assert api.get(path).headers["etag"] == '"1"'

    changed = ok(api.patch(path, json={"name": "Second"}))
    assert changed.items() >= (FIELDS[collection] | {"name": "Second", "revision": 2}).items()

    replaced = ok(api.put(path, json=changed | {"name": "Third", "id": "other", "revision": 99}))
    assert (replaced["name"], replaced["id"], replaced["revision"]) == ("Third", record["id"], 3)
    assert [each["name"] for each in api.all(collection)] == ["Third"]

    ok(api.delete(path), 204)
    refused(api.get(path), 404)
    assert api.all(collection) == []


@every_collection
def test_another_projects_record_is_not_found(api, new_project, collection):
    path = f"/v1/{collection}/{api.create(collection, **FIELDS[collection])['id']}"
    other, body = new_project(), {"name": "Mine"} | FIELDS[collection]
    for response in (
        other.get(path),
        other.patch(path, json=body),
        other.put(path, json=body),
        other.delete(path),
    ):
        refused(response, 404)
    assert other.all(collection) == []
    assert ok(api.get(path))["revision"] == 1


def test_a_new_agent_has_no_tools_and_the_cheapest_model(api):
    agent = api.create("agents")
    assert (agent["tools"], agent["model"]) == ([], "gpt-1")


def test_a_tool_list_reads_back_as_it_was_written(api, http_tool):
    schema = {
        "type": "object",
        "properties": {"z": {"type": "number", "minimum": 0.5}, "a": {"default": None}},
    }
    tools = [http_tool(name="b", parameters=schema), {"type": "web_search"}, http_tool(name="a")]
    agent = api.agent(*tools)
    stored = ok(api.patch(f"/v1/agents/{agent}", json={"name": "Renamed"}))["tools"]
    assert stored == tools
    assert list(stored[0]["parameters"]["properties"]) == ["z", "a"]
    assert ok(api.patch(f"/v1/agents/{agent}", json={"tools": tools[::-1]}))["tools"] == tools[::-1]


def test_null_puts_a_field_back_to_its_default(api):
    path = f"/v1/agents/{api.agent(guide='Read me', instructions='Be brief.')}"
    agent = ok(api.patch(path, json={"guide": None, "instructions": None}))
    assert (agent["guide"], agent["instructions"]) == (None, "")
    refused(api.patch(path, json={"name": None}), 422, "name")


def test_a_write_that_changes_nothing_makes_no_revision(api):
    contact = api.create("contacts", notes="Same")
    assert ok(api.patch(f"/v1/contacts/{contact['id']}", json={"notes": "Same"})) == contact


def test_a_stale_if_match_changes_nothing(api):
    path = f"/v1/profiles/{api.create('profiles')['id']}"
    ok(api.patch(path, json={"name": "Second"}, headers={"If-Match": '"1"'}))
    for stale in ('"1"', "nonsense"):
        refused(api.patch(path, json={"name": "Lost"}, headers={"If-Match": stale}), 412, "If-Match")
        refused(api.put(path, json={"name": "Lost"}, headers={"If-Match": stale}), 412)
        refused(api.delete(path, headers={"If-Match": stale}), 412)
    assert ok(api.get(path))["name"] == "Second"


def test_concurrent_edits_to_different_fields_all_land(api):
    path = f"/v1/agents/{api.agent()}"
    edits = {"name": "N", "guide": "G", "description": "D", "instructions": "I", "model": "gpt-2"}
    with ThreadPoolExecutor(5) as pool:
        list(pool.map(lambda field: ok(api.patch(path, json={field: edits[field]})), edits))
    assert ok(api.get(path)).items() >= (edits | {"revision": 6}).items()


def test_of_concurrent_edits_with_one_etag_exactly_one_lands(api):
    path = f"/v1/contacts/{api.create('contacts')['id']}"
    with ThreadPoolExecutor(8) as pool:
        answers = pool.map(
            lambda n: api.patch(path, json={"notes": str(n)}, headers={"If-Match": '"1"'}), range(8)
        )
        assert sorted(answer.status_code for answer in answers) == [200] + [412] * 7


def test_a_list_pages_newest_first_and_filters_by_name(api):
    names = [f"{'Straße' if n % 20 == 0 else 'Road'} {n}" for n in range(61)]
    for name in names:
        api.create("contacts", name=name)
    assert len(api.read("contacts")["items"]) == 50
    assert [each["name"] for each in api.all("contacts", limit=7)] == names[::-1]
    assert [each["name"] for each in api.all("contacts", q="STRASSE", limit=3)] == names[::20][::-1]
    assert api.read("contacts", limit=61)["next_cursor"] is None


@pytest.mark.parametrize("limit", ["PAGE_BYTES", "PAGE_EXAMINED"])
def test_a_page_ends_early_rather_than_grow_without_bound(api, monkeypatch, limit):
    made = [api.create("contacts")["id"] for _ in range(5)]
    monkeypatch.setattr(limits, limit, 2)
    assert len(api.read("contacts")["items"]) < 5
    assert [each["id"] for each in api.all("contacts")] == made[::-1]


def test_a_repeated_create_makes_one_record(api, new_key):
    def create(who, name="Once", collection="chats"):
        return ok(who.post(f"/v1/{collection}", json={"name": name}, headers={"Idempotency-Key": "k"}), 201)[
            "id"
        ]

    with ThreadPoolExecutor(6) as pool:
        [first] = set(pool.map(create, [api] * 6))
    others = {create(api, name="Other body"), create(api, collection="profiles"), create(new_key())}
    assert len(others | {first}) == 4
    assert len(api.all("chats")) == 3


def test_a_chat_may_only_name_what_exists_in_its_project(api, new_project):
    foreign = new_project().agent()
    refused(api.post("/v1/chats", json={"agent": foreign}), 422, "agent")
    refused(api.post("/v1/chats", json={"profile": "profile_0"}), 422, "profile")


def left_of(chat):
    objects = client("s3").list_objects_v2(Bucket="toolroll", Prefix=chat.folder).get("Contents", [])
    return len(list(table.query(chat.partition))), len(objects)


def test_deleting_a_chat_removes_its_messages_but_not_the_ledger_or_its_agent(api, provider):
    provider.will(say("Read it."))
    agent = api.agent()
    chat = api.create("chats", agent=agent)["id"]
    api.run("long " * 30_000, chat=chat)
    assert left_of(ChatStore(api.project, chat)) == (4, 1)
    ok(api.delete(f"/v1/chats/{chat}"), 204)
    assert left_of(ChatStore(api.project, chat)) == (0, 0)
    refused(api.get(f"/v1/chats/{chat}/messages"), 404)
    assert api.read(f"agents/{agent}")
    assert api.ledger()


def test_a_removal_that_was_cut_short_is_finished_by_the_next(api, provider, monkeypatch):
    provider.will(say("Hi"))
    chat = ChatStore(api.project, api.run()["chat"])
    bucket.put(f"{chat.folder}/body.json", b"{}")
    with monkeypatch.context() as patch:
        patch.setattr(purges, "_SECONDS", -1)
        ok(api.delete(f"/v1/chats/{chat.chat}"), 204)
    assert left_of(chat) != (0, 0)
    ok(api.delete(f"/v1/contacts/{api.create('contacts')['id']}"), 204)
    assert left_of(chat) == (0, 0)
