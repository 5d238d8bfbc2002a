"""What an owner sets up for the helpdesk, and what a plan's page says of its day."""

from playwright.sync_api import expect

from tests.rig.provider import say


def test_an_owner_adds_staff_and_says_who_is_mailed(console, api, customers):
    plan = customers.plan("chat")
    console.sign_in(api, f"plans/{plan['id']}")
    console.sees("Nobody is mailed")
    console.visit("access")
    console.click("New key")
    console.field("Role").select_option("staff")
    console.answer("Create", **{"User": "ana", "E-mail": "ana@shop.example"})
    console.sees("Copy it now")
    console.page.keyboard.press("Escape")
    console.click("Edit the project's settings")
    console.field("Time zone").select_option("Europe/Madrid")
    assert console.is_accessible()
    console.answer("Save", Notify="team@shop.example")
    expect(console.region("Project")).to_contain_text("Europe/Madrid")
    assert ("staff", "ana@shop.example") in [(key["role"], key["email"]) for key in api.all("keys")]
    console.visit(f"plans/{plan['id']}")
    expect(console.region("Settings")).to_contain_text("team@shop.example")
    expect(console.page.get_by_text("Nobody is mailed")).to_have_count(0)


def test_a_plans_page_says_that_its_budget_has_stopped_it_until_it_is_raised(
    console, api, customers, provider
):
    provider.always = lambda _: say("Hi")
    customers.chat(plan := customers.plan("chat", daily_budget_usd="0.00001"))
    console.sign_in(api, f"plans/{plan['id']}")
    console.sees("Its daily budget has stopped it")
    expect(console.region("Settings")).to_contain_text("1,000 answers a day")
    console.click("Raise it")
    console.answer("Save", **{"Daily budget, USD": "2"})
    expect(console.page.get_by_text("has stopped it")).to_have_count(0)


def test_an_armed_plan_in_draft_mode_says_that_its_agent_acts_before_anyone_approves(console, api, customers):
    plan = customers.plan("email", mode="draft", armed=True)
    console.sign_in(api, f"plans/{plan['id']}")
    console.sees("its agent acts while it drafts")
    console.click("Edit")
    expect(console.dialog).to_contain_text("they act before anyone approves the draft")
    console.dialog.get_by_label("Language").select_option("es")
    console.answer("Save")
    expect(console.region("Settings")).to_contain_text("Español")
    assert api.read(f"plans/{plan['id']}")["acknowledge"]
