import json

import pytest

STOCK = "product,units\nMug,3\n"
DESK = "name: Desk\ntools:\n  - type: table\n    name: stock\n    file: stock.csv\n"
CODE = 'def double(n: int) -> int:\n    """Double it."""\n    return n * 2\n'


def everything(api):
    return [
        [(each["id"], each["revision"]) for each in api.all(kind)] for kind in ("agents", "files", "apps")
    ]


def applied(toolroll, *arguments, **options):
    return json.loads(toolroll("apply", *arguments, "--json", **options).stdout)["items"]


def test_a_second_run_changes_nothing(toolroll, write, api):
    write("stock.csv", STOCK)
    write("maths.py", CODE)
    more = """\
  - {type: code_interpreter, files: [./stock.csv]}
  - {type: image_generation}
  - {type: web_search, domains: [GOV.uk]}
  - {type: http, name: get, description: x, method: get, url: 'https://example.com/', secret: token}
  - {type: plugin, app: maths.py}
  - {type: plugin, app: {name: ' Inline ', code: "def one():\\n    return 1\\n", permissions: [files]}}
model: Nano
suggestions: []
"""
    first = toolroll("apply", write("desk.yaml", DESK.replace("Desk", "' Desk '") + more))
    before = everything(api)
    assert [len(each) for each in before] == [1, 1, 2]
    assert "+name: Desk" in first.stdout
    assert all(text in first.stderr for text in ("uploading stock.csv", "reading_files", "secret token"))
    assert toolroll("apply", "desk.yaml").stdout == "Desk: unchanged\n"
    assert everything(api) == before


def test_a_dry_run_shows_the_difference_and_changes_nothing(toolroll, write, api):
    write("stock.csv", STOCK)
    assert "Desk: create" in toolroll("apply", write("desk.yaml", DESK), "--dry-run").stdout
    assert everything(api) == [[], [], []]
    toolroll("apply", "desk.yaml")
    before = everything(api)
    write("stock.csv", STOCK.replace("3", "4"))
    shown = toolroll("apply", write("desk.yaml", DESK + "instructions: Be brief."), "--dry-run").stdout
    assert "+instructions: Be brief." in shown
    assert "file stock.csv: update" in shown
    assert everything(api) == before


def test_new_content_keeps_its_id_and_is_read_before_the_command_ends(toolroll, write, api):
    write("stock.csv", STOCK)
    write("maths.py", CODE)
    [first] = applied(toolroll, write("desk.yaml", DESK + "  - {type: plugin, app: maths.py}"))
    write("stock.csv", STOCK + "Pot,1\n")
    write("maths.py", CODE.replace("* 2", "+ n"))
    [second] = applied(toolroll, "desk.yaml")
    assert second["attachments"] == [each | {"action": "update"} for each in first["attachments"]]
    agent = api.read(f"agents/{first['id']}")
    assert (agent["revision"], agent["readings"][0]["rows"]) == (1, 2)
    assert "n + n" in api.all("apps")[0]["code"]


def test_files_of_one_name_in_two_agents_stay_apart(toolroll, write, api):
    for folder in "ab":
        write(f"{folder}/stock.csv", f"{STOCK}{folder},1\n")
        write(f"{folder}/desk.yaml", DESK.replace("Desk", folder))
    a, b = (api.download(each["attachments"][0]["id"]).text for each in applied(toolroll, "a", "b"))
    assert (a, b) == (f"{STOCK}a,1\n", f"{STOCK}b,1\n")


def test_a_file_that_another_agent_uses_is_not_overwritten(toolroll, write, api):
    write("stock.csv", STOCK)
    file = applied(toolroll, write("desk.yaml", DESK))[0]["attachments"][0]["id"]
    api.agent({"type": "table", "name": "stock", "file": file})
    write("stock.csv", STOCK + "Pot,1\n")
    assert applied(toolroll, "desk.yaml")[0]["attachments"][0]["id"] != file
    assert api.download(file).text == STOCK


def test_a_failed_reading_fails_every_run_until_it_is_corrected(toolroll, write):
    write("stock.csv", "product,sold\nMug,01/02/2024\n")
    for _ in range(2):
        assert "01/02/2024" in toolroll("apply", write("desk.yaml", DESK), exits=4).stderr
    write("stock.csv", STOCK)
    assert applied(toolroll, "desk.yaml")[0]["reading_errors"] == []


@pytest.mark.parametrize("options", [[], ["--dry-run"]])
@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (DESK + "instruction: Hi", "desk.yaml:6: instruction: Unknown field.\nRemove it. Did you mean"),
        (DESK.replace("name: stock", "name: 1 stock"), "desk.yaml:4: tools[0].name:"),
        (DESK.replace("    name: stock\n", ""), "desk.yaml:3: tools[0].name: This is required"),
        (DESK.replace("stock.csv", "gone.csv"), "desk.yaml:5: tools[0].file: Cannot read gone.csv"),
        (DESK + "model: gpt-0", "desk.yaml:6: model:"),
        (DESK + "name: Twice", "desk.yaml:6: Not valid YAML"),
        (DESK + "  - type: plugin\n    app: {name: x}", "desk.yaml:7: tools[1].app.code:"),
        ("name: Desk\ntools: 3", "desk.yaml:2: tools:"),
        ("", "desk.yaml:1: This is not an agent"),
    ],
)
def test_a_fault_is_shown_at_its_line_and_leaves_nothing(toolroll, write, api, text, expected, options):
    write("stock.csv", STOCK)
    assert expected in toolroll("apply", write("desk.yaml", text), *options, exits=1).stderr
    assert everything(api) == [[], [], []]


def test_refused_code_is_shown_at_its_own_line(toolroll, write):
    write("maths.py", CODE + "import socket\n")
    conversation = write("desk.yaml", "name: Desk\ntools: [{type: plugin, app: maths.py}]")
    assert "maths.py:4:" in toolroll("apply", conversation, exits=1).stderr


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_yaml_may_be_as_windows_saves_it(toolroll, write, api, encoding):
    text = "name: Café\r\ninstructions: |\r\n  One\r\n  Two\r\n"
    toolroll("apply", write("desk.yaml", text.encode(encoding)))
    assert [(each["name"], each["instructions"]) for each in api.all("agents")] == [("Café", "One\nTwo\n")]


def test_a_name_must_mean_one_agent(toolroll, write, api):
    files = write("a.yaml", "name: Desk"), write("b.yaml", "name: Desk")
    assert "a.yaml has this name too" in toolroll("apply", *files, exits=1).stderr
    ids = [api.agent(name="Desk") for _ in range(2)]
    refusal = toolroll("apply", "a.yaml", exits=1).stderr
    assert all(id in refusal for id in ids)


def test_an_agent_that_was_shared_with_the_project_is_not_matched(toolroll, write, api, new_project):
    other = new_project()
    other.share("agents", other.agent(name="Desk"), api)
    assert applied(toolroll, write("desk.yaml", "name: Desk"))[0]["action"] == "create"
