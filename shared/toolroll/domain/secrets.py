"""Secrets: values that tools send and nobody reads back."""

from datetime import datetime
from typing import Annotated

from pydantic import Field, SecretStr

from toolroll.domain import limits
from toolroll.domain.base import Document, Host, matching

SecretName = Annotated[
    str,
    matching(r"[A-Za-z0-9_.-]{1,64}", "Use 1 to 64 letters, digits, _, . or -.", code="not_a_secret_name"),
]


class SecretInput(Document):
    value: SecretStr = Field(min_length=1, max_length=limits.SECRET_CHARS)
    hosts: list[Host] = Field(min_length=1, max_length=limits.HOSTS)


class Secret(Document):
    name: str
    hosts: list[str]
    updated_at: datetime


class SealedSecret(Secret):
    ciphertext: str = Field(repr=False)
