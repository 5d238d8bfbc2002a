import subprocess

import pytest

from tests.rig.client import ok
from tests.rig.dev_server import TOOLROLL, DevServer
from tests.rig.provider import call, held, refuse, said_in, say
from toolroll.channels import lex
from toolroll.domain import limits, wording
from toolroll.domain.problems import Problem
from toolroll.helpdesk import inline, intake
from toolroll.local.contact_flow import walk

QUEUE = "arn:aws:connect:us-east-1:123456789012:instance/i/queue/q"
BOSS = "boss@shop.example"


def dial(api, plan, *lines, caller="+12025550142", before=lambda event: None):
    """All that is said, from the greeting on, how the call ended, and the locales that Lex was in."""
    said, script, locales = [], iter(lines), set()

    def function(event):
        before(event)
        if not lex.is_lookup(event):
            locales.add(event["bot"]["localeId"])
        return ok(api.post("/_local/phone", json=event))

    ending = walk(plan["number"], caller, function, said.append, lambda: next(script, None))
    return said, ending, locales


def spanish(*keys):
    return [wording.say("es", key) for key in keys]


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


def test_a_whole_call_in_spanish(api, customers, provider):
    provider.will(say("Abrimos a las **nueve**."), call("end_call"), say("¡Hasta mañana!"))
    assert dial(api, customers.plan("phone", language="es"), "¿Cuándo abren?", "", "Nada más") == (
        [
            "Hola, estás hablando con un asistente de inteligencia artificial. ¿En qué puedo ayudarte?",
            "Abrimos a las nueve.",
            "Perdona, no escuché nada. ¿En qué puedo ayudarte?",
            "¡Hasta mañana!",
        ],
        "hung up",
        {"es_US"},
    )
    assert said_in(provider.requests[0]) == [("user", "¿Cuándo abren?")]


@pytest.mark.parametrize(("of_plan", "spoken"), [(None, "es"), ("en", "en")])
def test_a_call_is_in_the_plans_language_or_else_the_projects(api, customers, of_plan, spoken):
    ok(api.patch("/v1/project", json={"language": "es"}))
    keys = ["greeting", "silence", "silence", "last_silence"]
    assert dial(api, customers.plan("phone", language=of_plan), "", "", "") == (
        [wording.say(spoken, f"phone.{key}") for key in keys],
        "hung up",
        {f"{spoken}_US"},
    )


def test_after_a_failed_lookup_the_english_voice_is_given_only_english(api, customers):
    plan = customers.plan("phone", language="es", active=False)
    said, _, locales = dial(api, plan, "", "Hello", before=lambda event: lex.is_lookup(event) and 1 / 0)
    keys = ["phone.greeting", "phone.silence", "fallback"]
    assert (said, locales) == ([wording.say("en", key) for key in keys], {"en_US"})


@pytest.mark.parametrize(
    ("queue", "words", "ending"),
    [(None, "fallback", "hung up"), (QUEUE, "phone.transfer", f"transferred to {QUEUE}")],
)
@pytest.mark.parametrize("why", ["inactive", "cap", "failed run", "not stored"])
def test_an_unanswered_caller_is_told_what_then_happens(
    api, customers, provider, monkeypatch, why, queue, words, ending
):
    def refuse_to_store(*_):
        raise Problem(503, "Storage is busy.", "Try again.")

    provider.always = lambda _: refuse(400, "invalid_request_error")
    if why == "not stored":
        monkeypatch.setattr(intake, "receive", refuse_to_store)
    fields = {"inactive": {"active": False}, "cap": {"max_per_chat": 0}}.get(why, {})
    plan = customers.plan("phone", language="es", transfer_queue=queue, **fields)
    assert dial(api, plan, "Hola")[:2] == (spanish("phone.greeting", words), ending)


def test_a_plans_own_fallback_is_spoken_as_written(customers):
    plan = customers.plan("phone", language="es", active=False, fallback_text="Cerramos en agosto.")
    assert customers.call(plan, "Hola") == (["Cerramos en agosto."], "hung up")


@pytest.mark.parametrize(
    ("caller", "words"),
    [("+12025550142", "phone.message_left"), ("anonymous", "phone.message_left_no_number")],
)
def test_a_hand_over_without_a_queue_promises_nobody_on_the_line(api, customers, provider, caller, words):
    provider.will(call("ask_for_a_person"), say("Te comunico con una persona."))
    plan = customers.plan("phone", language="es", escalate_to=BOSS)
    said, ending, _ = dial(api, plan, "Quiero un reembolso", caller=caller)
    assert (said, ending) == (spanish("phone.greeting", words), "hung up")
    [notice] = customers.outbox()
    assert (notice["To"], "Quiero un reembolso" in notice.get_content()) == (BOSS, True)
    assert (caller in notice.get_content()) == (words == "phone.message_left")


def test_a_caller_whose_chat_is_taken_over_is_told_that_the_team_has_their_message(api, customers, provider):
    def take_over(event):
        if event.get("inputTranscript") == "Otra cosa":
            api.change("chats", api.all("chats")[0]["id"], auto_reply=False)

    provider.will(say("Dime."))
    said, ending, _ = dial(api, customers.plan("phone", language="es"), "Hola", "Otra cosa", before=take_over)
    assert (said[1:], ending) == (["Dime.", *spanish("phone.message_left")], "hung up")
    assert len(api.all("inbox", attention=True)) == 1


def test_the_flow_apologises_in_the_calls_language(customers, monkeypatch):
    monkeypatch.setattr(limits, "LEASE_SECONDS", 1)
    monkeypatch.setattr(inline, "answer_now", lambda *_: 1 / 0)
    assert customers.call(customers.plan("phone", language="es"), "Hola") == (
        spanish("phone.apology"),
        "hung up",
    )
    assert customers.reasons() == ["timed_out"]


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
    provider.will(say("Abrimos a las nueve."))
    with DevServer(tmp_path / "data", **provider_settings) as dev:
        dev.api.create(
            "plans", channel="phone", agent=dev.api.agent(), active=True, number="+12025550100", language="es"
        )
        shown = subprocess.check_output(
            [TOOLROLL, "call", "--data", dev.data], input="¿Cuándo abren?\n", text=True
        )
    assert "inteligencia artificial" in shown
    assert "Abrimos a las nueve." in shown
