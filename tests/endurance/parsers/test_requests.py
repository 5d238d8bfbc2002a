"""Bodies, cursors and headers that we take apart ourselves, sent to the real routes."""

import json

import pytest

from tests.endurance.parsers import mutation
from tests.rig.customers import SITE
from tests.rig.provider import call, say
from toolroll.domain import limits
from toolroll.domain.paging import Paging
from toolroll.formats import yaml_text

PIXEL = "data:image/gif;base64,R0lGODlhAQABAAAAACH5BAEKAAEALAAAAAABAAEAAAICTAEAOw=="
FILE = {"filename": "a.txt", "file_data": "data:text/plain;base64,SGk="}
ANSWER = {"name": "a", "schema": {"type": "object", "properties": {"a": {"type": "string", "pattern": "^a"}}}}
CALLED = {"id": "c", "type": "function", "function": {"name": "f", "arguments": "{}"}}
PARTS = [
    {"type": "text", "text": "Hi"},
    {"type": "image_url", "image_url": {"url": PIXEL}},
    {"type": "file", "file": FILE},
]
INPUTS = [
    {"type": "input_text", "text": "Hi"},
    {"type": "input_image", "image_url": PIXEL},
    {"type": "input_file"} | FILE,
]
DOORS = {
    "/openai/v1/chat/completions": {
        "model": "Desk",
        "messages": [
            {"role": "system", "content": "Be kind."},
            {"role": "user", "content": "Hi"},
            {"role": "assistant", "content": "So", "tool_calls": [CALLED]},
            {"role": "tool", "tool_call_id": "c", "content": "Done"},
            {"role": "user", "content": PARTS[:1]},
        ],
        "stream": False,
        "response_format": {"type": "json_schema", "json_schema": ANSWER},
    },
    "/openai/v1/responses": {
        "model": "Desk",
        "instructions": "Be kind.",
        "input": [{"role": "assistant", "content": "So"}, {"role": "user", "content": INPUTS[:1]}],
        "previous_response_id": None,
        "stream": False,
        "text": {"format": {"type": "json_schema"} | ANSWER},
    },
    "/mcp": {
        "jsonrpc": "2.0",
        "id": 1,
        "method": "tools/call",
        "params": {"name": "Desk", "arguments": {"input": "Hi"}},
    },
}
WORDS = [
    "user",
    "assistant",
    "developer",
    "json_object",
    "$ref",
    "#",
    "initialize",
    "tools/list",
    "\ud83d",
    "data:",
]
YAML = "name: Desk\ninstructions: |\n  Be kind.\n  no: 007\n"
YAML += "tools:\n  - {type: table, 'a': [1.5, ~, \"\\u00e9\"]}\n"
YAML_WORDS = [
    "&a ",
    "*a",
    "!!binary ",
    "? ",
    "- ",
    ": ",
    "---\n",
    "%YAML 1.1\n",
    "\\U99999999",
    "\\ud800",
    "|+9",
    "<<",
]
FIELDS = {"name": "Ana", "email": "ana@example.com", "message": "Where is it?", "language": "es"}


def require_an_answer(response):
    assert response.status_code < 500 or "answer_misfit" in response.text, response.text
    assert "internal_error" not in response.text
    assert response.is_success or response.text.strip()


@pytest.mark.parametrize("path", DOORS)
def test_doors(fuzz, api, provider, path):
    api.agent(name="Desk")
    provider.always = lambda _: say('{"a": "a"}')
    headers = {"Content-Type": "application/json", "Accept": "application/json, text/event-stream"}

    def make(chance):
        values = [*mutation.VALUES, *[PARTS, INPUTS][path.endswith("responses")]]
        body = json.dumps(mutation.document(chance, DOORS[path], WORDS, values))
        return (mutation.text(chance, body) if chance.random() < 0.1 else body).encode()

    fuzz(make, lambda body: require_an_answer(api.post(path, content=body, headers=headers)), 0.25, ())
    provider.violations.clear()  # A caller's own schema goes to the provider as it is.


@pytest.mark.filterwarnings("ignore:Unclosed file")  # Starlette's, for a part that never ends
def test_forms(fuzz, customers, monkeypatch):
    plan = customers.plan("form", active=False, accept_files=True, max_per_sender=10_000, max_per_day=10_000)
    parts = [
        f'--b\r\nContent-Disposition: form-data; name="{name}"\r\n\r\n{text}\r\n'
        for name, text in FIELDS.items()
    ]
    parts += ['--b\r\nContent-Disposition: form-data; name="f"; filename="a.txt"\r\n\r\nHi\r\n--b--\r\n']
    bodies = {
        "multipart/form-data; boundary=b; charset=utf-8": "".join(parts),
        "application/x-www-form-urlencoded": "&".join(f"{name}={text}" for name, text in FIELDS.items()),
        "application/json": json.dumps(FIELDS | {"more": [1, {"a": None}]}),
    }

    def make(chance):
        kind, body = chance.choice([*bodies.items()])
        if chance.random() < 0.15:
            return mutation.text(chance, kind, ["utf-16", "idna", "rot13"]), body.encode()
        return kind, mutation.encoded(chance, mutation.text(chance, body, ["%E9", "\\ud83d", "&files="]))

    def check(given):
        headers = {"Origin": SITE, "Content-Type": as_header(given[0])}
        require_an_answer(customers.public("POST", plan, content=given[1], headers=headers))

    monkeypatch.setattr(limits, "FORMS_PER_SOURCE", 10**9)
    fuzz(make, check, 0.25, ())


def as_header(text):
    return "".join(each for each in text[:2_000] if each.isascii() and each.isprintable()).strip()


def test_cursors(fuzz, api, customers, provider):
    provider.always, plan = lambda _: say("Hi"), customers.plan("chat")
    chats = [customers.chat(plan, contact=who) for who in "ab"]
    base = api.base({"a.txt": "A", "b.txt": "B"})
    paths = [
        "chats",
        "runs",
        "inbox",
        "files",
        "usage",
        f"chats/{chats[0]}/messages",
        f"knowledge/{base}/documents",
    ]
    lists = [(path, {}) for path in paths] + [("inbox", {"q": "hello"}), ("usage", {"group_by": "channel"})]
    cursors = [api.read(path, limit=1, **more)["next_cursor"] for path, more in lists]

    def make(chance):
        cursor = chance.choice([*filter(None, cursors)])
        position = mutation.text(chance, Paging(cursor=cursor).position())
        return *chance.choice(lists), chance.choice(
            [cursor, mutation.text(chance, cursor)[:2_000], Paging.cursor_at(position)]
        )

    fuzz(
        make,
        lambda given: require_an_answer(api.get(f"/v1/{given[0]}", params=given[1] | {"cursor": given[2]})),
        0.5,
        (),
    )


def test_a_stream_goes_on_from_any_last_event_id(fuzz, api, provider, http_tool):
    provider.will(call("order", {"id": "7"}), say("It left on Monday, señora 😀."))
    run = api.run(agents=[api.agent(http_tool())])

    def check(after):
        response = api.get(f"/v1/runs/{run['id']}/events", headers={"Last-Event-ID": after})
        require_an_answer(response)
        if response.is_success:
            events = [json.loads(line[5:]) for line in response.text.split("\n") if line.startswith("data:")]
            assert run["output"].endswith("".join(event.get("text", "") for event in events))
            assert events[-1]["type"] == "completed" if events else float(after) > len(run["output"])

    fuzz(lambda c: c.choice([str(c.randrange(45)), as_header(mutation.text(c, "12"))]), check, 0.1, ())


def test_yaml_is_json_and_comes_back_from_its_dump(fuzz):
    def check(text):
        document, _ = yaml_text.load_with_lines(text)
        json.dumps(document, allow_nan=False)
        assert yaml_text.load(yaml_text.dump(document)) == document

    fuzz(lambda c: mutation.text(c, YAML, YAML_WORDS), check, 2)


def test_json_with_its_lines(fuzz):
    def check(text):
        assert yaml_text.load_json_with_lines(text)[0] == json.loads(text)

    written = json.dumps(yaml_text.load(YAML), indent=2, ensure_ascii=False)
    fuzz(lambda c: mutation.text(c, written, YAML_WORDS), check, 2)
