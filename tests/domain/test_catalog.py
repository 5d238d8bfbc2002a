from datetime import date
from decimal import Decimal
from pathlib import Path

import pytest

from tests.rig.client import refused
from tests.rig.provider import say
from toolroll.domain import catalog as module
from toolroll.domain.catalog import catalog

KINDS = ("text", "image", "transcription", "speech")
REDIRECTS = "nano gpt-1, mini gpt-2, luna gpt-3, terra gpt-4, sol gpt-5"
REDIRECTS += ", image img-1, whisper voice-1, realtime voice-2"


@pytest.mark.parametrize(("given", "code"), [pair.split() for pair in REDIRECTS.split(", ")])
def test_a_legacy_key_redirects(given, code):
    assert catalog().code_for(given, KINDS) == code


@pytest.mark.parametrize(
    ("code", "day", "sent"),
    [
        ("gpt-1", date(2026, 12, 10), "gpt-5-nano"),
        ("gpt-1", date(2026, 12, 11), "gpt-6-luna"),
        ("gpt-2", date(2027, 3, 31), "gpt-5.4-nano"),
        ("gpt-2", date(2027, 4, 1), "gpt-6-luna"),
        ("gpt-5", date(2030, 1, 1), "gpt-5.6-sol"),
        ("img-1", date(2026, 12, 1), "gpt-image-2.6-flare"),
    ],
)
def test_a_code_sends_its_successor_from_the_shutdown_date(code, day, sent):
    assert catalog().get(code).sends(day) == sent


def test_a_document_stores_the_code_and_not_the_redirect(api):
    assert api.create("agents", model="luna")["model"] == "gpt-3"


@pytest.mark.parametrize(
    ("given", "remedy"), [("gpt-5.6-terra", "Use gpt-4."), ("img-1", "gpt-1"), ("x", "gpt-1")]
)
def test_anything_but_a_text_code_is_refused_with_the_code_to_use(api, given, remedy):
    problem = refused(api.post("/v1/agents", json={"name": "A", "model": given}), 422, "model")
    assert remedy in problem["remedy"]


def test_the_catalog_is_served_with_prices_as_strings(connect):
    models = {model["code"]: model for model in connect().read("models")["items"]}
    assert len(models) == 9
    assert [code for code, model in models.items() if model["default"]] == ["gpt-1"]
    assert (models["gpt-1"]["provider_id"], models["gpt-1"]["input_usd_per_million"]) == (
        "gpt-6-luna",
        "0.05",
    )


def test_one_setting_sends_every_text_code_to_one_model_and_billing_stays_on_the_code(
    api, provider, configure
):
    configure(TOOLROLL_TEXT_MODEL="llama3")
    provider.will(say("Hi", usage=(1000, 100)))
    run = api.run(model="gpt-4")
    assert provider.requests[0]["model"] == "llama3"
    assert (run["model"], Decimal(run["usage"]["cost_usd"])) == ("gpt-4", Decimal("0.0032"))


def test_an_agent_still_opens_after_an_operator_drops_its_code(api, configure, tmp_path):
    agent = api.agent(model="gpt-4")
    thread = api.create("chats", agent=agent)["id"]
    own = tmp_path / "catalog.toml"
    own.write_text(Path(module.__file__).with_suffix(".toml").read_text().replace('"gpt-4"', '"big"'))
    configure(TOOLROLL_CATALOG=str(own))
    assert api.read(f"agents/{agent}")["model"] == "gpt-4"
    assert "gpt-4" in refused(api.post("/v1/runs", json={"input": "Hi", "chat": thread}), 409)["detail"]
    new = api.create("agents", model="big")
    assert new["model"] == "big"
    api.ready(new["id"])  # Or its first step would use the provider's client while `configure` closes it.


def test_the_catalog_can_be_held_against_what_the_provider_serves(api, provider):
    provider.media.served.remove("gpt-5.6-sol")
    assert [each["code"] for each in api.all("provider") if not each["served"]] == ["gpt-5"]
