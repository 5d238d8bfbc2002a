import socket

import pytest

from tests.rig.provider import Step, refuse, said_in, say
from toolroll.domain.catalog import catalog
from toolroll.storage import parameters

FAULTS = {
    "down": (refuse(503, "server_error"), "provider_unavailable", 3),
    "rate-limited": (refuse(429, "rate_limit_exceeded"), "provider_rate_limited", 3),
    "asks for a long wait": (refuse(429, "rate_limit_exceeded", retry_after=600), "provider_rate_limited", 1),
    "out of quota": (refuse(429, "insufficient_quota"), "provider_quota", 1),
    "wrong key": (refuse(401, "invalid_api_key", "Incorrect key sk-scr***"), "provider_key_refused", 1),
    "unknown model": (refuse(404, "model_not_found"), "provider_error", 1),
    "too long": (refuse(400, "context_length_exceeded"), "context_too_long", 1),
    "drops the connection": (say("Half", ending="cut"), "provider_interrupted", 1),
    "no terminal event": (say("Half", ending=None), "provider_interrupted", 1),
    "error event": (
        say("Half", ending="error", response={"code": "insufficient_quota"}),
        "provider_quota",
        1,
    ),
    "failed": (say("Half", ending="failed", response={"error": {"message": "Oops"}}), "provider_error", 1),
    "incomplete": (
        say("Half", ending="incomplete", response={"incomplete_details": {"reason": "max_output_tokens"}}),
        "output_limit",
        1,
    ),
    "says nothing": (Step(), "empty_answer", 1),
    "is not a stream": (Step(refusal=(200, "<html>", {})), "provider_error", 1),
}


@pytest.mark.parametrize(("step", "code", "calls"), FAULTS.values(), ids=FAULTS)
def test_a_failed_run_says_why_and_the_chat_goes_on(api, provider, step, code, calls):
    provider.always = lambda _: step
    last = api.events("First")[-1]
    run = last["run"]
    assert (last["type"], run["status"], run["error"]["code"]) == ("failed", "failed", code)
    assert run["output"] == ("Half" if step.items else "")
    assert "sk-" not in run["error"]["message"]
    assert len(provider.requests) == len(api.all("usage")) == calls
    assert api.said(run["chat"]) == [("user", "First")]

    provider.will(say("Back."))
    assert api.run("Second", chat=run["chat"])["output"] == "Back."
    assert said_in(provider.requests[-1]) == [("user", "First"), ("user", "Second")]


def test_a_passing_refusal_is_retried_and_costs_nothing(api, provider):
    provider.will(refuse(429, "rate_limit_exceeded"), say("Hi"))
    assert api.run()["status"] == "completed"
    assert [row["cost_usd"] for row in api.all("usage")] == ["0.000013", "0"]


def test_a_provider_that_cannot_be_reached_fails_the_run(api, configure):
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        configure(OPENAI_BASE_URL=f"http://127.0.0.1:{unheard.getsockname()[1]}/v1")
        run = api.run()
    assert (run["error"]["code"], run["usage"]["cost_usd"]) == ("provider_unavailable", "0")


def test_a_deployment_reads_the_providers_key_from_the_parameter_store(api, provider, configure):
    parameters.set_once("openai-api-key", "sk-scripted")
    configure(OPENAI_API_KEY="")
    provider.will(say("Hi"))
    assert api.run()["status"] == "completed"


@pytest.mark.parametrize(
    ("environment", "hosted"),
    [
        ({}, True),
        ({"OPENAI_BASE_URL": "https://eu.api.openai.com/v1"}, True),
        ({"OPENAI_BASE_URL": "http://127.0.0.1:11434/v1"}, False),
        ({"OPENAI_BASE_URL": "http://127.0.0.1:11434/v1", "TOOLROLL_HOSTED_TOOLS": "true"}, True),
        ({"TOOLROLL_HOSTED_TOOLS": "false"}, False),
    ],
)
def test_only_openai_is_assumed_to_run_hosted_tools(configure, environment, hosted):
    configure(**{"OPENAI_BASE_URL": "", "TOOLROLL_HOSTED_TOOLS": ""} | environment)
    assert catalog().hosts_tools("gpt-1") is hosted
