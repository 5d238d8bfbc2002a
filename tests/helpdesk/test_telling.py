"""A customer always hears what happens next, once, in their language."""

import string

import pytest

from tests.rig.client import ok
from tests.rig.provider import refuse, say
from toolroll.domain.wording import TEXTS

PERSON, FALLBACK = TEXTS["person"], TEXTS["fallback"]
PAGE = {"Accept": "text/html"}
BOSS = "boss@shop.example"


def notices(customers):
    return [message["text"] for message in customers.messages() if message["notice"]]


def test_each_text_has_the_same_blanks_in_both_languages():
    for key, texts in TEXTS.items():
        english, spanish = (
            {name for _, name, _, _ in string.Formatter().parse(text) if name} for text in texts
        )
        assert (english, texts[0] != texts[1]) == (spanish, True), key


@pytest.mark.parametrize("channel", ["chat", "email", "widget"])
def test_in_draft_mode_they_hear_once_that_a_person_will_reply(customers, provider, channel):
    provider.always, plan, visitor = lambda _: say("Drafted."), customers.plan(channel, mode="draft"), None
    for text in ("Hello", "Hello?"):
        if channel == "widget":
            ended = customers.widget(plan, text, visitor=visitor)[-1]
            assert (ended["text"], ended["notice"]) == (PERSON[0], True)
            visitor = ended["visitor"]
        else:
            customers.chat(plan, text) if channel == "chat" else customers.mail(plan, customers.letter(text))
    assert notices(customers) == [PERSON[0]]
    sent = [(mail.get_content().strip(), mail["Auto-Submitted"]) for mail in customers.outbox()]
    assert sent == [(PERSON[0], "auto-replied")] * (channel == "email")
    assert PERSON[0] not in str(provider.requests)


def test_a_visitor_is_told_in_each_wait_of_a_takeover_and_a_correspondent_is_not(customers, desk, provider):
    provider.always = lambda _: say("Hi")
    widget, mail = customers.plan("widget"), customers.plan("email")
    visitor = customers.widget(widget)[0]["visitor"]
    customers.mail(mail)
    for _ in range(2):
        for chat in desk.ids():
            ok(desk.post(chat, text="A person here."))
        customers.widget(widget, visitor=visitor), customers.mail(mail)
    after_a_reload = ok(customers.public("GET", widget, params={"visitor": visitor}))
    assert (after_a_reload["items"][-1]["text"], after_a_reload["with_a_person"]) == (PERSON[0], True)
    assert notices(customers) == [PERSON[0]] * 2


@pytest.mark.parametrize(
    ("theirs", "plans", "projects", "spoken"),
    [
        ("es-MX", "en", "en", 1),
        ("en", "es", "es", 0),
        ("de", "es", "en", 1),
        (None, None, "es", 1),
        (None, None, "en", 0),
    ],
)
def test_the_language_is_theirs_else_the_plans_else_the_projects(
    api, customers, theirs, plans, projects, spoken
):
    ok(api.patch("/v1/project", json={"language": projects}))
    customers.chat(customers.plan("chat", language=plans, max_per_day=0), language=theirs)
    assert notices(customers) == [FALLBACK[spoken]]


def test_a_plans_own_fallback_is_sent_as_it_is(customers):
    customers.mail(
        customers.plan("email", max_per_day=0, fallback_text="Later {x}."),
        customers.letter(Content_Language="es-ES"),
    )
    assert notices(customers) == ["Later {x}."]


@pytest.mark.parametrize("case", ["cap", "address", "run"])
def test_a_form_that_is_not_answered_tells_the_customer_and_the_owner(customers, provider, case):
    provider.always = lambda _: refuse(400, "invalid_request_error")
    plan = customers.plan(
        "form", escalate_to=BOSS, redirect_to="https://shop.example/thanks", max_per_day=int(case != "cap")
    )
    fields = {
        "email": "no-reply@example.com" if case == "address" else "buyer@example.com",
        "message": "Hello",
    }
    page = customers.public("POST", plan, data=fields, headers=PAGE)
    mails = {mail["To"]: mail.get_content().strip() for mail in customers.outbox()}
    assert "Hello" in mails.pop(BOSS)
    if case == "run":
        assert (page.status_code, mails) == (303, {"buyer@example.com": FALLBACK[0]})
    else:
        assert (
            {"cap": "A person will reply", "address": "cannot write to no-reply@"}[case] in page.text,
            mails,
        ) == (True, {})


@pytest.mark.parametrize(("accepted", "spoken"), [("en-GB", 0), ("ca, es;q=0.9, en;q=0.8", 1)])
def test_a_blank_form_is_refused_in_plain_words(customers, accepted, spoken):
    blank, headers = {"name": "", "email": "", "message": " "}, PAGE | {"Accept-Language": accepted}
    page = customers.public("POST", customers.plan("form"), data=blank, headers=headers)
    said = " ".join(TEXTS[key][spoken] for key in ("form_email", "form_message", "go_back"))
    assert (page.status_code, page.text.rpartition("<p>")[2]) == (422, said)


@pytest.mark.parametrize("sent", ["Gr%F6%DFe+%80+%26%23128512%3B", "Gr%C3%B6%C3%9Fe+%E2%82%AC+%F0%9F%98%80"])
def test_a_form_reads_the_same_from_a_windows_1252_page(customers, sent):
    headers = {"Content-Type": "application/x-www-form-urlencoded"}
    ok(
        customers.public(
            "POST",
            customers.plan("form", active=False),
            content=f"email=a%40example.com&message={sent}",
            headers=headers,
        )
    )
    assert customers.messages()[0]["text"] == "Größe € 😀"
