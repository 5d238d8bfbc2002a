"""From an empty project to an agent that answers from its files."""

from playwright.sync_api import expect

STOCK = "item,units\nmug,14\nteapot,3\n"
DROP = """(zone, files) => {
    const dataTransfer = new DataTransfer();
    for (const [name, text] of Object.entries(files)) dataTransfer.items.add(new File([text], name));
    zone.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
}"""


def test_dropped_files_become_tables_and_a_search(console, api):
    names = ["Año 2025.CSV", "año-2025.tsv", "2025.csv", "order.csv", "在庫.csv", "file search.csv"]
    files = dict.fromkeys(names, STOCK) | {"terms.md": "Returns take a week.", "logo.png": "x"}
    console.sign_in(api)
    console.click("New agent")
    console.dialog.get_by_role("group", name="Files").evaluate(DROP, files)
    expect(console.dialog).to_contain_text("logo.pngAn agent cannot read this kind of file.")
    expect(console.dialog.locator(".chip")).to_have_text([*names, "terms.md"])
    console.answer("Create", Name="Desk")
    tables = ["ano_2025", "ano_2025_2", "table_2025", "order", "data", "file_search_2"]
    expect(console.page.locator(".tool .title")).to_have_text([*tables, "File search"])
    [agent] = api.all("agents")
    api.ready(agent["id"])
    expect(console.page.get_by_text("2 rows", exact=True)).to_have_count(len(tables))
    expect(console.region("Tools")).to_contain_text("terms.mdIndexed")
    expect(console.region("Tools")).not_to_contain_text("Withheld")


def test_too_many_tables_are_refused_beside_the_files(console, api):
    console.sign_in(api)
    console.click("New agent")
    zone = console.dialog.get_by_role("group", name="Files")
    zone.evaluate(DROP, {f"t{number}.csv": STOCK for number in range(11)})
    expect(zone.locator(".chip")).to_have_count(11)
    expect(zone.get_by_role("progressbar")).to_have_count(0)
    console.answer("Create", Name="Desk")
    expect(zone).to_be_focused()
    expect(console.dialog).to_contain_text("10 tables")


def test_a_newcomer_makes_a_first_agent_with_a_reload_in_the_middle(console, api):
    console.sign_in(api)
    console.field("Name").fill("Desk")
    console.field("What should it do?").fill("Say what is in stock.")
    console.choose_file("Upload", "stock.csv", STOCK)
    expect(console.page.locator(".chip")).to_have_text("stock.csv")
    assert console.is_accessible()
    console.page.reload()
    console.click("Create the agent")
    expect(console.region("Tools")).to_contain_text("2 rows")
    expect(console.region("Instructions")).to_contain_text("Say what is in stock.")
    console.click("Try it in a chat")
    console.page.wait_for_url("**#/chats/*")
    assert api.all("chats")[0]["agent"] == api.all("agents")[0]["id"]


def test_a_member_is_told_that_an_owner_must_create_one(console, new_key):
    console.sign_in(new_key())
    console.sees("An owner of the project")
    expect(console.button("Create the agent")).to_have_count(0)
