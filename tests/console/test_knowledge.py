"""Knowledge bases: filling, searching and changing one, giving it to agents, and what answers cite."""

import pytest
from playwright.sync_api import expect

from tests.console.test_new_agent import DROP
from tests.rig.client import eventually, ok
from tests.rig.provider import call, say
from tests.rig.site import Site
from toolroll.domain import limits

RETURNS = "You can return a mug within 30 days."
LINK = "https://shop.example/returns"


@pytest.fixture
def site(shop):
    site = Site(shop)
    site.page("/", "Help", "Welcome to the help centre.", "/returns", "/shipping")
    site.page("/returns", "Returns", RETURNS)
    site.page("/shipping", "Shipping", "Parcels to Spain take 4 days.")
    return site


@pytest.fixture
def base(api):
    return api.base({"returns.md": RETURNS}, name="Help")


@pytest.fixture
def folder(tmp_path):
    files = {"a/index.md": "Mugs.", "b/index.md": "Teapots.", "faq.txt": "Ask.", "logo.png": "x"}
    for path, text in (files | {".git/notes.md": "Private.", "~$faq.docx": "x"}).items():
        (file := tmp_path / "Manuals" / path).parent.mkdir(parents=True, exist_ok=True)
        file.write_text(text)
    return tmp_path / "Manuals"


def searching(*bases):
    return {"type": "file_search", "knowledge": list(bases)}


def drop(console, files):
    console.page.get_by_role("group", name="Add files").evaluate(DROP, files)


def drop_from_disk(console, path):
    """Only the browser itself can make a drop that holds a folder."""
    zone = console.page.get_by_role("group", name="Add files")
    zone.scroll_into_view_if_needed()
    box, session = zone.bounding_box(), console.page.context.new_cdp_session(console.page)
    data = {"items": [], "files": [str(path)], "dragOperationsMask": 1}
    for kind in ("dragEnter", "dragOver", "drop"):
        session.send(
            "Input.dispatchDragEvent", {"type": kind, "x": box["x"] + 20, "y": box["y"] + 20, "data": data}
        )


def rows(console):
    return console.region("Documents").locator(".row")


def contents(api, base):
    api.read_base(base)
    return sorted((each["name"], api.download(each["id"]).text) for each in api.all("files", knowledge=base))


def hold_uploads(console):
    held = []
    console.page.route(
        "**/uploads/**",
        lambda route: held.append(route) if route.request.method == "PUT" else route.continue_(),
    )
    return held


def test_a_site_is_read_searched_and_refreshed(console, api, site):
    console.sign_in(api, "knowledge")
    console.click("New knowledge base")
    console.answer("Create", **{"Help site": site.url})
    expect(console.page.locator("h1")).to_have_text(site.url.removeprefix("http://"))
    expect(rows(console).locator(".title")).to_have_text(["Help", "Returns", "Shipping"])
    console.field("Question").fill("return a mug")
    console.click("Search")
    console.page.reload()
    best = console.field("Passages").get_by_role("listitem").first
    expect(best).to_contain_text(RETURNS)
    expect(best.get_by_role("link")).to_have_attribute("href", f"{site.url}/returns")
    site.on("/returns", "Broken", status=500)
    console.click("Refresh")
    expect(console.page.locator(".heading")).to_contain_text("1 failed", timeout=30_000)
    console.field("Show").select_option("Failed")
    console.page.reload()
    expect(rows(console)).to_have_count(1)
    expect(rows(console)).to_contain_text("500")
    expect(rows(console)).to_contain_text("Agents still answer from its earlier text.")
    assert console.is_accessible()


def test_progress_and_a_stopped_reading_are_worded(console, api, base):
    state = {"status": "reading", "progress": {"stage": "pages", "done": 40, "total": 1200}}
    stored = api.read(f"knowledge/{base}")
    console.page.route(f"**/v1/knowledge/{base}", lambda route: route.fulfill(json=stored | state))
    console.sign_in(api, f"knowledge/{base}")
    console.sees("Reading pages: 40 of 1,200 found so far")
    state = {"error": "The budget is spent.", "words_only": "No encoder.", "note": "Too many pages."}
    console.sees("The last reading stopped.The budget is spent.")
    console.sees("not by meaning.No encoder.")
    console.sees("Too many pages.")
    with console.page.expect_response("**/refresh") as answer:
        console.click("Refresh to go on reading")
    assert answer.value.status == 202


def test_a_folder_sent_twice_makes_no_copies(console, api, folder):
    console.sign_in(api, "knowledge")
    console.click("New knowledge base")
    with console.page.expect_file_chooser() as chooser:
        console.click("Choose a folder")
    chooser.value.set_files(folder)
    for told in ("3 files to upload", "1 file of another kind left out", "2 hidden files left out"):
        expect(console.dialog).to_contain_text(told)
    assert console.is_accessible()
    console.answer("Create")
    expect(console.page.locator("h1")).to_have_text("Manuals")
    [base] = api.all("knowledge")
    api.read_base(base["id"])
    expect(console.region("Try a question")).to_be_visible()
    (folder / "b/index.md").write_text("Kettles.")
    drop_from_disk(console, folder.rename(folder.with_name("Manuals (1)")))
    expect(console.dialog).to_contain_text("Replace 3 files?")
    console.answer("Replace")
    console.sees("Uploaded 3 of 3 files")
    console.sees("2 hidden files left out")
    assert contents(api, base["id"]) == [("faq.txt", "Ask."), ("index.md", "Kettles."), ("index.md", "Mugs.")]


def test_four_upload_at_a_time_and_leaving_asks(console, api, base):
    console.sign_in(api, f"knowledge/{base}")
    held, asked = hold_uploads(console), []
    drop(console, {f"{number}.md": "Text." for number in range(6)})
    eventually(lambda: console.page.wait_for_timeout(50) or len(held) == 4)
    console.page.once("dialog", lambda dialog: (asked.append(dialog.message), dialog.dismiss()))
    console.page.get_by_role("link", name="Usage").click()
    console.page.wait_for_url(f"**/knowledge/{base}")
    console.sees("Uploaded 0 of 6 files")
    assert (len(held), len(asked), len(api.all("files"))) == (4, 1, 5)
    held[0].abort()
    for at in range(1, 6):
        eventually(lambda: console.page.wait_for_timeout(50) or len(held) > at)  # noqa: B023
        held[at].continue_()
    console.sees("Uploaded 5 of 6 files")
    console.page.unroute("**/uploads/**")
    console.click("Try again")
    console.sees("Uploaded 1 of 1 file")
    assert len(contents(api, base)) == 7


def test_each_refusal_has_its_reason_and_a_full_base_says_so_once(console, api, base, monkeypatch):
    console.sign_in(api, f"knowledge/{base}")
    drop(
        console, {"empty.md": "", "broken.pdf": "Not a PDF.", "faq.csv": "Question,Answer\nOpen?,At nine.\n"}
    )
    expect(console.page.get_by_role("alert")).to_contain_text("empty.md")
    expect(rows(console).filter(has_text="broken.pdf")).to_contain_text("Failed")
    expect(rows(console).filter(has_text="faq.csv")).to_contain_text("1 passage")
    monkeypatch.setattr(limits, "KNOWLEDGE_DOCUMENTS", 3)
    drop(console, {f"{number}.md": "Text." for number in range(9)})
    expect(console.page.get_by_role("alert")).to_contain_text("holds 3 files at most")


def test_exposing_asks_once_and_a_no_changes_nothing(console, api, base, new_project):
    agent = api.agent(searching(base))
    api.share("agents", agent, new_project(name="Rival"))
    files = {f"{number}.md": "Text." for number in range(6)} | {"returns.md": "No returns."}
    console.sign_in(api, f"knowledge/{base}")
    drop(console, files)
    console.answer("Replace")
    expect(console.dialog).to_contain_text("An agent that searches this base is shared, so Rival")
    expect(console.dialog).to_contain_text("and 5 other files")
    console.answer("Keep it private")
    console.sees("Nothing was changed")
    expect(console.field("Uploading")).to_have_count(0)
    assert contents(api, base) == [("returns.md", RETURNS)]
    drop(console, files)
    console.answer("Replace")
    console.answer("Let them read it")
    console.sees("Uploaded 7 of 7 files")
    console.visit(f"agents/{agent}")
    console.click("Share")
    expect(console.dialog).to_contain_text("everything in this knowledge base:Help")


def test_a_file_is_added_with_a_link_replaced_opened_and_deleted(console, api):
    console.sign_in(api, f"knowledge/{(base := api.base())}")
    console.click("Add a file with a link")
    console.choose_file("Choose a file", "returns.md", RETURNS)
    console.answer("Add", **{"Link for citations": "shop.example/returns"})
    expect(rows(console).get_by_role("link")).to_have_attribute("href", LINK)
    console.click("Replace returns.md")
    expect(console.field("Link for citations")).to_have_value(LINK)
    console.choose_file("Choose a file", "new.md", "A week.")
    console.answer("Replace", **{"Link for citations": ""})
    with console.page.expect_download() as download:
        console.click("Download new.md")
    assert download.value.path().read_text() == "A week."
    expect(rows(console).get_by_role("link")).to_have_count(0)
    console.click("Delete new.md")
    console.answer("Delete")
    console.sees("No documents yet")
    assert api.all("files", knowledge=base) == []


def test_a_written_answer_survives_a_reload_and_is_found_as_it_was_typed(console, api, base):
    question = "Is <b>5*3*2</b> cm\nin stock 24/7?"
    console.sign_in(api, f"knowledge/{base}")
    console.click("Write an answer")
    console.answer("Save", Question=question)
    expect(console.field("Answer")).to_be_focused()
    console.page.reload()
    console.click("Write an answer")
    console.answer("Save", Answer="Saucers always are.")
    expect(rows(console)).to_have_count(2)
    console.click("Write an answer")
    console.answer("Save", Question=question, Answer="Saucers never are.")
    console.click("Replace")
    expect(console.dialog).to_have_count(0)
    assert api.read_base(base)["documents"] == 2
    best = api.search(base, "saucers")[0]
    assert (best["heading"], "never" in best["text"]) == (question.replace("\n", " "), True)


def test_a_base_is_renamed_given_to_agents_and_deleted_once_they_let_go(console, api, base):
    other = api.base(name="Other")
    agent = api.agent(searching(other), name="Desk")
    console.sign_in(api, f"knowledge/{base}")
    console.click("Edit")
    console.answer("Save", **{"Help site": "not an address"})
    expect(console.dialog).to_contain_text("Give a whole address")
    console.answer("Save", Name="Policies", **{"Help site": ""})
    console.click("Give it to an agent")
    console.answer("Give it")
    expect(console.region("Agents").get_by_role("link")).to_have_text(["Desk"])
    assert api.read(f"agents/{agent}")["tools"] == [searching(other, base)]
    console.click("Make an agent from it")
    console.answer("Create")
    expect(console.region("Tools")).to_contain_text("Policies1 documentReady")
    console.page.go_back()
    console.click("Delete")
    expect(console.dialog.get_by_role("link")).to_have_count(2)
    console.answer("Cancel")
    for each in api.all("agents"):
        api.change("agents", each["id"], tools=[])
    console.click("Delete")
    console.answer("Delete")
    expect(console.page.locator(".row .title")).to_have_text(["Other"])
    console.visit(f"knowledge/{base}")
    console.sees("This knowledge base is not here")


def test_members_only_read_and_confined_keys_and_staff_have_no_section(open_console, api, base, new_key):
    member = open_console(language="es", dark=True, phone=True)
    member.sign_in(new_key(), f"knowledge/{base}?ask=mug")
    member.sees(RETURNS)
    expect(member.region("Documentos").locator(".row")).to_have_count(1)
    expect(member.page.locator("main button")).to_have_text(["Buscar", "returns.md", "returns.md"])
    assert member.is_accessible()
    for key in (new_key(agents=[api.agent(searching(base))]), new_key(role="staff")):
        console = open_console()
        console.page.goto(f"{console.url}#key={key.key}")
        expect(console.page.get_by_role("link", name="Inbox")).to_be_visible()
        expect(console.page.get_by_role("link", name="Knowledge")).to_have_count(0)
        console.visit("knowledge")
        console.sees("Your key cannot open this page")


def test_a_first_agent_starts_from_a_site_which_is_read_only_once(console, api, site):
    console.sign_in(api)
    console.field("Help site").fill(site.url)
    console.field("Name").fill("x" * 1000)
    console.click("Create the agent")
    expect(console.field("Name")).to_be_focused()
    assert api.all("knowledge") == []
    console.field("Name").fill("Desk")
    console.click("Create the agent")
    expect(console.region("Tools")).to_contain_text("3 documentsReady")
    expect(console.region("Tools")).not_to_contain_text("Withheld")
    console.visit("agents")
    console.click("New agent")
    console.answer("Create", Name="Second", **{"Help site": f"{site.url}/"})
    expect(console.page.locator("h1")).to_have_text("Second")
    [base] = api.all("knowledge")
    assert [each["tools"] for each in api.all("agents")] == [[searching(base["id"])]] * 2


def test_a_site_on_this_machine_is_read_over_http_if_no_scheme_is_typed(console, api, site):
    console.sign_in(api)
    console.field("Help site").fill(site.shop.host)
    console.field("Name").fill("Desk")
    console.click("Create the agent")
    expect(console.region("Tools")).to_contain_text("3 documentsReady")


def test_the_tool_takes_bases_and_makes_one_and_history_names_them(console, api, base):
    api.upload("loose.md", "Loose.")
    agent = api.agent({"type": "file_search", "files": [api.upload("own.md", "Own.")]})
    console.sign_in(api, f"agents/{agent}")
    console.click("Edit File search")
    console.click("Choose an earlier upload")
    expect(console.dialog.locator(".row")).to_have_count(2)
    console.page.keyboard.press("Escape")
    console.click("Remove own.md")
    console.field("Help").check()
    console.click("New knowledge base")
    console.choose_file("Choose files", "prices.md", "A mug is 9.")
    console.click("Create")
    expect(console.field("prices.md")).to_be_checked()
    assert console.is_accessible()
    console.answer("Save")
    expect(console.region("Tools")).to_contain_text("Searches 2 knowledge bases")
    assert "files" not in api.read(f"agents/{agent}")["tools"][0]
    console.click("History")
    expect(console.dialog).to_contain_text("prices.md")
    expect(console.dialog).not_to_contain_text("knowledge_")


def test_used_sources_come_first_and_once_and_only_a_readable_file_is_offered(
    open_console, api, provider, new_key
):
    base = api.base({"care.md": "# Mug\n\nWash a mug.\n\n# Dry\n\nDry a mug.", "odd.md": "A mug is a cup."})
    api.upload("returns.md", RETURNS, knowledge=base, url=LINK)
    agent = api.agent(searching(api.read_base(base)["id"]))
    marks = [f"[ref:{at}]" for at, hit in enumerate(api.search(base, "mug"), 1) if hit["name"] != "odd.md"]
    for key, downloads in ((api, 1), (new_key(agents=[agent]), 0)):
        provider.will(call("file_search", {"query": "mug"}), say("Yes." + "".join(marks)))
        console = open_console()
        console.sign_in(key, f"chats/{key.run(agents=[agent])['chat']}")
        sources = console.field("Sources")
        expect(sources.get_by_role("listitem")).to_have_count(2)
        expect(sources.get_by_role("link")).to_have_attribute("href", LINK)
        expect(console.messages).not_to_contain_text("odd.md")
        console.page.get_by_text("Also found (1)").click()
        expect(console.field("Also found")).to_have_text("odd.md")
        expect(console.button("Download care.md")).to_have_count(downloads)
        assert console.is_accessible()


def test_staff_see_the_sources_of_an_answer_to_a_customer(console, api, base, provider, customers, new_key):
    plan = customers.plan("chat", api.agent(searching(base)))
    provider.will(call("file_search", {"query": "mug"}), say("Within 30 days. [ref:1]"))
    customers.chat(plan, "Can I return it?")
    console.page.goto(f"{console.url}#key={new_key(role='staff').key}")
    console.page.wait_for_url("**#/inbox")
    console.visit(f"inbox/{api.all('chats')[0]['id']}")
    expect(console.field("Sources")).to_have_text("returns.md")
    expect(console.field("Sources").get_by_role("button")).to_have_count(0)


def test_usage_words_embeddings(console, api, base):
    ok(api.post(f"/v1/knowledge/{base}/search", json={"query": "mug"}))
    console.sign_in(api, "usage")
    console.page.locator("select", has_text="By model").select_option("By model")
    expect(console.page.get_by_role("table", name="By model")).to_contain_text("Embeddings, for search")
