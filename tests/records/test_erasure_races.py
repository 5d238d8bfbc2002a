"""An erasure and a reader of the same customer, each stopped at its worst moment while the other goes on."""

from types import SimpleNamespace

import pytest

from tests.records.test_erasure import files_with
from tests.rig.client import eventually, ok, refused, until
from tests.rig.provider import call, held, say
from toolroll.domain.base import new_id
from toolroll.local.presigned import Presigned
from toolroll.records import erasure, references
from toolroll.storage import runs, table, traces, trials
from toolroll.trials import batches, items


@pytest.fixture
def words():
    return new_id("private")


@pytest.fixture
def chat(api, provider, customers, words):
    provider.will(say("Noted."))
    return api.change("chats", customers.chat(customers.plan("chat"), words), name=words)


@pytest.fixture
def erase(api, chat):
    return lambda: ok(api.delete(f"/v1/contacts/{chat['contact']}?erase=true"), 204)


@pytest.fixture
def before(monkeypatch):
    """Do something else just before a function is next called."""

    def arrange(module, name, meanwhile):
        real = getattr(module, name)

        def late(*arguments, **options):
            monkeypatch.setattr(module, name, real)
            meanwhile()
            return real(*arguments, **options)

        monkeypatch.setattr(module, name, late)

    return arrange


@pytest.fixture
def assistant(api):
    return api.create("chats", assistant=True)["id"]


def test_the_assistant_is_not_told_what_was_erased_just_after_it_was_read(
    api, provider, stack, chat, words, erase, before, assistant
):
    before(erasure, "note_reader", erase)
    provider.will(call("list_messages", {"chat": chat["id"]}), say("Nothing."))
    assert "being erased" in api.run(chat=assistant)["tool_calls"][0]["output"]
    assert files_with(stack.data, words) == []


def test_an_answer_that_is_stored_in_the_middle_of_an_erasure_is_a_mark(
    api, provider, stack, chat, words, erase, before, assistant
):
    provider.will(call("list_messages", {"chat": chat["id"]}), slow := held(say(f"So {words}")))
    with api.streaming(chat=assistant) as events:
        until(events, "text_delta")
        before(
            runs, "remove_text", lambda: before(runs, "remove_text", finish)
        )  # Past the customer's own run.

        def finish():
            slow.resume.set()
            eventually(lambda: len(api.said(assistant)) == 2)

        erase()
        until(events, "completed")
    assert api.said(assistant)[1][1].startswith("[Removed")
    assert files_with(stack.data, words) == []


def test_a_turn_does_not_store_erased_words_again_before_it_writes(
    api, provider, stack, chat, words, erase, assistant
):
    provider.will(
        call("list_messages", {"chat": chat["id"]}), slow := held(call("create_profile", {"name": words}))
    )
    with api.streaming(chat=assistant) as events:
        eventually(lambda: len(provider.requests) == 3)
        erase()
        slow.resume.set()
        assert until(events, "failed")["run"]["error"]["code"] == "interrupted"
    assert files_with(stack.data, words) == []


def test_no_check_is_made_of_a_chat_that_was_erased_while_it_was_read(api, stack, chat, words, erase, before):
    before(references, "changes", erase)
    assert "being erased" in refused(api.post("/v1/checks", json={"chat": chat["id"]}), 409)["detail"]
    assert files_with(stack.data, words) == []


@pytest.mark.parametrize("moment", ["save_subject", "create"])
def test_a_trial_that_begins_during_an_erasure_keeps_nothing(api, chat, words, erase, before, moment):
    agent = api.all("runs")[0]["agent"]
    before(trials, moment, erase)
    trial = api.trial(agent, replay=1)
    assert trial["items"][0]["erased"]
    assert words not in str(trial)


def test_an_attempt_withdraws_the_trace_that_it_wrote_just_after_an_erasure(
    api, provider, stack, chat, words, erase, before
):
    provider.always = lambda _: say("Again.")
    before(traces, "put", erase)
    assert api.trial(api.all("runs")[0]["agent"], replay=1)["items"][0]["erased"]
    assert [path for path in files_with(stack.data, words) if "traces" in path] == []


class Killed(Exception):
    """Nothing is tidied up after it."""


def die():
    raise Killed


def test_erasure_finds_the_mail_and_files_of_a_message_whose_commit_never_came(api, stack, customers, words):
    plan, mail = customers.plan("email", active=False), customers.letter(words)
    mail.add_attachment(words, filename="receipt.txt")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(
            table, "commit", lambda *writes, real=table.commit: real(*writes) if len(writes) < 5 else die()
        )
        assert api.post("/_local/mail", params={"to": plan["address"]}, content=bytes(mail)).is_server_error
    with pytest.MonkeyPatch.context() as patch:  # As the next start does, but with no other test's projects.
        patch.setattr("toolroll.local.stack.projects", list)
        stack._resume(Presigned(stack.aws, stack.lambdas))
    customers.mail(plan, mail)
    ok(api.delete(f"/v1/contacts/{api.all('contacts')[0]['id']}?erase=true"), 204)
    assert files_with(stack.data, words) == []


def test_erasure_finds_the_trace_of_an_attempt_that_was_never_stored(
    api, provider, stack, chat, words, erase, monkeypatch, before
):
    provider.always = lambda _: say("Again.")
    monkeypatch.setattr(stack.drivers.machines["Trying"], "patience", 0)
    monkeypatch.setattr(batches, "bucket", SimpleNamespace(delete=list, keys_in=list))
    before(items, "counts", die)
    assert api.trial(api.all("runs")[0]["agent"], replay=1)["answered"] == 1
    erase()
    assert files_with(stack.data, words) == []
