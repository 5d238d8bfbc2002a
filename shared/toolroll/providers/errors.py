"""The provider's errors in the product's words, and which of them are worth another attempt."""

import re
from typing import Any

import httpx2

from toolroll.domain.base import cut
from toolroll.domain.catalog import DEFAULT, Provider
from toolroll.domain.problems import Failure

TRANSIENT_CODES = frozenset({"provider_rate_limited", "provider_unavailable", "provider_interrupted"})

# An error's `code` or `type`. Some servers put the HTTP status there.
_TOO_LONG = {"context_length_exceeded", "exceed_context_size_error"}
_RATE_LIMITED = {"rate_limit_exceeded", "rate_limit_error", "too_many_requests", "slow_down", "429"}
_SERVER_FAULT = re.compile(r"5\d\d|.*(server_?error|internal_error|overloaded|unavailable).*", re.IGNORECASE)
# Most servers have no code for an overflow, only words.
_SAID_TOO_LONG = re.compile(
    r"exceeds the (max_model_len|(available )?context)|maximum (context|model|prompt) length"
    r"|prompt (is )?too long|input token count.*exceeds|than the (model's )?context length",
    re.IGNORECASE,
)
_SAID_BAD_KEY = re.compile(
    r"pass a valid API key|API key expired|incorrect API key", re.IGNORECASE
)  # in a 400
_SAID_NO_MODEL = re.compile(r"model|deployment|no endpoints", re.IGNORECASE)
_SAID_OTHER_API = re.compile(r"supported (only )?in (the )?v1/", re.IGNORECASE)
_SAID_WAIT = re.compile(r"try again in (\d+(?:\.\d+)?) ?(ms|s)")


class Retryable(Failure):
    """With `retry_after`, the same call may be made again after that many seconds."""

    def __init__(self, code: str, message: str, retry_after: float | None = None) -> None:
        super().__init__(code, message)
        self.retry_after = retry_after


class Refused(Retryable):
    """The provider did no work, so there is nothing to pay."""

    status = 0
    said = ""  # in the provider's own words, which are not for showing: they may quote the key


def as_retryable(failure: Failure) -> Failure:
    """For a call that broke off before anybody was told any of its answer."""
    if isinstance(failure, Retryable) or failure.code not in TRANSIENT_CODES:
        return failure
    # A stream has no Retry-After header left to send, so the wait is in the message.
    asked = _SAID_WAIT.search(str(failure))
    wait = float(asked[1]) / (1000 if asked[2] == "ms" else 1) if asked else 0
    return Retryable(failure.code, str(failure), wait)


def explain(error: BaseException | None) -> Failure:
    if isinstance(error, httpx2.ConnectError | httpx2.ConnectTimeout):
        return unreachable()
    if isinstance(error, httpx2.TimeoutException):
        return Failure("provider_interrupted", "The model provider was silent for too long.")
    if isinstance(error, httpx2.SSEError):
        return Failure("provider_error", f"The model provider's answer is not a stream of events: {error}")
    return interrupted()


def unreachable() -> Refused:
    return Refused("provider_unavailable", "The model provider cannot be reached.", retry_after=0)


def interrupted() -> Failure:
    return Failure("provider_interrupted", "The model provider stopped before its answer was complete.")


def too_long() -> Failure:
    return Failure("context_too_long", "This is more text than the model's context holds.")


def cut_off(limit: int) -> Failure:
    return Failure("output_limit", f"The answer was cut off at the limit of {limit:,} tokens.")


def cut_short(reason: str) -> Failure:
    return Failure("provider_error", f"The model provider cut the answer short: {reason}.")


def described_in(body: Any) -> dict[str, Any]:
    """The error in a response or an event: an object under `error`, a text there, or the whole of it."""
    body = body[0] if body and isinstance(body, list) else body  # Gemini's is in a list.
    error = body.get("error") or body if isinstance(body, dict) else {}
    return error if isinstance(error, dict) else {"message": error}


def _words(error: dict[str, Any]) -> str:
    """OpenRouter says only that its provider failed, and puts that provider's error beside it."""
    passed_on = metadata.get("raw") if isinstance(metadata := error.get("metadata"), dict) else None
    return " ".join(str(each) for each in (error.get("message") or error.get("detail"), passed_on) if each)


def reported(error: dict[str, Any]) -> Failure:
    """An error that the provider described, in a response or in the middle of a stream."""
    kinds = {str(error.get("code")), str(error.get("type"))}
    said = cut(_words(error) or "no reason given", 500)
    if kinds & {"invalid_api_key", "401"} or _SAID_BAD_KEY.search(said):
        return _key_refused()
    if kinds & {"insufficient_quota", "402"}:
        return Failure("provider_quota", "The model provider's account is out of quota. Check its billing.")
    if kinds & _RATE_LIMITED:
        return Failure("provider_rate_limited", f"The model provider is rate-limiting this account: {said}")
    if kinds & _TOO_LONG or _SAID_TOO_LONG.search(said):
        return too_long()
    if any(map(_SERVER_FAULT.fullmatch, kinds)):
        return Failure("provider_unavailable", f"The model provider is unavailable: {said}")
    return Failure("provider_error", f"The model provider reported an error: {said}")


def refusal(status: int, error: dict[str, Any], retry_after: str) -> Refused:
    refused = _refusal(status, error if _words(error) else error | {"message": f"HTTP {status}"}, retry_after)
    refused.status, refused.said = status, _words(error) or str(error.get("code") or "")
    return refused


def lacks_path(refused: Refused) -> bool:
    """A server answers 404 for a model that it does not know, too."""
    is_of_model = _SAID_NO_MODEL.search(refused.said) and not _SAID_OTHER_API.search(refused.said)
    return refused.status in (405, 501) or (refused.status == 404 and not is_of_model)


def wrong_api(provider: Provider, path: str, status: int) -> Refused:
    other = "responses" if provider.api == "chat" else "chat"
    remedy = (
        f"Set TOOLROLL_PROVIDER_API={other}, or correct OPENAI_BASE_URL."
        if provider.name == DEFAULT
        else f'In the catalog, set api = "{other}" for the provider {provider.name}, or correct its base_url.'
    )
    return Refused("provider_error", f"The model provider does not serve /{path} (HTTP {status}). {remedy}")


def _refusal(status: int, error: dict[str, Any], retry_after: str) -> Refused:
    failure = reported(error | {"code": status} if status == 402 else error)
    if failure.code in ("provider_quota", "context_too_long"):
        return Refused(failure.code, str(failure))
    if status == 401:
        return _key_refused()
    wait = float(retry_after) if retry_after.isdecimal() else 0
    if status == 429:
        return Refused("provider_rate_limited", "The model provider is rate-limiting this account.", wait)
    if status >= 500:
        return Refused("provider_unavailable", f"The model provider is unavailable (HTTP {status}).", wait)
    return Refused(failure.code, str(failure), wait if failure.code in TRANSIENT_CODES else None)


def _key_refused() -> Refused:
    """The provider's own message is left out, because it quotes part of the key."""
    return Refused("provider_key_refused", "The model provider refused this deployment's API key.")
