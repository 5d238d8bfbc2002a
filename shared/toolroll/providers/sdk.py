"""The openai SDK, imported when a call first needs it."""

from collections.abc import Callable
from functools import cache
from typing import TYPE_CHECKING, TypeVar

import httpx2

from toolroll.domain.deadline import Deadline
from toolroll.providers.client import TIMEOUT
from toolroll.providers.errors import explain, refusal
from toolroll.settings import settings

if TYPE_CHECKING:
    from openai import OpenAI

T = TypeVar("T")


@cache
def client() -> "OpenAI":
    from openai import OpenAI

    # The SDK's own retries would be calls that the ledger never sees.
    return OpenAI(api_key="none", base_url=settings().openai_base_url, timeout=TIMEOUT, max_retries=0)


def keyed(key: str) -> "OpenAI":
    """The key can change, and the connections are worth keeping."""
    return client().with_options(api_key=key)


def ask(key: str, deadline: Deadline, request: Callable[["OpenAI"], T]) -> T:
    import openai

    try:
        return deadline.wait_for(lambda: request(keyed(key)))
    except openai.APIStatusError as error:
        body = error.body if isinstance(error.body, dict) else {}
        raise refusal(error.status_code, body, error.response.headers.get("retry-after", "")) from error
    except openai.APIError as error:
        raise explain(error.__cause__) from error
    except httpx2.HTTPError as error:
        raise explain(error) from error
