"""The shell's own AWS credentials and region, for Bedrock alone.

The embedded AWS takes over this process's AWS_ variables, and boto3 reads them late: when it assumes a
role, renews a sign-in or runs a `credential_process`. So a child with the shell's variables does all that.
"""

import json
import os
import subprocess
import sys
from datetime import UTC, datetime, timedelta
from typing import Any

import boto3
import botocore.session
from botocore.configprovider import ConfiguredEndpointProvider
from botocore.credentials import CredentialProvider, CredentialResolver, RefreshableCredentials
from botocore.exceptions import BotoCoreError, ClientError, CredentialRetrievalError, NoCredentialsError

from toolroll.domain.problems import Failure

_UNDATED_LIFE = timedelta(minutes=20)  # boto3 renews 15 minutes early, so a rewritten file counts within 5.


class ShellAws(CredentialProvider):
    """Make it before the embedded AWS."""

    def __init__(self) -> None:
        self._environment = dict(os.environ)
        try:
            self._first = self._ask()
        except CredentialRetrievalError as error:
            reason = dict(error.kwargs)["error_msg"]
            raise Failure(
                "aws_credentials",
                f"Bedrock needs this shell's AWS credentials: {reason}. Sign in to AWS, "
                "and set AWS_PROFILE, or AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY.",
            ) from None
        self.region: str = self._first["region"] or ""
        self.endpoint: str = self._first["endpoint"] or ""

    def boto3_session(self) -> boto3.Session:
        session = botocore.session.Session()
        session.register_component("credential_provider", CredentialResolver([self]))
        session.set_config_variable("ignore_configured_endpoint_urls", True)  # They are the embedded AWS's.
        for name, value in self._first["connection"].items():
            session.set_config_variable(name, value)
        return boto3.Session(botocore_session=session)

    def load(self) -> RefreshableCredentials:
        return RefreshableCredentials.create_from_metadata(self._first, self._ask, "shell")

    def _ask(self) -> dict[str, Any]:
        command = [sys.executable, "-P", "-m", __name__]
        child = subprocess.run(command, env=self._environment, stdout=subprocess.PIPE, check=False)
        found: dict[str, Any] = json.loads(child.stdout or '{"error": "they could not be read"}')
        if "error" in found:
            raise CredentialRetrievalError(provider="shell", error_msg=found["error"])
        return found


def _found_in_shell() -> dict[str, Any]:
    session = botocore.session.Session()
    # AWS_REGION comes first, as in the AWS CLI. boto3 reads only AWS_DEFAULT_REGION.
    session.set_config_variable(
        "region", os.environ.get("AWS_REGION") or session.get_config_variable("region")
    )
    if not (credentials := session.get_credentials()):
        raise NoCredentialsError
    keys = credentials.get_frozen_credentials()
    expiry = getattr(credentials, "_expiry_time", None) or datetime.now(UTC) + _UNDATED_LIFE
    endpoints = ConfiguredEndpointProvider(
        session.full_config, session.get_scoped_config(), "bedrock-runtime"
    )
    return keys._asdict() | {
        "expiry_time": expiry.isoformat(),
        "region": session.get_config_variable("region"),
        "endpoint": endpoints.provide(),
        "connection": {
            name: session.get_config_variable(name) for name in ("ca_bundle", "use_fips_endpoint")
        },
    }


if __name__ == "__main__":
    try:
        print(json.dumps(_found_in_shell()))
    except (BotoCoreError, ClientError, OSError, RuntimeError) as error:
        print(json.dumps({"error": str(error).strip().rstrip(".")}))
