import json

import pytest

from tests.rig.client import ok, refused
from tests.rig.loopback import Shop
from tests.rig.provider import call, names_of, say


@pytest.fixture
def plugin(api):
    def entry(code, *permissions):
        return {"type": "plugin", "app": api.create("apps", code=code, permissions=list(permissions))["id"]}

    return entry


def body(*lines):
    return "def go():\n" + "".join(f"    {line}\n" for line in lines)


def test_each_public_function_is_offered_and_runs_as_whoever_is_running(api, new_key, provider, plugin):
    code = 'def quote(units: int, rush: bool = False):\n    """Price an order."""\n'
    code += "    return [_rate() * units, project_id, user_id]\n\ndef _rate():\n    return 3\n"
    agent = api.agent(plugin(code))
    provider.will(call("quote", {"units": 4}), say("12."))
    run = new_key().run(agents=[agent])
    [offered] = provider.requests[0]["tools"]
    assert (offered["name"], offered["description"], offered["parameters"]["required"]) == (
        "quote",
        "Price an order.",
        ["units"],
    )
    assert json.loads(run["tool_calls"][0]["output"]) == [12, api.project, "clerk"]


def test_code_that_the_sandbox_cannot_run_is_refused_on_save_with_the_line(api, plugin):
    code = body("x = 1", "yield x")
    app = plugin(body("return 1"))["app"]
    for response in (
        api.post("/v1/apps", json={"name": "A", "code": code}),
        api.patch(f"/v1/apps/{app}", json={"code": code}),
    ):
        assert refused(response, 422, "code")["line"] == 3


def test_functions_of_the_same_name_never_hide_each_other(api, provider, plugin, http_tool):
    agent = api.agent(plugin(body("return 'first'")), plugin(body("return 'second'")), http_tool(name="go"))
    provider.will(call("go_2"), call("go_3"), say("Done."))
    run = api.run(agents=[agent])
    assert names_of(provider.requests[0]) == ["go_2", "go_3", "go"]
    assert [each["output"] for each in run["tool_calls"]] == ["first", "second"]


def test_a_function_that_returns_nothing_gets_a_placeholder(use, plugin):
    assert use(plugin(body("pass")), name="go") == "(The tool returned nothing.)"


def test_an_edit_to_the_app_applies_to_the_next_turn(api, use, plugin):
    entry = plugin(body("return 'old'"))
    agent = api.agent(entry)
    ok(api.patch(f"/v1/apps/{entry['app']}", json={"code": body("return 'new'")}))
    assert use(agent, name="go") == "new"


def test_with_the_files_permission_it_saves_and_reads_only_its_projects_files(api, new_project, use, plugin):
    own, foreign = (
        api.upload("in.txt", "Größe und Maße".encode("cp1252")),
        new_project().upload("x.txt", "secret"),
    )
    saved = use(
        plugin(body(f"return save_file('../out.txt', read_file('{own}').upper())"), "files"), name="go"
    )
    assert (api.download(saved).text, api.read(f"files/{saved}")["name"]) == ("GRÖSSE UND MASSE", "out.txt")
    run = api.all("runs")[0]
    assert run["files"] == api.all(f"chats/{run['chat']}/messages")[1]["files"] == [saved]
    assert "no such file" in use(plugin(body(f"return read_file('{foreign}')"), "files"), name="go")


def test_with_the_contacts_permission_it_lists_and_saves_contacts(api, use, plugin):
    code = body(
        "made = save_contact(name='Buyer', email='buyer@example.com')",
        "save_contact(id=made['id'], notes='Paid')",
        "return [(each['name'], each['notes']) for each in list_contacts()]",
    )
    assert json.loads(use(plugin(code, "contacts"), name="go")) == [["Buyer", "Paid"]]
    assert "email" in use(plugin(body("save_contact(name='A', email='nonsense')"), "contacts"), name="go")
    assert len(api.all("contacts")) == 1


@pytest.mark.parametrize("line", ["save_file('a', 'b')", "list_contacts()", "fetch('https://shop.example/')"])
def test_without_a_permission_it_has_no_host_function(api, use, plugin, line):
    told = use(plugin(body(line)), name="go")
    assert (told.startswith("Error"), "permission" in told, api.all("files")) == (True, True, [])


def test_fetch_reaches_only_the_declared_host_at_every_hop(use, plugin, shop, configure):
    with Shop() as other:
        configure(TOOLROLL_ALLOW_HOSTS=f"{shop.host},{other.host}")
        shop.on("/away", status=302, location=other.url)

        def fetch(arguments):
            return use(plugin(body(f"return fetch({arguments})['text']"), f"fetch:{shop.host}"), name="go")

        assert "shipped" in fetch(
            f"'{shop.url}/a', method='POST', json={{'n': 1}}, headers={{'Host': 'other.example'}}"
        )
        assert (shop.received[0].json(), shop.received[0].headers["host"]) == ({"n": 1}, shop.host)
        assert "lacks the permission" in fetch(f"'{other.url}'")
        assert "lacks the permission" in fetch(f"'{shop.url}/away'")
        assert other.received == []


def test_fetch_keeps_its_headers_within_the_origin_and_reads_the_declared_encoding(use, plugin, shop):
    xml = '<?xml version="1.0" encoding="ISO-8859-1"?><city>Köln</city>'
    shop.on("/old", status=301, location="/new")
    shop.on("/new", xml.encode("latin-1"), content_type="text/xml")
    code = body(f"return fetch('{shop.url}/old', headers={{'X-Shop': 'north'}})['text']")
    assert "Köln" in use(plugin(code, f"fetch:{shop.host}"), name="go")
    assert [request.headers["x-shop"] for request in shop.received] == ["north"] * 2


def test_a_permission_does_not_open_a_private_address(use, plugin, shop, configure):
    configure(TOOLROLL_ALLOW_HOSTS="")
    assert "private address" in use(plugin(body(f"return fetch('{shop.url}')"), "fetch:127.0.0.1"), name="go")
