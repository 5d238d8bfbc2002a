import re

import pytest

from tests.rig.client import ok, refused
from toolroll.storage import bucket


def test_a_file_goes_up_by_its_url_and_comes_down_as_an_attachment(api):
    page = b"<script>alert(1)</script>"
    file = ok(api.post("/v1/files", json={"name": 'año "1".html', "size": len(page)}), 201)
    assert api.read(f"files/{file['id']}").items() >= {"status": "uploading", "download_url": None}.items()
    refused(api.get(f"/v1/files/{file['id']}/content"), 409)
    ok(api.keyless("PUT", file["upload_url"], content=page, headers={"Content-Type": "text/html"}))

    answer = api.keyless("GET", api.get(f"/v1/files/{file['id']}/content").headers["location"])
    assert (answer.content, answer.headers["content-type"]) == (page, "application/octet-stream")
    assert answer.headers["content-disposition"] == "attachment; filename*=UTF-8''a%C3%B1o%20%221%22.html"
    assert [(each["id"], each["status"]) for each in api.all("files", q="AÑO")] == [(file["id"], "ready")]


def test_an_upload_url_takes_exactly_that_many_bytes_once(api, stack):
    file = ok(api.post("/v1/files", json={"name": "a.txt", "size": 5}))
    statuses = [
        api.keyless("PUT", file["upload_url"], content=c).status_code
        for c in (b"four", b"six...", b"first", b"again")
    ]
    assert statuses == [403, 403, 200, 412]

    # S3 itself would take the second upload. It must still change nothing.
    key = f"uploads/{api.project}/{file['id']}/{file['awaited']['id']}"
    bucket.put(key, b"again")
    stack.lambdas.invoke("UploadedFunction", {"detail": {"object": {"key": key}}}).result()
    assert (api.download(file["id"]).content, bucket.exists(key)) == (b"first", False)


def test_only_an_unchanged_presigned_url_reaches_the_bucket(api):
    mine, other = api.upload("a.txt", "mine"), api.upload("b.txt", "other")
    url = api.read(f"files/{mine}")["download_url"]
    for method, changed in [
        ("GET", url.partition("?")[0]),
        ("GET", url.replace(mine, other)),
        ("GET", url.replace("AWS4-HMAC-SHA256", "AWS4-ECDSA-P256-SHA256")),
        ("GET", re.sub(r"X-Amz-Signature=\w+", "X-Amz-Signature=", url)),
        ("GET", url.replace("attachment", "inline")),
        ("DELETE", url),
        ("PUT", url),
    ]:
        assert api.keyless(method, changed).status_code == 403, changed
    assert api.download(mine).content == b"mine"


def test_replacing_keeps_the_id_and_the_old_content_until_the_new_arrives(api):
    file = api.upload("stock.csv", "old")
    url = ok(api.put(f"/v1/files/{file}", json={"size": 5}))["upload_url"]
    assert api.download(file).content == b"old"
    ok(api.keyless("PUT", url, content=b"newer"))
    assert (api.download(file).content, api.read(f"files/{file}")["size"]) == (b"newer", 5)
    assert len(bucket.keys_in(f"files/{api.project}")) == 1


def test_bytes_whose_event_is_late_are_found_all_the_same(api):
    file = ok(api.post("/v1/files", json={"name": "a.csv", "size": 8}))
    bucket.put(key := f"uploads/{api.project}/{file['id']}/{file['awaited']['id']}", b"a,b\n1,2\n")
    agent = api.ready(api.agent({"type": "table", "name": "t", "file": file["id"]}))
    assert [reading["rows"] for reading in agent["readings"]] == [1]
    assert api.download(file["id"]).content == b"a,b\n1,2\n"
    bucket.delete([key])


@pytest.mark.parametrize(
    ("body", "field"),
    [
        ({"size": 50_000_001}, "size"),
        ({"size": 0}, "size"),
        ({"name": "../a"}, "name"),
        ({"name": "a\r\nb"}, "name"),
    ],
)
def test_a_file_past_the_limit_or_badly_named_is_refused_before_any_upload(api, body, field):
    refused(api.post("/v1/files", json={"name": "a", "size": 1} | body), 422, field)


def test_a_repeated_create_makes_one_file(api):
    request = {"json": {"name": "a", "size": 1}, "headers": {"Idempotency-Key": "k"}}
    assert ok(api.post("/v1/files", **request))["id"] == ok(api.post("/v1/files", **request))["id"]


def test_files_are_their_projects_and_their_uploaders(api, new_project, new_key):
    file, other = api.upload("a.txt", "mine"), new_project()
    for response in (other.get(f"/v1/files/{file}"), other.put(f"/v1/files/{file}", json={"size": 1})):
        refused(response, 404)
    refused(new_key().put(f"/v1/files/{file}", json={"size": 1}), 403)
    refused(new_key(agents=[]).get(f"/v1/files/{file}"), 403)


@pytest.mark.parametrize("kind", ["files", "apps"])
def test_what_an_agent_needs_cannot_be_deleted_until_it_does_not(api, new_project, kind):
    id = (
        api.upload("a.txt", "text")
        if kind == "files"
        else api.create("apps", code="def f():\n    return 1")["id"]
    )
    tool = {"type": "file_search", "files": [id]} if kind == "files" else {"type": "plugin", "app": id}
    field = "tools[0].files[0]" if kind == "files" else "tools[0].app"
    refused(new_project().post("/v1/agents", json={"name": "Thief", "tools": [tool]}), 422, field)

    first, second = api.agent(tool, name="First"), api.agent(name="Second")
    ok(api.patch(f"/v1/agents/{second}", json={"tools": [tool]}))
    problem = refused(api.delete(f"/v1/{kind}/{id}"), 409)
    assert [each["name"] for each in problem["needed_by"]] == ["First", "Second"]
    assert "First" in problem["detail"]

    ok(api.delete(f"/v1/agents/{first}"))
    ok(api.patch(f"/v1/agents/{api.ready(second)['id']}", json={"tools": []}))
    api.ready(second)
    ok(api.delete(f"/v1/{kind}/{id}"), 204)
    left = bucket.keys_in(f"files/{api.project}") + bucket.keys_in(f"agents/{api.project}")
    assert left == [f"agents/{api.project}/{second}/image"]


def test_a_file_says_which_agents_use_it(api):
    file = api.upload("a.txt", "Words.")
    assert api.read(f"files/{file}")["used_by"] == []
    agent = api.agent({"type": "file_search", "files": [file]}, name="Desk")
    assert [(user["id"], user["name"]) for user in api.read(f"files/{file}")["used_by"]] == [(agent, "Desk")]
