"""The deployment's own credentials, in Systems Manager's parameter store, which has no idle cost."""

import os
import time
from contextlib import suppress
from functools import cache

from botocore.exceptions import BotoCoreError, ClientError

from toolroll.settings import settings
from toolroll.storage.aws import client

_RECENT_SECONDS = 300
_recent: dict[str, tuple[str | None, float]] = {}


def path(name: str) -> str:
    return f"{settings().parameters}/{name}"


def get(name: str) -> str | None:
    ssm = client("ssm")
    try:
        return str(ssm.get_parameter(Name=path(name), WithDecryption=True)["Parameter"]["Value"])
    except ssm.exceptions.ParameterNotFound:
        return None


def recent(name: str, *, reread: bool = False) -> str | None:
    """A value that the operator may replace at any time, as it was at most five minutes ago."""
    value, read_at = _recent.get(path(name), (None, 0))
    if value is None or reread or time.monotonic() - read_at >= _RECENT_SECONDS:
        try:
            value = get(name)
        except (BotoCoreError, ClientError):
            if value is None:  # Otherwise a fault in the store must not stop work that has its value.
                raise
        _recent[path(name)] = value, time.monotonic()
    return value


def set_once(name: str, value: str) -> None:
    """CloudFormation cannot create an encrypted parameter, so its first user does."""
    ssm = client("ssm")
    with suppress(ssm.exceptions.ParameterAlreadyExists):
        ssm.put_parameter(Name=path(name), Value=value, Type="SecureString", Overwrite=False)


@cache
def key(name: str, *, create: bool = False) -> bytes:
    if (value := get(name)) is None and create:
        set_once(name, os.urandom(32).hex())
        value = get(name)
    if value is None:
        raise LookupError(f"The parameter {path(name)} is missing.")
    return bytes.fromhex(value)
