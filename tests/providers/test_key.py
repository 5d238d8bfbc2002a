import pytest
from botocore.exceptions import EndpointConnectionError

from tests.rig.provider import KEY, say
from toolroll.domain.catalog import catalog
from toolroll.providers.connection import api_key
from toolroll.storage import parameters
from toolroll.storage.aws import client


@pytest.fixture
def store(api, configure, monkeypatch):
    """Replace the key in the parameter store, after this process has read the first."""
    name = parameters.path("openai-api-key")

    def put(key):
        client("ssm").put_parameter(Name=name, Value=key, Type="SecureString", Overwrite=True)

    monkeypatch.setattr(parameters, "_recent", {})
    configure(OPENAI_API_KEY="")
    put(KEY)
    assert api_key(catalog().provider_of("gpt-1")) == KEY
    yield put
    client("ssm").delete_parameter(Name=name)


@pytest.mark.parametrize("model", ["gpt-1", "voice-2"])
def test_a_turn_picks_up_a_rotated_key(api, provider, store, model):
    store(key := "sk-rotated")
    provider.key = key
    provider.will(say("Hi"))
    assert api.run(model=model)["output"] == "Hi"
    assert [row["cost_usd"] == "0" for row in api.ledger()] == [False, True]


def test_transcription_and_free_calls_pick_it_up_too(api, provider, store):
    store(key := "sk-second")
    provider.key = key
    assert all(each["served"] for each in api.all("provider"))
    store(key := "sk-third")
    provider.key = key
    provider.will(say("Hi"))
    assert api.run(None, audio=api.upload("note.mp3", b"mp3"))["output"] == "Hi"


def test_a_refused_key_that_has_not_changed_is_tried_once(api, provider, store):
    provider.key = "sk-another"
    assert (api.run()["error"]["code"], len(api.ledger())) == ("provider_key_refused", 1)


def test_a_key_that_still_works_is_replaced_once_it_is_old_and_outlives_a_fault(store, monkeypatch):
    store("sk-rotated")
    assert api_key(catalog().provider_of("gpt-1")) == KEY
    monkeypatch.setattr(parameters, "_RECENT_SECONDS", 0)
    assert api_key(catalog().provider_of("gpt-1")) == "sk-rotated"

    def down(_):
        raise EndpointConnectionError(endpoint_url="")

    monkeypatch.setattr(parameters, "get", down)
    assert api_key(catalog().provider_of("gpt-1")) == "sk-rotated"
