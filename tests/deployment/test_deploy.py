import os
import re
import runpy
import subprocess

import boto3
import pytest

from toolroll.local.template import ROOT

STACKS = """<DescribeStacksResponse><DescribeStacksResult><Stacks><member><StackName>shop</StackName><Outputs>
<member><OutputKey>Url</OutputKey><OutputValue>https://shop.example</OutputValue></member>
<member><OutputKey>ProviderKeyParameter</OutputKey><OutputValue>/shop/key</OutputValue></member>
</Outputs></member></Stacks></DescribeStacksResult></DescribeStacksResponse>"""


@pytest.mark.parametrize(
    "shell",
    [
        {"AWS_REGION": "eu-west-1"},
        {"AWS_REGION": "eu-west-1", "AWS_DEFAULT_REGION": "us-east-1"},
        {"AWS_DEFAULT_REGION": "eu-west-1"},
    ],
)
def test_the_stack_and_its_key_go_to_the_shells_region(shell, shop, monkeypatch, tmp_path):
    shop.on("/", lambda request, to: to.reply({} if "x-amz-target" in request.headers else STACKS))
    for name in [name for name in os.environ if name.startswith("AWS_") and "METADATA" not in name]:
        monkeypatch.delenv(name)
    dummies = dict.fromkeys(["AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY", "OPENAI_API_KEY"], "dummy")
    for name, value in (shell | dummies | {"AWS_ENDPOINT_URL": shop.url}).items():
        monkeypatch.setenv(name, value)
    commands = []
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(subprocess, "call", commands.append)
    monkeypatch.setattr(boto3, "DEFAULT_SESSION", None)

    runpy.run_path(str(ROOT / "deploy.py"))["main"]("shop")

    assert "--region eu-west-1" in " ".join(*commands)
    signed_for = {re.search(r"/\d{8}/(.*)/aws4", each.headers["authorization"])[1] for each in shop.received}
    assert signed_for == {"eu-west-1/cloudformation", "eu-west-1/ssm"}
