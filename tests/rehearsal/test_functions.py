"""Each built function answers its file in events/, and finds what it needs in its own layers."""

import io
import re

import openpyxl
import pptx
import pytest

from tests.rehearsal.builds import FOLDERS
from tests.rehearsal.customers import sample
from tests.rig.papers import docx, pdf
from tests.rig.provider import call, say

ANSWERS = {  # a request's status, and something that its body has
    "about": (200, "gpt-1"),
    "access": (201, "front-desk"),
    "activity": (200, "items"),
    "chat": (202, "chat_"),
    "create": (201, "Researcher"),
    "delete": (204, ""),
    "doors": (200, "Scripted"),
    "files": (201, "upload_url"),
    "form": (202, "received"),
    "get": (200, "Desk"),
    "helpdesk": (200, "counts"),
    "knowledge": (201, "Help pages"),
    "list": (200, "Desk"),
    "marketplace": (200, "items"),
    "plans": (201, "chat"),
    "removal": (204, ""),
    "run": (200, "Scripted"),
    "secrets": (200, "api.example.com"),
    "share": (200, "items"),
    "tools": (200, "orders/1042"),
    "trials": (201, "Greets"),
    "update": (200, "Be brief."),
    "widget": (200, "Scripted"),
}


@pytest.fixture
def use(api, provider):
    def use(tool, name, arguments):
        provider.will(call(name, arguments), say("Done."))
        [made] = api.run(agents=[api.agent(tool)])["tool_calls"]
        return made["output"]

    return use


@pytest.mark.parametrize("folder", ANSWERS)
def test_a_sample_request_is_answered(api, stack, provider, customers, folder):
    provider.will(say("Scripted"))
    values = {"API_KEY": api.key, "ADMIN_KEY": stack.admin_key, "PROJECT_ID": api.project}
    if folder in ("get", "list") or re.search("AGENT_ID|_PLAN", str(sample(folder))):
        values["AGENT_ID"] = api.agent(name="Desk")
    if folder in ("chat", "form", "widget"):
        values[f"{folder.upper()}_PLAN"] = customers.plan(folder, values["AGENT_ID"])["id"]
    answer = stack.invoke(FOLDERS[folder], sample(folder, **values))
    status, part = ANSWERS[folder]
    assert (answer["statusCode"], part in answer["body"]) == (status, True), answer
    if folder in ("chat", "form"):
        customers.settle()


def test_a_plugin_runs_from_the_sandbox_layer(api, use):
    app = api.create("apps", code="def quote(units: int):\n    return units * 3\n")
    assert use({"type": "plugin", "app": app["id"]}, "quote", {"units": 4}) == "12"


def test_a_workbook_is_read_from_the_parsers_layer_and_queried(api, use):
    workbook, content = openpyxl.Workbook(), io.BytesIO()
    for row in (["item", "units"], ["Mug", 17], ["Cup", 25]):
        workbook.active.append(row)
    workbook.save(content)
    table = {"type": "table", "name": "stock", "file": api.upload("stock.xlsx", content.getvalue())}
    assert "42" in use(table, "stock", {"sql": "SELECT sum(units) FROM stock"})


@pytest.mark.parametrize(("name", "write"), [("terms.pdf", pdf), ("terms.docx", docx)])
def test_a_document_is_read_from_the_parsers_layer_and_searched(api, use, name, write):
    search = {"type": "file_search", "files": [api.upload(name, write(["Refunds take nine days."]))]}
    assert "nine days" in use(search, "file_search", {"query": "refunds"})


def test_a_deck_and_a_sheet_are_read_into_a_base_and_found_by_meaning(api, provider, use):
    deck, content = pptx.Presentation(), io.BytesIO()
    deck.slides.add_slide(deck.slide_layouts[5]).shapes.title.text = "Refunds take nine days"
    deck.save(content)
    base = api.base({"terms.pptx": content.getvalue(), "faq.csv": "Question,Answer\nGift wrap?,Yes"})
    provider.meanings = {"reembolsos": "refunds"}
    assert (api.read(f"knowledge/{base}")["documents"], api.search(base, "reembolsos")[0]["page"]) == (2, 1)
    assert "nine days" in use(
        {"type": "file_search", "knowledge": [base]}, "file_search", {"query": "refunds"}
    )


@pytest.mark.parametrize("path", ["/openapi.json", "/schemas/agent.json", "/widget.js", "/console"])
def test_what_is_loaded_only_when_asked_for_is_in_the_layers(api, path):
    assert api.get(path).status_code == 200
