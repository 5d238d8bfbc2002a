import re
import shutil
from pathlib import Path

import yaml
from click.testing import CliRunner

from tests.endurance.parsers import mutation
from toolroll.cli import variables
from toolroll.cli.exits import Exit, Stop
from toolroll.cli.main import main

SHOP = Path(__file__).parents[3] / "examples" / "shop"
WORDS = [
    "${",
    "$${",
    "${SHOP_OWNER}",
    "${NONE:-a}",
    "${NONE}",
    "}",
    "nth",
    "renamed_from",
    "name",
    "path",
    "links",
]
WORDS += [
    "app",
    "file",
    "files",
    "knowledge",
    "checks",
    "agent",
    "plan",
    "shared",
    "{path}",
    "{slug}",
    "code",
]
OUTSIDE = re.compile(r"""[\s\["',:]\.*[/~]|\.\./\.\.""")


def test_a_folder_is_applied_or_its_fault_is_named(fuzz, api, stack, tmp_path):
    folder = shutil.copytree(SHOP, tmp_path / "within" / "shop")
    texts = {str(path.relative_to(SHOP)): path.read_text() for path in sorted(SHOP.rglob("*.yaml"))}
    environment = {"TOOLROLL_URL": stack.url, "TOOLROLL_API_KEY": api.key}
    environment |= {"SHOP_OWNER": "boss@shop.example", "SHOP_URL": "https://shop.example"}

    def make(chance):
        name, text = chance.choice([*texts.items()])
        if chance.random() < 0.2:
            changed = mutation.text(chance, text, WORDS)
        else:
            changed = yaml.dump(mutation.document(chance, yaml.safe_load(text), WORDS), width=10**6)
        # A path that leaves the test's own folder would have this machine's files read.
        return (
            make(chance)
            if OUTSIDE.search(changed.replace(" ../files/", " files/").replace("://", ""))
            else (name, changed)
        )

    def check(given):
        (path := folder / given[0]).write_text(given[1])
        try:
            ended = CliRunner().invoke(
                main, ["apply", str(folder), "--dry-run"], env=environment, catch_exceptions=False
            )
        finally:
            path.write_text(texts[given[0]])
        assert ended.exit_code in (0, Exit.REFUSED), ended.output
        if ended.exit_code:
            raise Stop(ended.output)

    fuzz(make, check, 0.25, Stop)


def test_variables_are_filled_or_named_and_an_escaped_text_comes_back(fuzz, monkeypatch):
    monkeypatch.setenv("SHOP_OWNER", "${NONE}")

    def fault(field, detail, remedy):
        return Stop(f"{field}: {detail}", remedy)

    def check(document):
        assert variables.expanded(variables.escaped(document), fault) == document
        variables.expanded(document, fault)

    fuzz(lambda c: {"a": [mutation.text(c, "To ${SHOP_OWNER} $5 ${NONE:-b} $${c}", WORDS)]}, check, 3, Stop)
