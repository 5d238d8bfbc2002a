import json

import pytest
from click.testing import CliRunner

from tests.rig.loopback import Shop
from toolroll.channels.lex import heard, reply
from toolroll.cli.call import call
from toolroll.local import template
from toolroll.local.contact_flow import definition, walk

DIALLED, CALLER = "+12025550100", "+12025550123"


def hold(hook, *lines):
    """How the call ended, and what was said after the greeting."""
    said, script = [], iter(lines)
    ending = walk(DIALLED, CALLER, hook, said.append, lambda: next(script, None))
    assert said[0].startswith("Hello")
    return ending, said[1:]


def test_the_laptop_walks_the_flow_that_is_deployed():
    assert definition() == json.loads(template.properties("PhoneFlow")["Content"]["Fn::Sub"])


def test_every_transition_leads_to_an_action_and_every_action_is_reached():
    flow = definition()
    targets = {flow["StartAction"]}
    for action in flow["Actions"]:
        transitions = action["Transitions"]
        branches = [transitions, *transitions.get("Conditions", []), *transitions.get("Errors", [])]
        targets |= {branch["NextAction"] for branch in branches if branch}
    assert sorted(targets) == sorted(action["Identifier"] for action in flow["Actions"])


def test_ssml_is_only_ever_fixed_text():
    assert not [action for action in definition()["Actions"] if "$" in action["Parameters"].get("SSML", "")]


def test_each_reply_is_spoken_once_and_turns_and_silences_are_counted():
    turns = []

    def hook(event):
        turns.append(heard(event))
        return reply(event, f"Reply {turns[-1].turn}.", "listen")

    assert hold(hook, "hi", "", "", "yes", "") == ("caller hung up", [f"Reply {n}." for n in range(1, 6)])
    assert [turn.silences for turn in turns] == [0, 1, 2, 0, 1]
    assert {(turn.call, turn.dialled, turn.caller) for turn in turns} == {(turns[0].call, DIALLED, CALLER)}


@pytest.mark.parametrize(("step", "ending"), [("hang_up", "hung up"), ("transfer", "transferred to sales")])
def test_the_last_reply_is_spoken_before_the_call_leaves(step, ending):
    assert hold(lambda event: reply(event, "Bye.", step, "sales"), "hi", "unheard") == (ending, ["Bye."])


@pytest.mark.parametrize(
    "hook",
    [lambda _: 1 / 0, lambda _: {}, lambda event: reply(event, "", "transfer")],
    ids=["raises", "malformed", "no queue"],
)
def test_a_failure_apologises_and_hangs_up(hook):
    ending, [apology] = hold(hook, "hi", "unheard")
    assert (ending, apology[:5]) == ("hung up", "Sorry")


@pytest.fixture
def server(tmp_path):
    with Shop() as server:
        (tmp_path / "credentials.json").write_text(json.dumps({"url": server.url, "api_key": "key"}))
        yield server


def dial(data, *arguments):
    return CliRunner().invoke(call, [*arguments, "--data", str(data)], input="hi\n\n")


def test_the_command_dials_the_first_phone_plan(server, tmp_path):
    server.on("/v1/plans", {"items": [{"channel": "chat"}, {"channel": "phone", "number": DIALLED}]})
    server.on("/_local/phone", lambda request, to: to.reply(reply(request.json(), "Yes?", "listen")))
    assert dial(tmp_path).stdout.endswith("Agent: Yes?\nAgent: Yes?\nCall ended: caller hung up.\n")
    last = server.received[-1]
    assert (heard(last.json()).dialled, heard(last.json()).silences) == (DIALLED, 1)
    assert last.headers["authorization"] == "Bearer key"


def test_the_command_says_why_a_call_failed(server, tmp_path):
    server.on("/v1/plans", {"items": []})
    server.on("/_local/phone", "Bad key", 401)
    assert "Cannot read a url" in dial(tmp_path / "elsewhere").stderr
    assert "No plan" in dial(tmp_path).stderr
    assert "401: Bad key" in dial(tmp_path, DIALLED).stderr
    server.shutdown()
    server.server_close()
    assert "not answering" in dial(tmp_path, DIALLED).stderr
