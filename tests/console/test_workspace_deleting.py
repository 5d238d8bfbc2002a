"""Whoever deletes is told first who is affected."""

import pytest
from playwright.sync_api import expect

from tests.rig.client import ok
from tests.rig.provider import say

SITE = "https://shop.example"


def names(console):
    return console.dialog.get_by_role("listitem")


def test_deleting_a_profile_names_every_chat_that_uses_it(console, api):
    profile = api.create("profiles")["id"]
    for number in range(10):
        api.create("chats", name=f"Order {number}", profile=profile)
    api.create("chats", name="Unrelated")
    console.sign_in(api, f"profiles/{profile}")
    console.click("Delete")
    console.dialog.get_by_text("And 2 more").click()
    expect(names(console)).to_have_text([f"Order {number}" for number in reversed(range(10))])
    console.answer("Delete")
    console.sees("No profiles yet")


def test_deleting_an_agent_names_its_plans_threads_and_projects(console, api, new_project):
    agent = api.agent()
    plan = api.create("plans", name="Site", channel="widget", agent=agent, origins=[SITE], active=True)["id"]
    api.create("chats", name="Stock questions", agent=agent)
    api.share("agents", agent, new_project(name="Friend"))
    console.sign_in(api, f"agents/{agent}")
    console.click("Delete")
    expect(names(console)).to_have_text(["Site", "Stock questions", "Friend"])
    console.sees("Turn that plan off first.")
    expect(console.button("Delete", console.dialog)).to_be_disabled()
    console.answer("Cancel")
    api.change("plans", plan, active=False)
    console.click("Delete")
    console.sees("That plan will need another agent.")
    console.answer("Delete")
    console.page.wait_for_url("**#/agents")
    assert api.all("agents") == []


def test_an_app_that_an_agent_has_cannot_be_deleted_and_links_to_it(console, api):
    app = api.create("apps", code="def one() -> int:\n    return 1\n")["id"]
    api.agent({"type": "plugin", "app": app}, name="Counter")
    console.sign_in(api, f"apps/{app}")
    console.click("Delete")
    console.sees("Take it out of that agent first.")
    expect(console.button("Delete", console.dialog)).to_be_disabled()
    console.dialog.get_by_role("link", name="Counter").click()
    expect(console.page.get_by_role("heading", level=1)).to_have_text("Counter")


@pytest.mark.parametrize(("verb", "chats_left"), [("Delete", 1), ("Erase", 0)])
def test_a_contacts_chats_are_named_and_go_only_if_they_are_erased(
    console, api, provider, customers, verb, chats_left
):
    provider.will(say("Hello."))
    customers.mail(customers.plan("email"))
    [chat] = api.all("chats")
    console.sign_in(api, f"contacts/{chat['contact']}")
    console.click("Delete")
    expect(names(console)).to_have_text([chat["name"]])
    console.dialog.get_by_label("Also erase").set_checked(verb == "Erase")
    console.answer(verb)
    console.sees("No contacts yet")
    assert len(api.all("chats")) == chats_left


def test_a_record_that_another_tab_deleted_is_no_dead_end(console, api):
    profile = api.create("profiles")["id"]
    console.sign_in(api, f"profiles/{profile}")
    console.sees("Nothing yet.")
    ok(api.delete(f"/v1/profiles/{profile}"))
    console.click("Delete")
    console.answer("Delete")
    console.sees("No profiles yet")
    console.page.go_back()
    console.sees("This profile is gone")
