"""Rushes, failing providers and dead processes. Each message is answered once, or a person is told."""

import threading
from concurrent.futures import ThreadPoolExecutor
from decimal import Decimal

import pytest

from tests.helpdesk.test_pipeline import ask
from tests.rig.client import eventually, ok, refused
from tests.rig.provider import call, held, say
from toolroll.channels import worker
from toolroll.domain import limits
from toolroll.helpdesk import answering, inline, outcomes
from toolroll.records.conversation import ConversationTransaction
from toolroll.storage import purges, table

BOSS = "boss@shop.example"


@pytest.fixture(autouse=True)
def _no_pause_between_attempts(monkeypatch):
    monkeypatch.setattr(outcomes, "RETRY_SECONDS", (0, 0))


def test_customers_wait_for_each_others_holds_and_are_all_answered(api, customers, provider):
    plan, resume = customers.plan("chat", api.agent(model="gpt-5")), threading.Event()
    provider.always = lambda _: say("Hi", resume=resume)
    for number in range(20):
        customers.chat(plan, contact=str(number), wait=False)
    eventually(lambda: len(provider.requests) == 10)
    report = api.read("usage")
    assert Decimal(report["budget_used_usd"]) < Decimal("0.1") < 4 < Decimal(report["budget_held_usd"]) <= 5
    resume.set()
    assert customers.reasons() == [None] * 20
    assert [run["status"] for run in api.all("runs")] == ["completed"] * 20
    assert {request["max_output_tokens"] for request in provider.requests} == {limits.OUTPUT_TOKENS}


def test_a_run_waits_for_a_hold_that_lives_past_its_term_and_is_never_told_that_the_budget_is_spent(
    new_project, provider, monkeypatch
):
    monkeypatch.setattr(limits, "LEASE_SECONDS", 2)
    monkeypatch.setattr(limits, "BUDGET_WAIT_SECONDS", 4)
    api, request = new_project(monthly_budget_usd="0.6"), {"input": "Hi", "model": "gpt-5"}
    provider.will(first := held(say("First")), say("Second"))
    with ThreadPoolExecutor() as pool:
        running = pool.submit(api.run, **request)
        eventually(lambda: provider.requests)
        assert refused(api.post("/v1/runs", json=request), 503)["code"] == "budget_busy"
        waiting = pool.submit(api.run, **request)
        first.resume.set()
    assert (running.result()["output"], waiting.result()["output"]) == ("First", "Second")


@pytest.mark.parametrize("channel", ["chat", "widget", "email", "phone"])
def test_a_stream_that_drops_is_tried_again(customers, provider, channel):
    provider.will(say("Half an", ending="cut"), say("Whole."))
    assert ask(customers, customers.plan(channel, escalate_to=BOSS), "Hello") == ["Whole."]
    assert (customers.reasons(), customers.api.all("inbox", attention=True)) == ([None], [])


def test_a_second_attempts_words_are_not_streamed_onto_the_firsts(customers, provider):
    provider.will(say("Half", ending="cut"), say("Whole."))
    assert [event.get("text") for event in customers.widget(customers.plan("widget"))] == [
        None,
        "Half",
        "Whole.",
    ]


def test_after_three_failed_runs_a_person_is_told(api, customers, provider):
    provider.always = lambda _: say("Half an", ending="cut")
    chat = customers.chat(plan := customers.plan("chat", escalate_to=BOSS), "Where is my parcel?")
    [notice] = customers.outbox()
    assert (notice["To"], "Where is my parcel?" in notice.get_content(), len(api.all("runs"))) == (
        BOSS,
        True,
        3,
    )
    assert (customers.reasons(), api.said(chat)[1][1]) == (["run_failed"], plan["fallback_text"])


def test_a_stream_that_drops_after_a_write_is_not_tried_again(api, customers, provider, shop, http_tool):
    provider.will(call("order", {"id": "7"}), say("Half an", ending="cut"))
    customers.chat(customers.plan("chat", api.agent(http_tool(method="POST")), armed=True, escalate_to=BOSS))
    assert (customers.reasons(), len(shop.received), len(customers.outbox())) == (["outcome_unknown"], 1, 1)


@pytest.mark.parametrize(
    ("fields", "reason"), [({"daily_budget_usd": 0}, "daily_budget"), ({"max_per_day": 0}, "daily_cap")]
)
def test_escalate_to_is_mailed_once_for_each_chat_that_comes_to_need_a_person(customers, fields, reason):
    plan = customers.plan("chat", escalate_to=BOSS, **fields)
    chats = [customers.chat(plan, contact=contact) for contact in "aab"]
    notices = [mail.get_content() for mail in customers.outbox()]
    assert [(chat in text, reason in text) for chat, text in zip(chats[1:], notices, strict=True)] == [
        (True, True)
    ] * 2


def test_notices_stop_at_their_limit_and_the_last_says_so(customers, monkeypatch):
    monkeypatch.setattr(limits, "NOTICES_PER_DAY", 2)
    plan = customers.plan("chat", escalate_to=BOSS, max_per_day=0)
    for contact in "abc":
        customers.chat(plan, contact=contact)
    assert ["not mailed today" in mail.get_content() for mail in customers.outbox()] == [False, True]


def test_a_plan_that_is_left_with_no_tools_hands_over(api, customers, http_tool):
    plan = customers.plan("chat", api.agent(http_tool(secret="absent")), armed=True, escalate_to=BOSS)
    chat = api.read(f"chats/{customers.chat(plan)}")
    assert (customers.reasons(), chat["auto_reply"], len(customers.outbox())) == (
        ["agent_unavailable"],
        False,
        1,
    )


def test_work_that_keeps_crashing_goes_to_a_person_before_the_dead_letter_queue(customers, monkeypatch):
    monkeypatch.setattr(worker, "_AFTER_A_CRASH_SECONDS", 0)
    monkeypatch.setattr(answering, "prepare", lambda *_: 1 / 0)
    customers.chat(customers.plan("chat", escalate_to=BOSS))
    assert (customers.reasons(), len(customers.outbox())) == (["timed_out"], 1)


@pytest.mark.parametrize(("channel", "reason"), [("phone", "timed_out"), ("widget", None)])
def test_a_message_whose_function_dies_on_the_line_does_not_stay_in_progress(
    api, customers, provider, monkeypatch, channel, reason
):
    monkeypatch.setattr(limits, "LEASE_SECONDS", 2)
    monkeypatch.setattr(inline, "answer_now", lambda *_: 1 / 0)
    provider.always = lambda _: say("Late, but there.")
    ask(customers, customers.plan(channel), "Hello")
    assert (customers.reasons(), api.all("inbox")[0]["in_progress"]) == ([reason], False)


def test_a_repeated_widget_message_whose_chat_was_deleted_starts_a_new_one(api, customers, provider):
    provider.always = lambda _: say("Hi")
    plan, id = customers.plan("widget"), "5f0c2e1a-8a53-4c6e-9d55-0d6f4b1f7a21"
    customers.widget(plan, message_id=id)
    ok(api.delete(f"/v1/chats/{api.all('chats')[0]['id']}"))
    assert [customers.widget(plan, message_id=id)[-1]["text"] for _ in "12"] == ["Hi", "Hi"]
    assert len(api.all("chats")) == 1


def test_a_change_that_was_under_way_cannot_bring_a_deleted_chat_back(api, customers, provider, monkeypatch):
    provider.always = lambda _: say("Hello")
    conversation = ConversationTransaction.open(api.project, chat := customers.chat(customers.plan("chat")))
    conversation.add("user", "One more thing")
    monkeypatch.setattr(purges, "carry_on", lambda *_: False)  # Its messages are still to be removed.
    ok(api.delete(f"/v1/chats/{chat}"))
    with pytest.raises(table.Stale):
        conversation.commit()
    assert api.all("inbox") == []
