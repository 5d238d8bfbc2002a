"""Knowledge bases from the command line, and in an agent's YAML."""

import json
import shutil

import pytest

from tests.rig.site import Site
from toolroll.cli.client import Client

AGENT = "name: {}\ntools:\n  - type: file_search\n    knowledge: [{}]\n"


@pytest.fixture
def folder(write):
    write("help/returns.md", "You can return a mug within 30 days.")
    write("help/delivery/Spain & Co.TXT", "Parcels to Spain take 4 days.")
    for name in (".git/config.txt", "~$lock.docx", "logo.png"):
        write(f"help/{name}", "junk")


def names(api):
    return sorted(file["name"] for file in api.all("files"))


def test_a_folder_is_kept_in_step_and_what_people_added_stays(
    toolroll, api, write, folder, tmp_path, provider
):
    sync = ("knowledge", "sync", "Help", "help", "--links", "https://shop.example/{slug}")
    assert "logo.png" in toolroll(*sync).output
    assert (
        "https://shop.example/delivery/Spain%20%26%20Co"
        in toolroll("knowledge", "search", "help", "Spain").stdout
    )
    [base] = api.all("knowledge")
    provider.embedded.clear()
    assert "uploaded" not in toolroll(*sync).output
    assert provider.embedded == []
    api.upload("taught.md", "We close on Sundays.", knowledge=base["id"])
    api.upload("dropped.md", "From the console.", knowledge=base["id"], synced={"path": "/more/dropped.md"})
    write("help/returns.md", "You can return a mug within 60 days.")
    shutil.rmtree(tmp_path / "help/delivery")
    assert "- delivery/Spain & Co.TXT" in toolroll(*sync, "--dry-run").stdout
    assert len(names(api)) == 4
    toolroll(*sync)
    assert names(api) == ["dropped.md", "returns.md", "taught.md"]
    assert "60 days" in api.search(base["id"], "return")[0]["text"]
    assert "taught.md" in toolroll("knowledge", "documents", "Help").stdout
    toolroll("knowledge", "delete", "Help", "--yes")
    assert json.loads(toolroll("knowledge", "list", "--json").stdout) == {"items": []}


def test_an_interrupted_upload_is_finished_by_the_next_run(toolroll, api, folder, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(Client, "upload", interrupt)
        toolroll("knowledge", "sync", "Help", "help", exits=130)
    assert json.loads(toolroll("knowledge", "sync", "Help", "help", "--json").stdout)["documents"] == 2
    assert len(names(api)) == 2


def test_an_empty_folder_or_a_bad_file_is_named(toolroll, api, write, tmp_path):
    (tmp_path / "empty").mkdir()
    assert "has no document" in toolroll("knowledge", "sync", "Help", "empty", exits=1).output
    assert "not a folder" in toolroll("knowledge", "sync", "Help", "shop.example/help", exits=1).output
    assert api.all("knowledge") == []
    write("help/customers.csv", "name,email\nAn,an@example.com\n")
    assert "customers.csv: " in toolroll("knowledge", "sync", "Help", "help", exits=4).output


def test_a_site_is_read_and_refreshed(toolroll, shop):
    site = Site(shop)
    assert "HTTP 404" in toolroll("knowledge", "sync", "Help", site.url, exits=4).output
    site.page("/", "Help", "Mugs hold 300 ml.", "/gone")
    assert "/gone: " in toolroll("knowledge", "refresh", "Help").output
    assert "300 ml" in toolroll("knowledge", "search", "Help", "mugs").stdout


def test_agents_applied_together_share_a_folders_base_and_another_folder_of_that_name_is_apart(
    toolroll, api, write, folder
):
    files = [write(f"{name}.yaml", AGENT.format(name, "help/")) for name in ("Mail", "Widget")]
    toolroll("apply", *files)
    [base] = api.all("knowledge")
    assert len(api.read_base(base["id"])["used_by"]) == 2
    assert [each["action"] for each in json.loads(toolroll("apply", *files, "--json").stdout)["items"]] == [
        "unchanged"
    ] * 2
    write("other/help/staff.md", "The safe is in the cellar.")
    toolroll("apply", write("other/agent.yaml", AGENT.format("Staff", "help")))
    assert (len(api.all("knowledge")), api.read_base(base["id"])["documents"]) == (2, 2)


def test_an_agent_that_is_refused_leaves_no_base(toolroll, api, write, folder):
    toolroll("apply", write("a.yaml", AGENT.format("A", "help") + "colour: red\n"), exits=1)
    assert api.all("knowledge") == []
    assert "a.yaml:4" in toolroll("apply", write("a.yaml", AGENT.format("A", "{name: Nope}")), exits=1).output


def test_a_file_joins_a_shared_base_only_with_expose(toolroll, api, write, folder, new_project):
    toolroll("apply", write("a.yaml", AGENT.format("A", "help")))
    api.share("agents", api.all("agents")[0]["id"], new_project())
    write("help/pay.txt", "Salaries")
    assert "--expose" in toolroll("apply", "a.yaml", exits=1).output
    toolroll("apply", "a.yaml", "--expose")
    assert "pay.txt" in names(api)


def test_an_export_makes_the_same_base_elsewhere_and_changes_nothing_here(toolroll, api, shop, new_project):
    Site(shop).page("/", "Help", "Mugs hold 300 ml.")
    base = api.base({"a.md": "First"}, name="Help", url=shop.url)
    api.upload("a.md", "Second", knowledge=base, url="https://shop.example/second")
    api.agent({"type": "file_search", "knowledge": [api.read_base(base)["id"]]}, name="Desk")
    toolroll("export", "Desk", "--to", "out")
    assert "Desk: unchanged" in toolroll("apply", "out").stdout
    other = new_project()
    toolroll("apply", "out", env={"TOOLROLL_URL": str(api.base_url), "TOOLROLL_API_KEY": other.key})
    [copy] = other.all("knowledge")
    assert (copy["name"], copy["documents"]) == ("Help", 3)
    assert other.search(copy["id"], "Second")[0]["url"] == "https://shop.example/second"


@pytest.mark.parametrize("in_a_project", [False, True])
def test_applying_again_retries_a_site_that_could_not_be_read_and_no_other(
    toolroll, write, shop, in_a_project
):
    site = Site(shop)
    write("desk/agent.yaml", AGENT.format("Desk", "help" if in_a_project else f"'{site.url}/'"))
    if in_a_project:
        write("desk/project.yaml", "")
        write("desk/knowledge/help.yaml", f"url: {site.url}/")
    assert "could not be read" in toolroll("apply", "desk", exits=4).output
    site.page("/", "Returns", "You can return a mug within 30 days.")
    assert "1 documents" in toolroll("apply", "desk").output
    asked = site.asked
    toolroll("apply", "desk")
    assert site.asked == asked
