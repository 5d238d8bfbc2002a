"""What `make deploy` does after the build: deploy the stack, and store what CloudFormation cannot.

Usage: deploy.py STACK [Parameter=value ...]. It runs in the SAM CLI's environment, which has boto3.
"""

import hashlib
import os
import secrets
import subprocess
import sys
from pathlib import Path

import boto3


def chosen_region() -> str:
    """AWS_REGION comes first, as in the AWS CLI. boto3 and SAM read only AWS_DEFAULT_REGION."""
    if region := os.environ.get("AWS_REGION") or boto3.Session().region_name:
        return region
    sys.exit("No AWS region is set. Set AWS_REGION, or give your AWS profile a region.")


def outputs_of(stack: str, region: str) -> dict[str, str]:
    """Empty until the stack has been deployed once."""
    pages = boto3.client("cloudformation", region).get_paginator("describe_stacks").paginate()
    found = [each for page in pages for each in page["Stacks"] if each["StackName"] == stack]
    return {
        output["OutputKey"]: output["OutputValue"] for each in found for output in each.get("Outputs", [])
    }


def main(stack: str, *parameters: str) -> None:
    region = chosen_region()
    key_file = Path(f"{stack}.admin-key")
    # A stack that exists keeps its admin key, also when it is upgraded from another machine.
    if not key_file.exists() and not outputs_of(stack, region):
        key_file.touch(mode=0o600)
        key_file.write_text(f"trk_{secrets.token_hex(24)}")
    if key_file.exists():
        parameters += (f"AdminKeySha256={hashlib.sha256(key_file.read_bytes().strip()).hexdigest()}",)

    sam = [str(Path(sys.executable).with_name("sam")), "deploy", "--stack-name", stack, "--resolve-s3"]
    sam += ["--region", region, "--capabilities", "CAPABILITY_IAM", "--no-fail-on-empty-changeset"]
    if status := subprocess.call([*sam, *(["--parameter-overrides", *parameters] if parameters else [])]):
        sys.exit(status)

    outputs = outputs_of(stack, region)
    if key := os.environ.get("OPENAI_API_KEY"):
        name = outputs["ProviderKeyParameter"]
        boto3.client("ssm", region).put_parameter(Name=name, Value=key, Type="SecureString", Overwrite=True)
        print(f"OPENAI_API_KEY is stored in {name}.")
    print(f"\nexport TOOLROLL_URL={outputs['Url']} TOOLROLL_ADMIN_KEY=$(cat {key_file})")


if __name__ == "__main__":
    main(*sys.argv[1:])
