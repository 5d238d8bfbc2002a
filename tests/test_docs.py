import os
import re
import subprocess

import pytest

from tests.rig.provider import say
from toolroll.domain import limits
from toolroll.local.template import ROOT

PAGES = [
    *(ROOT / f"{name}.md" for name in ("README", "CHANGELOG", "CONTRIBUTING", "SECURITY")),
    ROOT / "console/README.md",
    *sorted(ROOT.glob("examples/*/README.md")),
    *sorted((ROOT / "docs").glob("*.md")),
]


def test_every_limit_is_stated():
    stated = set(re.findall(r"\d[\d,]*\d|\d", (ROOT / "docs/limits.md").read_text()))
    assert [
        name for name, value in vars(limits).items() if name.isupper() and f"{value:,}" not in stated
    ] == []


def test_the_readme_leads_to_every_page():
    readme = (ROOT / "README.md").read_text()
    assert [page.name for page in ROOT.glob("docs/*.md") if f"](docs/{page.name})" not in readme] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_somewhere(page):
    for path, anchor in re.findall(r'(?:\]\(|<img src=")(?!https?:)([^)"#]*)#?([^)"]*)', page.read_text()):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(), re.MULTILINE)
            assert anchor in [
                re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings
            ]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_source_file_that_is_named_exists(page):
    files = [str(path) for top in ROOT.glob("[a-z]*") for path in [top, *top.glob("**/*.py")]]
    named = re.findall(r"`([\w/]*(?:/\w+|_\w+)\.py)`", page.read_text())
    assert [name for name in named if not any(file.endswith(f"/{name}") for file in files)] == []


def test_the_openai_examples_run(api, stack, provider, capsys):
    api.agent(name="Order desk")
    provider.will(say("On its way."), say('{"status": "shipped"}'))
    for example in re.findall(r"```python\n(.*?)```", (ROOT / "docs/doors.md").read_text(), re.DOTALL):
        exec(example, {"URL": stack.url, "KEY": api.key})
    assert capsys.readouterr().out == "On its way.\nshipped\n"


@pytest.mark.parametrize("page", ["api", "runs", "files", "auto-reply", "channels"])
def test_the_curl_examples_run(api, stack, provider, tmp_path, page):
    provider.always = lambda _: say("Hi")
    agent = api.agent()
    chat, mail = (api.create("plans", channel=channel, agent=agent) for channel in ("chat", "email"))
    (tmp_path / "stock.csv").write_text("a,b")
    (tmp_path / "question.eml").write_text("From: buyer@example.com\n\nHello")
    upload = api.post("/v1/files", json={"name": "stock.csv", "size": 3}).json()["upload_url"]
    names = {
        "URL": stack.url,
        "KEY": api.key,
        "PLAN": chat["id"],
        "ADDRESS": mail["address"],
        "UPLOAD_URL": upload,
    }
    blocks = re.findall(r"```sh\n(curl.*?)```", (ROOT / f"docs/{page}.md").read_text(), re.DOTALL)
    script = 'curl() { command curl --silent --fail-with-body "$@"; }\n' + "".join(blocks).replace(
        "agent_...", agent
    )
    result = subprocess.run(
        ["sh", "-ec", script], cwd=tmp_path, env=os.environ | names, capture_output=True, text=True
    )
    assert (result.returncode, bool(result.stdout)) == (0, True), result.stdout
