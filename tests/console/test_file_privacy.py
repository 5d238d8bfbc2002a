"""The console's side of who may read a table."""

from playwright.sync_api import expect

PAY = "Email,Salary\nann@example.com,50000\n"


def test_a_table_of_addresses_is_flagged_until_it_is_bound_or_public(console, api):
    tool = {"type": "table", "name": "pay", "file": api.upload("pay.csv", PAY)}
    agent, tools = api.agent(tool), console.region("Tools")
    console.sign_in(api, f"agents/{agent}")
    expect(tools).to_contain_text("Withheld from auto-replies")
    console.click("Edit pay")
    console.field("Any customer may read every row").check()
    console.answer("Save")
    expect(tools).to_contain_text("any customer may read it")
    expect(tools).not_to_contain_text("Withheld")

    console.click("Edit pay")
    console.field("Any customer may read every row").uncheck()
    console.answer("Save", **{"Only the sender's rows": '{"Email": "contact.email"}'})
    expect(tools).to_contain_text("only the sender's rows, by Email")
    assert api.read(f"agents/{agent}")["tools"] == [tool | {"bind": {"Email": "contact.email"}}]


def test_every_way_of_attaching_a_file_to_a_shared_agent_asks_first(console, api, new_project):
    agent, tools = api.agent(), console.region("Tools")
    api.share("agents", agent, new_project(name="Rival"))
    question = console.page.get_by_role("dialog", name="Let other projects read this?")
    console.sign_in(api, f"agents/{agent}")
    console.click("Add a tool")
    console.dialog.get_by_role("button", name="Table").click()
    console.choose_file("Upload", "pay.csv", PAY)
    expect(console.dialog).to_contain_text("pay.csv")
    console.answer("Add tool", Name="pay")
    expect(question).to_contain_text("Rival")
    expect(question).to_contain_text("could read pay.csv")
    console.click("Keep it private")
    console.sees("Nothing was changed.")
    assert api.read(f"agents/{agent}")["tools"] == []
    console.click("Add tool")
    console.click("Let them read it")
    expect(tools).to_contain_text("1 row")

    [tool] = api.read(f"agents/{agent}")["tools"]
    console.click("Remove pay")
    console.answer("Remove")
    expect(tools).to_contain_text("No tools")
    console.click("History")
    console.click("Restore revision 2")
    console.click("Let them read it")
    expect(tools).to_contain_text("1 row")

    console.click("Studio")
    document = f"name: Desk\ntools: [{{type: code_interpreter, files: [{tool['file']}]}}]"
    console.answer("Save", Document=document)
    console.click("Let them read it")
    expect(tools).to_contain_text("Code interpreter")
