import subprocess

import pytest

from tests.rig.client import ok
from tests.rig.dev_server import TOOLROLL, DevServer
from tests.rig.provider import call, held, said_in, say
from toolroll.domain import limits

QUEUE = "arn:aws:connect:us-east-1:123456789012:instance/i/queue/q"


def test_a_call_has_many_turns_of_plain_speech_and_the_agent_can_end_it(customers, provider):
    provider.will(say("We have **17** mugs."), call("end_call"), say("Goodbye."))
    heard, ending = customers.call(customers.plan("phone"), "Mugs?", "", "That is all", "Unheard")
    assert (heard[0], "did not hear" in heard[1], heard[2:], ending) == (
        "We have 17 mugs.",
        True,
        ["Goodbye."],
        "hung up",
    )
    assert [text for _, text in said_in(provider.requests[1])] == [
        "Mugs?",
        "We have **17** mugs.",
        "That is all",
    ]


def test_three_silences_end_a_call(customers):
    assert customers.call(customers.plan("phone"), "", "", "", "Unheard")[1] == "hung up"


def test_the_agent_can_transfer(customers, provider):
    provider.will(call("ask_for_a_person"), say("Putting you through."))
    plan = customers.plan("phone", transfer_queue=QUEUE)
    assert customers.call(plan, "A human!") == (["Putting you through."], f"transferred to {QUEUE}")


@pytest.mark.parametrize(("queue", "ending"), [(None, "hung up"), (QUEUE, f"transferred to {QUEUE}")])
def test_a_slow_model_does_not_leave_the_caller_in_silence(customers, provider, monkeypatch, queue, ending):
    monkeypatch.setattr(limits, "PHONE_SECONDS", 1)
    provider.will(held(say("Too slow")))
    heard, ended = customers.call(customers.plan("phone", transfer_queue=queue), "Hello")
    assert (len(heard), ended, customers.reasons()) == (1, ending, ["run_failed"])


def test_caller_id_proves_nothing(api, customers, provider, http_tool):
    api.create("contacts", phone="+1 202 555 0142", email="buyer@example.com")
    plan = customers.plan(
        "phone", api.agent(http_tool(bind={"e": "contact.email"}), {"type": "web_search"}), armed=True
    )
    provider.always = lambda _: say("Hi")
    customers.call(plan, "First call"), customers.call(plan, "Second call")
    assert said_in(provider.requests[1]) == [("user", "Second call")]
    assert (api.all("runs")[0]["withheld"][0]["reason"], len(api.all("contacts"))) == ("unproven_sender", 1)


def test_a_number_that_the_admin_takes_away_is_not_answered(api, admin, customers):
    plan = customers.plan("phone")
    ok(admin.patch(f"/v1/projects/{api.project}", json={"phone_numbers": []}))
    assert customers.call(plan, "Hello") == (["Sorry, this number is not in service."], "hung up")


def test_toolroll_call_walks_the_real_flow_through_the_real_handler(tmp_path, provider, provider_settings):
    provider.will(say("We open at nine."))
    with DevServer(tmp_path / "data", **provider_settings) as dev:
        dev.api.create("plans", channel="phone", agent=dev.api.agent(), active=True, number="+12025550100")
        shown = subprocess.check_output(
            [TOOLROLL, "call", "--data", dev.data], input="When do you open?\n", text=True
        )
    assert "We open at nine." in shown
