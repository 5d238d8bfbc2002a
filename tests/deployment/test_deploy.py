import os
import re
import runpy
import subprocess

import boto3
import pytest

from toolroll.domain.catalog import Provider
from toolroll.local.template import ROOT

STACKS = """<DescribeStacksResponse><DescribeStacksResult><Stacks><member><StackName>shop</StackName><Outputs>
<member><OutputKey>Url</OutputKey><OutputValue>https://shop.example</OutputValue></member>
<member><OutputKey>ProviderKeyParameter</OutputKey><OutputValue>/shop/key</OutputValue></member>
</Outputs><Parameters>
<member><ParameterKey>ProviderApi</ParameterKey><ParameterValue>{api}</ParameterValue></member>
</Parameters></member></Stacks></DescribeStacksResult></DescribeStacksResponse>"""


@pytest.fixture
def deploy(shop, monkeypatch, tmp_path):
    """Gives the command that SAM got, and the parameters that were stored."""

    def deploy(*parameters, stack_has="responses", **shell):
        stacks = STACKS.format(api=stack_has)
        shop.on("/", lambda request, to: to.reply({} if "x-amz-target" in request.headers else stacks))
        for name in [name for name in os.environ if name.startswith("AWS_") and "METADATA" not in name]:
            monkeypatch.delenv(name)
        dummies = dict.fromkeys(["AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY", "OPENAI_API_KEY"], "dummy")
        for name, value in (dummies | shell | {"AWS_ENDPOINT_URL": shop.url}).items():
            monkeypatch.setenv(name, value)
        commands = []
        monkeypatch.chdir(tmp_path)
        monkeypatch.setattr(subprocess, "call", commands.append)
        monkeypatch.setattr(boto3, "DEFAULT_SESSION", None)
        runpy.run_path(str(ROOT / "deploy.py"))["main"]("shop", *parameters)
        stored = [each.json() for each in shop.received if "x-amz-target" in each.headers]
        return " ".join(*commands), {each["Name"]: each["Value"] for each in stored}

    return deploy


@pytest.mark.parametrize(
    "shell",
    [
        {"AWS_REGION": "eu-west-1"},
        {"AWS_REGION": "eu-west-1", "AWS_DEFAULT_REGION": "us-east-1"},
        {"AWS_DEFAULT_REGION": "eu-west-1"},
    ],
)
def test_the_stack_and_its_key_go_to_the_shells_region(shell, shop, deploy):
    command, stored = deploy(**shell)
    assert "--region eu-west-1" in command
    assert "ProviderApi" not in command  # The stack keeps its own.
    assert stored == {"/shop/key": "dummy"}
    signed_for = {re.search(r"/\d{8}/(.*)/aws4", each.headers["authorization"])[1] for each in shop.received}
    assert signed_for == {"eu-west-1/cloudformation", "eu-west-1/ssm"}


@pytest.mark.parametrize(("parameters", "variable"), [([], "bedrock"), (["ProviderApi=bedrock"], "chat")])
def test_bedrock_takes_no_key_even_if_the_shell_has_one(deploy, parameters, variable):
    command, stored = deploy(
        *parameters, stack_has="bedrock", AWS_REGION="eu-west-1", TOOLROLL_PROVIDER_API=variable
    )
    assert re.findall(r"(?:ProviderApi|UsesBedrock)=\w+", command) == [
        "ProviderApi=bedrock",
        "UsesBedrock=false",
    ]
    assert not stored


def test_a_catalogs_providers_get_their_keys_and_their_rights(deploy, tmp_path, capsys):
    (catalog := tmp_path / "catalog.toml").write_text(
        'providers = [{name = "groq", api = "chat"}, {name = "spare"}, {name = "aws", api = "bedrock"}]'
    )
    groq = Provider(name="groq")
    command, stored = deploy(
        AWS_REGION="eu-west-1", TOOLROLL_CATALOG=str(catalog), **{groq.key_variable: "gsk"}
    )
    assert "UsesBedrock=true" in command
    assert stored == {"/shop/key": "dummy", f"/shop/{groq.key_parameter}": "gsk"}
    assert "TOOLROLL_KEY_SPARE is not set" in capsys.readouterr().out


def test_an_operators_catalog_replaces_every_shipped_one_in_the_layer(tmp_path):
    (own := tmp_path / "my catalog.toml").write_text("# mine")
    no_packages = ["download=true", "install=mkdir -p python", "precompile=true"]
    variables = [f"ARTIFACTS_DIR={tmp_path}", f"TOOLROLL_CATALOG={own}", *no_packages]
    subprocess.run(
        ["make", "-f", ROOT / "layers/Makefile", "build-CoreLayer", *variables], cwd=tmp_path, check=True
    )
    built = {path.name: path.read_text() for path in tmp_path.glob("python/toolroll/domain/*.toml")}
    assert built == {"catalog.toml": "# mine", "catalog.bedrock.toml": "# mine"}
