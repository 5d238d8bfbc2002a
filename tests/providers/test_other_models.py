"""What vLLM, Ollama and models outside the catalog do differently."""

import pytest

from tests.rig.provider import Step, call, function_call, said_in, say
from toolroll.domain import limits
from toolroll.domain.catalog import catalog

VLLM_OVERFLOWS = [
    {"error": {"message": "The engine prompt length 9000 exceeds the max_model_len 8192.", "code": 400}},
    {"object": "error", "message": "This model's maximum context length is 8192 tokens.", "code": 400},
    {"error": "the input length exceeds the context length"},
]


@pytest.fixture(autouse=True)
def local_server(configure):
    configure(TOOLROLL_TEXT_MODEL="llama3", TOOLROLL_HOSTED_TOOLS="false")


@pytest.mark.parametrize(
    "how",
    [
        {"response": {"status": "incomplete", "incomplete_details": {"reason": "max_output_tokens"}}},
        {"response": {"status": "incomplete"}},
        {"response": {"status": "completed"}, "usage": (100, limits.OUTPUT_TOKENS)},
    ],
)
def test_a_cut_off_answer_that_is_called_completed_is_at_the_output_limit(api, provider, how):
    provider.will(say("Half", **how))
    run = api.run()
    assert (run["error"]["code"], api.said(run["chat"])) == ("output_limit", [("user", "Hello")])


@pytest.mark.parametrize("body", VLLM_OVERFLOWS)
def test_an_overflow_that_has_no_code_is_known_by_its_words(api, provider, body):
    provider.will(Step(refusal=(400, body, {})))
    assert api.run()["error"]["code"] == "context_too_long"


def test_an_answer_to_a_prompt_that_the_server_cut_does_not_pass(api, provider):
    question = "Please read this line too. " * 700
    provider.will(say("Made up", usage=(2050, 5)), say("Read", usage=(4200, 5)), say("Yes", usage=(2050, 5)))
    assert "OLLAMA_CONTEXT_LENGTH" in api.run(question)["error"]["message"]
    whole = api.run(question)
    assert whole["status"] == "completed"
    assert api.run("Only earlier turns are dropped", chat=whole["chat"])["status"] == "completed"


@pytest.mark.parametrize(
    ("model", "reasons"),
    [
        ("gpt-4.1", False),
        ("llama3", False),
        ("gpt-5.3-chat-latest", False),
        ("gpt-6.1-sol", True),
        ("o3", True),
    ],
)
def test_only_a_model_that_reasons_is_asked_for_its_reasoning_and_told_phases(
    api, provider, configure, model, reasons
):
    configure(TOOLROLL_TEXT_MODEL=model)
    provider.will(say("Hi"), say("Yes"))
    api.run(chat=api.run()["chat"])
    request = provider.requests[1]
    assert request.get("include") == (["reasoning.encrypted_content"] if reasons else None)
    assert [item.get("phase") for item in request["input"]] == [
        None,
        "final_answer" if reasons else None,
        None,
    ]


def test_every_text_model_of_the_catalog_reasons():
    texts = [model for model in catalog().models if model.kind == "text"]
    assert all(
        catalog().reasons(m, id) for m in texts for id in (m.provider_id, m.successor or m.provider_id)
    )


def test_a_model_that_reasons_unknown_to_the_catalog_can_still_use_tools(api, provider, configure, http_tool):
    agent = api.agent(http_tool())
    configure(TOOLROLL_TEXT_MODEL="my-deployment")
    bare = {"type": "reasoning", "id": "rs_1", "summary": []}
    provider.will(Step([bare, function_call("order", {"id": "7"})]), call("order", {"id": "8"}), say("Both."))
    assert api.run(agents=[agent])["output"] == "Both."
    assert said_in(provider.requests[1])[1] == ("function_call", "order")
