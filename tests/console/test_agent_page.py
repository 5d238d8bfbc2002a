"""An agent's page."""

import re

import pytest
from playwright.sync_api import expect

from tests.rig.client import eventually, ok
from tests.rig.provider import refuse, say

MARKUP = '<img src=x onerror="reportError(1)"><b>bold</b>'


def open_thread(console, agent):
    console.visit(f"agents/{agent}")
    console.click("Open its thread")
    console.page.wait_for_url("**#/chats/*")
    return console.page.url.rsplit("/", 1)[1]


def test_a_renamed_agent_keeps_its_thread_and_a_deleted_thread_is_made_anew(console, api, new_key):
    agent = api.agent(name="Desk")
    others = {api.create("chats", name="Desk")["id"], new_key().create("chats", agent=agent)["id"]}
    console.sign_in(api)
    thread = open_thread(console, agent)
    assert thread not in others
    api.change("agents", agent, name="Front desk")
    assert open_thread(console, agent) == thread
    api.change("agents", agent, name="Desk")
    ok(api.delete(f"/v1/chats/{thread}"))
    assert api.read(f"chats/{open_thread(console, agent)}")["agent"] == agent


def test_two_tabs_that_both_find_no_thread_make_one(console, api):
    agent, other = api.agent(), console.second_tab()
    for tab in (console, other):
        tab.sign_in(api)
        tab.page.route("**/v1/chats?agent=*", lambda route: route.fulfill(json={"items": []}))
    assert open_thread(console, agent) == open_thread(other, agent)


def test_a_suggestion_sends_its_own_words_or_nothing(console, api, provider):
    agent = api.agent(suggestions=["List the stock", "Refund them all"])
    console.sign_in(api, f"agents/{agent}")
    expect(console.button("List the stock")).to_be_visible()
    api.change("agents", agent, suggestions=["List the stock", "Say hello"])
    console.click("Refund them all")
    console.sees("nothing was sent")
    expect(console.button("Say hello")).to_be_visible()
    assert api.all("runs") == []
    api.change("agents", agent, suggestions=["Refund them all", "List the stock"])
    provider.will(say("Mugs."))
    console.click("List the stock")
    console.page.wait_for_url("**#/chats/*")
    [chat] = api.all("chats")
    eventually(lambda: api.said(chat["id"]) == [("user", "List the stock"), ("assistant", "Mugs.")])


def test_a_failed_step_is_retried(console, api, provider):
    working, provider.configuring = provider.configuring, refuse(400, "invalid_request_error")
    agent = api.agent()
    provider.configuring = working
    console.sign_in(api, f"agents/{agent}")
    expect(console.region("Preparation")).to_contain_text("This step failed.")
    console.click("Retry configuring")
    console.sees("Answers things.")
    expect(console.region("Preparation").get_by_role("status")).to_have_text("Ready")


def test_markup_shows_as_text(console, api):
    agent = api.agent(name=MARKUP, guide=MARKUP, instructions=MARKUP, suggestions=[MARKUP])
    console.sign_in(api, f"agents/{agent}")
    for card in ("Guide", "Instructions", "Suggestions"):
        expect(console.region(card)).to_contain_text(MARKUP)
    expect(console.page.locator("b, img:not([src^='blob:'])")).to_have_count(0)


@pytest.mark.parametrize("confined", [False, True])
def test_a_member_can_read_and_talk_but_change_nothing(console, api, new_key, confined):
    agent = api.agent({"type": "table", "name": "pay", "file": api.upload("pay.csv", "Email,n\na@b.co,1\n")})
    console.sign_in(new_key(**{"agents": [agent]} if confined else {}), f"agents/{agent}")
    expect(console.region("Tools")).to_contain_text("1 row")
    expect(console.region("Tools").get_by_role("button")).to_have_count(0)
    expect(console.region("Next steps")).to_have_count(0)
    expect(console.page.locator(".problem")).to_have_count(0)
    assert open_thread(console, agent)


def test_the_next_steps_give_way_to_the_agents_plans(console, api):
    agent = api.agent()
    console.sign_in(api, f"agents/{agent}")
    expect(console.region("Next steps").get_by_role("link")).to_have_text("Put it on a channel")
    api.create("plans", channel="chat", agent=agent, name="Shop chat")
    console.page.reload()
    expect(console.region("About").get_by_role("link")).to_have_text("Shop chat")
    expect(console.region("Next steps")).to_have_count(0)


def test_a_shared_agent_whose_original_is_gone_can_be_removed(console, api, new_project):
    owner = new_project()
    agent = owner.agent()
    owner.share("agents", agent, api)
    ok(owner.delete(f"/v1/agents/{agent}"))
    console.sign_in(api, f"agents/{agent}")
    console.click("Remove")
    console.answer("Remove")
    console.page.wait_for_url("**#/agents")
    assert api.get(f"/v1/agents/{agent}").status_code == 404


@pytest.mark.parametrize("device", [{}, {"language": "es", "dark": True, "phone": True}])
def test_the_page_is_accessible_and_fits_the_screen(open_console, api, http_tool, device):
    pay = {"type": "table", "name": "pay", "file": api.upload("pay.csv", "Email,n\nann@example.com,1\n")}
    broken = {"type": "file_search", "files": [api.upload("terms.pdf", "Not a PDF.")]}
    agent = api.agent(
        pay, broken, http_tool(secret="shop"), guide="**Ask**", suggestions=["A long one " * 12]
    )
    console = open_console(**device)
    console.sign_in(api, f"agents/{agent}")
    expect(console.page.locator(".held")).to_have_count(3)
    assert console.is_accessible()
    assert console.page.locator("main").evaluate("(main) => main.scrollWidth <= main.clientWidth")
    console.page.get_by_role("button", name=re.compile("^Edit(ar)? pay")).click()
    console.dialog.get_by_role("button", name=re.compile("column")).click()
    assert console.is_accessible()
