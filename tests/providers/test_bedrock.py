import pytest

from tests.rig.bedrock import ScriptedBedrock, names_of, said_in
from tests.rig.provider import call, say


@pytest.fixture
def bedrock(stack, configure):
    with ScriptedBedrock() as bedrock:
        configure(**bedrock.settings)
        yield bedrock
        violations = bedrock.violations
        bedrock.reset()
    assert not violations


def test_an_agent_calls_its_tool_and_answers(bedrock, api, http_tool, shop):
    agent = api.agent(http_tool())
    assert api.read(f"agents/{agent}")["generated"]["description"] == "Answers things."
    bedrock.will(call("order", {"id": "7"}), say("It has shipped."))
    assert api.run("Order 7?", agents=[agent])["output"] == "It has shipped."
    assert names_of(bedrock.requests[1]) == ["order"]
    assert [kind for kind, _ in said_in(bedrock.requests[1])] == [
        "user",
        "function_call",
        "function_call_output",
    ]
    assert api.download(api.upload("a.txt", "Kept")).text == "Kept"
