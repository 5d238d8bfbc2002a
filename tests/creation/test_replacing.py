"""What becomes of a file's good content when it is replaced, and of a reading when the readers change."""

import io

import pytest
from openpyxl import Workbook

from tests.rig.client import ok
from tests.rig.first_release import as_first_stored
from tests.rig.provider import call, say
from toolroll.creation import reading
from toolroll.domain.problems import Failure
from toolroll.records.file_versions import UNTRIED_KEPT
from toolroll.storage import bucket

BROKEN = b"PK\x03\x04 and no more"


class Desk:
    """An agent with one file, as a table or as a document."""

    def __init__(self, api, provider, use):
        self.api, self.provider, self.is_table = api, provider, use == "table"
        self.file = api.upload(*self.good(17))
        self.tool = {"type": use} | (
            {"name": "stock", "file": self.file} if self.is_table else {"files": [self.file]}
        )
        self.id = api.agent(self.tool)

    def good(self, units):
        return ("good.csv", f"item,units\nMug,{units}\n") if self.is_table else ("good.txt", f"Mug: {units}")

    def replace(self, name, content):
        self.api.upload(name, content, replacing=self.file)
        return self.step()

    def break_it(self):
        return self.replace("broken.xlsx" if self.is_table else "broken.docx", BROKEN)

    def remove_tool(self):
        self.api.change("agents", self.id, tools=[])
        self.step()

    def restore(self):
        ok(self.api.post(f"/v1/agents/{self.id}/restore", json={"revision": 1}))
        return self.step()

    def retry(self):
        ok(self.api.post(f"/v1/agents/{self.id}/steps/reading_files/retry"))
        return self.step()

    def step(self):
        return self.api.ready(self.id)["steps"][1]

    def answer(self):
        asked = (
            ("stock", {"sql": "SELECT * FROM stock"}) if self.is_table else ("file_search", {"query": "mug"})
        )
        self.provider.will(call(*asked), say("Done."))
        return self.api.run(agents=[self.id])["tool_calls"][0]["output"]

    def kept(self):
        return len(bucket.keys_in(f"files/{self.api.project}/{self.file}"))


@pytest.fixture(params=["table", "file_search"])
def conversation(request, api, provider):
    return Desk(api, provider, request.param)


@pytest.mark.parametrize("stored_earlier", [False, True])
def test_the_good_content_outlasts_bad_replacements_and_the_removal_of_its_tool(
    api, conversation, stored_earlier
):
    if stored_earlier:
        as_first_stored(api.project, conversation.id)
    steps = [conversation.break_it() for _ in range(3)]
    conversation.remove_tool()
    for step in (*steps, conversation.restore()):
        assert (step["status"], step["error"][:7], "good." in step["error"]) == ("failed", "broken.", False)
    [read] = api.ready(conversation.id)["readings"]
    assert (read["name"][:5], read["error"][:7]) == ("good.", "broken.")
    assert ("17" in conversation.answer(), conversation.kept()) == (True, 2)

    assert conversation.replace(*conversation.good(58))["status"] == "done"
    assert ("58" in conversation.answer(), conversation.kept()) == (True, 1)


@pytest.mark.parametrize("stored_earlier", [False, True])
def test_a_file_that_is_broken_while_its_tool_is_away_comes_back_good(api, conversation, stored_earlier):
    if stored_earlier:
        as_first_stored(api.project, conversation.id)
    conversation.remove_tool()
    for _ in range(UNTRIED_KEPT + 3):
        conversation.break_it()
    assert conversation.kept() == UNTRIED_KEPT + 2
    assert conversation.restore()["error"].startswith("broken.")
    assert ("17" in conversation.answer(), conversation.kept()) == (True, 2)


def test_the_newest_good_content_is_used_even_if_nobody_had_read_it(conversation):
    conversation.remove_tool()
    conversation.replace(*conversation.good(58))
    conversation.break_it()
    conversation.restore()
    assert ("58" in conversation.answer(), conversation.kept()) == (True, 2)


def test_what_was_kept_goes_with_the_file(api, conversation):
    conversation.break_it()
    conversation.remove_tool()
    ok(api.delete(f"/v1/files/{conversation.file}"))
    assert conversation.kept() == 0


def test_a_reader_that_crashes_on_a_file_leaves_the_good_content_too(api, provider, monkeypatch):
    conversation, load = Desk(api, provider, "table"), reading.load_table
    monkeypatch.setattr(
        reading, "load_table", lambda data, *rest: 1 / 0 if b"58" in data else load(data, *rest)
    )
    conversation.remove_tool()
    conversation.replace(*conversation.good(58))
    assert "could not be read" in conversation.restore()["error"]
    assert "17" in conversation.answer()


@pytest.mark.parametrize("content", ["item,units\n", "<html><body>502 Bad Gateway</body></html>"])
def test_a_bare_header_or_an_error_page_does_not_replace_a_sheet(api, provider, content):
    conversation = Desk(api, provider, "table")
    step = conversation.replace("export.csv", content)
    assert (step["status"], step["error"].startswith("export.csv: ")) == ("failed", True)
    assert step["error"].endswith("What was read before stays in use.")
    assert "17" in conversation.answer()


def workbook(*sheets):
    book, saved = Workbook(), io.BytesIO()
    for name in sheets:
        sheet = book.create_sheet(name)
        sheet.append(["item", "units"]), sheet.append(["Mug", 17])
    book.save(saved)
    return saved.getvalue()


def test_a_workbook_is_kept_while_any_tool_needs_a_sheet_that_the_new_one_lacks(api):
    file = api.upload("book.xlsx", workbook("March", "April"))
    tools = [{"type": "table", "name": "t", "file": file, "sheet": sheet} for sheet in ("March", "April")]
    march, april = map(api.agent, tools)
    api.upload("book.xlsx", workbook("April", "May"), replacing=file)
    assert [api.ready(each)["steps"][1]["status"] for each in (march, april)] == ["failed", "done"]
    assert api.ready(api.agent(tools[0]))["readings"][0]["rows"] == 1

    for agent in api.all("agents"):
        api.change("agents", agent["id"], tools=[tools[0] | {"sheet": "May"}])
        api.ready(agent["id"])
    assert len(bucket.keys_in(f"files/{api.project}/{file}")) == 1


def test_a_retry_reads_again_only_what_an_earlier_reader_read(api, conversation):
    def stored():
        return api.ready(conversation.id)["readings"][0]["stored_as"]

    first = stored()
    assert (conversation.retry()["status"], stored()) == ("done", first)
    as_first_stored(api.project, conversation.id)
    assert (conversation.retry()["status"], stored() != first, bucket.exists(first)) == ("done", True, False)
    assert "17" in conversation.answer()


def test_an_old_reading_stays_in_use_if_todays_reader_refuses_the_file(api, conversation, monkeypatch):
    def refuse(*_):
        raise Failure("unreadable_file", "Line 3 starts another table.")

    as_first_stored(api.project, conversation.id)
    with monkeypatch.context() as patch:
        patch.setattr(reading, "load_table", refuse), patch.setattr(reading, "extract", refuse)
        assert "Line 3" in conversation.retry()["error"]
    assert "17" in conversation.answer()
    assert conversation.retry()["status"] == "done"


def test_a_file_says_that_an_upload_was_discarded(api, stack):
    made = ok(api.post("/v1/files", json={"name": "a.txt", "size": 5}))
    ok(api.keyless("PUT", made["upload_url"], content=b"first"))
    key = f"uploads/{api.project}/{made['id']}/{made['awaited']['id']}"
    for sent, noted in [(b"first", False), (b"again", True)]:
        bucket.put(key, sent)  # As S3 would, where `toolroll dev` refuses.
        stack.lambdas.invoke("UploadedFunction", {"detail": {"object": {"key": key}}}).result()
        assert ("discarded" in api.read(f"files/{made['id']}").get("note", "")) == noted
    api.upload("a.txt", "again", replacing=made["id"])
    assert "note" not in api.read(f"files/{made['id']}")
