import pytest

from tests.rig.provider import Step, call, reasoning, say

LIMITED = {"code": "rate_limit_exceeded", "message": "Please try again in 20ms."}
BROKEN = {"code": "server_error", "message": "An error occurred."}
PASSING = {
    "rate limit event": ({"ending": "error", "response": LIMITED}, "provider_rate_limited"),
    "nested rate limit": ({"ending": "error", "response": {"error": LIMITED}}, "provider_rate_limited"),
    "failed on a rate limit": ({"ending": "failed", "response": {"error": LIMITED}}, "provider_rate_limited"),
    "server error event": ({"ending": "error", "response": BROKEN}, "provider_unavailable"),
    "failed on a server error": ({"ending": "failed", "response": {"error": BROKEN}}, "provider_unavailable"),
    "status as the code": ({"ending": "error", "response": {"error": {"code": 503}}}, "provider_unavailable"),
    "dropped": ({"ending": "cut"}, "provider_interrupted"),
    "no terminal event": ({"ending": None}, "provider_interrupted"),
}
each_fault = pytest.mark.parametrize(("fault", "code"), PASSING.values(), ids=PASSING)


@each_fault
def test_a_stream_that_fails_before_it_says_anything_is_tried_again(api, provider, fault, code):
    provider.will(Step([reasoning()], **fault), say("Hi there"))
    events = api.events()
    assert "".join(event.get("text", "") for event in events) == events[-1]["run"]["output"] == "Hi there"
    assert len(api.ledger()) == 2


@each_fault
def test_once_text_has_been_emitted_the_run_fails_with_the_faults_own_code(api, provider, fault, code):
    provider.will(say("Half", **fault))
    run = api.run()
    assert (run["error"]["code"], run["output"], len(api.ledger())) == (code, "Half", 1)


def test_there_are_three_attempts_and_a_rate_limit_before_any_work_costs_nothing(api, provider):
    provider.always = lambda _: Step(ending="error", response=LIMITED)
    assert api.run()["error"]["code"] == "provider_rate_limited"
    assert [row["provider_cost_usd"] for row in api.ledger()] == ["0"] * 3


@pytest.mark.parametrize(
    ("step", "code"),
    [
        (Step(ending="error", response=LIMITED | {"message": "try again in 40.5s"}), "provider_rate_limited"),
        (
            Step(ending="incomplete", response={"incomplete_details": {"reason": "content_filter"}}),
            "provider_error",
        ),
        (
            Step([{"type": "mcp_call", "id": "m", "server_label": "crm", "name": "refund"}], ending="cut"),
            "provider_interrupted",
        ),
    ],
)
def test_a_long_wait_a_filter_and_a_hosted_tool_that_has_begun_are_not_tried_again(api, provider, step, code):
    provider.will(step)
    assert (api.run()["error"]["code"], len(provider.requests)) == (code, 1)


def test_a_write_is_made_once_whichever_stream_around_it_drops(api, provider, shop, http_tool):
    agent = api.agent(http_tool(method="POST"))
    dropped = call("order", {"id": "7"}, ending=None)
    provider.will(dropped, call("order", {"id": "7"}), Step(ending=None), say("Refunded."))
    assert (api.run(agents=[agent])["output"], len(shop.received)) == ("Refunded.", 1)


def test_a_spoken_call_is_tried_again_too(api, provider):
    provider.will(Step(ending="cut"), say("Hello."))
    assert (api.run(model="voice-2")["output"], len(api.ledger())) == ("Hello.", 2)
