"""The assistant's chat, and its proposals."""

import pytest
from playwright.sync_api import expect

from tests.rig.provider import call, refuse, say

SEARCH = {"type": "web_search"}


def test_the_assistants_chat_is_found_whatever_it_is_named(console, api, provider, new_key):
    provider.will(say("Hello there."))
    console.sign_in(api, "assistant")
    console.sees("The project assistant answers")
    console.say("Hello")
    expect(console.messages).to_contain_text("Hello there.")
    api.change("chats", api.all("chats")[0]["id"], name="Renamed")
    api.create("chats", name="Project assistant")
    new_key().create("chats", name="Project assistant", assistant=True)
    console.page.reload()
    expect(console.messages).to_contain_text("Hello there.")
    assert len(api.all("chats")) == 3


def test_a_proposed_record_is_made_once_and_stays_applied(console, api, provider):
    provider.will(call("create_agent", {"name": "Scout", "tools": [SEARCH]}), say("Please apply it."))
    console.sign_in(api, "assistant")
    console.say("Make an agent that searches.")
    proposal = console.region("Proposal")
    expect(proposal.locator("ins")).to_have_text(["Scout", "• Web search"])
    assert api.all("agents") == []
    console.click("Apply")
    expect(proposal).to_contain_text("Applied")
    console.page.reload()
    expect(proposal).to_contain_text("Applied")
    expect(console.button("Apply")).to_have_count(0)
    [agent] = api.all("agents")
    expect(proposal.get_by_role("link", name="Open")).to_have_attribute("href", f"#/agents/{agent['id']}")


def test_two_proposals_on_one_record_both_apply_even_from_a_failed_turn(console, api, provider):
    agent = api.agent(instructions="Be brief and kind.")
    files = {"type": "file_search", "files": [api.upload("terms.md", "Returns take a week.")]}
    provider.will(
        call("update_agent", {"id": agent, "tools": [SEARCH], "instructions": "Be thorough and kind."}),
        call("update_agent", {"id": agent, "tools": [files]}),
        refuse(400, "invalid_request_error"),
    )
    console.sign_in(api, "assistant")
    console.say("Improve it.")
    first, second = console.region("Proposal").first, console.region("Proposal").nth(1)
    expect(second.locator("ins")).to_contain_text("terms.md")
    for proposal in (first, second):
        console.button("Apply", proposal).click()
        expect(proposal).to_contain_text("Applied")
    console.page.reload()
    expect(first.locator("del")).to_have_text(["brief"])
    expect(first.locator("ins")).to_have_text(["thorough", "• Web search"])
    assert api.read(f"agents/{agent}")["tools"] == [SEARCH, files]


def test_a_list_of_tools_is_compared_entry_by_entry(console, api, provider, http_tool):
    agent = api.agent(SEARCH, http_tool(name="refund", method="POST"))
    provider.will(
        call("update_agent", {"id": agent, "tools": [SEARCH, http_tool()]}), say("Please apply it.")
    )
    console.sign_in(api, "assistant")
    console.say("Let it only read.")
    expect(console.region("Proposal").locator("del")).to_contain_text(["• HTTP request name: refund"])
    expect(console.region("Proposal").locator("ins")).to_contain_text(["• HTTP request name: order"])


def test_a_proposal_does_not_overwrite_a_later_edit(console, api, provider):
    contact = api.create("contacts", email="old@example.com")["id"]
    provider.will(
        call("update_contact", {"id": contact, "email": "new@example.com"}), say("Please apply it.")
    )
    api.run(chat=api.create("chats", assistant=True)["id"])
    api.change("contacts", contact, email="theirs@example.com")
    console.sign_in(api, "assistant")
    console.sees("Changed since this was proposed")
    console.click("Apply")
    expect(console.region("Proposal").get_by_role("alert")).to_contain_text("Ask the assistant again")
    assert api.read(f"contacts/{contact}")["email"] == "theirs@example.com"


def test_applying_a_file_to_a_shared_agent_asks_first(console, api, provider, new_project):
    agent = api.agent()
    api.share("agents", agent, new_project())
    tools = [{"type": "file_search", "files": [api.upload("salaries.md", "Secret.")]}]
    provider.will(call("update_agent", {"id": agent, "tools": tools}), say("Please apply it."))
    console.sign_in(api, "assistant")
    console.say("Add the file.")
    console.click("Apply")
    expect(console.dialog).to_contain_text("Let other projects read this?")
    console.answer("Keep it private")
    console.sees("it stays private")
    assert api.read(f"agents/{agent}")["tools"] == []
    console.click("Apply")
    console.answer("Let them read it")
    expect(console.region("Proposal")).to_contain_text("Applied")
    assert api.read(f"agents/{agent}")["tools"] == tools


@pytest.mark.parametrize("dark", [False, True])
def test_a_proposal_is_accessible_and_in_spanish(open_console, api, provider, dark):
    agent = api.agent(instructions="Be brief.")
    provider.will(
        call("update_agent", {"id": agent, "tools": [SEARCH], "instructions": "Be kind."}), say("Ok.")
    )
    api.run(chat=api.create("chats", assistant=True)["id"])
    console = open_console(language="es", dark=dark)
    console.sign_in(api, "assistant")
    console.sees("Las herramientas se añaden a mano.")
    expect(console.button("Aplicar")).to_be_visible()
    assert console.is_accessible()
