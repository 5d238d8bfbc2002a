"""A provider that does not keep to its format fails the run in our words, and still gets its ledger row."""

import pytest

from tests.rig.provider import Step, function_call, say


@pytest.mark.parametrize(
    "step",
    [Step([{"type": "function_call"}]), Step([function_call(["order"], {})]), say("Half of \ud83d")],
    ids=["a missing field", "a field of another type", "half a character"],
)
def test_an_answer_that_cannot_be_read_is_the_providers_error(api, provider, step):
    provider.will(step)
    assert api.run()["error"]["code"] == "provider_error"
    assert (len(api.ledger()), api.read("usage")["budget_held_usd"]) == (1, "0")


@pytest.mark.parametrize("tokens", [10**30, -1, 1.5, "9", None])
def test_a_count_that_cannot_be_true_gives_way_to_the_estimate(api, provider, tokens):
    provider.will(say("Hi", usage=(100, tokens)))
    assert api.run()["output"] == "Hi"
    [row] = api.ledger()
    assert (row["estimated"], row["output_tokens"], api.read("usage")["budget_held_usd"]) == (True, 1, "0")
