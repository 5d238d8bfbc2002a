import re

import pytest

from toolroll.documents import limits
from toolroll.local.template import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def test_every_limit_is_stated():
    stated = set(re.findall(r"\d[\d,]*\d|\d", (ROOT / "docs/limits.md").read_text()))
    assert [
        name for name, value in vars(limits).items() if name.isupper() and f"{value:,}" not in stated
    ] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(), re.MULTILINE)
            assert anchor in [
                re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings
            ]
