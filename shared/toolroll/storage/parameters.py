"""The deployment's own credentials, in Systems Manager's parameter store, which has no idle cost."""

import os
from contextlib import suppress
from functools import cache

from toolroll.settings import settings
from toolroll.storage.aws import client


def path(name: str) -> str:
    return f"{settings().parameters}/{name}"


def get(name: str) -> str | None:
    ssm = client("ssm")
    try:
        return str(ssm.get_parameter(Name=path(name), WithDecryption=True)["Parameter"]["Value"])
    except ssm.exceptions.ParameterNotFound:
        return None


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
