"""The boto3 clients. Each is made on first use, because making one is most of a cold start."""

import threading
from functools import cache
from typing import Any

import boto3
from botocore.config import Config

_making = threading.Lock()  # A client can be shared between threads, but the session that makes it cannot.


@cache
def client(service: str, attempts: int = 5) -> Any:
    config = Config(
        connect_timeout=2,
        read_timeout=10,
        retries={"mode": "standard", "total_max_attempts": attempts},
        tcp_keepalive=True,
        parameter_validation=False,  # The service validates anyway.
        signature_version="s3v4" if service == "s3" else "v4",
        # A URL signed for the global endpoint is redirected for a new bucket's first day.
        s3={"us_east_1_regional_endpoint": "regional", "addressing_style": "virtual"},
    )
    with _making:
        return boto3.client(service, config=config)  # type: ignore[call-overload]
