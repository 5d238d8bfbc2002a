"""On a laptop, the step that replaces an index or a table removes its local copy under a search."""

import pytest

from toolroll.storage import local_copies

PAGE = "# Returns\n\nYou have 45 days."


@pytest.fixture(autouse=True)
def each_copy_is_lost_once(monkeypatch):
    get, lost = local_copies.get, set()

    def get_and_lose(key, download):
        path = get(key, download)
        if key not in lost:
            lost.add(key)
            local_copies.forget([key])
        return path

    monkeypatch.setattr(local_copies, "get", get_and_lose)
    yield
    assert lost


def test_a_persons_search(api):
    assert "45 days" in api.search(api.base({"returns.md": PAGE}), "returns")[0]["text"]


def test_a_search_of_a_base_and_of_files(api, use):
    sources = {
        "knowledge": [api.base({"returns.md": PAGE})],
        "files": [api.upload("a.md", "Returns are free.")],
    }
    told = use({"type": "file_search", **sources}, {"query": "returns"}, "file_search")
    assert "45 days" in told
    assert "are free" in told


def test_a_query_of_a_table(api, use):
    entry = {"type": "table", "name": "stock", "file": api.upload("a.csv", "item,units\nMug,37\n")}
    assert "37" in use(entry, {"sql": "SELECT units FROM stock"})
