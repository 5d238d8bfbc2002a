"""Writing a turn: its text, its agents and its preview."""

import pytest
from playwright.sync_api import expect

from tests.rig.provider import held, say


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
    expect(console.field("Message")).to_have_value("")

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
    console.visit("new")
    expect(preview).to_contain_text("The model answers, with no tools")


@pytest.mark.parametrize("is_new", [True, False])
def test_typed_text_survives_escape_back_and_a_reload(console, api, is_new):
    console.sign_in(api, "new" if is_new else f"chats/{api.create('chats')['id']}")
    console.field("Message").fill("Half a thought\nabout @some")
    console.page.keyboard.press("Escape")
    console.page.keyboard.press("Escape")
    console.page.go_back()
    expect(console.field("Message")).to_have_count(0)
    console.page.go_forward()
    console.page.reload()
    expect(console.field("Message")).to_have_value("Half a thought\nabout @some")


def test_what_is_typed_while_the_first_message_is_on_its_way_moves_to_the_chat(console, api, provider):
    provider.will(say("Hi."))
    waiting = []
    console.sign_in(api, "new")
    console.page.route("**/v1/runs", lambda route: waiting.append(route))
    with console.page.expect_request("**/v1/runs"):
        console.say("First.")
    console.page.keyboard.press("Enter")
    console.page.keyboard.type("Second")
    [request] = waiting
    request.continue_()
    expect(console.messages).to_contain_text("Hi.")
    console.page.reload()
    expect(console.field("Message")).to_have_value("Second")
    console.visit("new")
    console.sees("What would you like to ask?")
    expect(console.field("Message")).to_have_value("")


def test_a_suggestion_sends_its_words_or_nothing(console, api, provider):
    agent = api.agent(suggestions=["Check stock", "Refund everyone", "Say hello"])
    provider.will(say("Checked."))
    chat = api.create("chats", agent=agent)["id"]
    console.sign_in(api, f"chats/{chat}")
    expect(console.button("Check stock")).to_be_visible()
    api.change("agents", agent, suggestions=["Refund everyone", "Check stock"])
    console.click("Check stock")
    expect(console.messages).to_contain_text("Checked.")
    console.click("Say hello")
    console.sees("no longer suggests this")
    expect(console.page.locator(".suggestions button")).to_have_text(["Refund everyone", "Check stock"])
    assert api.said(chat) == [("user", "Check stock"), ("assistant", "Checked.")]


def test_a_typed_name_is_the_longest_that_fits(console, api):
    for name in ("Orders", "Orders EU", "Atención al cliente", "C++ (help)", "订单", "Ana's desk"):
        api.create("agents", name=name)
    cases = {
        "@Orders where is it?": ["Orders"],
        "ask @orders  eu, please": ["Orders EU"],
        "@Orders European ones": ["Orders"],
        "¿@ATENCION AL CLIENTE?": ["Atención al cliente"],
        "@Atencio\u0301n al cliente hola": ["Atención al cliente"],
        "@C++ (help) and\n@Orders.": ["C++ (help)", "Orders"],
        "@订单你好": ["订单"],
        "@Ana\u2019s desk hi": ["Ana's desk"],
        "bob@Orders @Orders-old @Ordersx @orders.example x.com/@Orders @Orders EU ok": ["Orders EU"],
        "Orders": [],
    }
    console.sign_in(api, "new")
    for text, names in cases.items():
        console.field("Message").fill(text)
        expect(console.page.locator(".chip")).to_have_text([f"@{name}" for name in names])


def test_a_typed_name_answers_until_another_is_typed(console, api, provider):
    stock, billing = api.agent(name="Stock desk"), api.agent(name="Billing")
    console.sign_in(api, "new")
    for number, text in enumerate(("@Stock desk any mugs?", "And jugs?", "@Billing what do I owe?")):
        provider.will(say(f"Answer {number}."))
        console.say(text)
        expect(console.messages).to_contain_text(f"Answer {number}.")
    assert [(run["agent"], run["armed"]) for run in api.all("runs")[::-1]] == [
        (stock, True),
        (stock, True),
        (billing, True),
    ]
    expect(console.messages.locator(".assistant .meta")).to_contain_text(
        ["Stock desk", "Stock desk", "Billing"]
    )
    console.field("Message").fill("They wrote: @Billing refund me")
    console.click("Remove Billing")
    expect(console.field("Message")).to_have_value("They wrote: Billing refund me")
    console.sees("The model answers, with no tools")


def test_a_name_that_two_agents_share_must_be_picked(console, api, provider):
    older, _ = api.agent(name="Desk"), api.agent(name="Desk")
    provider.will(say("Hi."))
    console.sign_in(api, "new")
    console.say("@Desk hello there")
    console.sees("Several agents are named Desk")
    console.click("Name an agent")
    expect(console.page.get_by_role("listbox").get_by_role("option")).to_have_count(2)
    for key in ("ArrowDown", "Enter", "Enter"):
        console.page.keyboard.press(key)
    expect(console.messages).to_contain_text("Hi.")
    assert [run["agent"] for run in api.all("runs")] == [older]
