import json
from typing import get_args

import pytest
from click.testing import CliRunner

from tests.rig.loopback import Shop
from toolroll.channels.lex import heard, is_lookup, reply
from toolroll.cli.call import call
from toolroll.domain.wording import Language, language_in, say
from toolroll.local import template
from toolroll.local.contact_flow import definition, walk

DIALLED, CALLER = "+12025550100", "+12025550123"


def hold(hook, *lines, lookup=lambda: {"language": "en"}):
    """How the call ended, and what was said after the greeting."""
    said, script = [], iter(lines)

    def function(event):
        return lookup() if is_lookup(event) else hook(event)

    ending = walk(DIALLED, CALLER, function, said.append, lambda: next(script, None))
    assert said[0] == say("en", "phone.greeting")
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


def test_every_language_is_built_published_and_hooked_in_the_flows_own_voice():
    actions, alias = definition()["Actions"], template.properties("PhoneBotAlias")
    version = template.properties(alias["BotVersion"]["Fn::GetAtt"].partition(".")[0])
    built = template.properties("PhoneBot")["BotLocales"]

    def set_by_the_flow(parameter):
        return {action["Parameters"].get(parameter) for action in actions} - {None}

    locales = {code.replace("-", "_") for code in {"en-US", *set_by_the_flow("LanguageCode")}}
    assert {language_in(locale) for locale in locales} == set(get_args(Language))
    for listed in (built, version["BotVersionLocaleSpecification"], alias["BotAliasLocaleSettings"]):
        assert {each["LocaleId"] for each in listed} == locales
    assert {each["VoiceSettings"]["VoiceId"] for each in built} == set_by_the_flow("TextToSpeechVoice")


@pytest.mark.parametrize(
    "lookup",
    [lambda: 1 / 0, dict, lambda: {"language": "fr"}, lambda: {"language": "es", "greeting": {}}],
    ids=["raises", "empty", "unknown", "nested"],
)
def test_a_call_whose_lookup_fails_goes_on_in_english(lookup):
    def hook(event):
        return reply(event, event["bot"]["localeId"], "hang_up")

    assert hold(hook, "hi", lookup=lookup) == ("hung up", ["en_US."])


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
    ("hook", "words"),
    [
        (lambda _: 1 / 0, "phone.apology"),
        (lambda _: {}, "phone.apology"),
        (lambda event: reply(event, "", "transfer"), "phone.not_transferred"),
    ],
    ids=["raises", "malformed", "no queue"],
)
def test_a_failure_apologises_and_hangs_up(hook, words):
    assert hold(hook, "hi", "unheard") == ("hung up", [say("en", words)])


@pytest.fixture
def server(tmp_path):
    with Shop() as server:
        (tmp_path / "credentials.json").write_text(json.dumps({"url": server.url, "api_key": "key"}))
        yield server


def dial(data, *arguments):
    return CliRunner().invoke(call, [*arguments, "--data", str(data)], input="hi\n\n")


def test_the_command_dials_the_first_phone_plan(server, tmp_path):
    server.on("/v1/plans", {"items": [{"channel": "chat"}, {"channel": "phone", "number": DIALLED}]})

    def function(request, to):
        event = request.json()
        to.reply({"language": "en"} if is_lookup(event) else reply(event, "Yes?", "listen"))

    server.on("/_local/phone", function)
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
