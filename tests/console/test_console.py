import json
import re
from email.message import EmailMessage
from typing import get_args

from playwright.sync_api import expect

from tests.rig.client import eventually, ok
from tests.rig.provider import call, held, refuse, say
from toolroll.domain.tools import ToolEntry

SITE = "https://shop.example"
MARKUP = '<img src=x onerror="reportError(1)"><b>bold</b>'
CODE = 'def greet(name: str) -> str:\n    """Greet someone."""\n    return name\n'


def write_by_widget(api, plan, text):
    url = api.base_url.join(f"/v1/channels/widget/{plan}")
    assert api.keyless("POST", url, json={"text": text}, headers={"Origin": SITE}).status_code == 200


def write_by_mail(api, plan, text):
    mail = EmailMessage()
    mail["From"], mail["Subject"], mail["Message-ID"] = "buyer@example.com", text, "<1@example.com>"
    mail.set_content(text)
    ok(api.post("/_local/mail", params={"to": plan["address"]}, content=mail.as_bytes()), 202)
    return eventually(lambda: [entry for entry in api.all("inbox") if entry["attention"]])[0]["chat"]


def test_an_agent_goes_from_a_spreadsheet_to_a_customer(console, api, provider):
    page = console.page
    console.sign_in(api)
    console.click("New agent")
    console.answer("Create", Name="Stock desk", Instructions="Be brief.")
    console.click("Add a tool")
    console.dialog.get_by_role("button", name="Table").click()
    console.choose_file("Upload", "stock.csv", "item,units\nmug,14\nteapot,3\n")
    expect(console.dialog).to_contain_text("stock.csv")
    console.answer("Add tool", Name="my stock")
    expect(console.field("Name")).to_have_accessible_description(re.compile("Use a letter"))
    console.answer("Add tool", Name="stock")
    expect(console.region("Tools")).to_contain_text("2 rows")
    console.choose_file("Replace stock.csv", "stock.csv", "item,units\nmug,9\nteapot,3\njug,1\n")
    expect(console.region("Tools")).to_contain_text("3 rows")
    expect(console.region("Preparation").get_by_role("status")).to_have_text("Ready")
    agent = api.all("agents")[0]["id"]

    provider.will(call("stock", {"sql": "select units from stock where item = 'mug'"}), say("**9** mugs."))
    console.click("Open its thread")
    console.say("How many mugs?")
    expect(console.messages.locator("strong")).to_have_text("9")
    page.get_by_text("Run details").click()
    console.messages.get_by_text("Tool: stock").click()
    expect(console.messages.locator("pre").last).to_contain_text("9")

    console.visit(f"agents/{agent}")
    expect(console.region("Tools")).to_be_visible()
    console.click("Studio")
    document = console.field("Document").input_value()
    console.answer("Save", Document="name: a\nname: b\n")
    expect(console.dialog.locator(".marked")).to_have_text("2")
    console.answer("Save", Document=document.replace("Be brief.", "Be thorough."))
    expect(console.region("Instructions")).to_contain_text("Be thorough.")
    console.click("History")
    expect(console.dialog).to_contain_text("studio")
    console.click("Restore revision 2")
    expect(console.region("Instructions")).to_contain_text("Be brief.")

    console.visit("plans")
    console.click("New plan")
    console.dialog.get_by_role("button", name="Website widget").click()
    console.answer("Create", Sites=SITE)
    console.click("Turn on")
    expect(console.button("Turn off")).to_be_visible()
    plan = re.search(r'data-plan="(.+?)"', console.region("Connect it").inner_text())[1]
    provider.will(say("We have mugs."))
    write_by_widget(api, plan, "Any mugs?")
    console.visit("inbox")
    page.get_by_role("link", name="mugs").click()
    console.field("Reply").fill("I will set one aside.")
    console.click("Send and take over")
    console.sees("A person has taken over")
    chat = api.all("inbox")[0]["chat"]
    assert api.said(chat)[-1] == ("staff", "I will set one aside.")
    console.click("Hand back to the agent")
    console.sees("The agent answers this chat")
    assert api.read(f"chats/{chat}")["auto_reply"]

    console.visit("usage")
    expect(page.get_by_role("img", name="Cost by day")).to_be_visible()
    expect(page.get_by_role("table")).to_contain_text("Stock desk")


def test_markup_in_names_mail_and_answers_shows_as_text(console, api, provider):
    agent = api.agent(name=MARKUP, guide=MARKUP, instructions=MARKUP)
    plan = api.create("plans", channel="email", agent=agent, name=MARKUP)
    ok(api.post("/v1/marketplace", json={"agent": agent}))
    mail = write_by_mail(api, plan, MARKUP)
    links = "[run](javascript:alert(1)) ![pixel](https://example.com/p.png) [safe](https://example.com)"
    provider.will(say(f"{MARKUP}\n\n{links}"))
    chat = api.run(MARKUP)["chat"]
    console.sign_in(api)
    for path in ("marketplace", f"agents/{agent}", "plans", "inbox", f"chats/{mail}", f"chats/{chat}"):
        console.visit(path)
        console.sees(MARKUP)
        expect(console.page.locator("b, img:not([src^='blob:'])")).to_have_count(0)
    expect(console.messages.get_by_role("link")).to_have_text(["pixel", "safe"])


def test_markdown_becomes_the_elements_that_it_names(console, api):
    cases = {
        "# A\nb *c* **d** `*e*`": "<h3>A</h3><p>b <em>c</em> <strong>d</strong> <code>*e*</code></p>",
        "snake_case_name, 2 * 3 * 4": "<p>snake_case_name, 2 * 3 * 4</p>",
        "3. a\n   - b\n\n4. c": '<ol start="3"><li><p>a</p><ul><li><p>b</p></li></ul></li>'
        "<li><p>c</p></li></ol>",
        "> a\n\n---": "<blockquote><p>a</p></blockquote><hr>",
        "```py\n# still streaming": '<pre tabindex="0"># still streaming</pre>',
        "|a|\n|-:|\n|1|": '<div class="scrolls"><table><thead><tr><th class="right">a</th></tr></thead>'
        '<tbody><tr><td class="right">1</td></tr></tbody></table></div>',
    }
    console.sign_in(api)
    render = "async (text) => (await import('./console/markdown.js')).markdown(text).innerHTML"
    assert {text: console.page.evaluate(render, text) for text in cases} == cases
    assert console.page.evaluate(render, ">" * 50_000).count("<blockquote>") < 20


def test_the_composer_previews_the_gate_and_keeps_a_named_agent(console, api, provider, http_tool):
    api.agent({"type": "web_search"}, http_tool(), name="Orders")
    preview = console.page.locator(".preview")
    console.sign_in(api, "new")
    expect(preview).to_contain_text("The model answers, with no tools")
    console.field("Agent mode").check()
    expect(preview).to_contain_text("1 tool will bind · 1 withheld")
    expect(preview).to_contain_text(api.preview(agent_mode=True)["agents"][0]["withheld"][0]["detail"])
    console.field("Message").fill("@ord")
    expect(console.page.get_by_role("option", name="Orders")).to_be_visible()
    console.field("Message").press("Enter")
    expect(preview).to_contain_text("2 tools will bind")

    provider.will(say("Orders."), held(say("Slowly now")))
    console.click("What can you do?")
    expect(console.messages).to_contain_text("Orders.")
    console.page.reload()
    console.say("And then?")
    console.sees("Slowly")
    console.click("Stop")
    console.sees("Stopped.")
    assert [(run["status"], run["armed"]) for run in api.all("runs")] == [
        ("cancelled", True),
        ("completed", True),
    ]
    console.click("Remove Orders")
    expect(preview).to_contain_text("Gate shut")


def test_an_answer_shows_its_sources_and_files_to_a_confined_member(console, api, provider, new_key):
    terms = api.upload("terms.md", "Returns take a week.")
    agent = api.agent({"type": "file_search", "files": [terms]}, {"type": "image_generation"})
    provider.will(
        call("file_search", {"query": "returns"}), call("generate_image", {"prompt": "A mug"}), say("Here.")
    )
    console.sign_in(new_key(agents=[agent]), f"agents/{agent}")
    console.click("Open its thread")
    console.say("Draw the returns policy.")
    expect(console.field("Sources")).to_contain_text("terms.md")
    expect(console.messages.locator("img")).not_to_have_js_property("naturalWidth", 0)
    with console.page.expect_download() as download:
        console.page.get_by_role("button", name="Download").click()
    assert download.value.path().read_bytes().startswith(b"\x89PNG")


def test_a_proposal_changes_nothing_until_it_is_applied(console, api, provider):
    agent, tools = api.agent(), [{"type": "web_search"}]
    provider.will(call("update_agent", {"id": agent, "tools": tools}), say("Please apply it."))
    console.sign_in(api, "assistant")
    console.sees("The project assistant answers")
    console.say("Let it search the web.")
    proposal = console.region("Proposal")
    expect(proposal.locator("pre")).to_have_text(["[]", json.dumps(tools, indent=2)])
    assert api.read(f"agents/{agent}")["tools"] == []
    console.click("Apply")
    expect(proposal).to_contain_text("Applied")
    assert api.read(f"agents/{agent}")["tools"] == tools


def test_consent_gives_the_account_first_and_the_code_on_demand(console, api, new_project):
    publisher = new_project()
    app = publisher.create("apps", code=CODE, permissions=["contacts"])["id"]
    agent = publisher.agent({"type": "plugin", "app": app}, name="Greeter")
    ok(publisher.post("/v1/marketplace", json={"agent": agent}))
    console.sign_in(api, "marketplace")
    console.click("Install Greeter")
    console.click("Review")
    expect(console.dialog).to_contain_text("read and change all your contacts")
    expect(console.dialog).not_to_contain_text("def greet")
    console.dialog.get_by_text("Show the code").click()
    expect(console.dialog).to_contain_text("def greet")
    console.answer("Consent")
    console.sees("You have consented")
    assert api.read(f"agents/{agent}/consent")["status"] == "current"
    expect(console.page.get_by_role("button", name=re.compile("Edit|Share|Add a tool"))).to_have_count(0)


def test_a_key_is_shown_once_and_a_secret_never(console, api, connect):
    console.sign_in(api, "access")
    console.click("New key")
    console.answer("Create", User="clerk")
    clerk = connect(console.dialog.locator("pre").inner_text())
    assert clerk.read("me")["role"] == "member"
    console.answer("Close")
    console.click("Revoke the key of clerk")
    console.answer("Revoke")
    expect(console.region("Keys")).not_to_contain_text("clerk")
    assert clerk.get("/v1/me").status_code == 401

    console.click("New secret")
    console.answer("Save", Name="shop-token", Value="opensesame", Hosts="shop.example.com")
    expect(console.region("Secrets")).to_contain_text("Goes only to shop.example.com")
    assert "opensesame" not in console.page.content()


def test_the_key_leaves_the_link_and_a_refused_one_asks_again(console, api):
    console.page.goto(f"{console.url}#key=wrong")
    expect(console.page.get_by_role("alert").first).to_contain_text("key")
    assert "wrong" not in console.page.url
    console.field("API key").fill(api.key)
    console.click("Sign in")
    console.sees("No agents yet")
    console.click("Sign out")
    expect(console.field("API key")).to_be_visible()
    assert console.page.evaluate("sessionStorage.length") == 0


def test_tools_move_by_keyboard_and_a_stale_edit_is_refused(console, api, http_tool):
    agent = api.agent(http_tool(name="a"), http_tool(name="b"), http_tool(name="c"))
    titles = console.page.locator(".tool .title")
    console.sign_in(api, f"agents/{agent}")
    console.button("Move a down").focus()
    for order in ("bac", "bca"):
        console.page.keyboard.press("Enter")
        expect(titles).to_have_text(list(order))
    console.click("Edit")
    expect(console.dialog).to_be_visible()
    api.change("agents", agent, name="Theirs")
    console.answer("Save", Name="Mine")
    console.click("Load the latest")
    expect(console.page.get_by_role("heading", level=1)).to_have_text("Theirs")


def test_a_failed_step_is_retried_and_a_share_names_its_files(console, api, provider, new_project):
    working, provider.configuring = provider.configuring, refuse(400, "invalid_request_error")
    agent = api.agent({"type": "file_search", "files": [api.upload("terms.md", "Returns take a week.")]})
    provider.configuring = working
    console.sign_in(api, f"agents/{agent}")
    console.click("Retry configuring")
    console.sees("Answers things.")
    console.click("Share")
    console.answer("Share", **{"Project id": new_project().project})
    expect(console.dialog).to_contain_text("terms.md")


def test_a_list_pages_and_searches_and_a_contact_is_erased(console, api):
    for number in range(26):
        api.create("contacts", name=f"Buyer {number}")
    rows = console.page.locator("a.row")
    console.sign_in(api, "contacts")
    console.click("Show more")
    expect(rows).to_have_count(26)
    console.field("Search contacts").fill("buyer 7")
    expect(rows).to_have_count(1)
    rows.click()
    console.click("Delete")
    console.dialog.get_by_label("Also erase").check()
    with console.page.expect_response(re.compile(r"erase=true")):
        console.answer("Delete")
    assert len(api.all("contacts")) == 25


def test_an_edited_draft_is_sent_without_taking_over(console, api, provider):
    plan = api.create("plans", channel="email", agent=api.agent(), active=True, mode="draft", wait_seconds=0)
    provider.will(say("It ships soon."))
    chat = write_by_mail(api, plan, "Where is my order?")
    console.sign_in(api, f"chats/{chat}")
    expect(console.field("Reply")).to_have_value("It ships soon.")
    console.field("Reply").fill("It ships today.")
    console.click("Send the draft")
    expect(console.messages).to_contain_text("It ships today.")
    assert api.read(f"chats/{chat}")["auto_reply"]


def test_the_tool_forms_and_gate_labels_match_the_server(console, api):
    console.sign_in(api)
    shown = console.page.evaluate("""async () => Object.entries(
        (await import('./console/tool-types.js')).TOOL_TYPES
    ).map(([type, { gated, fields }]) => [type, !!gated, fields.map(({ name }) => name)])""")
    assert {kind: (gated, {"type", *fields}) for kind, gated, fields in shown} == {
        get_args(entry.model_fields["type"].annotation)[0]: (entry.needs_gate, set(entry.model_fields))
        for entry in get_args(get_args(ToolEntry)[0])
    }
