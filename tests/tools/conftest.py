import pytest

from tests.rig.provider import call, said_in, say


@pytest.fixture
def use(api, provider):
    """Have an agent's model call a tool through POST /v1/runs. Returns what the model was then told."""

    def use(entry, arguments=None, name=None):
        agent = entry if isinstance(entry, str) else api.agent(entry)
        provider.will(call(name or entry["name"], arguments), say("Done."))
        run = api.run(agents=[agent])
        told = said_in(provider.requests[-1])[-1][1]
        assert (run["status"], [each["output"] for each in run["tool_calls"]]) == ("completed", [told])
        return told

    return use
