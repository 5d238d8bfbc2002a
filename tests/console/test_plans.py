import re

import pytest
from playwright.sync_api import expect

from tests.rig.client import eventually, ok
from tests.rig.provider import say
from toolroll.domain.channels import CHANNELS

SITE = "https://shop.example"
MARKUP = '<img src=x onerror="reportError(1)"><b>bold</b>'


def new_plan(api, **fields):
    return api.create("plans", **{"channel": "chat", "name": "Shop", "wait_seconds": 0} | fields)


def customer_writes(api, plan, name):
    message = {"contact": name, "name": name, "message_id": name, "text": "Hello"}
    return ok(api.post(f"/v1/channels/chat/{plan['id']}", json=message), 202)["chat"]


def plan_in_use(api, provider):
    """Ana has been answered, Bo waits for a person, and Cy waits on another plan."""
    plan = new_plan(api, agent=api.agent())
    customer_writes(api, plan, "Bo")
    customer_writes(api, new_plan(api, agent=plan["agent"]), "Cy")
    api.change("plans", plan["id"], active=True)
    provider.will(say("Hi."))
    chat = customer_writes(api, plan, "Ana")
    eventually(lambda: len(api.said(chat)) == 2)
    return plan["id"]


def choose_channel(console, label):
    console.dialog.get_by_role("button", name=re.compile(f"^{label}")).click()


@pytest.mark.parametrize(
    ("channel", "label", "typed", "stored", "connects"),
    [
        ("widget", "Website widget", {"Sites": SITE}, {"origins": [SITE]}, 'data-plan="{id}"'),
        (
            "email",
            "E-mail",
            {"Relays": "a@b.example\nc@d.example"},
            {"relays": ["a@b.example", "c@d.example"]},
            "{address}",
        ),
        (
            "form",
            "Contact form",
            {"Hidden field": 'a"b'},
            {"honeypot": 'a"b'},
            '<input name="a&#34;b" hidden',
        ),
        ("chat", "Chat API", {}, {"webhook": None}, "/v1/channels/chat/{id}"),
        ("phone", "Phone", {"Number": "+12025550177"}, {"number": "+12025550177"}, "+12025550177"),
    ],
)
def test_a_plan_is_made_for_each_channel_and_says_how_to_connect(
    console, api, admin, channel, label, typed, stored, connects
):
    ok(admin.patch(f"/v1/projects/{api.project}", json={"phone_numbers": ["+12025550177"]}))
    api.agent(name="Stock desk")
    console.sign_in(api, "plans")
    console.click("New plan")
    choose_channel(console, label)
    expect(console.field("Name")).to_have_value(label)
    expect(console.field("Answers are")).to_have_count(int(channel != "phone"))
    assert console.is_accessible()
    console.answer("Create", **typed)
    console.click("Turn on")
    expect(console.button("Turn off")).to_be_focused()
    [plan] = api.all("plans")
    assert plan.items() >= (stored | {"channel": channel, "active": True, "armed": False}).items()
    expect(console.region("Connect it")).to_contain_text(connects.format(**plan))
    expect(console.region("Settings").get_by_role("link")).to_have_text("Stock desk")
    traits = CHANNELS[channel]
    console.sees(f"{traits.per_day:,} answers a day, {traits.per_sender} per sender and 50 per chat")
    assert console.is_accessible()


def test_an_agents_link_opens_new_plan_with_that_agent_once(console, api):
    _, wanted, _ = (api.agent(name=name) for name in "abc")
    console.sign_in(api, f"plans?agent={wanted}")
    choose_channel(console, "Chat API")
    console.field("Name").fill("Typed")
    console.page.reload()
    choose_channel(console, "Chat API")
    console.answer("Create")
    expect(console.button("Turn on")).to_be_visible()
    assert api.all("plans")[0].items() >= {"agent": wanted, "name": "Typed"}.items()
    console.page.go_back()
    expect(console.page.locator("a.row")).to_contain_text("Chat API · b")
    expect(console.dialog).to_have_count(0)


def test_new_plan_without_an_agent_leads_to_the_agents(console, api):
    console.sign_in(api, "plans")
    console.click("New plan")
    console.dialog.get_by_role("link", name="Go to the agents").click()
    console.page.wait_for_url("**#/agents")


def test_a_refused_new_plan_names_its_field_and_survives_a_reload(console, api):
    api.agent()
    console.sign_in(api, "plans")
    console.click("New plan")
    choose_channel(console, "Website widget")
    console.answer("Create", Name="Front page", Sites=f"{SITE}/cart")
    expect(console.field("Sites")).to_have_accessible_description(re.compile("nothing after it"))
    console.page.reload()
    console.click("New plan")
    choose_channel(console, "Website widget")
    expect(console.field("Name")).to_have_value("Front page")


def test_an_edit_lands_beside_another_tabs_and_an_emptied_cap_is_the_default(console, api):
    plan = new_plan(api, agent=api.agent(), max_per_day=7, max_per_chat=9)["id"]
    console.sign_in(api, f"plans/{plan}")
    console.click("Edit")
    console.field("Answers are").select_option("draft")
    console.dialog.get_by_text("More settings").click()
    api.change("plans", plan, name="Theirs")
    caps = {"Answers a day": "", "Answers a day per chat": "", "Answers a day per sender": "0"}
    console.answer("Save", **caps, **{"Daily budget, USD": "2,10"})
    expect(console.page.get_by_role("heading", level=1)).to_have_text("Theirs")
    for fact in ("$2.10 a day", "Drafted for a person", "1,000 answers a day, 0 per sender and 50 per chat"):
        expect(console.region("Settings")).to_contain_text(fact)


def test_the_notice_that_nobody_is_mailed_takes_an_address(console, api):
    plan = new_plan(api, agent=api.agent(), active=True)["id"]
    console.sign_in(api, f"plans/{plan}")
    console.sees("Nobody is mailed")
    console.click("Set an address")
    console.answer("Save", **{"Escalate to": "boss@shop.example"})
    expect(console.page.locator(".notice")).to_have_count(0)
    expect(console.page.locator("main")).to_be_focused()
    assert api.read(f"plans/{plan}")["escalate_to"] == "boss@shop.example"


def test_the_preview_says_what_is_withheld_until_the_plan_is_armed(console, api, http_tool):
    plan = new_plan(api, agent=api.agent({"type": "web_search"}, http_tool()))["id"]
    console.sign_in(api, f"plans/{plan}")
    binds = console.region("What binds")
    expect(binds).to_contain_text("1 tool will bind · 1 withheld")
    expect(binds).to_contain_text(api.preview(plan=plan)["agents"][0]["withheld"][0]["detail"])
    console.click("Edit")
    console.field("Armed").check()
    console.answer("Save")
    expect(binds).to_contain_text("2 tools will bind")


def test_a_replaced_secret_is_new_even_if_another_tab_replaced_it_first(console, api):
    plan = new_plan(api, agent=api.agent(), channel="widget", origins=[SITE])
    path = f"plans/{plan['id']}"
    console.sign_in(api, path)
    expect(console.region("Connect it")).to_be_visible()
    assert plan["identity_secret"] not in console.page.content()
    console.page.get_by_text("Show the secret").click()
    console.sees(plan["identity_secret"])
    api.change("plans", plan["id"], secret_version=2)
    console.click("Replace the secret")
    console.answer("Replace")
    console.sees("The secret was replaced")
    assert api.read(path)["secret_version"] == 3
    console.sees(api.read(f"{path}/secret")["identity_secret"])


def test_deleting_a_plan_in_use_first_says_who_is_affected(console, api, provider):
    plan = plan_in_use(api, provider)
    console.sign_in(api, f"plans/{plan}")
    console.click("Delete")
    expect(console.dialog).to_contain_text("2 customers' chats are on this plan")
    expect(console.dialog).to_contain_text("can no longer be written to")
    expect(console.dialog.get_by_role("listitem")).to_have_text([re.compile("Bo.*The plan was not active")])
    assert console.is_accessible()
    console.answer("Delete")
    console.page.wait_for_url("**#/plans")
    assert api.get(f"/v1/plans/{plan}").status_code == 404


def test_switching_off_a_plan_in_use_asks_first_from_the_button_and_from_the_form(console, api, provider):
    plan = plan_in_use(api, provider)
    question = console.page.get_by_role("dialog", name="Turn off Shop?")
    console.sign_in(api, f"plans/{plan}")
    console.click("Turn off")
    expect(question).to_contain_text("1 is waiting for a person")
    console.answer("Cancel")
    expect(console.button("Turn off")).to_be_focused()
    console.click("Edit")
    console.field("Active").uncheck()
    console.answer("Save")
    expect(question).to_contain_text("2 customers' chats")
    assert api.read(f"plans/{plan}")["active"]
    console.button("Turn off", question).click()
    expect(console.button("Turn on")).to_be_visible()
    assert not api.read(f"plans/{plan}")["active"]


def test_a_plan_can_be_switched_off_when_its_customers_cannot_be_counted(console, api):
    plan = new_plan(api, agent=api.agent(), active=True)["id"]
    console.sign_in(api, f"plans/{plan}")
    console.page.route("**/v1/chats?*", lambda route: route.abort())
    console.click("Turn off")
    expect(console.dialog.get_by_role("alert")).to_contain_text("could not be reached")
    console.answer("Turn off")
    expect(console.button("Turn on")).to_be_visible()


def test_a_plan_whose_agent_was_deleted_says_so_and_takes_another(console, api):
    plan = new_plan(api, agent=api.agent())
    ok(api.delete(f"/v1/agents/{plan['agent']}"))
    api.agent(name="Successor")
    console.sign_in(api, f"plans/{plan['id']}")
    console.click("Choose an agent")
    expect(console.field("Agent").locator("option")).to_have_text(["A deleted agent", "Successor"])
    console.field("Agent").select_option(label="Successor")
    console.answer("Save")
    expect(console.region("What binds")).to_contain_text("Successor answers")


def test_studio_edits_a_plan_and_history_shows_the_change_without_restore(console, api):
    plan = new_plan(api, agent=api.agent(), fallback_text="Call us on Monday.")["id"]
    console.sign_in(api, f"plans/{plan}")
    console.click("Studio")
    document = console.field("Document")
    expect(document).to_have_value(re.compile("Monday"))
    console.answer("Save", Document=document.input_value().replace("Monday", "Friday"))
    expect(console.region("Settings")).to_contain_text("Friday")
    console.click("History")
    expect(console.dialog.locator("ins").first).to_contain_text("Friday")
    expect(console.dialog.get_by_role("button", name="Restore")).to_have_count(0)


@pytest.mark.parametrize("confined", [False, True])
def test_a_member_reads_a_plan_and_is_offered_nothing_that_would_fail(console, api, new_key, confined):
    plan = new_plan(api, agent=api.agent(), active=True)
    console.sign_in(new_key(agents=[plan["agent"]] if confined else None), f"plans?agent={plan['agent']}")
    expect(console.page.locator("a.row")).to_have_count(1)
    expect(console.button("New plan")).to_have_count(0)
    console.page.locator("a.row").click()
    expect(console.region("What binds")).to_contain_text("answers")
    offered = console.page.locator("main").get_by_role("button")
    assert [button.get_attribute("aria-label") for button in offered.all()] == [
        "Studio",
        "History",
        "Copy it",
    ]
    expect(console.page.get_by_text("Show the secret")).to_have_count(0)
    console.click("History")
    expect(console.dialog).to_contain_text("Revision 1")


def test_it_reads_well_on_a_dark_phone_in_spanish_and_markup_is_text(open_console, api):
    new_plan(api, agent=api.agent(name=MARKUP), name=MARKUP, channel="form", active=True, armed=True)
    console = open_console(language="es", dark=True, phone=True)
    console.sign_in(api, "plans")
    console.sees(f"Formulario de contacto · {MARKUP}")
    assert console.is_accessible()
    console.page.locator("a.row").click()
    expect(console.region("Ajustes")).to_contain_text("5,00 US$ al día")
    expect(console.page.locator("main :is(b, img)")).to_have_count(0)
    assert console.page.locator("main").evaluate("(main) => main.scrollWidth <= main.clientWidth")
    assert console.is_accessible()
    for verb in ("Editar", "Eliminar"):
        console.click(verb)
        expect(console.button("Cancelar")).to_be_attached()
        assert console.is_accessible()
        console.page.keyboard.press("Escape")
        expect(console.button(verb)).to_be_focused()


def test_two_tabs_and_a_double_click_on_a_slow_link_turn_a_plan_on_once(console, api):
    plan = new_plan(api, agent=api.agent())["id"]
    other, slow = console.second_tab(), []
    for tab in (console, other):
        tab.sign_in(api, f"plans/{plan}")
        expect(tab.region("Settings")).to_be_visible()
    console.page.route(f"**/v1/plans/{plan}", lambda route: slow.append(route), times=1)
    console.button("Turn on").dblclick()
    other.click("Turn on")
    expect(other.button("Turn off")).to_be_visible()
    eventually(lambda: console.page.title() and slow)[0].continue_()
    expect(console.button("Turn off")).to_be_visible()
    assert api.read(f"plans/{plan}").items() >= {"active": True, "revision": 2}.items()
