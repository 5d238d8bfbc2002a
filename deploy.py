"""What `make deploy` does after the build: deploy the stack, and store what CloudFormation cannot.

Usage: deploy.py STACK [Parameter=value ...]. It runs in the SAM CLI's environment, which has boto3.
"""

import hashlib
import os
import secrets
import subprocess
import sys
import tomllib
from pathlib import Path
from typing import Any

import boto3


def chosen_region() -> str:
    """AWS_REGION comes first, as in the AWS CLI. boto3 and SAM read only AWS_DEFAULT_REGION."""
    if region := os.environ.get("AWS_REGION") or boto3.Session().region_name:
        return region
    sys.exit("No AWS region is set. Set AWS_REGION, or give your AWS profile a region.")


def described(stack: str, region: str, kind: str) -> dict[str, str]:
    """Each Output or each Parameter. Empty until the stack has been deployed once."""
    pages = boto3.client("cloudformation", region).get_paginator("describe_stacks").paginate()
    found: list[Any] = [each for page in pages for each in page["Stacks"] if each["StackName"] == stack]
    return {item[f"{kind}Key"]: item[f"{kind}Value"] for each in found for item in each.get(f"{kind}s", [])}


def catalog_providers() -> dict[str, str]:
    """The wire format of each provider that the operator's catalog declares, by name."""
    path = os.environ.get("TOOLROLL_CATALOG")
    declared = tomllib.loads(Path(path).read_text("utf-8")).get("providers", []) if path else []
    return {provider["name"]: provider.get("api", "responses") for provider in declared}


def store_keys(providers: dict[str, str], default_parameter: str, region: str) -> None:
    for name in (name for name, api in providers.items() if api != "bedrock"):
        variable, parameter = "OPENAI_API_KEY", default_parameter
        if name != "default":
            variable = f"TOOLROLL_KEY_{name.upper()}"
            parameter = f"{default_parameter.rpartition('/')[0]}/providers/{name}"
        if key := os.environ.get(variable):
            ssm = boto3.client("ssm", region)
            ssm.put_parameter(Name=parameter, Value=key, Type="SecureString", Overwrite=True)
            print(f"{variable} is stored in {parameter}.")
        else:
            print(f"{variable} is not set, so {parameter} is left as it was.")


def main(stack: str, *parameters: str) -> None:
    region, providers = chosen_region(), catalog_providers()
    implied = {
        "ProviderApi": os.environ.get("TOOLROLL_PROVIDER_API"),
        "UsesBedrock": str("bedrock" in providers.values()).lower(),
    }
    given = {parameter.partition("=")[0] for parameter in parameters}
    parameters += tuple(f"{name}={value}" for name, value in implied.items() if value and name not in given)
    key_file = Path(f"{stack}.admin-key")
    # A stack that exists keeps its admin key, also when it is upgraded from another machine.
    if not key_file.exists() and not described(stack, region, "Output"):
        key_file.touch(mode=0o600)
        key_file.write_text(f"trk_{secrets.token_hex(24)}")
    if key_file.exists():
        parameters += (f"AdminKeySha256={hashlib.sha256(key_file.read_bytes().strip()).hexdigest()}",)

    sam = [str(Path(sys.executable).with_name("sam")), "deploy", "--stack-name", stack, "--resolve-s3"]
    sam += ["--region", region, "--capabilities", "CAPABILITY_IAM", "--no-fail-on-empty-changeset"]
    if status := subprocess.call([*sam, *(["--parameter-overrides", *parameters] if parameters else [])]):
        sys.exit(status)

    outputs = described(stack, region, "Output")
    default = {"default": described(stack, region, "Parameter").get("ProviderApi", "")}
    store_keys(default | providers, outputs["ProviderKeyParameter"], region)
    print(f"\nexport TOOLROLL_URL={outputs['Url']} TOOLROLL_ADMIN_KEY=$(cat {key_file})")


if __name__ == "__main__":
    main(*sys.argv[1:])
