"""A stack for each wire format, in which every function that may call a model calls one."""

import pytest

from infra import access
from tests.rig.client import ok
from tests.rig.embeddings import TITAN
from tests.rig.provider import GENERATED, call, say

EMBEDS_WITH = {"responses": "text-embedding-3-small", "chat": "text-embedding-3-large", "bedrock": TITAN}
CALLERS = {"Creation", "Indexing", "Knowledge", "Run", "Doors", "Reply", "Widget", "Phone", "Trying"}
pytestmark = pytest.mark.parametrize("wire", EMBEDS_WITH)


def test_the_provider_is_set_up_by_the_shell_alone(stack, wire):
    ssm = stack.cloud.client("ssm")
    stored = ssm.get_parameters(Names=[stack.each("Output")["ProviderKeyParameter"]])["Parameters"]
    assert stack.each("Parameter")["ProviderApi"] == wire
    assert [each["Type"] for each in stored] == ([] if wire == "bedrock" else ["SecureString"])


def test_only_a_stack_on_bedrock_may_call_it(stack, wire, lambdas, guards):
    function, model = lambdas.functions[stack.physical["RunFunction"]], "us-east-1::foundation-model/a"
    allowed = guards["BEDROCK_RUNTIME"].allows(function, "bedrock:InvokeModel", f"arn:aws:bedrock:{model}")
    assert allowed == (wire == "bedrock")


def test_each_function_that_calls_models_searches_by_meaning_or_answers(api, customers, provider, wire):
    assert {name for name, row in access.rows("functions").items() if "call a model" in row.groups} == CALLERS
    provider.meanings = {"reembolsos": "refunds"}
    base = api.base({"terms.md": "Refunds take nine days.", "hours.md": "We open at eight."})
    assert api.search(base, "reembolsos")[0]["name"] == "terms.md"
    agent = api.agent({"type": "file_search", "knowledge": [base]})
    assert api.ready(agent)["generated"] == GENERATED

    def door():
        body = {"model": agent, "messages": [{"role": "user", "content": "Refunds?"}]}
        return ok(api.post("/openai/v1/chat/completions", json=body))["choices"][0]["message"]["content"]

    def trial():
        return api.trial(agent, checks=[{"name": "Days", "input": "Refunds?", "expect": {"says": ["nine"]}}])

    turns = {
        "Run": lambda: api.run(agents=[agent])["output"] == "Nine days.",
        "Doors": lambda: door() == "Nine days.",
        "Reply": lambda: api.said(customers.chat(customers.plan("chat", agent)))[-1][1] == "Nine days.",
        "Widget": lambda: "Nine days." in str(customers.widget(customers.plan("widget", agent))),
        "Phone": lambda: customers.call(customers.plan("phone", agent), "Refunds?")[0] == "Nine days.",
        "Trying": lambda: trial()["all_passed"],
    }
    for function, is_answered in turns.items():
        provider.embedded.clear()
        provider.will(call("file_search", {"query": "reembolsos"}), say("Nine days."))
        assert is_answered(), function
        assert "nine days" in provider.said_in(provider.requests[-1])[-1][1], function
        assert provider.embedded == [["reembolsos"]], function
    assert {each.get("model") or each["modelId"] for each in provider.embedding_requests} == {
        EMBEDS_WITH[wire]
    }
