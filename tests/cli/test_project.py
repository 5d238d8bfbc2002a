"""A project as a folder."""

import json
import shutil

import pytest

from tests.rig.client import ok
from tests.rig.provider import say
from tests.rig.site import Site
from toolroll.cli.client import Client

PLAN = "name: Front\nchannel: chat\nagent: Desk\n"
HTTP = "{type: http, name: get, description: x, method: GET, url: 'https://example.com/', %s}"


@pytest.fixture(autouse=True)
def folder(write):
    write("p/project.yaml", "timezone: Europe/Madrid\n")
    write("p/agents/desk.yaml", "name: Desk\n")
    write("p/plans/front.yaml", PLAN)


@pytest.fixture
def live(toolroll, write, api):
    write("p/plans/front.yaml", PLAN + "active: true\n")
    assert "SWITCHED ON" in toolroll("apply", "p").stderr
    return api.all("plans")[0]["id"]


@pytest.fixture
def writes(monkeypatch):
    sent, send = [], Client.send

    def watched(client, method, path, *rest, **options):
        sent.extend([(method, path)] if method != "GET" and not path.endswith("/estimate") else [])
        return send(client, method, path, *rest, **options)

    monkeypatch.setattr(Client, "send", watched)
    return sent


def test_a_value_stays_one_value_and_only_a_project_has_variables(toolroll, write, api):
    value = 'a"\ntools: [{type: web_search}]\n${OTHER} # }'
    text = "name: Desk\ninstructions: ${SAID} $${SAID} ${GONE:-else} $5\n"
    toolroll("apply", write("p/agents/desk.yaml", text), env={"SAID": value})
    assert [(a["instructions"], a["tools"]) for a in api.all("agents")] == [(value + " ${SAID} else $5", [])]
    toolroll("apply", write("old/project.yaml", text).removesuffix("project.yaml"), env={"SAID": value})
    assert api.all("agents")[0]["instructions"] == "${SAID} $${SAID} ${GONE:-else} $5"


def test_one_agent_exported_into_a_project_keeps_its_text(toolroll, api):
    api.agent(name="Desk", instructions="${HOME}")
    toolroll("export", "Desk", "--to", "p/agents", "--force")
    assert toolroll("apply", "p/agents/desk.yaml").stdout == "Desk: unchanged\n"


@pytest.mark.parametrize(
    ("name", "text", "told"),
    [
        ("agents/z.yaml", "name: Z\nguide: ${UNSET_1}", "z.yaml:2: guide: The variable UNSET_1 is not set"),
        ("agents/z.yaml", "name: Z\nguide: ${a b}", "z.yaml:2: guide: This ${ starts no variable"),
        ("agents/z.yaml", "name: Z\nguide: ${TOOLROLL_API_KEY}", "others can read"),
        ("agents/z.yaml", f"name: Z\ntools: [{HTTP % 'parameters: {type: 3}'}]", "z.yaml:2: tools[0].param"),
        (
            "agents/z.yaml",
            "name: Z\ntools: [{type: plugin, app: {name: a, code: import socket}}]",
            "z.yaml:2",
        ),
        ("agents/z.yaml", f"name: Z\ntools: [{{type: table, name: t, file: file_{'0' * 24}}}]", "z.yaml:2"),
        ("agents/z.yaml", "name: Z\ntools: [{type: file_search, knowledge: [Hlp]}]", "no knowledge base"),
        ("agents/z.yaml", "name: Z\nnth: 2", "z.yaml:2: nth:"),
        ("agents/desk.checks.yaml", "- {name: A, input: Hi, plan: Frnt}", "Did you mean 'Front'"),
        ("plan/z.yaml", PLAN, "Move it to p/plans"),
        ("agents/z/agent.yaml", "name: Z", "Move it to p/agents"),
        ("checks.yaml", "- {name: A, input: Hi}", "No agent is beside"),
        ("plans/z.yaml", "channel: chat\nagent: Dsk", "z.yaml:2: agent: There is no agent"),
        ("plans/z.yaml", "channel: chat\nagent: {name: Desk, shared: true}", "No other project has shared"),
        ("plans/z.yaml", "channel: chat\nagent: Desk\nactiv: true", "z.yaml:3: activ:"),
        ("plans/z.yaml", "channel: email\nagent: Desk\nfrom: a@b.example", "--mail-address a@b.example"),
        ("plans/z.yaml", "channel: phone\nagent: Desk\nnumber: '+12025550100'", "--phone-number +1202"),
        ("plans/z.yaml", PLAN, "has this name too"),
        ("profiles/z.yaml", "name: Z\nmodel: gpt-0", "z.yaml:2: model:"),
        ("project.yaml", "timezone: Mars", "project.yaml:1: timezone:"),
    ],
)
def test_a_fault_anywhere_stops_it_before_the_first_write(toolroll, write, writes, name, text, told):
    write("p/knowledge/help/a.md", "Mugs")
    write(f"p/{name}", text)
    assert told in toolroll("apply", "p", exits=1).stderr
    assert writes == []


@pytest.mark.parametrize(
    ("name", "text", "told"),
    [
        ("plans/z.yaml", "agent: Desk\nchannel: form", "z.yaml:2: channel:"),
        (
            "plans/z.yaml",
            "agent: Desk\nchannel: chat\nescalate_to: team@shop.example",
            "z.yaml:3: escalate_to:",
        ),
        ("project.yaml", "notify: team@shop.example", "project.yaml:1: notify:"),
    ],
)
def test_a_stack_without_mail_stops_it_before_the_first_write(
    toolroll, write, writes, configure, name, text, told
):
    configure(TOOLROLL_MAIL_DOMAIN="")
    write(f"p/{name}", text)
    assert f"{told} This deployment sends no mail" in toolroll("apply", "p", exits=1).stderr
    assert writes == []


def test_a_dry_run_reports_everything_and_writes_nothing(toolroll, write, writes):
    write("p/knowledge/help/a.md", "Mugs")
    write("p/profiles/terse.yaml", "name: Terse")
    write("p/plans/front.yaml", PLAN + "armed: true")
    write("p/agents/desk.yaml", f"name: Desk\ntools: [{HTTP % 'secret: token'}]")
    report = json.loads(toolroll("apply", "p", "--dry-run", "--json").stdout)
    assert [(each["kind"], each["action"]) for each in report["records"]] == [
        ("settings", "update"),
        ("profile", "create"),
        ("knowledge", "create"),
        ("plan", "create"),
    ]
    assert report["records"][-1]["warnings"][0].startswith("ARMED")
    assert report["missing_secrets"][0]["command"] == "toolroll secrets set token --host example.com"
    assert writes == []


def test_switches_that_the_file_leaves_out_stay_as_people_set_them(toolroll, write, api):
    assert "!!" not in toolroll("apply", "p").stderr
    [plan] = api.all("plans")
    assert (plan["active"], plan["armed"]) == (False, False)
    set_by_hand = {"active": True, "armed": True, "mode": "draft", "secret_version": 2}
    api.change("plans", plan["id"], **set_by_hand)
    toolroll("apply", write("p/plans/front.yaml", PLAN + "max_per_chat: 7"))
    assert api.all("plans")[0].items() >= (set_by_hand | {"max_per_chat": 7}).items()


@pytest.mark.parametrize("in_the_file", [True, False])
def test_a_switch_that_somebody_moved_is_not_moved_back_unasked(toolroll, write, api, in_the_file):
    write("p/plans/front.yaml", PLAN + f"active: {in_the_file}")
    toolroll("apply", "p")
    api.change("plans", api.all("plans")[0]["id"], active=not in_the_file)
    assert "front.yaml:4: active: This says" in toolroll("apply", "p", exits=1).stderr
    assert api.all("plans")[0]["active"] is not in_the_file
    assert "SWITCHED" in toolroll("apply", "p", "--switch").stderr
    assert api.all("plans")[0]["active"] is in_the_file


def test_a_plan_is_disarmed_before_its_agent_changes(toolroll, write, api, writes):
    write("p/plans/front.yaml", PLAN + "armed: true")
    toolroll("apply", "p")
    writes.clear()
    write("p/plans/front.yaml", PLAN + "armed: false")
    write("p/agents/desk.yaml", "name: Desk\ninstructions: New")
    toolroll("apply", "p")
    assert [path.split("/")[2] for _, path in writes[:2]] == ["plans", "agents"]


def test_a_plan_with_the_default_name_does_not_take_over_another_agents(toolroll, write, api, customers):
    theirs = customers.plan("chat", name="Auto-reply")
    toolroll("apply", "p")
    write("p/plans/front.yaml", "channel: chat\nagent: Desk")
    assert "plan Auto-reply (chat, ON)" in toolroll("apply", "p").stderr
    assert api.read(f"plans/{theirs['id']}")["revision"] == 1


def test_a_renamed_agent_keeps_its_id_and_its_plan(toolroll, write, api, live):
    before = api.read(f"plans/{live}")
    write("p/agents/desk.yaml", "name: Counter\n")
    write("p/plans/front.yaml", PLAN.replace("Desk", "Counter"))
    assert "renamed_from: Desk" in toolroll("apply", "p", exits=1).stderr
    write("p/agents/desk.yaml", "name: Counter\nrenamed_from: Desk\n")
    toolroll("apply", "p")
    assert "update" not in toolroll("apply", "p").stdout
    assert ([each["name"] for each in api.all("agents")], api.read(f"plans/{live}")) == (["Counter"], before)


def test_a_plan_waits_for_an_agent_that_cannot_read_its_files(toolroll, write, api):
    write("p/files/s.csv", "product,sold\nMug,01/02/2024\n")
    write("p/agents/desk.yaml", "name: Desk\ntools: [{type: table, name: s, file: ../files/s.csv}]")
    write("p/plans/front.yaml", PLAN + "active: true")
    assert "was not switched on" in toolroll("apply", "p", exits=4).stderr
    assert not api.all("plans")[0]["active"]
    write("p/files/s.csv", "product,sold\nMug,2024-02-01\n")
    toolroll("apply", "p")
    assert api.all("plans")[0]["active"]


def test_a_live_plan_gets_no_tool_whose_secret_is_missing(toolroll, write, api, live):
    write("p/agents/desk.yaml", f"name: Desk\ntools: [{HTTP % 'secret: token'}]")
    assert "First run: toolroll secrets set token" in toolroll("apply", "p", exits=1).stderr
    api.secret("token", "s3cret-value", "example.com")
    toolroll("apply", "p")


def test_what_the_folder_lacks_is_named_and_stays(toolroll, write, api, tmp_path):
    for name in "ab":
        write(f"p/knowledge/help/{name}.md", "Mugs")
    toolroll("apply", "p")
    api.check(api.all("agents")[0]["id"], name="Kind")
    api.agent(name="Other")
    (tmp_path / "p/knowledge/help/b.md").unlink()
    (tmp_path / "p/plans/front.yaml").unlink()
    left = json.loads(toolroll("apply", "p", "--json").stdout)["only_on_server"]
    assert ([each["name"] for each in left], len(api.all("files"))) == (["Other", "Front", "Kind", "b.md"], 2)
    toolroll("apply", "p", "--prune")
    assert ([each["name"] for each in api.all("files")], len(api.all("plans"))) == (["a.md"], 1)


def test_the_documents_of_a_folder_that_a_site_has_replaced_are_named_and_pruned(
    toolroll, write, api, tmp_path, shop
):
    Site(shop).page("/", "Returns", "You have 30 days.")
    write("q/project.yaml", "")
    write("q/knowledge/help/sample.md", "You have 45 days.")
    toolroll("apply", "q")
    shutil.rmtree(tmp_path / "q/knowledge/help")
    write("q/knowledge/help.yaml", f"url: {shop.url}/")
    assert "document sample.md (in help)" in toolroll("apply", "q").output
    toolroll("apply", "q", "--prune")
    assert (api.all("files"), api.all("knowledge")[0]["documents"]) == ([], 1)


def test_a_shared_file_is_replaced_once_for_all_and_parts_when_a_path_does(toolroll, write, api):
    agent = "name: {}\ntools: [{{type: file_search, files: [../{}/n.md]}}]"
    for name in "AB":
        write(f"p/agents/{name}.yaml", agent.format(name, "files"))
    for text in ("One", "Two"):
        write("p/files/n.md", text)
        toolroll("apply", "p")
    [shared] = api.all("files")
    write("p/other/n.md", "Three")
    toolroll("apply", "p", write("p/agents/A.yaml", agent.format("A", "other")))
    read = {a["name"]: a["tools"][0]["files"][0] for a in api.all("agents") if a["tools"]}
    assert (read["B"], api.download(read["B"]).text, api.download(read["A"]).text) == (
        shared["id"],
        "Two",
        "Three",
    )


def test_a_page_for_a_shared_agent_is_refused_before_the_first_write(
    toolroll, write, api, new_project, writes
):
    write("p/knowledge/help/a.md", "Mugs")
    write("p/agents/desk.yaml", "name: Desk\ntools: [{type: file_search, knowledge: [help]}]")
    toolroll("apply", "p")
    api.share("agents", api.all("agents")[0]["id"], new_project(name="Rival"))
    write("p/knowledge/help/pay.md", "Salaries")
    writes.clear()
    assert ("Rival could read pay.md" in toolroll("apply", "p", "--dry-run", exits=1).stderr, writes) == (
        True,
        [],
    )
    toolroll("apply", "p", "--expose")
    assert len(api.all("files")) == 2


def test_a_check_runs_under_the_plan_that_it_names_before_that_is_saved(toolroll, write, api, provider):
    provider.always = lambda request: say(
        " ".join(each["name"] for each in request.get("tools", [])) or "None"
    )
    write(
        "p/agents/desk.checks.yaml", "- {name: A, input: Hi, plan: Front, expect: {says: ask_for_a_person}}"
    )
    toolroll("apply", "p", "--check", exits=4)
    assert api.all("plans") == []
    write("p/plans/front.yaml", PLAN + "escalate_to: owner@shop.example")
    toolroll("apply", "p", "--check")
    assert api.all("checks")[0]["plan"] == api.all("plans")[0]["id"]


def test_namesakes_are_not_mixed_up_after_the_older_is_deleted(toolroll, api):
    older, _ = (api.agent(name="Twin", instructions=text) for text in ("Old", "Young"))
    toolroll("export", "--all", "--to", "out")
    ok(api.delete(f"/v1/agents/{older}"))
    assert "which is which" in toolroll("apply", "out", exits=1).stderr


def test_an_export_names_what_it_cannot_bring(toolroll, api, new_project):
    other, empty = new_project(), new_project()
    other.share("agents", other.agent(name="Theirs"), api)
    api.secret("token", "s3cret-value", "example.com")
    for told in (toolroll("export", "--all", "--to", "out"), toolroll("apply", "out", "--key", empty.key)):
        assert all(part in told.stderr for part in ("'Theirs'", "secrets set token --host example.com"))


def test_an_export_asks_before_it_overwrites_an_edit_or_removes_a_file(toolroll, api, tmp_path):
    toolroll("apply", "p")
    assert "p/agents/desk.yaml" in toolroll("export", "--all", "--to", "p", exits=1).stderr
    toolroll("export", "--all", "--to", "p", "--force")
    api.change("agents", api.all("agents")[0]["id"], name="Counter")
    assert "would remove" in toolroll("export", "--all", "--to", "p", exits=1).stderr
    toolroll("export", "--all", "--to", "p", "--force")
    assert [path.name for path in sorted(tmp_path.glob("p/*/*"))] == ["counter.yaml", "front.yaml"]
