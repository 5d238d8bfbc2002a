"""The boto3 clients. Each is made on first use, because making one is most of a cold start."""

import os
import threading
from functools import cache
from typing import Any

import boto3
from botocore.config import Config

from toolroll.domain import limits

BEDROCK_ENDPOINT = "AWS_ENDPOINT_URL_BEDROCK_RUNTIME"
# On a laptop the default session is the embedded AWS's, and only this one has real credentials.
bedrock_session: boto3.Session | None = None

_making = threading.Lock()  # A client can be shared between threads, but the session that makes it cannot.


@cache
def client(service: str, attempts: int = 5) -> Any:
    config = Config(
        connect_timeout=2,
        read_timeout=10,
        retries={"mode": "standard", "total_max_attempts": attempts},
        tcp_keepalive=True,
        parameter_validation=False,  # The service validates anyway.
        user_agent="Toolroll",  # botocore would put its own together twice for every request.
        signature_version="s3v4" if service == "s3" else "v4",
        # A URL signed for the global endpoint is redirected for a new bucket's first day.
        s3={"us_east_1_regional_endpoint": "regional", "addressing_style": "virtual"},
    )
    with _making:
        return boto3.client(service, config=config)  # type: ignore[call-overload]


def bedrock(region: str) -> Any:
    return _bedrock(region, os.environ.get(BEDROCK_ENDPOINT) or None)


@cache
def _bedrock(region: str, endpoint: str | None) -> Any:
    config = Config(
        connect_timeout=5,
        read_timeout=limits.PROVIDER_SILENCE_SECONDS,
        retries={"mode": "standard", "total_max_attempts": 1},  # The ledger must see every attempt.
        tcp_keepalive=True,
        parameter_validation=False,
        max_pool_connections=100,  # A stream keeps its connection, and one laptop process has every run.
    )
    with _making:
        return (bedrock_session or boto3).client(
            "bedrock-runtime", region, endpoint_url=endpoint, config=config
        )
