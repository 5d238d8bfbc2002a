"""What each figure of a report counts, and what it does not."""

from concurrent.futures import ThreadPoolExecutor
from decimal import Decimal

import pytest

from tests.rig.client import eventually, ok, refused
from tests.rig.provider import call, held, refuse, say
from toolroll.channels import worker
from toolroll.domain import counting
from toolroll.helpdesk.mailing import Sent
from toolroll.storage import shards, table

OUTCOMES = ("solved", "ended_without_a_person", "handed_over", "unanswered", "still_going")
BOSS = "boss@shop.example"


@pytest.fixture(autouse=True)
def _answers(provider, clock):
    provider.always = lambda _: say("Here.")


def total(api, **filters):
    return api.read("reports", **filters)["total"]


def outcomes(api, **filters):
    figures = total(api, **filters)
    assert sum(figures[name] for name in OUTCOMES) == figures["conversations"]
    return {name: figures[name] for name in OUTCOMES if figures[name]}


def by_day(api, name="conversations"):
    return {day["day"]: day[name] for day in api.read("reports")["days"] if day[name] not in (0, "0")}


def test_a_project_with_no_customers_has_thirty_empty_days(api, clock):
    report = api.read("reports")
    assert (report["from"], report["to"], report["counted_since"]) == (clock.day(-29), clock.day(), None)
    assert [day["conversations"] for day in report["days"]] == [0] * 30
    assert report["total"]["cost_per_conversation_usd"] is None
    assert report["total"]["first_reply"]["median_seconds"] is None


def test_silence_ends_a_conversation_after_a_whole_day_and_never_solves_it(api, customers, clock):
    customers.chat(customers.plan("chat"))
    clock.wait(hours=35, minutes=59)
    assert outcomes(api) == {"still_going": 1}
    clock.wait(minutes=1)
    assert outcomes(api) == {"ended_without_a_person": 1}


def test_closing_ends_it_at_once_and_a_thank_you_is_no_new_conversation(api, customers, desk):
    chat = customers.chat(plan := customers.plan("chat"))
    desk.set(chat, status="closed")
    assert outcomes(api) == {"ended_without_a_person": 1}
    customers.chat(plan, "Thanks!")
    assert outcomes(api) == {"still_going": 1}


def test_only_a_good_rating_of_the_last_answer_solves_it_and_a_changed_rating_counts_once(
    api, customers, visit
):
    answer = customers.widget(plan := customers.plan("widget"))[-1]
    about = {"visitor": answer["visitor"], "message": answer["message"]}
    for rating, outcome in [("bad", "still_going"), (None, "still_going"), *[("good", "solved")] * 2]:
        visit(plan, "rating", **about, rating=rating)
        assert outcomes(api) == {outcome: 1}
        assert total(api)["ratings"] == {each: int(each == rating) for each in ("good", "bad")}
    customers.widget(plan, "And another thing.", visitor=answer["visitor"])
    assert (outcomes(api), total(api)["ratings"]["good"]) == ({"still_going": 1}, 1)


def test_coming_back_days_later_is_a_new_conversation_and_the_old_one_can_still_be_rated(
    api, customers, visit, clock
):
    answer = customers.widget(plan := customers.plan("widget"))[-1]
    clock.wait(days=1)
    customers.widget(plan, "One more.", visitor=answer["visitor"])
    clock.wait(days=2)
    customers.widget(plan, "Me again.", visitor=answer["visitor"])
    visit(plan, "rating", visitor=answer["visitor"], message=answer["message"], rating="bad")
    assert by_day(api) == {clock.day(-3): 1, clock.day(): 1}
    assert total(api, to=clock.day(-3))["ratings"]["bad"] == 1


def test_a_fallback_is_no_reply_and_asking_again_after_a_weekend_is_the_same_wait(
    api, customers, provider, desk, clock
):
    provider.will(refuse(400, "invalid_request_error"))
    chat = customers.chat(plan := customers.plan("chat"))
    assert [message["notice"] for message in desk.messages(chat)] == [False, True]
    assert (outcomes(api), total(api)["first_reply"]["count"]) == ({"unanswered": 1}, 0)
    clock.wait(days=3)
    customers.chat(plan, "Any news?")
    assert (outcomes(api), total(api)["first_reply"]["median_seconds"]) == ({"unanswered": 1}, 3 * 86_400)


def test_a_draft_is_no_answer_until_it_is_sent_and_a_note_is_none_at_all(api, customers, desk, clock):
    chat = customers.chat(customers.plan("chat", mode="draft"))
    ok(desk.post(chat, text="Careful.", note=True))
    assert (outcomes(api), total(api)["first_reply"]["count"]) == ({"unanswered": 1}, 0)
    clock.wait(minutes=7)
    ok(desk.post(chat, draft=desk.entry(chat)["draft"]))
    assert (outcomes(api), total(api)["first_reply"]["median_seconds"]) == ({"handed_over": 1}, 420)


def test_a_handover_says_whether_anybody_has_replied(api, customers, provider, desk):
    provider.will(call("ask_for_a_person"), say("One moment."))
    chat = customers.chat(customers.plan("chat", escalate_to=BOSS))
    assert (outcomes(api), total(api)["no_reply_from_a_person"]) == ({"handed_over": 1}, 1)
    ok(desk.post(chat, text="Ana here."))
    assert (outcomes(api), total(api)["no_reply_from_a_person"]) == ({"handed_over": 1}, 0)


def test_taking_a_chat_over_counts_unless_its_conversation_has_ended(api, customers, desk, clock):
    ended = customers.chat(plan := customers.plan("chat"))
    clock.wait(days=2)
    for chat in (ended, customers.chat(plan, contact="c2")):
        desk.set(chat, auto_reply=False)
    assert outcomes(api) == {"ended_without_a_person": 1, "handed_over": 1}


def test_an_agent_that_is_gone_leaves_its_customers_unanswered(api, customers):
    plan = customers.plan("chat")
    table.commit(table.delete(table.Key(f"agents#{api.project}", plan["agent"])))
    customers.chat(plan)
    assert (customers.reasons(), outcomes(api)) == (["agent_unavailable"], {"unanswered": 1})


def test_an_answer_counts_from_when_it_arrives(api, customers, desk, clock, monkeypatch):
    monkeypatch.setitem(worker.TRANSPORTS, "webhook", lambda *_: Sent("failed", why="refused"))
    chat = customers.chat(customers.plan("chat", webhook="https://shop.example/hook"))
    assert (outcomes(api), total(api)["first_reply"]["count"]) == ({"unanswered": 1}, 0)
    monkeypatch.setitem(worker.TRANSPORTS, "webhook", lambda *_: Sent("sent"))
    clock.wait(hours=1)
    ok(api.post(f"/v1/chats/{chat}/messages/2/retry"))
    customers.settle()
    assert (outcomes(api), total(api)["first_reply"]["median_seconds"]) == ({"still_going": 1}, 3600)


def test_a_call_ends_with_its_answer_and_words_that_the_caller_never_hears_are_no_reply(
    api, customers, provider, clock
):
    plan = customers.plan("phone", escalate_to=BOSS)
    customers.call(plan, "Hello")
    assert (outcomes(api), total(api)["first_reply"]["count"]) == ({"ended_without_a_person": 1}, 1)
    provider.will(call("ask_for_a_person"), say("I will put you through."))
    customers.call(plan, "A person, please")
    provider.always = lambda _: clock.wait(seconds=21) or say("Sorry for the wait.")
    customers.call(plan, "Hello")
    assert outcomes(api) == {"ended_without_a_person": 1, "handed_over": 1, "unanswered": 1}
    assert (total(api)["first_reply"]["count"], total(api)["no_reply_from_a_person"]) == (1, 0)


def test_a_caller_who_is_put_through_after_a_failure_was_handed_over(api, customers, provider):
    provider.will(refuse(400, "invalid_request_error"))
    customers.call(customers.plan("phone", transfer_queue="arn:aws:connect:queue/1"), "Hello")
    assert outcomes(api) == {"handed_over": 1}


def test_spam_machines_repeats_trials_and_the_teams_own_chats_are_not_in_it(api, customers):
    plan = customers.plan("email")
    customers.mail(plan, spam="FAIL"), customers.mail(plan, virus="FAIL")
    customers.mail(plan, customers.letter(Auto_Submitted="auto-replied"))
    customers.form(customers.plan("form"), website="https://pills.example")
    api.run(agents=[plan["agent"]])
    api.check(plan["agent"], expect={"says": ["Here"]})
    api.trial(plan["agent"])
    assert {row["channel"] for row in api.ledger()} >= {"api", "trial"}
    assert (total(api)["conversations"], total(api)["cost_usd"]) == (0, "0")
    letter = customers.letter()
    customers.mail(plan, letter), customers.mail(plan, letter)
    before = total(api)
    assert api.trial(plan["agent"], replay=5)["cost_usd"] != "0"
    assert (outcomes(api), total(api)) == ({"still_going": 1}, before)


def test_the_median_is_not_dragged_by_one_long_wait(api, customers, desk, clock):
    plan = customers.plan("chat", active=False)
    for seconds in (4, 70, 80, 400, 30_000):
        chat = customers.chat(plan, contact=str(seconds))
        clock.wait(seconds=seconds)
        ok(desk.post(chat, text="Ana here."))
    waits = total(api)["first_reply"]
    assert (waits["median_seconds"], waits["mean_seconds"]) == (75, 6110.8)
    assert waits["histogram"][1] == {"from_seconds": 60, "to_seconds": 120, "count": 2}


def test_days_are_the_projects_and_a_new_time_zone_moves_nothing_that_was_counted(api, customers, clock):
    plan = customers.plan("chat")
    ok(api.patch("/v1/project", json={"timezone": "Asia/Kathmandu"}))
    clock.wait(hours=6, minutes=14)
    customers.chat(plan, contact="before midnight")
    clock.wait(minutes=1)
    chat = customers.chat(plan, contact="at midnight")
    days = {clock.day(): 1, clock.day(1): 1}
    assert (by_day(api), by_day(api, "cost_usd").keys()) == (days, days.keys())
    ok(api.patch("/v1/project", json={"timezone": "America/Lima"}))
    ok(api.post(f"/v1/chats/{chat}/messages", json={"text": "Ana here."}))
    clock.wait(days=1)
    assert (by_day(api), by_day(api, "handed_over")) == (days, {clock.day(): 1})


def test_figures_outlast_erasure_and_their_plan_and_name_nobody(api, customers):
    plan = customers.plan("email")
    customers.mail(plan)
    before, [entry] = api.read("reports", plan=plan["id"]), api.all("inbox")
    ok(api.delete(f"/v1/contacts/{entry['contact']}", params={"erase": True}), 204)
    ok(api.delete(f"/v1/plans/{plan['id']}"))
    assert api.read("reports", plan=plan["id"]) == before
    assert before["total"]["conversations"] == 1
    stored = str(list(table.query(f"reports#{api.project}"))).lower()
    assert not [each for each in (entry["id"], entry["contact"], "buyer") if each in stored]


def test_a_plan_that_changes_its_agent_leaves_earlier_conversations_with_the_first(api, customers, desk):
    chat = customers.chat(plan := customers.plan("chat"))
    api.change("plans", plan["id"], agent=(second := api.agent(name="Second")))
    customers.chat(plan, contact="c2")
    ok(desk.post(chat, text="Ana here."))
    assert outcomes(api, agent=plan["agent"]) == {"handed_over": 1}
    assert outcomes(api, agent=second, plan=plan["id"]) == {"still_going": 1}
    assert outcomes(api, plan="plan_other") == {}
    spent = sum(Decimal(row["cost_usd"]) for row in api.ledger() if row["plan"])
    assert Decimal(total(api)["cost_per_conversation_usd"]) == spent / 2 > 0


def test_an_answer_that_a_person_overtakes_is_never_counted(api, customers, provider, desk):
    provider.will(held(say("Too late.")))
    chat = customers.chat(customers.plan("chat"), wait=False)
    eventually(lambda: provider.requests)
    assert outcomes(api) == {"still_going": 1}
    ok(desk.post(chat, text="Ana here."))
    assert (outcomes(api), total(api)["first_reply"]["count"]) == ({"handed_over": 1}, 1)


def test_a_chat_that_outgrows_what_it_remembers_keeps_its_figures(api, customers, clock, monkeypatch):
    monkeypatch.setattr(counting, "REMEMBERED", 2)
    monkeypatch.setattr(counting, "REPLIES", 2)
    plan = customers.plan("chat")
    for _ in range(7):
        customers.chat(plan)
    clock.wait(days=2)
    assert outcomes(api) == {"ended_without_a_person": 4}


def touching_counters(aws):
    return [trip for trip in aws.trips if any(key.startswith("reports#") for _, key in trip.needs)]


def test_a_report_takes_the_same_reads_at_any_volume_and_customers_at_once_are_all_counted(
    api, customers, aws
):
    plan, reads = customers.plan("chat"), []
    for crowd in (range(1), range(1, 40)):
        with ThreadPoolExecutor(4) as pool:
            list(pool.map(lambda who: customers.chat(plan, contact=str(who), wait=False), crowd))
        customers.settle()
        aws.trips.clear()
        assert outcomes(api) == {"still_going": crowd.stop}
        reads.append(sorted(trip.needs for trip in aws.trips if trip.function))
    assert reads[0] == reads[1]
    assert len(reads[0]) == 4 + shards.COUNT
    assert 8 < len(list(table.query(f"reports#{api.project}"))) <= 32


def test_counters_change_with_their_chat_and_only_when_a_figure_does(api, customers, desk, aws):
    chat = customers.chat(plan := customers.plan("chat"))
    ok(desk.post(chat, text="Ana here."))
    assert [any(key.startswith("messages#") for _, key in trip.needs) for trip in touching_counters(aws)] == [
        True
    ] * 3
    aws.trips.clear()
    customers.chat(plan, "And?")
    ok(desk.post(chat, text="Careful.", note=True)), ok(desk.post(chat, text="Done."))
    desk.set(chat, assignee="ana"), desk.set(chat, status="closed")
    assert not touching_counters(aws)


def test_owners_and_unconfined_members_read_it(api, new_key):
    ok(new_key().get("/v1/reports"))
    refused(new_key(role="staff").get("/v1/reports"), 403)
    refused(new_key(agents=[api.agent()]).get("/v1/reports"), 403)


def test_a_period_is_in_order_and_at_most_a_year_wherever_it_lies(api):
    assert (
        refused(api.get("/v1/reports?from=2027-01-02&to=2027-01-01"), 422, "from")["code"]
        == "period_reversed"
    )
    assert (
        refused(api.get("/v1/reports?from=2026-01-01&to=2027-01-02"), 422, "from")["code"]
        == "period_too_long"
    )
    refused(api.get("/v1/reports?to=yesterday"), 422, "to")
    for query, days in {
        "from=2028-01-01&to=2028-12-31": 366,
        "to=0001-01-01": 1,
        "from=9999-12-31": 1,
    }.items():
        assert len(ok(api.get(f"/v1/reports?{query}"))["days"]) == days
