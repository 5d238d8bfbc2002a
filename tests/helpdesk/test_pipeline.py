"""What is the same on every channel."""

import json
from concurrent.futures import ThreadPoolExecutor
from decimal import Decimal

import pytest
from standardwebhooks import Webhook

from tests.rig.client import eventually, ok, refused
from tests.rig.papers import pdf
from tests.rig.provider import Step, call, held, message, names_of, refuse, said_in, say
from toolroll.helpdesk import delivery
from toolroll.storage import bucket, table

CHANNELS = ["chat", "widget", "email", "form", "phone"]


def ask(customers, plan, text):
    """Write on the plan's channel, and return what the customer gets back."""
    match plan["channel"]:
        case "chat":
            return [text for role, text in customers.api.said(customers.chat(plan, text)) if role != "user"]
        case "widget":
            return [answer] if (answer := customers.widget(plan, text)[-1]["text"]) else []
        case "phone":
            return customers.call(plan, text)[0]
    customers.form(plan, message=text) if plan["channel"] == "form" else customers.mail(
        plan, customers.letter(text)
    )
    return [mail.get_content().strip() for mail in customers.outbox()]


@pytest.mark.parametrize("channel", CHANNELS)
def test_one_support_agent_answers_on_every_channel_but_not_before_its_plan_is_active(
    api, customers, provider, channel
):
    stock = {"type": "table", "name": "stock", "file": api.upload("stock.csv", "item,units\nMug,17\n")}
    returns = {"type": "file_search", "files": [api.upload("returns.pdf", pdf(["Refunds take 14 days."]))]}
    agent = api.agent(stock, returns, model="gpt-3")
    plan = customers.plan(channel, agent, active=False)
    assert ask(customers, plan, "Anyone there?") == ([plan["fallback_text"]] if channel == "phone" else [])
    assert (customers.reasons(), provider.requests) == (["plan_inactive"], [])

    api.change("plans", plan["id"], active=True)
    provider.will(
        call("stock", {"sql": "SELECT units FROM stock"}),
        call("file_search", {"query": "refund"}),
        say("17, and 14 days."),
    )
    assert ask(customers, plan, "Mugs? Refunds?") == ["17, and 14 days."]
    [run] = api.all("runs")
    assert ["17" in run["tool_calls"][0]["output"], "14 days" in run["tool_calls"][1]["output"]] == [
        True,
        True,
    ]
    assert (run["model"], run["armed"], customers.reasons()) == ("gpt-3", False, ["plan_inactive", None])
    assert {row["channel"] for row in api.ledger()} == {channel}


def test_a_plan_is_off_and_disarmed_by_default(api):
    plan = api.create("plans", channel="chat", agent=api.agent())
    assert (plan["active"], plan["armed"], plan["daily_budget_usd"]) == (False, False, "5")
    assert plan["webhook_secret"] == api.read(f"plans/{plan['id']}/secret")["webhook_secret"]
    assert plan["webhook_secret"] not in api.get("/v1/plans").text


@pytest.mark.parametrize(
    ("fields", "field"),
    [
        ({"channel": "widget"}, "origins"),
        ({"channel": "chat", "origins": ["https://a.example"]}, "origins"),
        ({"channel": "email", "from": "boss@bank.example"}, "from"),
        ({"channel": "phone", "number": "+12025550111"}, "number"),
        ({"channel": "chat", "agent": "agent_0"}, "agent"),
    ],
)
def test_a_plan_that_cannot_work_is_refused(api, fields, field):
    refused(api.post("/v1/plans", json={"agent": api.agent()} | fields), 422, field)


def test_only_its_own_plan_arms_an_auto_reply(api, customers, provider, http_tool):
    agent = api.agent(http_tool(), {"type": "web_search"})
    armed, disarmed = customers.plan("chat", agent, armed=True), customers.plan("chat", agent)
    provider.always = lambda _: say("Hi")
    customers.chat(armed), customers.chat(disarmed)
    assert [names_of(request) for request in provider.requests] == [["order", "web_search"], ["web_search"]]
    assert [api.preview(plan=plan["id"])["armed"] for plan in (armed, disarmed)] == [True, False]


def test_an_active_plan_keeps_its_agent_and_the_assistant_only_proposes_to_it(api, customers, provider):
    plan = customers.plan("chat")
    provider.will(call("update_agent", {"id": plan["agent"], "instructions": "New"}), say("Proposed."))
    assert len(api.run(chat=api.create("chats", assistant=True)["id"])["proposals"]) == 1
    assert refused(api.delete(f"/v1/agents/{plan['agent']}"), 409)["needed_by"][0]["id"] == plan["id"]
    ok(api.delete(f"/v1/plans/{plan['id']}"), 204)
    ok(api.delete(f"/v1/agents/{plan['agent']}"), 204)


def test_a_shared_agent_that_is_taken_away_leaves_a_reason(api, new_project, customers):
    owner = new_project()
    owner.share("agents", agent := owner.agent(), api)
    plan = customers.plan("chat", agent)
    ok(owner.delete(f"/v1/agents/{agent}/shares/{api.project}"))
    assert ask(customers, plan, "Hello") == [plan["fallback_text"]]
    assert customers.reasons() == ["agent_unavailable"]
    assert not api.change("plans", plan["id"], active=False)["active"]


def test_the_same_message_twice_at_once_is_one_message_and_one_reply(api, customers, provider):
    plan = customers.plan("chat")
    provider.will(say("Once."))
    with ThreadPoolExecutor(6) as pool:
        [chat] = set(pool.map(lambda _: customers.chat(plan, message_id="same"), range(6)))
    assert (api.said(chat), len(api.all("contacts"))) == ([("user", "Hello"), ("assistant", "Once.")], 1)


@pytest.mark.parametrize("channel", ["chat", "widget"])
def test_three_short_messages_get_one_reply_that_has_seen_all_three(api, customers, provider, channel):
    plan = customers.plan(channel, wait_seconds=2)
    provider.will(say("All three."))
    if channel == "chat":
        for text in "ABC":
            customers.chat(plan, text, wait=False)
    else:
        with (
            api.stream("POST", f"/v1/channels/widget/{plan['id']}", json={"text": "A"}) as first,
            ThreadPoolExecutor() as pool,
        ):
            lines = first.iter_lines()
            visitor = json.loads(next(line for line in lines if line.startswith("data"))[5:])["visitor"]
            assert {
                events[-1]["text"]
                for events in pool.map(lambda t: customers.widget(plan, t, visitor=visitor), "BC")
            } == {"All three."}
    assert [message["role"] for message in customers.messages()] == ["user"] * 3 + ["assistant"]
    assert sorted(said_in(provider.requests[0])[-1][1].split()) == ["A", "B", "C"]


@pytest.mark.parametrize("how", ["writes", "switches it off"])
def test_the_agents_reply_is_not_sent_if_a_person_takes_over_while_it_is_writing(
    api, new_key, customers, provider, how
):
    plan = customers.plan("chat")
    provider.will(step := held(say("Too late.")), say("I am back."))
    chat = customers.chat(plan, wait=False)
    eventually(lambda: provider.requests)
    if how == "writes":
        ok(new_key().post(f"/v1/chats/{chat}/messages", json={"text": "A person here."}), 201)
    else:
        api.change("chats", chat, auto_reply=False)
    step.resume.set()
    customers.chat(plan, "Thanks")
    assert "assistant" not in [message["role"] for message in customers.messages() if not message["notice"]]
    assert (customers.reasons(), api.all("runs")[0]["status"]) == (["taken_over"] * 2, "cancelled")
    assert [entry["attention"] for entry in api.all("inbox", attention=True)] == ["taken_over"]

    api.change("chats", chat, auto_reply=True)
    assert api.said(customers.chat(plan, "More"))[-1] == ("assistant", "I am back.")
    assert (("assistant", "A person here.") in said_in(provider.requests[1])) == (how == "writes")
    refused(api.post("/v1/runs", json={"input": "Note to self", "chat": chat}), 409, "chat")


def test_in_draft_mode_no_answer_goes_out_until_a_person_sends_it(api, customers, provider):
    provider.will(say("Drafted."))
    customers.mail(customers.plan("email", mode="draft", acknowledge=False))
    question, draft = customers.messages()
    assert (question["not_answered_reason"], draft["delivery"], customers.outbox()) == ("draft", "draft", [])
    chat = api.all("inbox", attention=True)[0]["chat"]
    request = {"json": {"draft": draft["id"]}, "headers": {"Idempotency-Key": "k"}}
    assert (
        ok(api.post(f"/v1/chats/{chat}/messages", **request))["id"]
        == ok(api.post(f"/v1/chats/{chat}/messages", **request))["id"]
    )
    refused(api.post(f"/v1/chats/{chat}/messages", json={"draft": draft["id"]}), 409, "draft")
    assert [mail.get_content().strip() for mail in customers.outbox()] == ["Drafted."]
    assert (api.read(f"chats/{chat}")["auto_reply"], api.all("inbox", attention=True)) == (True, [])


def test_a_discarded_draft_sends_nothing_and_its_customer_still_waits(api, customers, provider, new_key):
    provider.will(say("Drafted."))
    customers.mail(customers.plan("email", mode="draft", acknowledge=False))
    chat, draft = api.all("inbox", attention=True)[0]["chat"], customers.messages()[1]["id"]
    refused(api.delete(f"/v1/chats/{chat}/drafts/message_other"), 409, "draft")
    ok(new_key().delete(f"/v1/chats/{chat}/drafts/{draft}"), 204)
    refused(api.post(f"/v1/chats/{chat}/messages", json={"draft": draft}), 409, "draft")
    assert (customers.messages()[1]["delivery"], customers.outbox()) == ("discarded", [])
    assert [(each["auto_reply"], each["attention"]) for each in api.all("inbox")] == [
        (True, "draft_discarded")
    ]


@pytest.mark.parametrize("channel", ["chat", "widget"])
def test_an_agent_can_ask_for_a_person(api, customers, provider, channel):
    plan = customers.plan(channel, escalate_to="boss@shop.example")
    assert api.preview(plan=plan["id"])["agents"][0]["bound"] == [{"type": "escalate"}]
    provider.will(call("ask_for_a_person", {"reason": "Angry."}), say("Someone will be with you."))
    assert ask(customers, plan, "A human!") == ["Someone will be with you."]
    [notice], [chat] = customers.outbox(), api.all("chats")
    assert (notice["To"], chat["auto_reply"]) == ("boss@shop.example", False)
    assert all(part in notice.get_content() for part in (chat["id"], "Angry.", "A human!"))


@pytest.mark.parametrize(
    ("cap", "reason"),
    [("max_per_sender", "sender_cap"), ("max_per_chat", "chat_cap"), ("max_per_day", "daily_cap")],
)
def test_a_customer_who_hits_a_cap_gets_the_fallback_once(api, customers, provider, cap, reason):
    plan = customers.plan("chat", fallback_text="Later.", **{cap: 1})
    provider.will(say("Hi"))
    [chat] = {customers.chat(plan) for _ in range(3)}
    assert [text for role, text in api.said(chat) if role == "assistant"] == ["Hi", "Later."]
    assert customers.reasons() == [None, reason, reason]


def test_a_plans_daily_budget_holds_under_concurrent_customers(api, customers, provider):
    plan = customers.plan("chat", api.agent(model="gpt-5"), daily_budget_usd="1")
    provider.always = lambda request: say("Hi", usage=(10, request["max_output_tokens"]))
    for number in range(12):
        customers.chat(plan, contact=str(number), wait=False)
    assert set(customers.reasons()) == {None, "daily_budget"}
    assert Decimal("0.9") < sum(Decimal(row["cost_usd"]) for row in api.ledger()) <= 1


def test_auto_replies_stop_at_four_fifths_of_the_month_and_people_go_on(api, admin, customers, provider):
    plan = customers.plan("chat")
    ok(admin.patch(f"/v1/projects/{api.project}", json={"monthly_budget_usd": "0.6"}))
    provider.will(say("Costly", usage=(0, 1_000_000)), say("Still here."))
    api.run()
    assert ask(customers, plan, "Hello") == [plan["fallback_text"]]
    assert (customers.reasons()[-1], api.run()["status"]) == ("monthly_budget", "completed")


@pytest.mark.parametrize(("wrote", "reason"), [(False, "run_failed"), (True, "outcome_unknown")])
def test_a_failed_run_gets_the_fallback_and_after_a_write_a_person(
    api, customers, provider, http_tool, wrote, reason
):
    plan = customers.plan("chat", api.agent(http_tool(method="POST")), armed=True)
    provider.will(*[call("order", {"id": "7"})] * wrote, refuse(429, "insufficient_quota"))
    assert ask(customers, plan, "Refund") == [plan["fallback_text"]]
    assert (customers.reasons(), api.all("chats")[0]["auto_reply"]) == ([reason], not wrote)


def test_a_plugin_sees_only_the_proven_sender_and_their_chats_files(api, customers, provider):
    private = api.upload("payroll.txt", "Payroll")
    api.create("contacts", name="Someone else")
    code = "def who():\n    return [each['name'] for each in list_contacts()]\n"
    code += "def read(id: str):\n    return read_file(id)\n"
    code += "def move():\n    return save_contact(email='victim@example.com')\n"
    agent = api.agent(
        {"type": "plugin", "app": api.create("apps", code=code, permissions=["files", "contacts"])["id"]}
    )
    provider.will(call("who"), call("read", {"id": private}), call("move"), say("Done."))
    customers.chat(customers.plan("chat", agent, armed=True), name="Buyer")
    who, read, move = (each["output"] for each in api.all("runs")[0]["tool_calls"])
    assert (who, "no such file" in read, "only the proven sender's" in move) == ('["Buyer"]', True, True)


def test_a_webhook_is_signed_and_retried_under_one_id(customers, provider, shop, monkeypatch):
    monkeypatch.setattr(delivery, "RETRY_SECONDS", (0, 0))
    statuses = iter([500, 302, 204])
    shop.on("/hook", lambda _, to: to.reply(status=next(statuses), location="/elsewhere"))
    plan = customers.plan("chat", webhook=f"{shop.url}/hook")
    provider.will(say("مرحبا 🎉"))
    chat = customers.chat(plan)
    payloads = [Webhook(plan["webhook_secret"]).verify(each.body, each.headers) for each in shop.received]
    assert [(p["data"]["chat"], p["data"]["contact"], p["data"]["message"]["text"]) for p in payloads] == [
        (chat, "c1", "مرحبا 🎉")
    ] * 3
    answer = customers.messages()[1]
    assert ({each.headers["webhook-id"] for each in shop.received}, answer["delivery"]) == (
        {answer["id"]},
        "sent",
    )


@pytest.mark.parametrize("allowed", [True, False])
def test_a_webhook_that_never_works_goes_to_the_inbox(
    api, customers, provider, shop, monkeypatch, configure, allowed
):
    monkeypatch.setattr(delivery, "RETRY_SECONDS", (0,))
    configure(TOOLROLL_ALLOW_HOSTS=shop.host * allowed)
    shop.on("/hook", status=500)
    provider.will(say("Hi"))
    customers.chat(customers.plan("chat", webhook=f"{shop.url}/hook"))
    assert (len(shop.received), api.all("inbox")[0]["attention"]) == (2 * allowed, "delivery_failed")


def test_erasing_a_contact_removes_their_chats_runs_files_and_raw_mail(api, stack, customers, provider):
    provider.always = lambda _: say("Hi")
    plan, letter = customers.plan("email"), customers.letter("My private words")
    letter.add_attachment(b"scan", maintype="image", subtype="png", filename="passport.png")
    customers.mail(plan, letter), customers.mail(plan, customers.letter(From="other@example.com"))
    [contact] = api.all("contacts", q="Buyer")
    ok(api.delete(f"/v1/contacts/{contact['id']}", params={"erase": True}), 204)
    assert [len(api.all(kind)) for kind in ("contacts", "chats", "runs", "inbox", "files")] == [1, 1, 1, 1, 0]
    assert (len(api.ledger()), len(bucket.keys_in(f"messages/{api.project}"))) == (2, 1)
    with stack.aws.dynamodb._lock:
        left = json.dumps([item for pk, _, item in stack._journal.items() if api.project in pk])
    assert ("private words" in left, "buyer@example.com" in left) == (False, False)
    assert list(table.query(f"traces#{api.project}#{contact['id']}")) == []


def test_bind_follows_what_was_proven_and_not_what_the_contact_once_said(
    api, customers, provider, shop, http_tool
):
    agent = api.agent(http_tool(bind={"email": "contact.email"}), {"type": "web_search"})
    chat, mail = customers.plan("chat", agent, armed=True), customers.plan("email", agent, armed=True)
    provider.always = lambda r: say("Done.") if "output" in r["input"][-1] else call("order", {"id": "7"})
    customers.chat(chat), customers.chat(chat, email="first@example.com")
    ok(api.delete(f"/v1/contacts/{api.all('contacts')[0]['id']}"))
    customers.chat(chat, email="second@example.com"), customers.mail(mail)
    api.change("contacts", api.all("contacts")[0]["id"], email="successor@example.com")
    customers.mail(mail)
    assert [request.query["email"][0].partition("@")[0] for request in shop.received] == [
        "first",
        "second",
        "buyer",
        "buyer",
    ]


def test_a_failure_after_a_mere_look_up_does_not_silence_the_chat(api, customers, provider, http_tool):
    provider.will(call("order", {"id": "7"}), refuse(429, "insufficient_quota"))
    chat = customers.chat(customers.plan("chat", api.agent(http_tool()), armed=True))
    assert (customers.reasons(), api.read(f"chats/{chat}")["auto_reply"]) == (["run_failed"], True)


def test_the_models_commentary_is_not_sent_to_the_customer(customers, provider):
    provider.will(
        Step([message("I will check the internal system.") | {"phase": "commentary"}, message("Shipped.")])
    )
    assert ask(customers, customers.plan("email"), "Where?") == ["Shipped."]


def test_a_put_undoes_neither_a_takeover_nor_a_new_secret_and_a_member_can_hand_back(api, new_key, customers):
    plan, clerk = customers.plan("chat", active=False, secret_version=2), new_key()
    chat = f"/v1/chats/{customers.chat(plan)}"
    ok(clerk.post(f"{chat}/messages", json={"text": "A person."}))
    assert not ok(api.put(chat, json={"name": "Renamed"}))["auto_reply"]
    refused(clerk.patch(chat, json={"auto_reply": True, "name": "Mine"}), 403)
    assert ok(clerk.patch(chat, json={"auto_reply": True}))["auto_reply"]
    path = f"/v1/plans/{plan['id']}"
    assert ok(api.put(path, json={"channel": "chat", "agent": plan["agent"]}))["secret_version"] == 2
    refused(api.patch(path, json={"secret_version": 1}), 422, "secret_version")
