"""What CloudFormation would make of the upgrade from the first release, mail and phone included.

ministack has update rules of its own, so these tests hold the two templates against AWS's resource schemas.
"""

import copy
import json
import subprocess
from pathlib import Path

import pytest
from samtranslator.translator.transform import transform

from tests.rehearsal import builds
from tests.rehearsal.templates import lost
from toolroll.local import template

# They hold nothing, and nothing outside the stack knows their ids. Every other type must stay as it is.
DISPOSABLE = {
    "AWS::ApiGateway::Deployment",
    "AWS::Lambda::LayerVersion",
    "AWS::Lambda::Permission",
    "AWS::Lex::BotVersion",
}


def translated(root):
    source = template.parse((root / "template.yaml").read_text("utf-8"))
    for resource in source["Resources"].values():
        for name in resource["Properties"].keys() & {"CodeUri", "ContentUri", "DefinitionUri"}:
            resource["Properties"][name] = f"s3://artefacts/{root.name}.zip"
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("AWS_DEFAULT_REGION", "us-east-1")
        return transform(source, {"AdminKeySha256": "0" * 64}, None)


@pytest.fixture(scope="module")
def old():
    return translated(builds.RELEASED)


@pytest.fixture(scope="module")
def new():
    return translated(template.ROOT)


@pytest.fixture(scope="module")
def lost_to(old):
    kinds = {resource["Type"] for resource in old["Resources"].values()}
    command = [builds.beside_sam("python"), Path(__file__).with_name("create_only.py"), *kinds]
    create_only = json.loads(subprocess.check_output(command))
    return lambda new: {
        name: why
        for name, why in lost(old, new, create_only).items()
        if old["Resources"][name]["Type"] not in DISPOSABLE
    }


def test_nothing_that_holds_data_or_an_address_is_replaced_or_deleted(lost_to, new):
    assert lost_to(new) == {}


@pytest.mark.parametrize(
    ("resource", "change", "also_lost"),
    [
        ("Table", lambda table: table["Properties"].update(TableName="named"), set()),
        ("Table", lambda table: table["Properties"]["KeySchema"].pop(), set()),
        ("Bucket", lambda bucket: bucket["Properties"].update(BucketName="named"), {"MailBucketPolicy"}),
        ("Replies", lambda queue: queue["Properties"].pop("FifoQueue"), set()),
        ("Logs", lambda logs: logs.update(Condition="HasMail"), set()),
        ("Api", lambda api: api.update(Type="AWS::ApiGatewayV2::Api"), {"ApiliveStage"}),
    ],
)
def test_a_change_that_would_lose_a_resource_is_noticed(lost_to, new, resource, change, also_lost):
    changed = copy.deepcopy(new)
    change(changed["Resources"][resource])
    assert lost_to(changed).keys() >= {resource, *also_lost}


def test_every_parameter_stays_and_takes_its_old_values(old, new):
    for name, was in old["Parameters"].items():
        now = new["Parameters"][name]
        assert was.get("Default") is None or "Default" in now, name
        assert set(now.get("AllowedValues", was.get("AllowedValues", []))) >= set(
            was.get("AllowedValues", [])
        )
        rules = now.keys() - {"Default", "Description", "AllowedValues"}
        assert {rule: was.get(rule) for rule in rules} == {rule: now[rule] for rule in rules}, name
        assert "AllowedValues" in was or "AllowedValues" not in now, name


def test_every_new_parameter_has_a_default(old, new):
    added = new["Parameters"].keys() - old["Parameters"].keys()
    assert [name for name in added if "Default" not in new["Parameters"][name]] == []


def test_every_output_keeps_its_value(old, new):
    for name, was in old["Outputs"].items():
        assert new["Outputs"][name]["Value"] == was["Value"]
