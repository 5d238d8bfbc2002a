"""The first release is deployed by its own script and used. Then today's script is run over its stack."""

from contextlib import ExitStack
from decimal import Decimal
from types import SimpleNamespace

import jwt
import pytest

from tests.rehearsal import builds
from tests.rehearsal.customers import Customers, sample
from tests.rehearsal.stacks import Stack
from tests.rig.client import Api, eventually, ok, refused
from tests.rig.papers import pdf
from tests.rig.provider import KEY, call, said_in, say
from tests.upgrades.record import QUOTE, answers
from tests.upgrades.test_format_1 import holds_all_of

STOCK = "item,units\nCafé,17\nMug,3\n".encode()
LONG = "Too long for one item. " * 3000


def fill(old, provider, shop):
    api, customers = old.owner, old.customers
    old.admin.change("projects", api.project, monthly_budget_usd="50")
    api.secret("shop-token", "a-dummy-token", "127.0.0.1")
    order = {"type": "http", "name": "order", "description": "An order.", "method": "GET"}
    old.stock = api.upload("stock.csv", STOCK)
    old.support = api.agent(
        {"type": "table", "name": "stock", "file": old.stock},
        {"type": "file_search", "files": [api.upload("returns.pdf", pdf(["Refunds take 14 days."]))]},
        order | {"url": f"{shop.url}/orders/{{id}}", "secret": "shop-token"},
        name="Support",
    )
    api.change("agents", old.support, instructions="Be brief.")
    old.quotes = api.agent({"type": "plugin", "app": api.create("apps", code=QUOTE)["id"]})
    ok(api.post("/v1/marketplace", json={"agent": old.quotes}))
    ok(old.partner.post(f"/v1/marketplace/{old.quotes}/install"))
    old.partner.consent(old.quotes)
    api.share("profiles", api.create("profiles", instructions="Say sir.")["id"], old.partner)
    old.clerk = ok(api.post("/v1/keys", json={"user": "clerk", "agents": [old.support]}))["api_key"]

    provider.will(call("stock", {"sql": "SELECT units FROM stock"}), say("17 in stock."), say("Noted."))
    old.chat = api.run("Any coffee?", agents=[old.support])["chat"]
    api.run(LONG, chat=old.chat)

    provider.always = lambda _: say("Gladly.")
    old.plans = {
        each: customers.plan(each, old.support) for each in ("chat", "widget", "email", "form", "phone")
    }
    old.conversation = customers.chat(old.plans["chat"], "Is my mug on its way?")
    old.visitor = customers.widget(old.plans["widget"], "Do you ship abroad?")[0]["visitor"]
    letter = customers.letter("My parcel is late.")
    letter.add_attachment(b"scan", maintype="image", subtype="png", filename="receipt.png")
    customers.mail(old.plans["email"], letter)
    customers.form(old.plans["form"], email="other@example.com")
    # Today's flow first asks for the call's language, which the first release knows nothing of.
    call_event = sample("phone", **{"+12025550100": old.plans["phone"]["number"]})
    assert old.stack.invoke("PhoneFunction", call_event)["messages"][0]["content"] == "Gladly."
    old.ledger, old.spent = api.all("usage"), api.read("usage")["budget_used_usd"]
    old.answers = {"owner": answers(api), "partner": answers(old.partner)}


@pytest.fixture(scope="module")
def upgraded(lambdas, guards, providers, shop):
    provider, stack = providers["responses"], Stack(lambdas.cloud, lambdas, "upgraded")
    parameters = {"ProviderBaseUrl": f"{provider.url}/v1", "HostedTools": "true", "AllowHosts": shop.host}
    stack.create(parameters, {"OPENAI_API_KEY": KEY}, source=builds.RELEASED, build=builds.RELEASED_BUILD)
    with ExitStack() as clients:
        old = SimpleNamespace(stack=stack, physical=stack.physical, parameters=stack.each("Parameter"))
        old.owner, old.partner = (clients.enter_context(stack.new_project(n)) for n in ("Shop", "Partner"))
        old.admin = clients.enter_context(Api(stack.url, stack.admin_key))
        old.customers = Customers(stack, old.owner, old.admin)
        fill(old, provider, shop)
        [old.mail] = [
            mail for mail in guards["SESV2"].sent if "Gladly." in str(mail) and "buyer@" in mail["To"]
        ]

        # A message that the first release queued is still waiting when the upgrade begins.
        functions = stack.cloud.client("lambda")
        queue = {"UUID": stack.physical["ReplyFunctionQueue"]}
        functions.update_event_source_mapping(**queue, Enabled=False)
        old.waiting = old.customers.chat(old.plans["chat"], "Still there?", contact="c2", wait=False)
        stack.deploy({}, {})  # with no parameter and no key, as docs/aws.md says
        # Unlike AWS, ministack gives an API a new address when its routes change. See test_update_rules.py.
        old.owner.base_url = old.partner.base_url = old.admin.base_url = stack.url
        provider.always = lambda _: say("After the upgrade.")
        functions.update_event_source_mapping(**queue, Enabled=True)
        old.customers.settle()
        yield old


@pytest.fixture
def old(upgraded, provider):
    provider.always = lambda _: say("After the upgrade.")
    return upgraded


def test_the_stack_keeps_its_data_and_parameters(old):
    kept = ("Table", "Bucket", "Replies", "DeadReplies", "Logs")
    assert old.stack.described()["StackStatus"] == "UPDATE_COMPLETE"
    assert [old.stack.physical[name] for name in kept] == [old.physical[name] for name in kept]
    assert old.stack.each("Parameter").items() > old.parameters.items()


def test_everything_reads_as_it_did(old):
    for who, said in old.answers.items():
        for path, then in said.items():
            assert holds_all_of(getattr(old, who).read(path), then) == then, path
    assert len(old.answers["owner"]) > 50
    assert old.owner.said(old.chat)[2] == ("user", LONG)
    [scan] = old.owner.all("files", q="receipt")
    assert [old.owner.download(id).content for id in (old.stock, scan["id"])] == [STOCK, b"scan"]
    with old.owner.following(old.owner.all(f"chats/{old.chat}/messages")[0]["run"]) as events:
        assert "17 in stock." in [event.get("text") for event in events]


def test_the_message_that_waited_is_answered(old):
    assert old.owner.said(old.waiting) == [("user", "Still there?"), ("assistant", "After the upgrade.")]


def test_the_admin_key_and_a_confined_key_work_as_they_did(old):
    assert {project["name"] for project in old.admin.all("projects")} == {"Shop", "Partner"}
    with Api(old.stack.url, old.clerk) as clerk:
        assert clerk.run(agents=[old.support])["output"] == "After the upgrade."
        refused(clerk.post("/v1/runs", json={"input": "Hello", "agents": [old.quotes]}), 403)


def test_a_chat_goes_on_with_its_table_index_and_secret(old, provider, shop):
    provider.will(
        call("stock", {"sql": "SELECT units FROM stock WHERE item = 'CAFÉ'"}),
        call("file_search", {"query": "refund"}),
        call("order", {"id": "7"}),
    )
    run = old.owner.run(agents=[old.support], chat=old.chat)
    units, passage, _ = (each["output"] for each in run["tool_calls"])
    assert (units, "14 days" in passage) == ("units\n17", True)
    assert shop.received[-1].headers["authorization"] == "Bearer a-dummy-token"
    assert ("assistant", "17 in stock.") in said_in(provider.requests[-1])


def test_an_installed_agent_keeps_its_consent(old, provider):
    provider.will(call("quote", {"units": 3}))
    assert old.partner.run(agents=[old.quotes])["tool_calls"][0]["output"] == "24 EUR"


def test_customers_go_on_where_they_were(old, provider, outbox):
    customers, plans = old.customers, old.plans
    assert customers.chat(plans["chat"], "And the teapot?") == old.conversation
    assert said_in(provider.requests[-1])[0] == ("user", "Is my mug on its way?")
    customers.widget(plans["widget"], "To Norway?", visitor=old.visitor)
    assert said_in(provider.requests[-1])[0] == ("user", "Do you ship abroad?")
    identity = jwt.encode({"sub": "u1", "exp": 2**32}, plans["widget"]["identity_secret"])
    assert "After the upgrade." in str(customers.widget(plans["widget"], identity=identity))
    customers.mail(plans["email"], customers.letter("Thanks", In_Reply_To=old.mail["Message-ID"]))
    assert "My parcel is late." in str(said_in(provider.requests[-1])[0][1])
    assert [(mail["To"], "After the upgrade." in str(mail)) for mail in outbox] == [
        ("buyer@example.com", True)
    ]
    assert customers.call(plans["phone"], "And on Sunday?")[0] == "After the upgrade."


def test_spend_is_kept_and_goes_on_counting(old):
    ledger = {row["id"]: row for row in old.owner.all("usage")}
    assert [holds_all_of(ledger[row["id"]], row) for row in old.ledger] == old.ledger
    used = Decimal(old.owner.read("usage")["budget_used_usd"])
    costs = [max(Decimal(row["cost_usd"]), Decimal(row["provider_cost_usd"])) for row in ledger.values()]
    assert 0 < Decimal(old.spent) < used == sum(costs)


def test_the_new_functions_work_on_the_old_data(old):
    api = old.owner
    assert {each["id"] for each in api.all("inbox")} == {
        each["id"] for each in api.all("chats") if each["plan"]
    }
    ok(api.post(f"/v1/chats/{old.conversation}/messages", json={"text": "Ana here."}))
    assert api.said(old.conversation)[-1][1] == "Ana here."
    check = api.create("checks", chat=old.chat)["id"]
    assert api.trial(old.support, checks=[check])["items"][0]["status"] in ("passed", "failed")
    ok(api.post(f"/v1/agents/{old.support}/steps/reading_files/retry"))  # as the changelog asks
    assert [step["status"] for step in api.ready(old.support)["steps"]] == ["done"] * 3
    assert api.search(api.base({"hours.md": "We open at eight."}), "open")[0]["name"] == "hours.md"


def test_what_it_stored_can_be_deleted(old):
    """Last, since it leaves nothing for another test."""
    api, bucket = old.owner, old.stack.physical["Bucket"]
    [contact] = [each for each in api.all("contacts") if each["email"] == "buyer@example.com"]
    ok(api.delete(f"/v1/contacts/{contact['id']}", params={"erase": True}), 204)
    ok(api.delete(f"/v1/chats/{old.chat}"), 204)
    assert api.all("files", q="receipt") == []
    eventually(lambda: old.admin.delete(f"/v1/projects/{api.project}").status_code == 204)
    left = old.stack.cloud.client("s3").list_objects_v2(Bucket=bucket).get("Contents", [])
    assert [each["Key"] for each in left if api.project in each["Key"]] == []
