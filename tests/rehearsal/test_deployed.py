"""The stack that deploy.py made, through ministack's gateway, queue, events and state machines."""

import json

import yaml

from tests.rig.client import eventually, ok, refused
from tests.rig.customers import SITE
from tests.rig.enclosures import upload_as_staff
from tests.rig.papers import pdf
from tests.rig.provider import GENERATED, call, said_in, say


def test_the_stack_is_created_and_names_its_url(stack):
    assert stack.described()["StackStatus"] == "CREATE_COMPLETE"
    assert stack.each("Output")["Url"].startswith(f"https://{stack.physical['Api']}.execute-api.us-east-1.")


def test_an_agent_is_created_prepared_listed_changed_and_deleted(api):
    agent = api.ready(api.agent(name="Desk"))
    assert (agent["status"], agent["generated"]) == ("ready", GENERATED)
    assert [step["status"] for step in agent["steps"]] == ["done", "skipped", "done"]
    assert [each["name"] for each in api.all("agents")] == ["Desk"]
    api.change("agents", agent["id"], name="Front desk")
    assert api.read(f"agents/{agent['id']}")["name"] == "Front desk"
    ok(api.delete(f"/v1/agents/{agent['id']}"), 204)
    refused(api.get(f"/v1/agents/{agent['id']}"), 404)


def test_an_upload_becomes_a_file_that_an_agent_reads(api):
    content = b"item,units\nMug,17\n"
    file = api.upload("stock.csv", content)
    eventually(lambda: api.read(f"files/{file}")["status"] == "ready")
    assert api.download(file).content == content
    agent = api.ready(api.agent({"type": "table", "name": "stock", "file": file}))
    assert [step["status"] for step in agent["steps"]] == ["done"] * 3
    ok(api.delete(f"/v1/agents/{agent['id']}"), 204)
    ok(api.delete(f"/v1/files/{file}"), 204)
    assert api.all("files") == []


def test_a_knowledge_base_is_read_by_its_state_machine_and_deleted(api, shop):
    page = "<title>Hours</title><main><h1>Hours</h1><p>We open at eight on every working day.</p></main>"
    shop.on("/help/", page, content_type="text/html")
    base = api.base({"returns.md": "Within 30 days."}, url=f"{shop.url}/help/")
    assert {each["name"] for each in api.all(f"knowledge/{base}/documents")} == {"returns.md", "Hours"}
    assert api.search(base, "eight")[0]["url"] == f"{shop.url}/help/"
    api.upload("returns.md", "Within a fortnight.", replacing=api.all("files")[0]["id"])
    eventually(lambda: "fortnight" in api.search(base, "within")[0]["text"])
    ok(api.delete(f"/v1/knowledge/{base}"), 204)
    eventually(lambda: api.all("files") == [])


def test_a_customers_question_becomes_a_gap_that_is_taught_and_checked(api, customers, provider):
    agent = api.agent({"type": "file_search", "knowledge": [api.base({"returns.md": "Within 30 days."})]})
    search = call("file_search", {"query": "wrap gifts"})
    provider.will(search, say("Sorry. [ref:none]"))
    chat = customers.chat(customers.plan("chat", agent), "Do you wrap gifts?")
    assert api.said(chat) == [("user", "Do you wrap gifts?"), ("assistant", "Sorry.")]
    total = api.read("reports")["total"]
    assert (total["conversations"], total["first_reply"]["count"], float(total["cost_usd"]) > 0) == (
        1,
        1,
        True,
    )

    [gap] = api.read("gaps")["items"]
    answer = {"agent": agent, "question": "Do you wrap gifts?", "answer": "Yes, for free.", "gap": gap["id"]}
    ok(api.post("/v1/answers", json=answer), 201)
    api.read_base(api.all("knowledge")[0]["id"])
    provider.will(search, say("For free. [ref:1]"))
    trial = api.trial(agent)
    assert (api.read("gaps")["items"], trial["all_passed"], len(trial["items"])) == ([], True, 1)
    provider.will(say("Replayed."))
    [replayed] = api.trial(agent, checks=[], replay=1)["items"]
    assert "Replayed." in str(api.read(f"trials/{api.all('trials')[0]['id']}/items/0")), replayed


def test_a_run_has_a_trace_and_a_ledger_until_its_chat_is_deleted(api, provider):
    provider.will(say("Hi"))
    run = api.run("Good morning", agents=[api.agent()])
    assert "Good morning" in str(api.read(f"runs/{run['id']}/trace"))
    assert [row["run"] for row in api.ledger()] == [run["id"]]
    ok(api.delete(f"/v1/chats/{run['chat']}"), 204)
    assert "Good morning" not in api.get(f"/v1/runs/{run['id']}/trace").text


def test_a_mail_is_read_drafted_for_and_answered_by_staff_with_a_file(api, customers, provider, outbox):
    provider.will(say("We will refund it."))
    letter = customers.letter("See the invoice.")
    letter.add_attachment(
        pdf(["Invoice 1042"]), maintype="application", subtype="pdf", filename="invoice.pdf"
    )
    customers.mail(customers.plan("email", mode="draft", acknowledge=False), letter)
    assert "Invoice 1042" in str(said_in(provider.requests[-1]))
    [entry] = api.all("inbox", attention=True)
    path = f"/v1/chats/{entry['id']}"
    label = upload_as_staff(api, entry["id"], "label.txt", b"Label")
    ok(api.post(f"{path}/messages", json={"draft": api.all(f"chats/{entry['id']}/messages")[-1]["id"]}))
    ok(api.post(f"{path}/messages", json={"text": "Here is the label.", "files": [label]}))
    eventually(lambda: len(outbox) == 2)
    assert (outbox[0]["To"], "We will refund it." in str(outbox[0])) == ("buyer@example.com", True)
    assert [each.get_filename() for each in outbox[1].iter_attachments()] == ["label.txt"]
    customers.settle()
    assert api.all("inbox", attention=True) == []


def test_a_forms_file_is_kept_and_its_answer_is_mailed(api, customers, provider, outbox):
    provider.will(say("Got it."))
    fields, files = {"email": "buyer@example.com", "message": "Hello"}, {"files": ("a.pdf", pdf(["Größe 9"]))}
    assert not customers.public(
        "POST", customers.plan("form", accept_files=True), data=fields, files=files
    ).is_error
    eventually(lambda: any("Got it." in str(mail) for mail in outbox))
    assert "Größe 9" in str(said_in(provider.requests[-1]))
    customers.settle()


def test_a_visitor_is_answered_and_their_rating_is_counted(api, stack, customers, provider):
    plan = customers.plan("widget")
    provider.will(say("Hi"))
    visitor = customers.widget(plan)[0]["visitor"]
    [chat] = api.all("chats")
    rating = {
        "visitor": visitor,
        "message": api.all(f"chats/{chat['id']}/messages")[-1]["id"],
        "rating": "good",
    }
    url = f"{stack.url}/v1/channels/widget/{plan['id']}/rating"
    ok(api.keyless("POST", url, json=rating, headers={"Origin": SITE}))
    assert api.read("reports")["total"]["solved"] == 1


def test_an_api_is_imported_and_tried_with_a_secret(api, shop):
    operation = {"operationId": "stock", "summary": "Existencias del almacén", "security": [{"key": []}]}
    document = {
        "openapi": "3.1.0",
        "servers": [{"url": shop.url}],
        "paths": {"/stock": {"get": operation}},
        "components": {"securitySchemes": {"key": {"type": "http", "scheme": "bearer"}}},
    }
    file = api.upload("shop.yaml", yaml.safe_dump(document, allow_unicode=True))
    api.secret("shop", "a-dummy-token", "127.0.0.1")
    [entry] = ok(api.post("/v1/tools/import", json={"file": file, "secret": "shop"}))["items"]
    tried = ok(api.post("/v1/tools/try", json={"tool": entry}))
    assert ("almacén" in entry["description"], "shipped" in tried["output"]) == (True, True)
    assert shop.received[-1].headers["authorization"] == "Bearer a-dummy-token"


def test_an_agent_is_shared_published_and_installed(api, stack):
    agent = api.agent()
    with stack.new_project("Partner") as partner, stack.new_project("Stranger") as stranger:
        api.share("agents", agent, partner)
        ok(api.post("/v1/marketplace", json={"agent": agent}))
        ok(stranger.post(f"/v1/marketplace/{agent}/install"))
        assert [each.all("agents")[0]["via"] for each in (partner, stranger)] == ["share", "install"]


def test_a_project_is_deleted_with_its_keys_and_files(api, admin, stack):
    file = api.upload("a.txt", b"Hello")
    eventually(lambda: api.read(f"files/{file}")["status"] == "ready")
    ok(admin.delete(f"/v1/projects/{api.project}"), 204)
    refused(api.get("/v1/me"), 401)
    left = stack.cloud.client("s3").list_objects_v2(
        Bucket=stack.physical["Bucket"], Prefix=f"files/{api.project}"
    )
    assert left["KeyCount"] == 0


def test_a_function_is_refused_once_its_role_lacks_a_grant(api, stack):
    """Without this, the tests above would pass just as well if ministack ignored the roles."""
    iam, role = stack.cloud.client("iam"), stack.physical["SecretsFunctionRole"]
    [name] = iam.list_role_policies(RoleName=role)["PolicyNames"]
    policy = iam.get_role_policy(RoleName=role, PolicyName=name)["PolicyDocument"]
    api.secret("shop", "example", "api.example.com")
    iam.delete_role_policy(RoleName=role, PolicyName=name)
    denied = api.get("/v1/secrets")
    iam.put_role_policy(RoleName=role, PolicyName=name, PolicyDocument=json.dumps(policy))
    assert denied.is_server_error
    assert [secret["name"] for secret in api.all("secrets")] == ["shop"]


def test_a_function_is_refused_a_partition_that_its_role_lacks(api, guards, monkeypatch):
    partitions = guards["DYNAMODB"]
    granted_to = partitions.granted_to
    monkeypatch.setattr(
        partitions, "granted_to", lambda function: {g for g in granted_to(function) if g[1] != "secrets#*"}
    )
    assert api.get("/v1/secrets").is_server_error
    assert partitions.denied.pop() == f"SecretsFunction may not dynamodb:Query on secrets#{api.project}"
