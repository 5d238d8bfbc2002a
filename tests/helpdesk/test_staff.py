"""What staff do with a chat, and what they may not."""

import pytest

from tests.rig.client import eventually, ok, refused
from tests.rig.provider import call, held, names_of, refuse, said_in, say
from toolroll.storage import mailer


def answers(customers):
    return [
        (mail["Subject"], mail.get_content().strip())
        for mail in customers.outbox()
        if mail["To"] == "buyer@example.com"
    ]


@pytest.fixture
def drafts(customers, provider):
    provider.always = lambda request: say(f"About {said_in(request)[-1][1].split()[-1]}")
    return customers.plan("email", mode="draft", acknowledge=False)


@pytest.mark.parametrize("case", ["virus", "bad address", "deleted plan", "thanks"])
def test_any_chat_can_be_closed_without_writing_to_it(api, customers, desk, drafts, case):
    if case == "bad address":
        customers.form(customers.plan("form"), email="no-reply@example.com")
    else:
        customers.mail(drafts, customers.letter("Thanks, bye"), virus="FAIL" if case == "virus" else "PASS")
    if case == "deleted plan":
        ok(api.delete(f"/v1/plans/{drafts['id']}"))
    [chat] = desk.ids(attention=True)
    desk.set(chat, status="closed")
    assert (desk.ids(attention=True), desk.entry(chat)["draft"], customers.outbox()) == ([], None, [])
    desk.set(chat, status="open")
    assert desk.ids(attention=True) == [chat]


def test_an_out_of_office_does_not_reopen_a_chat_and_a_customer_does(customers, desk, drafts):
    customers.mail(drafts)
    ok(desk.post(chat := desk.only()["id"], text="Done.")), desk.set(chat, status="closed")
    thread = {"References": customers.outbox()[0]["References"]}
    customers.mail(drafts, customers.letter("Away", Auto_Submitted="auto-replied", **thread))
    assert desk.only()["status"] == "closed"
    customers.mail(drafts, customers.letter("One more thing", **thread))
    assert (desk.api.read(f"chats/{chat}")["status"], desk.ids(attention=True)) == ("open", [chat])


def test_two_subjects_are_two_chats_and_each_is_answered_in_its_thread(customers, desk, drafts):
    for subject, text in [("Mug", "mugs"), ("Invoice", "invoices"), ("RE: [EXTERNAL] Fwd:  mug", "handles")]:
        customers.mail(drafts, customers.letter(text, Subject=subject))
    entries = desk.api.all("inbox")
    assert [entry["name"] for entry in entries] == ["Mug", "Invoice"]
    assert len({entry["contact"] for entry in entries}) == 1
    for entry in entries:
        ok(desk.post(entry["id"], draft=entry["draft"]))
    assert answers(customers) == [
        ("Re: [EXTERNAL] Fwd: mug", "About handles"),
        ("Re: Invoice", "About invoices"),
    ]


@pytest.mark.parametrize("text", ["", " \n"])
def test_an_emptied_draft_is_refused(customers, desk, drafts, text):
    customers.mail(drafts)
    problem = refused(desk.post(desk.only()["id"], draft=desk.only()["draft"], text=text), 422, "text")
    assert (problem["code"], customers.outbox()) == ("no_message", [])


def test_a_draft_leaves_in_its_own_thread_and_does_not_clear_a_newer_mail(api, customers, desk, drafts):
    customers.mail(drafts, first := customers.letter("mugs"))
    api.change("plans", drafts["id"], max_per_chat=1)
    customers.mail(drafts, customers.letter("And my invoice?"))
    ok(desk.post(desk.only()["id"], draft=desk.only()["draft"]))
    assert (customers.outbox()[0]["In-Reply-To"], desk.only()["attention"]) == (
        first["Message-ID"],
        "chat_cap",
    )


def test_mail_that_was_taken_for_spam_can_be_answered(customers, desk, drafts):
    customers.mail(drafts, spam="FAIL")
    ok(desk.post(desk.only()["id"], text="Sorry for the wait."))
    assert answers(customers) == [("Re: My order", "Sorry for the wait.")]


def test_a_failed_delivery_says_why_and_is_sent_once_when_two_people_retry(
    customers, desk, colleague, drafts, monkeypatch
):
    def refuse_it(*_):
        raise mailer.NotSent("The address is not verified.", passing=False)

    customers.mail(drafts)
    with monkeypatch.context() as broken:
        broken.setattr(mailer, "send", refuse_it)
        position = ok(desk.post(chat := desk.only()["id"], text="Here."))["position"]
    assert (desk.messages(chat)[-1]["delivery_error"], desk.only()["attention"]) == (
        "refused",
        "delivery_failed",
    )
    ok(desk.api.post(path := f"/v1/chats/{chat}/messages/{position}/retry")), customers.settle()
    assert refused(colleague.api.post(path), 409)["code"] == "not_undelivered"
    assert (answers(customers), desk.only()["attention"]) == ([("Re: My order", "Here.")], None)
    assert [desk.messages(chat)[-1][field] for field in ("delivery", "delivery_error")] == ["sent", None]


def test_nobody_answers_or_closes_over_words_that_they_have_not_read(customers, desk, colleague, drafts):
    customers.mail(drafts)
    seen = desk.messages(chat := desk.only()["id"])[-1]["position"]
    ok(colleague.post(chat, text="I am on it.", note=True))
    ok(colleague.post(chat, text="Refunded.", seen=seen))
    assert refused(desk.post(chat, text="No refund.", seen=seen), 409)["code"] == "newer_messages"
    refused(
        desk.api.patch(f"/v1/chats/{chat}", params={"seen": seen}, json={"status": "closed"}), 409, "seen"
    )
    assert answers(customers) == [("Re: My order", "Refunded.")]


def test_a_note_reaches_no_customer_model_or_other_project(api, customers, desk, new_project, provider):
    provider.always = lambda _: say("Hi")
    plan, friend = customers.plan("widget"), new_project()
    visitor = customers.widget(plan)[0]["visitor"]
    note = ok(desk.post(chat := desk.only()["id"], text="Known fraudster", note=True))
    (
        customers.widget(plan, "Again", visitor=visitor),
        desk.ask_for_draft(chat),
        api.share("chats", chat, friend),
    )
    provider.will(call("list_messages", {"chat": chat}), call("list_inbox", {"q": "known"}))
    api.run(chat=api.create("chats", assistant=True)["id"])
    heard = [
        provider.requests,
        customers.public("GET", plan, params={"visitor": visitor}).text,
        friend.said(chat),
    ]
    assert all("Again" in str(each) and "fraudster" not in str(each) for each in heard)
    assert (note in desk.messages(chat), desk.entry(chat)["auto_reply"]) == (True, True)


def test_a_draft_has_acted_only_if_a_call_may_have_changed_something(
    api, customers, desk, provider, http_tool
):
    stock = {"type": "table", "name": "stock", "file": api.upload("stock.csv", "item,left\nMug,4")}
    plan = customers.plan("chat", api.agent(stock, http_tool()), mode="draft", armed=True)
    for tool, arguments in [("stock", {"sql": "SELECT * FROM stock"}), ("order", {"id": "7"})]:
        provider.will(call(tool, arguments), say("Done."))
        draft = desk.messages(customers.chat(plan, contact=tool))[-1]
        assert ([each["tool"] for each in draft["tool_calls"]], draft["acted"]) == ([tool], tool == "order")


def test_a_draft_lists_what_its_run_did_and_one_that_staff_ask_for_can_do_nothing(
    api, customers, desk, provider, shop, http_tool
):
    shop.on("/orders/7", "Refunded")
    provider.will(call("order", {"id": "7"}), say("It is refunded."), say("Shorter."))
    chat = customers.chat(
        customers.plan("chat", api.agent(http_tool(method="POST")), mode="draft", armed=True), "Refund 7"
    )
    [made] = desk.messages(chat)[-1]["tool_calls"]
    assert (made["tool"], "Refunded" in made["output"]) == ("order", True)
    entry, (*_, earlier, draft) = desk.ask_for_draft(chat), desk.messages(chat)
    assert (earlier["delivery"], draft["text"], entry["draft"]) == ("discarded", "Shorter.", draft["id"])
    assert (names_of(provider.requests[-1]), "Refund 7" in said_in(provider.requests[-1])[-1][1]) == (
        [],
        True,
    )


def test_a_draft_that_cannot_be_written_says_why_and_a_reply_stops_one(customers, desk, provider):
    chat = customers.chat(customers.plan("chat", active=False))
    provider.will(refuse(400, "invalid_request_error"), held(say("Too late.")))
    assert desk.ask_for_draft(chat)["drafting_error"] == "provider_error"
    for _ in range(2):
        assert ok(desk.api.post(f"/v1/chats/{chat}/drafts"))["drafting"]
    eventually(lambda: len(provider.requests) == 2)
    ok(desk.post(chat, text="Myself, then."))
    assert [desk.entry(chat)[field] for field in ("draft", "drafting", "drafting_error")] == [
        None,
        False,
        None,
    ]


def test_whoever_should_act_is_mailed_once_with_a_link(api, customers, desk, colleague, drafts, stack):
    def notices():
        return [
            (mail["To"], mail["Subject"]) for mail in customers.outbox() if mail["To"] != "buyer@example.com"
        ]

    ok(api.patch("/v1/project", json={"notify": "team@shop.example"}))
    customers.mail(drafts), customers.mail(drafts, customers.letter("Hello again"))
    chat, waiting = desk.only()["id"], "A customer is waiting for a person"
    assert f"{stack.url}/console#/inbox/{chat}" in customers.outbox()[0].get_content()
    desk.set(chat, assignee="ana"), desk.set(chat, assignee="ben"), desk.set(chat, assignee="ben")
    ok(colleague.post(chat, text="Done.")), customers.mail(drafts, customers.letter("Not yet"))
    expected = [
        ("team@shop.example", waiting),
        ("ben@shop.example", "A chat was assigned to you"),
        ("ben@shop.example", waiting),
    ]
    assert notices() == expected

    ok(api.delete(f"/v1/keys/{next(key['id'] for key in api.all('keys') if key['user'] == 'ben')}"))
    ok(api.patch("/v1/project", json={"language": "es"}))
    ok(desk.post(chat, text="Now.")), customers.mail(drafts, customers.letter("Still not"))
    assert notices() == [*expected, ("team@shop.example", "Un cliente espera a una persona")]


def test_only_a_customers_chat_is_assigned_and_only_to_the_team(api, customers, desk, drafts):
    customers.mail(drafts)
    refused(desk.api.patch(f"/v1/chats/{desk.only()['id']}", json={"assignee": "zoe"}), 422, "assignee")
    refused(api.post("/v1/chats", json={"status": "closed"}), 422, "status")
    assert desk.api.all("team") == [{"user": "ana", "is_mailed": True}, {"user": "owner", "is_mailed": False}]


def test_staff_work_the_inbox_and_contacts_and_nothing_else(api, customers, desk, drafts):
    mail = customers.letter()
    mail.add_attachment(b"scan", "application", "pdf", filename="scan.pdf")
    customers.mail(drafts, mail)
    entry, private, own = desk.only(), api.upload("salaries.csv", "a,b"), api.run("Secret plans")
    assert desk.api.download(desk.messages(entry["id"])[0]["files"][0]).content == b"scan"
    assert [chat["id"] for chat in desk.api.all("chats")] == [entry["id"]]
    desk.api.change("contacts", entry["contact"], notes="Likes mugs.")
    for method, path, body in [
        ("GET", f"files/{private}", None),
        ("GET", f"chats/{own['chat']}/messages", None),
        ("GET", f"runs/{own['id']}", None),
        ("PATCH", f"chats/{own['chat']}", {"status": "closed"}),
        ("PATCH", f"chats/{entry['id']}", {"agent": drafts["agent"]}),
        ("POST", f"chats/{own['chat']}/messages", {"text": "Hi"}),
        ("DELETE", f"contacts/{entry['contact']}?erase=true", None),
    ]:
        refused(desk.api.request(method, f"/v1/{path}", json=body), 403)


def test_a_projects_settings_are_its_owners(api, new_key):
    ok(api.patch("/v1/project", json={"timezone": "Europe/Madrid", "notify": "A@shop.example"}))
    ok(api.patch("/v1/project", json={"language": "es", "notify": None}))
    assert [api.read("project")[field] for field in ("timezone", "language", "notify")] == [
        "Europe/Madrid",
        "es",
        None,
    ]
    for zone in ("Madrid", "../../etc/passwd", "Europe", ""):
        refused(api.patch("/v1/project", json={"timezone": zone}), 422, "timezone")
    refused(api.patch("/v1/project", json={"monthly_budget_usd": 999}), 422, "monthly_budget_usd")
    refused(new_key().patch("/v1/project", json={}), 403)
