"""Each file in events/ is replayed through the function that it is named after."""

import json

import pytest

from tests.rig.provider import say
from toolroll.local import template

STATUS = {"create": 201, "access": 201, "delete": 204}
FOLDERS = {template.properties(name)["CodeUri"].rpartition("/")[2]: name for name in template.functions()}


def test_every_function_has_a_sample_event():
    assert {path.stem for path in (template.ROOT / "events").glob("*.json")} == FOLDERS.keys()


@pytest.mark.parametrize("folder", FOLDERS)
def test_a_sample_event_is_served(api, stack, provider, folder):
    provider.will(say("Hi"))
    text = (template.ROOT / "events" / f"{folder}.json").read_text()
    event = json.loads(text.replace("API_KEY", api.key).replace("AGENT_ID", api.agent()))
    [route] = [r for r in template.routes() if (r.method, r.path) == (event["httpMethod"], event["resource"])]
    assert route.function == FOLDERS[folder]
    if route.streams:  # Lambda Web Adapter turns the event back into a request.
        status = api.request(
            route.method,
            event["path"],
            headers=event["headers"] | {"Host": "localhost"},
            content=event["body"],
        ).status_code
    else:
        status = stack.lambdas.invoke(route.function, event).result()["statusCode"]
    assert status == STATUS.get(folder, 200)
