"""The openai SDK, imported when a call first needs it."""

import threading
from collections.abc import Callable
from functools import cache
from typing import TYPE_CHECKING, Any, TypeVar

import httpx2

from toolroll.domain.catalog import DEFAULT, Provider
from toolroll.domain.deadline import Deadline
from toolroll.providers.connection import ACCOUNT_HEADERS, TIMEOUT, current_key
from toolroll.providers.errors import explain, refusal

if TYPE_CHECKING:
    from openai import OpenAI

T = TypeVar("T")
_creating = threading.Lock()  # as in `connection`


@cache
def client() -> "OpenAI":
    from openai import OpenAI

    # The SDK's own retries would be calls that the ledger never sees.
    return OpenAI(api_key="none", timeout=TIMEOUT, max_retries=0)


def keyed(provider: Provider, key: str) -> "OpenAI":
    """The key can change, and the connections are worth keeping."""
    from openai import omit

    # The SDK takes these from the environment, where they belong to the default provider.
    left_out: Any = {} if provider.name == DEFAULT else dict.fromkeys(ACCOUNT_HEADERS.values(), omit)
    with _creating:
        return client().with_options(base_url=provider.base_url, api_key=key, default_headers=left_out)


def ask(provider: Provider, deadline: Deadline, request: Callable[["OpenAI"], T]) -> T:
    import openai

    with current_key(provider) as key:
        try:
            return deadline.wait_for(lambda: request(keyed(provider, key)))
        except openai.APIStatusError as error:
            body = error.body if isinstance(error.body, dict) else {}
            raise refusal(error.status_code, body, error.response.headers.get("retry-after", "")) from error
        except openai.APIError as error:
            raise explain(error.__cause__) from error
        except httpx2.HTTPError as error:
            raise explain(error) from error
