import json

import jsonschema
import pytest

from toolroll.cli import export_folder
from toolroll.formats import yaml_text

CODE = "def one():\r\n    return 1\r\n"


@pytest.fixture
def agent(api, http_tool, shop):
    api.secret("token", "s3cret-value", shop.host)
    notes = [api.upload("notes.md", text) for text in ("First.", "Second.")]
    return api.agent(
        {"type": "file_search", "files": notes},
        {"type": "code_interpreter", "files": [api.upload("..", "Dots."), notes[0]]},
        {
            "type": "plugin",
            "app": api.create("apps", name="../../up", code=CODE, permissions=["files"])["id"],
        },
        http_tool(secret="token"),
        name="../Desk",
        instructions="no\n\x1b[2J 007 é\n",
    )


def test_what_is_printed_fits_the_schema_and_applies_unchanged(toolroll, write, api, agent, stack):
    text = toolroll("export", agent).stdout
    assert text.startswith(f"# yaml-language-server: $schema={stack.url}/schemas/agent.json\n")
    assert "s3cret" not in text
    assert "\x1b" not in text
    jsonschema.validate(yaml_text.load(text), api.get("/schemas/agent.json").json())
    assert toolroll("apply", write("desk.yaml", text)).stdout == "../Desk: unchanged\n"


def test_a_folder_holds_all_that_another_project_needs(toolroll, agent, new_project, tmp_path):
    toolroll("export", "../Desk", "--to", "out")
    assert {path.name for path in tmp_path.iterdir()} == {".toolroll", "out"}
    assert toolroll("apply", "out").stdout == "../Desk: unchanged\n"
    other = new_project()
    toolroll("apply", "out", "--key", other.key)
    contents = sorted(other.download(file["id"]).text for file in other.all("files"))
    assert contents == ["Dots.", "First.", "Second."]
    [app] = other.all("apps")
    assert (app["name"], app["code"], app["permissions"]) == ("../../up", CODE, ["files"])


def test_agents_with_like_names_do_not_replace_each_other(toolroll, api):
    ids = [api.agent(name=name) for name in ("A desk", "A-desk")]
    files = [json.loads(toolroll("export", id, "--to", "out", "--json").stdout)["file"] for id in ids * 2]
    assert files == ["out/a-desk.yaml", "out/a-desk-2.yaml"] * 2


def test_a_folder_with_an_inline_app_and_long_paths_fits_the_schema(toolroll, api, agent, tmp_path):
    tools = api.read(f"agents/{agent}")["tools"]
    tools[0]["files"].append(api.upload(f"{'long' * 30}.md", "Third."))
    api.change("agents", agent, tools=tools)
    toolroll("export", agent, "--to", "out")
    document, schema = (
        yaml_text.load((tmp_path / "out/desk.yaml").read_bytes()),
        api.read("../schemas/agent.json"),
    )
    jsonschema.validate(document, schema)
    document["tools"][2]["app"]["permisions"] = []
    assert not jsonschema.Draft202012Validator(schema).is_valid(document)


@pytest.fixture
def edited(toolroll, api, agent, tmp_path):
    """An export with two edits and a deleted file. Calling it gives what the folder holds."""
    toolroll("export", agent, "--to", "out")
    for name in ("out/desk.yaml", "out/desk/notes.md"):
        (tmp_path / name).write_bytes((tmp_path / name).read_bytes() + b"# Mine\n")
    (tmp_path / "out/desk/2/notes.md").unlink()
    return lambda: {path: path.read_bytes() for path in (tmp_path / "out").rglob("*") if path.is_file()}


@pytest.mark.parametrize("has_digests", [True, False])
def test_edits_are_named_and_nothing_is_written_until_forced(toolroll, agent, edited, tmp_path, has_digests):
    if not has_digests:
        (tmp_path / "out" / export_folder.DIGESTS).unlink()
    before = edited()
    said = toolroll("export", agent, "--to", "out", exits=1, input="y\n").stderr
    assert [line.strip() for line in said.splitlines() if line.startswith("  ")] == [
        "out/desk/notes.md",
        "out/desk.yaml",
    ]
    assert edited() == before
    toolroll("export", agent, "--to", "out", "--force")
    assert not any(b"# Mine" in content for content in edited().values())


@pytest.mark.parametrize(("answer", "exits"), [("y", 0), ("n", 1), ("", 1)])
def test_a_terminal_is_asked(toolroll, agent, edited, monkeypatch, answer, exits):
    monkeypatch.setattr(export_folder, "_on_a_terminal", lambda: True)
    before = edited()
    assert (
        "out/desk.yaml" in toolroll("export", agent, "--to", "out", exits=exits, input=f"{answer}\n").stderr
    )
    assert (edited() == before) is bool(exits)


def test_a_change_on_the_server_is_not_taken_for_an_edit(toolroll, api, agent, tmp_path):
    toolroll("export", agent, "--to", "out")
    toolroll("export", api.agent(name="Other"), "--to", "out")
    api.change("agents", agent, instructions="Newer.")
    toolroll("export", agent, "--to", "out")
    assert "Newer." in (tmp_path / "out/desk.yaml").read_text()


def test_a_file_in_the_place_of_a_folder_stops_the_export(toolroll, agent, write):
    write("out/desk", "Mine")
    assert "out/desk is in the way" in toolroll("export", agent, "--to", "out", "--force", exits=1).stderr
