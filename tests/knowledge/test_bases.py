"""Knowledge bases of files, through the API."""

import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.rig.client import eventually, ok, refused
from toolroll.domain import limits
from toolroll.knowledge import batches
from toolroll.storage import bucket, knowledge, table

PAGES = {"returns.md": "You can return a mug within 30 days.", "shipping.md": "Parcels to Spain take 4 days."}


def stored(api):
    folders = (f"knowledge/{api.project}", f"files/{api.project}")
    return b"".join(bucket.get(key) for folder in folders for key in bucket.keys_in(folder))


def texts_embedded(provider):
    return [text for batch in provider.embedded for text in batch]


def test_a_file_is_found_with_its_link_which_is_never_fetched(api, shop):
    base = api.create("knowledge", name="Help")
    assert (base["status"], base["documents"], base["failed"]) == ("ready", 0, [])
    assert api.search(base["id"], "anything") == []
    url = f"{shop.url}/returns"
    file = api.upload("returns.md", "# Returns\nWithin 30 days.", knowledge=base["id"], url=url)
    read = api.read_base(base["id"])
    assert (read["documents"], read["passages"], read["words_only"]) == (1, 1, None)
    found = {"file": file, "name": "returns.md", "url": url, "page": None, "heading": "Returns"}
    assert api.search(base["id"], "return") == [found | {"text": "Within 30 days."}]
    assert shop.received == []
    assert [each["id"] for each in api.all("files", knowledge=base["id"])] == [file]
    assert api.all("files", knowledge="none") == []


def test_a_question_in_other_words_is_found_by_meaning_and_metered(api, provider):
    provider.meanings = {"devolver": "return", "taza": "mug"}
    base = api.base(PAGES)
    assert api.search(base, "devolver taza")[0]["name"] == "returns.md"
    assert {row["purpose"] for row in api.all("usage")} == {"embedding"}


def test_without_embeddings_words_are_used_and_the_base_says_so(api, provider):
    provider.refuses_embeddings = 500
    base = api.base(PAGES)
    assert "Refresh to embed" in api.read_base(base)["words_only"]
    assert api.search(base, "Spain")[0]["name"] == "shipping.md"
    provider.refuses_embeddings, provider.meanings = None, {"paquetes": "parcels"}
    assert api.refresh(base)["words_only"] is None
    assert api.search(base, "paquetes")[0]["name"] == "shipping.md"


def test_replacing_one_file_embeds_only_that_file_and_a_refresh_nothing(api, provider):
    base = api.base(PAGES)
    [file] = [each["file"] for each in api.all(f"knowledge/{base}/documents", q="RETURNS")]
    provider.embedded.clear()
    api.upload(
        "returns.md", "You can return a mug within 60 days.", replacing=file, url="https://a.example/r"
    )
    api.read_base(base)
    api.refresh(base)
    assert all("60 days" in text for text in texts_embedded(provider))
    assert texts_embedded(provider)
    assert api.search(base, "return")[0]["url"] == "https://a.example/r"
    assert b"30 days" not in stored(api)


def test_a_broken_file_is_named_with_its_reason_and_keeps_its_old_text(api):
    base = api.base(PAGES | {"scan.pdf": "not a PDF"})
    assert [(each["name"], each["passages"]) for each in api.read_base(base)["failed"]] == [("scan.pdf", 0)]
    file = api.search(base, "Spain")[0]["file"]
    api.upload("shipping.docx", "not a document", replacing=file)
    failed = {each["name"]: each for each in api.read_base(base)["failed"]}
    assert "damaged" in failed["shipping.docx"]["reason"]
    assert "4 days" in api.search(base, "Spain")[0]["text"]
    assert len(api.all(f"knowledge/{base}/documents", status="failed", limit=1)) == 2


def test_a_deleted_file_is_not_found_from_that_moment_and_leaves_no_text(api, stack, monkeypatch):
    base = api.base(PAGES)
    machine, held = stack.drivers.machines["Indexing"], []
    file = api.search(base, "Spain")[0]["file"]
    with monkeypatch.context() as patch:
        patch.setattr(machine, "start", held.append)
        ok(api.delete(f"/v1/files/{file}"), 204)
        assert file not in [hit["file"] for hit in api.search(base, "Spain")]
    machine.start(*held)
    assert api.read_base(base)["documents"] == 1
    assert b"Spain" not in stored(api)
    assert b"spain" not in stored(api)
    assert knowledge.base(api.project, base).read().removed == set()


def test_deleting_a_base_takes_its_files_but_not_one_that_an_agent_names(api):
    base = api.base(PAGES)
    kept = api.search(base, "Spain")[0]["file"]
    agent = api.agent({"type": "file_search", "knowledge": [base], "files": [kept]}, name="Desk")
    assert api.read_base(base)["used_by"] == [{"id": agent, "name": "Desk"}]
    assert refused(api.delete(f"/v1/knowledge/{base}"), 409)["code"] == "in_use"
    api.change("agents", agent, tools=[{"type": "file_search", "files": [kept]}])
    ok(api.delete(f"/v1/knowledge/{base}"), 204)
    refused(api.get(f"/v1/knowledge/{base}"), 404)
    assert api.all("knowledge") == []
    refused(
        api.post("/v1/agents", json={"name": "A", "tools": [{"type": "file_search", "knowledge": [base]}]}),
        422,
    )
    eventually(lambda: not list(knowledge.every(api.project)))
    assert [(each["id"], each.get("knowledge")) for each in api.all("files")] == [(kept, None)]
    assert b"30 days" not in stored(api)
    assert knowledge.members(api.project, base) == []


def test_deleting_an_agent_frees_its_base_and_deleting_the_project_removes_it(api, admin):
    base = api.base(PAGES)
    ok(api.delete(f"/v1/agents/{api.agent({'type': 'file_search', 'knowledge': [base]})}"), 204)
    assert api.read_base(base)["used_by"] == []
    eventually(lambda: admin.delete(f"/v1/projects/{api.project}").status_code == 204)
    assert (stored(api), list(knowledge.every(api.project))) == (b"", [])


def test_files_from_two_people_at_once_are_all_read(api, short_batches):
    base = api.base()
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda n: api.upload(f"{n}.txt", f"Product code{n}x", knowledge=base), range(12)))
    assert api.read_base(base)["documents"] == 12
    assert len(bucket.keys_in(knowledge.folder(api.project, base))) == 2


def test_the_old_index_answers_until_the_new_one_is_whole(api, provider):
    base, arrived, resume = api.base(PAGES), threading.Event(), threading.Event()

    def hold(request):
        if "Teapots" in str(request["input"]):
            arrived.set()
            resume.wait(30)

    provider.on_embedding = hold
    api.upload("teapots.txt", "Teapots cost 20 euros.", knowledge=base)
    assert arrived.wait(30)
    assert api.read(f"knowledge/{base}")["status"] == "reading"
    assert {hit["name"] for hit in api.search(base, "mug euros")} <= PAGES.keys()
    assert [each["name"] for each in api.all(f"knowledge/{base}/documents", status="waiting")] == [
        "teapots.txt"
    ]
    resume.set()
    api.read_base(base)
    assert api.search(base, "euros")[0]["name"] == "teapots.txt"


def test_an_upload_whose_event_is_late_keeps_the_base_reading(api, stack, monkeypatch):
    base, late = api.base(), []
    invoke = stack.lambdas.invoke

    def delayed(function, event):
        if function != "UploadedFunction":
            return invoke(function, event)
        late.append((function, event))
        return ThreadPoolExecutor().submit(list)

    monkeypatch.setattr(stack.lambdas, "invoke", delayed)
    api.upload("a.txt", "Mugs", knowledge=base)
    assert api.read(f"knowledge/{base}")["status"] == "reading"
    invoke(*late[0]).result()
    assert api.read_base(base)["documents"] == 1


def test_a_file_that_kills_the_process_fails_alone(api, monkeypatch, short_batches):
    extract = batches.extract

    def deadly(data, name):
        if name == "deadly.txt":
            raise SystemExit  # Nothing catches it, as nothing would catch running out of memory.
        return extract(data, name)

    monkeypatch.setattr(batches, "extract", deadly)
    read = api.read_base(api.base({"deadly.txt": "Boom"} | PAGES))
    assert (read["documents"], [each["name"] for each in read["failed"]], read["error"]) == (
        2,
        ["deadly.txt"],
        None,
    )


def test_a_reading_that_keeps_crashing_says_so_and_a_refresh_goes_on(api, monkeypatch, short_batches):
    with monkeypatch.context() as patch:
        patch.setattr(bucket, "upload", lambda *_: 1 / 0)
        base = api.base({"a.txt": "Mugs"})
        assert "Refresh to go on" in api.read_base(base)["error"]
    read = api.refresh(base)
    assert (read["error"], read["documents"]) == (None, 1)


def test_a_job_that_died_unheard_is_replaced_by_the_next_reader(api, stack, monkeypatch):
    base, lost = api.base(), []
    with monkeypatch.context() as patch:
        patch.setattr(stack.drivers.machines["Indexing"], "start", lost.append)
        api.upload("a.txt", "Mugs", knowledge=base)
    table.commit(table.update(knowledge.base(api.project, base).key, set={"job_until": 1}))
    assert api.read_base(base)["documents"] == 1
    assert batches.handle(lost[0]) == {"more": False}


def test_a_full_base_refuses_a_file_at_once(api, monkeypatch):
    monkeypatch.setattr(limits, "KNOWLEDGE_DOCUMENTS", 2)
    base = api.base(PAGES)
    third = {"name": "c.txt", "size": 1, "knowledge": base}
    assert refused(api.post("/v1/files", json=third), 422, "knowledge")["code"] == "knowledge_full"
    ok(api.delete(f"/v1/files/{api.search(base, 'Spain')[0]['file']}"))
    ok(api.post("/v1/files", json=third), 201)


@pytest.mark.parametrize("url", ["javascript:alert(1)", "shop.example/help", "https://u:p@shop.example/"])
def test_a_link_is_a_plain_web_address(api, url):
    refused(api.post("/v1/knowledge", json={"name": "Help", "url": url}), 422, "url")
    refused(
        api.post("/v1/files", json={"name": "a.txt", "size": 1, "knowledge": api.base(), "url": url}),
        422,
        "url",
    )


def test_a_repeated_request_makes_one_base(api):
    first, second = (
        ok(api.post("/v1/knowledge", json={"name": "Help"}, headers={"Idempotency-Key": "k"}))
        for _ in range(2)
    )
    assert [each["id"] for each in api.all("knowledge")] == [first["id"]] == [second["id"]]


def test_only_owners_change_what_an_agent_knows(api, new_key, new_project):
    base = api.base(PAGES)
    member, confined, stranger = new_key("owner"), new_key(agents=[]), new_project()
    file = member.search(base, "Spain")[0]["file"]
    upload = {"name": "a.txt", "size": 1, "knowledge": base}
    refused(member.post("/v1/files", json=upload), 403)
    refused(member.put(f"/v1/files/{file}", json={"size": 1}), 403)
    refused(member.delete(f"/v1/files/{file}"), 403)
    refused(member.post(f"/v1/knowledge/{base}/refresh"), 403)
    refused(member.patch(f"/v1/knowledge/{base}", json={"name": "Mine"}), 403)
    refused(confined.post(f"/v1/knowledge/{base}/search", json={"query": "Spain"}), 403)
    assert confined.all("knowledge") == []
    refused(stranger.post("/v1/files", json=upload), 422, "knowledge")
    refused(
        stranger.post(
            "/v1/agents", json={"name": "A", "tools": [{"type": "file_search", "knowledge": [base]}]}
        ),
        422,
    )


def test_a_shared_bases_document_is_updated_freely_but_another_in_its_place_takes_a_yes(api, new_project):
    base, pay = api.base({"returns.md": "Within 30 days."}), {"name": "pay.txt", "size": 1}
    [file] = (each["id"] for each in api.all("files"))
    api.upload("terms.md", "Within 20 days.", replacing=file)  # Nobody else can read it yet.
    api.share("agents", api.agent({"type": "file_search", "knowledge": [base]}), new_project(name="Rival"))
    api.upload("terms.md", "Within 14 days.", replacing=file)
    eventually(lambda: "14 days" in api.search(base, "days")[0]["text"])
    exposes = refused(api.put(f"/v1/files/{file}", json=pay), 409)["exposes"]
    assert (exposes["files"][0]["name"], exposes["projects"][0]["name"]) == ("pay.txt", "Rival")
    assert api.read(f"files/{file}")["awaited"] is None
    ok(api.put(f"/v1/files/{file}?expose=true", json=pay))
    ok(api.put(f"/v1/files/{file}", json=pay))  # The yes holds for an upload that is begun again.


@pytest.mark.parametrize("how", ["share", "publish"])
def test_what_joins_a_base_that_other_projects_search_takes_a_yes(api, new_project, how):
    base, other, private = api.base(PAGES, name="Help"), new_project(name="Rival"), api.base(name="Payroll")
    agent = api.agent({"type": "file_search", "knowledge": [base]})
    made = (
        api.share("agents", agent, other)
        if how == "share"
        else ok(api.post("/v1/marketplace", json={"agent": agent}))
    )
    assert "Help" in str(made)
    upload = {"name": "pay.txt", "size": 1, "knowledge": base}
    detail = refused(api.post("/v1/files", json=upload), 409)["detail"]
    assert "pay.txt" in detail
    assert ("Rival" if how == "share" else "every project") in detail
    ok(api.post("/v1/files?expose=true", json=upload), 201)
    refused(api.patch(f"/v1/knowledge/{base}", json={"url": "https://intranet.example/"}), 409)
    both = {"tools": [{"type": "file_search", "knowledge": [base, private]}]}
    assert (
        "Payroll"
        in refused(api.patch(f"/v1/agents/{agent}", json=both), 409, "tools[0].knowledge[1]")["detail"]
    )
