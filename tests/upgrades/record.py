"""Make the dump of a release: use every kind of data, kill the server at work, and keep its folder.

With the release checked out in RELEASE:

    PYTHONPATH=RELEASE/shared python -m tests.upgrades.record tests/upgrades/format-N
"""

import json
import shutil
import sqlite3
import sys
import tempfile
from contextlib import closing
from pathlib import Path
from types import SimpleNamespace

from tests.rig import provider as scripted
from tests.rig.client import Api, eventually, ok
from tests.rig.customers import Customers
from tests.rig.dev_server import DevServer
from tests.rig.loopback import Shop
from tests.rig.papers import pdf
from tests.rig.provider import call, held, say

ORDERS = "order,email,item\n1042,buyer@example.com,Mug\n1043,other@example.com,Teapot\n"
QUOTE = "def quote(units: int) -> str:\n    return f'{units * 8} EUR'\n"


def fill(dev, provider, shop):
    """Returns the ids and keys that a test needs."""
    api, url = dev.api, dev.credentials["url"]
    admin = Api(url, dev.credentials["admin_key"])
    made = ok(admin.post("/v1/projects", json={"name": "Partner"}))
    partner = Api(url, made["api_key"], made["id"])
    customers = Customers(api, admin, SimpleNamespace())
    customers.settle = lambda: eventually(lambda: not any(e["in_progress"] for e in api.all("inbox")))

    api.secret("shop-token", "a-dummy-token", "127.0.0.1")
    order = {"type": "http", "name": "order", "description": "An order.", "method": "GET"}
    support = api.agent(
        {"type": "table", "name": "stock", "file": api.upload("stock.csv", "item,units\nCafé,17\nMug,3\n")},
        {"type": "file_search", "files": [api.upload("returns.pdf", pdf(["Refunds take 14 days."]))]},
        order | {"url": f"{shop.url}/orders/{{id}}", "secret": "shop-token"},
        name="Support",
    )
    api.change("agents", support, instructions="Be brief.")
    orders = api.agent({"type": "table", "name": "orders", "file": api.upload("orders.csv", ORDERS)})
    quotes = api.agent(
        {"type": "plugin", "app": api.create("apps", name="Quotes", code=QUOTE)["id"]},
        {"type": "table", "name": "prices", "file": api.upload("prices.csv", "item,price\nMug,8\n")},
        name="Quotes",
    )
    ok(api.post("/v1/marketplace", json={"agent": quotes}))
    ok(partner.post(f"/v1/marketplace/{quotes}/install"))
    partner.consent(quotes)
    profile = api.create("profiles", name="Formal", instructions="Say sir.")["id"]
    api.share("profiles", profile, partner)

    provider.will(call("stock", {"sql": "SELECT units FROM stock"}), say("17 in stock."), say("Long " * 3))
    chat = api.run("Any coffee?", agents=[support])["chat"]
    api.run("Too long for one item. " * 3000, chat=chat)

    provider.always = lambda _: say("Gladly.")
    plans = {
        channel: customers.plan(channel, support, escalate_to="boss@shop.example")
        for channel in ("chat", "widget", "email", "form", "phone")
    }
    plans["drafts"] = customers.plan("email", support, mode="draft")
    plans["orders"] = customers.plan("widget", orders)
    letter = customers.letter("My parcel is late.")
    letter.add_attachment(b"scan", maintype="image", subtype="png", filename="receipt.png")
    customers.mail(plans["email"], letter)
    spam = customers.letter("Words that were taken for spam.", Subject="Offer")
    spam.add_attachment(b"offer", maintype="image", subtype="png", filename="offer.png")
    customers.mail(plans["email"], spam, spam="FAIL")
    customers.mail(plans["drafts"], customers.letter("Can I pay later?", From="other@example.com"))
    customers.form(plans["form"], email="third@example.com")
    customers.call(plans["phone"], "When do you open?")
    visitor = customers.widget(plans["widget"], "Do you ship abroad?")[0]["visitor"]

    provider.will(step := held(say("An answer that a person overtook.")))
    overtaken = customers.chat(plans["chat"], "Anyone there?", contact="c1", wait=False)
    eventually(lambda: "Anyone there?" in json.dumps(provider.requests[-1]))
    ok(api.post(f"/v1/chats/{overtaken}/messages", json={"text": "A person here."}))
    eventually(lambda: api.all("runs")[0]["status"] == "cancelled")
    step.resume.set()

    clerk = ok(api.post("/v1/keys", json={"user": "clerk", "agents": [support]}))["api_key"]
    known = {"support": support, "quotes": quotes, "chat": chat, "overtaken": overtaken, "visitor": visitor}
    known |= {"plans": plans, "keys": {"owner": api.key, "partner": partner.key, "clerk": clerk}}
    known |= {"project": api.project, "answers": {"owner": answers(api), "partner": answers(partner)}}

    provider.will(held(say("Never finished.")))
    known["killed"] = customers.chat(plans["chat"], "Still there?", contact="c2", wait=False)
    eventually(lambda: "Still there?" in json.dumps(provider.requests[-1]))
    return known


def answers(api):
    """What the release says of each thing that it holds, by path."""
    found = {}
    for kind in ("agents", "apps", "chats", "contacts", "profiles", "plans", "files", "runs"):
        for record in api.all(kind):
            path = f"{kind}/{record['id']}"
            found[path] = record
            below = ["history"] * (kind not in ("files", "runs") and not record["via"])
            below += ["messages"] * (kind == "chats") + ["consent"] * (kind == "agents")
            below += ["secret"] * (kind == "plans")
            below += ["shares"] * (kind in ("agents", "profiles") and not record["via"])
            found |= {f"{path}/{each}": api.read(f"{path}/{each}") for each in below}
    return found | {path: api.read(path) for path in ("me", "keys", "secrets", "marketplace")}


def main(target):
    with tempfile.TemporaryDirectory() as scratch, scripted.ScriptedProvider() as provider, Shop() as shop:
        data = Path(scratch, "data")
        settings = {"OPENAI_BASE_URL": f"{provider.url}/v1", "OPENAI_API_KEY": scripted.KEY}
        with DevServer(data, **settings, TOOLROLL_ALLOW_HOSTS=shop.host) as dev:
            known = fill(dev, provider, shop)
        provider.reset()
        with closing(sqlite3.connect(data / "table.sqlite")) as table:
            table.execute("PRAGMA wal_checkpoint(TRUNCATE)")
        (data / "known.json").write_text(json.dumps(known))
        shutil.rmtree(data / ".toolroll-scratch")
        shutil.make_archive(target, "xztar", data)


if __name__ == "__main__":
    main(sys.argv[1])
