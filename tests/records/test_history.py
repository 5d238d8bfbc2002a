import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from tests.records.test_verbs import FIELDS, every_collection
from tests.rig.client import ok, refused
from toolroll.formats import yaml_text
from toolroll.local.engines import Reply
from toolroll.storage import table

YAML = {"Content-Type": "application/yaml"}


def moved(api, path):
    return [
        (entry["revision"], entry["source"], entry["changes"])
        for entry in api.all(f"{path}/history", limit=2)
    ]


def test_history_says_which_fields_moved(api, new_key, http_tool):
    tools = [http_tool(), {"type": "web_search"}]
    agent = api.agent(*tools, instructions="Short.")
    new_key("boss", role="owner").change("agents", agent, name="Desk", instructions="A bit longer.")
    api.change("agents", agent, tools=tools[::-1])
    api.change("agents", agent, name="Desk")
    assert moved(api, f"agents/{agent}") == [
        (3, "api", [{"field": "tools", "from_count": 2, "to_count": 2}]),
        (
            2,
            "api",
            [
                {"field": "name", "from": "Unnamed", "to": "Desk"},
                {"field": "instructions", "from_chars": 6, "to_chars": 13},
            ],
        ),
        (1, "api", []),
    ]
    assert [entry["user"] for entry in api.all(f"agents/{agent}/history")] == ["owner", "boss", "owner"]


@every_collection
def test_studio_edits_in_yaml_and_restore_rolls_back_as_a_new_revision(api, collection):
    path = f"{collection}/{api.create(collection, **FIELDS[collection])['id']}"
    text = api.get(f"/v1/{path}", headers={"Accept": "application/yaml"}).text
    assert ok(api.put(f"/v1/{path}", content=text, headers=YAML))["revision"] == 1
    assert (
        ok(api.put(f"/v1/{path}", content=text.replace("name: Unnamed", "name: no"), headers=YAML))["name"]
        == "no"
    )
    restored = ok(api.post(f"/v1/{path}/restore", json={"revision": 1}))
    assert restored.items() >= (FIELDS[collection] | {"name": "Unnamed", "revision": 3}).items()
    assert moved(api, path)[:2] == [
        (3, "restore", [{"field": "name", "from": "no", "to": "Unnamed"}]),
        (2, "studio", [{"field": "name", "from": "Unnamed", "to": "no"}]),
    ]
    refused(api.post(f"/v1/{path}/restore", json={"revision": 4}), 422, "revision")
    refused(api.post(f"/v1/{path}/restore", json={"revision": 2}, headers={"If-Match": '"1"'}), 412)
    ok(api.delete(f"/v1/{path}"))
    assert list(table.query(f"history#{api.project}#{restored['id']}")) == []


@pytest.mark.parametrize(
    "text",
    [
        "name: A\n  bad: indent",
        "name: A\nname: B",
        "name: &a A\nnotes: *a",
        "name: A\nnotes: !!binary QQ==",
        "name: A\n\tnotes: x",
    ],
)
def test_bad_yaml_is_refused_with_its_line(api, text):
    assert refused(api.post("/v1/contacts", content=text, headers=YAML), 400, "body")["line"] == 2


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_yaml_keeps_what_was_typed(api, encoding):
    text = "name: Café\r\nphone: +12025550100\r\nnotes: 2027-01-01\r\n"
    contact = ok(api.post("/v1/contacts", content=text.encode(encoding), headers=YAML))
    assert (contact["name"], contact["phone"], contact["notes"]) == ("Café", "+12025550100", "2027-01-01")


scalars = st.none() | st.booleans() | st.integers(-(10**18), 10**18) | st.floats(-1e30, 1e30) | st.text()


@given(
    st.recursive(
        scalars | st.sampled_from(["no", "007", "1e3", "1.5", "~", ""]),
        lambda v: st.lists(v) | st.dictionaries(st.text(), v),
    )
)
def test_any_json_survives_yaml_for_us_and_for_other_readers(value):
    assert yaml_text.load(yaml_text.dump(value)) == value == yaml.safe_load(yaml_text.dump(value))


def test_a_revision_that_needs_a_deleted_file_is_not_restored(api):
    file = api.upload("a.txt", "text")
    agent = api.agent({"type": "file_search", "files": [file]})
    api.change("agents", agent, tools=[])
    ok(api.delete(f"/v1/files/{file}"))
    refused(api.post(f"/v1/agents/{agent}/restore", json={"revision": 1}), 422, "tools[0].files[0]")


def test_a_document_and_its_entry_are_written_together_or_not_at_all(api, aws):
    contact = api.create("contacts")["id"]
    aws.intercept = lambda trip: (
        any(key.startswith("history") for _, key in trip.needs) and Reply(400, {}, b'{"__type": "Broken"}')
    )
    refused(api.patch(f"/v1/contacts/{contact}", json={"name": "Lost"}), 500)
    aws.intercept = None
    assert (api.read(f"contacts/{contact}")["name"], len(moved(api, f"contacts/{contact}"))) == ("Unnamed", 1)


def test_a_revision_is_read_whole_by_its_own_project_alone(api, new_project):
    agent, friend = api.agent(instructions="Old words."), new_project()
    now = api.change("agents", agent, instructions="New words.")["revision"]
    api.share("agents", agent, friend)
    assert api.read(f"agents/{agent}/history/1")["instructions"] == "Old words."
    assert api.read(f"agents/{agent}/history/{now}")["changes"][0]["field"] == "instructions"
    refused(api.get(f"/v1/agents/{agent}/history/{now + 1}"), 404, "revision")
    refused(friend.get(f"/v1/agents/{agent}/history/1"), 403)


def test_a_plans_revision_is_read_too(api):
    plan = api.create("plans", name="First", channel="chat", agent=api.agent())["id"]
    api.change("plans", plan, name="Second")
    assert api.read(f"plans/{plan}/history/1")["name"] == "First"
