import pytest

from tests.rig.client import ok, refused
from toolroll.domain.problems import Failure
from toolroll.storage import parameters, secrets

VALUE = "tok/9f+Very Secret"


def test_a_secret_is_listed_without_its_value_and_is_not_on_disk(api, stack):
    assert "value" not in api.secret("shop", VALUE, "API.example.com")
    assert [(each["name"], each["hosts"], len(each)) for each in api.all("secrets")] == [
        ("shop", ["api.example.com"], 3)
    ]
    assert not any(VALUE.encode() in path.read_bytes() for path in stack.data.glob("table.sqlite*"))
    ok(api.delete("/v1/secrets/shop"), 204)
    refused(api.delete("/v1/secrets/shop"), 404)


@pytest.mark.parametrize(
    ("body", "field"),
    [
        ({"value": VALUE}, "hosts"),
        ({"value": VALUE, "hosts": []}, "hosts"),
        ({"value": VALUE, "hosts": ["https://example.com/x"]}, "hosts[0]"),
        ({"value": VALUE, "hosts": ["*.example.com"]}, "hosts[0]"),
        ({"value": VALUE * 2000, "hosts": ["example.com"]}, "value"),
        ({"value": [VALUE], "hosts": ["example.com"]}, "value"),
    ],
)
def test_a_refusal_does_not_repeat_the_value(api, body, field):
    assert VALUE not in str(refused(api.put("/v1/secrets/shop", json=body), 422, field))


def test_a_ciphertext_opens_only_where_it_was_written(api):
    api.secret("shop", VALUE, "example.com")
    sealed = secrets.secret(api.project, "shop").read()
    assert secrets.unseal(api.project, sealed) == VALUE
    with pytest.raises(Failure):
        secrets.unseal("another_project", sealed)
    with pytest.raises(Failure):
        secrets.unseal(api.project, sealed.model_copy(update={"hosts": ["elsewhere.example"]}))


def test_a_new_deployment_makes_its_key_on_first_use_and_keeps_it(api, configure):
    configure(TOOLROLL_PARAMETERS="/new-deployment")
    assert parameters.get(secrets.KEY_PARAMETER) is None
    api.secret("shop", VALUE, "example.com")
    parameters.set_once(secrets.KEY_PARAMETER, "00" * 32)
    assert secrets.unseal(api.project, secrets.secret(api.project, "shop").read()) == VALUE


def test_a_secret_that_is_meant_to_be_new_never_replaces_one(api):
    def add(host):
        return api.put(
            "/v1/secrets/token", json={"value": "v", "hosts": [host]}, headers={"If-None-Match": "*"}
        )

    ok(add("a.example"))
    assert refused(add("b.example"), 412)["code"] == "already_exists"
    assert api.all("secrets")[0]["hosts"] == ["a.example"]
