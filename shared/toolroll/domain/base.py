"""What every document is made of."""

import re
import secrets
import time
import unicodedata
from collections.abc import Container
from datetime import UTC, datetime
from decimal import Decimal
from itertools import count
from typing import Annotated, TypeVar

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, PlainSerializer, StringConstraints

from toolroll.domain import limits
from toolroll.domain.codes import ProblemCode
from toolroll.domain.problems import FieldError

T = TypeVar("T")

# The validation context of data that comes from storage. What was valid when it was saved must
# still open, so rules that depend on today's settings do not apply to it.
STORED = "stored"
_STROKED = str.maketrans("øłđı’", "oldi'")  # These have no decomposition.


class Document(BaseModel):
    # Deferred, so that a cold start builds only the documents that its request uses.
    model_config = ConfigDict(extra="forbid", frozen=True, hide_input_in_errors=True, defer_build=True)


def matching(pattern: str, remedy: str, code: ProblemCode = "invalid") -> AfterValidator:
    """A pattern whose refusal is in words, not in a regular expression."""
    compiled = re.compile(pattern)

    def check(text: str) -> str:
        if not compiled.fullmatch(text):
            raise FieldError("This is not in the expected form.", remedy, code=code)
        return text

    return AfterValidator(check)


def usd(amount: Decimal) -> str:
    return format(amount.normalize(), "f")


Money = Annotated[Decimal, PlainSerializer(usd, return_type=str, when_used="json")]
Name = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=limits.NAME_CHARS)]
Description = Annotated[str, Field(max_length=limits.DESCRIPTION_CHARS)]
Text = Annotated[str, Field(max_length=limits.TEXT_CHARS)]
Id = Annotated[str, Field(min_length=1, max_length=80)]
Host = Annotated[
    str,
    StringConstraints(strip_whitespace=True, to_lower=True, max_length=260),
    matching(
        r"([a-z0-9_-]+(\.[a-z0-9_-]+)*|\[[0-9a-f:]+\])(:\d{1,5})?",
        "Give a host name such as api.example.com, with no scheme, path or wildcard.",
        code="not_a_host",
    ),
]
# Left out of JSON when it is not set, so that an entry reads back as it was written.
Omittable = Annotated[T | None, Field(exclude_if=lambda value: value is None)]


def now() -> datetime:
    return datetime.now(UTC)


def new_id(kind: str) -> str:
    """Ids sort by age, which is all the index that a newest-first list needs."""
    return f"{kind}_{time.time_ns() // 1000:014x}{secrets.token_hex(5)}"


def unique_name(name: str, taken: Container[str]) -> str:
    """A function name of at most 64 characters that is not taken."""
    endings = ("" if n == 1 else f"_{n}" for n in count(1))
    return next(new for ending in endings if (new := name[: 64 - len(ending)] + ending) not in taken)


def folded(words: str) -> str:
    if words.isascii():
        return words.lower()
    letters = unicodedata.normalize("NFKD", words.casefold()).translate(_STROKED)
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


def contains(text: str, part: str) -> bool:
    """As a person searches: in any case, with or without accents."""
    return not part or folded(part.strip()) in folded(text)


def cut(text: str, max_bytes: int) -> str:
    """Shorten a text, with a mark that tells its reader so."""
    encoded = text.encode()
    if len(encoded) <= max_bytes:
        return text
    return f"{encoded[:max_bytes].decode(errors='ignore')}\n[cut: longer than {max_bytes:,} bytes]"
