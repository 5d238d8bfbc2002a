"""An agent's files: replacing them, and who may read them."""

from playwright.sync_api import expect

from tests.rig.client import ok
from toolroll.domain import limits

PAY = "Email,Salary\nann@example.com,50000\n"
STOCK = "item,units\nmug,14\nteapot,3\n"


def table(api, name, content):
    return {"type": "table", "name": name, "file": api.upload(f"{name}.csv", content)}


def test_a_table_of_addresses_is_flagged_until_it_is_bound_or_public(console, api):
    tool = table(api, "pay", PAY)
    agent, tools = api.agent(tool), console.region("Tools")
    console.sign_in(api, f"agents/{agent}")
    expect(tools).to_contain_text("Withheld from auto-replies")
    console.click("Let any customer read it")
    console.answer("Let them read it")
    expect(tools).to_contain_text("any customer may read it")
    expect(tools).not_to_contain_text("Withheld")

    console.click("Edit pay")
    console.field("Any customer may read every row").uncheck()
    console.click("Add a column")
    expect(console.field("Column 1")).to_be_focused()
    expect(console.field("Column 1")).to_have_value("email")
    console.click("Add a column")
    console.answer("Save", **{"Column 2": "email"})
    console.sees("already in use")
    console.click("Remove Column 2")
    console.answer("Save")
    expect(tools).to_contain_text("only the sender's rows, by email")
    expect(tools).to_contain_text("whose identity is proven")
    assert api.read(f"agents/{agent}")["tools"] == [tool | {"bind": {"email": "contact.email"}}]


def test_a_replacement_is_read_and_a_bad_one_leaves_the_earlier_content(console, api):
    agent, tools = api.agent(table(api, "stock", STOCK)), console.region("Tools")
    console.sign_in(api, f"agents/{agent}")
    console.choose_file("Replace stock.csv", "stock.csv", f"{STOCK}jug,1\n")
    expect(tools).to_contain_text("3 rows")
    console.choose_file("Replace stock.csv", "stock.csv", "item,units\n")
    expect(tools).to_contain_text("It still answers from the earlier content.")
    expect(tools).to_contain_text("3 rows")


def test_replacing_a_file_first_names_who_else_reads_it(console, api, new_project):
    tool = table(api, "stock", STOCK)
    agent = api.agent(tool, name="Desk")
    api.share("agents", api.agent(tool, name="Warehouse"), new_project())
    console.sign_in(api, f"agents/{agent}")
    console.choose_file("Replace stock.csv", "new.csv", f"{STOCK}jug,1\n")
    expect(console.dialog).to_contain_text("Warehouse uses this file too")
    expect(console.dialog).to_contain_text("Other projects can read the new content through Warehouse")
    console.answer("Cancel")
    assert api.download(tool["file"]).text == STOCK
    console.choose_file("Replace stock.csv", "new.csv", f"{STOCK}jug,1\n")
    console.answer("Replace")
    expect(console.region("Tools")).to_contain_text("3 rows")


def test_a_refused_file_is_named_and_a_needed_one_cannot_be_deleted(console, api, tmp_path):
    agent = api.agent(table(api, "stock", STOCK), name="Desk")
    (empty := tmp_path / "empty.csv").touch()
    with (huge := tmp_path / "huge.csv").open("wb") as file:
        file.truncate(limits.FILE_BYTES + 1)
    console.sign_in(api, f"agents/{agent}")
    console.click("Edit stock")
    for path, words in ((empty, "This file is empty."), (huge, "This file is over the limit")):
        console.dialog.locator("[type=file]").set_input_files(path)
        expect(console.dialog.locator(".problem")).to_contain_text(path.name + words)
    expect(console.dialog.locator(".chip")).to_have_text(["stock.csv"])
    console.click("Choose an earlier upload")
    expect(console.dialog.locator(".row .title")).to_have_text(["stock.csv"])
    console.click("Delete stock.csv")
    console.button("Delete", console.dialog).click()
    console.sees("This is needed by Desk.")


def test_attaching_a_file_to_a_shared_or_published_agent_asks_first(console, api, new_project):
    agent, tools = api.agent(), console.region("Tools")
    api.share("agents", agent, new_project(name="Rival"))
    question = console.page.get_by_role("dialog", name="Let other projects read this?")
    console.sign_in(api, f"agents/{agent}")
    console.click("Add a tool")
    console.dialog.get_by_role("button", name="Table").click()
    console.choose_file("Upload", "pay.csv", PAY)
    expect(console.dialog).to_contain_text("pay.csv")
    console.answer("Add tool", Name="pay")
    expect(question).to_contain_text("Rival could read pay.csv")
    console.click("Keep it private")
    console.sees("Nothing was changed")
    assert api.read(f"agents/{agent}")["tools"] == []
    console.click("Add tool")
    console.click("Let them read it")
    expect(tools).to_contain_text("1 row")

    ok(api.post("/v1/marketplace", json={"agent": agent}))
    console.click("Add a tool")
    console.dialog.get_by_role("button", name="Code interpreter").click()
    console.click("Choose an earlier upload")
    console.click("Choose pay.csv")
    console.click("Add tool")
    expect(question).to_contain_text("every project of this deployment could read pay.csv")
