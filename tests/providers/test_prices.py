from decimal import Decimal
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.rig.provider import Step, say
from toolroll.domain import catalog as module
from toolroll.domain.catalog import catalog
from toolroll.domain.parts import ModelMessage, Sound
from toolroll.domain.prices import SpecialTokens
from toolroll.providers import calls
from toolroll.providers.protocol import Prompt


def test_every_successor_has_a_list_price_of_its_own():
    assert {model.successor for model in catalog().models} - {None} <= catalog().list_prices.keys()


def test_an_image_is_priced_as_the_successor_that_drew_it(api):
    api.agent()
    [row] = [row for row in api.all("usage") if row["purpose"] == "creating_image"]
    assert (row["provider_id"], row["provider_cost_usd"]) == ("gpt-image-2.6-flare", "0.03005")


def test_cached_and_cache_write_tokens_have_their_own_rates(api, provider):
    details = {"cached_tokens": 6000, "cache_write_tokens": 3000}
    usage = {"input_tokens": 10_000, "output_tokens": 100, "input_tokens_details": details}
    provider.will(say("Hi", response={"usage": usage}))
    api.run(model="gpt-4")
    [row] = api.ledger()
    assert row.items() >= details.items()
    assert (row["cost_usd"], row["provider_cost_usd"]) == ("0.0212", "0.0119")  # 1,000 + 600 + 3,750 at 2 USD


@pytest.mark.parametrize(("tokens", "cost"), [(272_000, "0.0556"), (272_001, "0.1106004")])
def test_a_long_prompt_raises_the_rates_of_the_whole_call(api, provider, tokens, cost):
    provider.will(say("Hi", usage=(tokens, 1000)))
    api.run(model="gpt-3")
    assert api.ledger()[0]["provider_cost_usd"] == cost


def test_realtime_text_and_audio_are_priced_apart(api, provider):
    cached = {"cached_tokens": 500, "cached_tokens_details": {"text_tokens": 400, "audio_tokens": 100}}
    usage = {
        "input_tokens": 1300,
        "output_tokens": 250,
        "input_token_details": {"text_tokens": 1000, "audio_tokens": 300} | cached,
        "output_token_details": {"text_tokens": 50, "audio_tokens": 200},
    }
    provider.will(say("Hi", response={"usage": usage}))
    api.run(model="voice-2")
    [row] = api.ledger()
    millionths = 600 * 4 + 200 * 32 + 500 * Decimal("0.4") + 50 * 24 + 200 * 64
    assert Decimal(row["provider_cost_usd"]) == millionths / 1_000_000
    assert (row["audio_input_tokens"], row["audio_output_tokens"]) == (300, 200)


def test_a_transcriber_that_bills_by_time_is_not_free_when_it_reports_tokens(api, provider):
    provider.media.heard["usage"] = {"type": "tokens", "input_tokens": 600, "output_tokens": 9}
    provider.will(say("Hi"))
    api.run(None, audio=api.upload("note.mp3", b"mp3"))
    assert api.ledger()[1]["provider_cost_usd"] == "0.006"


def test_a_call_that_dies_is_charged_for_what_its_hosted_tools_read(api, provider):
    used = {"type": "mcp_call", "id": "m", "server_label": "crm", "name": "list", "output": "x" * 400_000}
    provider.will(Step([used], ending=None))
    api.run()
    assert 100_000 < api.ledger()[0]["input_tokens"] < 100_100


@given(st.sampled_from(["gpt-1", "gpt-5", "voice-2"]), st.integers(0, 300_000), st.data())
def test_no_mix_of_tokens_costs_more_than_was_quoted(code, size, data):
    heard = [ModelMessage("user", [Sound(b"0" * 240_000)])] * (code == "voice-2")
    model, most = catalog().get(code), calls.quote(Prompt(code, "x" * size, heard)).at_most
    price = catalog().list_price(model, model.successor or model.provider_id)

    def up_to(limit):
        return data.draw(st.integers(0, limit))

    heard, written = up_to(most.special.audio_input_tokens), up_to(most.output_tokens)
    read = up_to(most.input_tokens - most.special.audio_input_tokens)
    cached = up_to(read)
    mix = SpecialTokens(cached, up_to(read - cached), heard, 0, up_to(written))
    assert price.of(read + heard, written, mix) <= price.of(
        most.input_tokens, most.output_tokens, most.special
    )


def test_an_operators_catalog_with_two_rates_for_an_id_and_no_word_on_reasoning_opens(configure, tmp_path):
    shipped = Path(module.__file__).with_suffix(".toml").read_text()
    models = shipped[shipped.index("[[models]]") : shipped.index("[list_prices]")]
    (own := tmp_path / "own.toml").write_text(f'{models}[list_prices]\n"gpt-6-luna" = [1, 2]\n[hosted_fees]')
    configure(TOOLROLL_CATALOG=str(own))
    assert catalog().list_price(catalog().get("gpt-1"), "gpt-6-luna").of(10**6, 10**6, SpecialTokens()) == 3
