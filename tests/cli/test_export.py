import json

import jsonschema
import pytest

from toolroll.documents import yaml_text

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
