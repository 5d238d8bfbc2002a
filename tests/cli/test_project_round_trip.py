"""Random projects, moved to an empty one by an apply that is interrupted on the way."""

import json
import re
from random import Random

import pytest

from tests.rig.client import ok
from toolroll.cli.client import Client
from toolroll.domain.checks import CheckFields
from toolroll.domain.collections import AgentFields, AppFields, ProfileFields
from toolroll.domain.plans import PlanFields

NAMES = ["Desk", "Desk", "Desk", "desk", "../Café ${HOME}", "checks", "project", "007", "a.checks"]
TEXTS = ["", "no", "${HOME}", "$${X} $$${ ${", "one\r\n two: é\n\n", "# {a} \u2028 'b\""]
FILES = ["notes.md", "notes.md", "Notes.md", "a:b ${X}.txt", ".hidden.md"]
FIELDS = {
    "agents": AgentFields.model_fields,
    "apps": AppFields.model_fields,
    "profiles": ProfileFields.model_fields,
    "plans": {*PlanFields.model_fields, "from"} - {"from_", "secret_version"},
    "checks": CheckFields.model_fields,
}


def fill(api, random):
    def some(make, least, most):
        return [make() for _ in range(random.randint(least, most))]

    def name():
        return random.choice(NAMES)

    def text():
        return random.choice(TEXTS)

    def file(**more):
        return api.upload(random.choice(FILES), f"Mugs {random.randint(1, 2)} ${{HOME}}", **more)

    def base():
        id = api.create("knowledge", name=name())["id"]
        extras = [
            {},
            {"url": "https://shop.example/${a}"},
            {"synced": {"path": f"/more/{random.random()}.md"}},
        ]
        some(lambda: file(knowledge=id, **random.choice(extras)), 0, 3)
        return api.read_base(id)["id"]

    def app():
        code = f"def one():\n    return '${{HOME}} {random.randint(1, 2)}'\n"
        return api.create("apps", name=name(), code=code, permissions=random.choice([[], ["files"]]))["id"]

    def agent():
        search = {"type": "file_search", "files": random.sample(files, random.randint(1, 2))}
        search["knowledge"] = random.sample(bases, random.randint(0, 1))
        get = {"type": "http", "name": "get", "description": f"Get {text()}", "method": "GET"}
        get |= {"url": "https://example.com/", "secret": "token"}
        tools = [
            search,
            *random.sample([{"type": "plugin", "app": random.choice(apps)}, get], random.randint(0, 2)),
        ]
        return api.agent(*tools, name=name(), instructions=text())

    def plan():
        fields = {switch: random.random() < 0.5 for switch in ("active", "armed", "acknowledge")}
        fields |= random.choice([{"channel": "chat"}, {"channel": "email", "mode": "draft"}])
        fields |= {"daily_budget_usd": random.choice(["5", "1.50"]), "secret_version": random.randint(1, 2)}
        named = random.choice(["Auto-reply", "Auto-reply", name()])
        return api.create("plans", name=named, agent=random.choice(agents), **fields)["id"]

    def check():
        plan = random.choice([None, {"channel": "email"}, *plans])
        api.check(random.choice(agents), f"Hi {text()}", name=name(), plan=plan)

    ok(api.patch("/v1/project", json={"timezone": "Asia/Tokyo", "language": random.choice(["en", "es"])}))
    ok(api.patch("/v1/project", json={"notify": random.choice([None, "owner@shop.example"])}))
    files, bases, apps = some(file, 2, 3), some(base, 1, 3), some(app, 1, 2)
    agents = some(agent, 2, 4)
    plans = some(plan, 2, 5)
    some(check, 2, 6)
    some(lambda: api.create("profiles", name=name(), instructions=text()), 0, 3)


def described(api):
    """The project as the API gives it. An id becomes the order in which it is first met, so sharing shows."""
    found = {
        kind: sorted(api.all(kind), key=lambda r: (r["name"], r["id"])) for kind in (*FIELDS, "knowledge")
    }
    numbers = {each["id"]: n for kind in ("agents", "knowledge") for n, each in enumerate(found[kind])}
    found["plans"].sort(
        key=lambda each: (
            each["name"],
            each["channel"],
            numbers[each["agent"]] * (each["name"] == "Auto-reply"),
        )
    )
    numbers |= {each["id"]: n for n, each in enumerate(found["plans"])}
    found["checks"].sort(key=lambda each: numbers[each["agent"]])

    def fields(kind, record):
        return {name: record[name] for name in sorted(FIELDS[kind])}

    def in_place_of(match):
        id, about = match[0], ""
        if id.startswith("file"):
            about = api.read(f"files/{id}")["name"], api.download(id).text
        elif id.startswith("app"):
            about = fields("apps", api.read(f"apps/{id}"))
        return f"{numbers.setdefault(id, len(numbers))} {about}"

    records = [fields(kind, each) for kind in FIELDS if kind != "apps" for each in found[kind]]
    for base in found["knowledge"]:
        pages = [
            (api.download(f["id"]).text, f.get("url", "")) for f in api.all("files", knowledge=base["id"])
        ]
        records.append([base["name"], sorted(pages)])
    records.append([api.read("project")[name] for name in ("timezone", "language", "notify")])
    return [re.sub(r"[a-z]+_[0-9a-f]{24}", in_place_of, json.dumps(each)) for each in records]


def files_in(folder):
    return {str(path.relative_to(folder)): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize("seed", [0, 1, 2, 8, 10, 14, 19, 26])
def test_a_project_arrives_whole(toolroll, api, new_project, tmp_path, monkeypatch, seed):
    fill(api, random := Random(seed))
    empty, writes, send, stop_at = new_project(), [], Client.send, random.randint(1, 12)

    def watched(client, method, path, *rest, **options):
        if method != "GET" and not path.endswith("/estimate"):
            writes.append((method, path))
            if len(writes) == stop_at:
                raise KeyboardInterrupt
        return send(client, method, path, *rest, **options)

    monkeypatch.setattr(Client, "send", watched)
    toolroll("export", "--all", "--to", "first")
    toolroll("apply", "first", "--key", empty.key, exits=130)
    toolroll("apply", "first", "--key", empty.key)
    assert described(empty) == described(api)

    writes.clear()
    stop_at = None
    for key in (api.key, empty.key):
        assert "The server also has" not in toolroll("apply", "first", "--key", key).stderr
    assert writes == []
    toolroll("export", "--all", "--to", "first")
    toolroll("export", "--all", "--to", "second", "--key", empty.key)
    assert files_in(tmp_path / "second") == files_in(tmp_path / "first")
    assert not re.search(r"_[0-9a-f]{24}", str(files_in(tmp_path / "first")))
