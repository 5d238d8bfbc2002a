from playwright.sync_api import expect

RULES = "\n".join(f"Rule {number}." for number in range(40))


def test_each_revision_is_compared_by_line_with_the_one_before(console, api):
    agent = api.agent(instructions=RULES)
    api.change("agents", agent, instructions=RULES.replace("Rule 20.", "No refunds."))
    api.change("agents", agent, tools=[{"type": "file_search", "files": [api.upload("terms.md", "A week.")]}])
    console.sign_in(api, f"agents/{agent}")
    console.click("History")
    tools = console.dialog.get_by_role("group", name="Tools", exact=True)
    expect(tools.locator("ins").last).to_contain_text("terms.md")
    console.dialog.get_by_text("Changed: Instructions").click()
    rules = console.dialog.get_by_role("group", name="Instructions", exact=True)
    expect(rules.locator("del")).to_have_text(["Rule 20."])
    expect(rules.locator("ins")).to_have_text(["No refunds."])
    expect(rules).not_to_contain_text("Rule 10.")
    console.click("Show every line")
    expect(rules).to_contain_text("Rule 10.")


def test_a_restore_shows_what_would_change_and_undoes_nothing_unseen(console, api):
    contact = api.create("contacts", name="Ann", notes="First")["id"]
    for notes in ("Second", "Third"):
        api.change("contacts", contact, notes=notes)
    question = console.page.get_by_role("dialog", name="Restore revision 1?")
    console.sign_in(api, f"contacts/{contact}")
    console.click("History")
    console.click("Restore revision 1")
    expect(question.locator("del, ins")).to_have_text(["Third", "First"])

    api.change("contacts", contact, name="Anna")
    console.click("Restore")
    expect(question).to_contain_text("It changed while you were looking")
    expect(question.locator("del, ins")).to_have_text(["Anna", "Ann", "Third", "First"])
    assert api.read(f"contacts/{contact}")["notes"] == "Third"
    console.click("Restore")
    expect(console.region("Details")).to_contain_text("First")
    expect(console.button("History")).to_be_focused()
