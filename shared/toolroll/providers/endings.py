"""Whether a response that has ended is a whole answer to the whole prompt. Not every server says."""

import re
from typing import Any

from toolroll.domain.problems import Failure
from toolroll.providers.errors import reported
from toolroll.settings import settings

Json = dict[str, Any]

# Tokenizers split at least at every word and every three digits. The margin is for "don't" and its like.
_WORD = re.compile(r"[^\W\d_]{1,12}|\d{1,3}")
_FEWEST_TOKENS_PER_WORD = 0.8
# Ollama keeps at least half of its context. A count below this says nothing about a cut.
_SMALLEST_CUT_PROMPT = 1_024


def require_whole(event: str, response: Json, request: Json) -> None:
    # vLLM sends `response.completed` whatever the status is.
    statuses = {event.removeprefix("response."), response.get("status")}
    limit = request["max_output_tokens"]
    if "failed" in statuses:
        raise reported(response.get("error") or {})
    if "incomplete" in statuses:
        if (reason := (response.get("incomplete_details") or {}).get("reason")) in (
            "max_output_tokens",
            None,
        ):
            raise cut_off(limit)
        raise Failure("provider_error", f"The model provider cut the answer short: {reason}.")
    if "cancelled" in statuses:
        raise Failure("provider_interrupted", "The model provider cancelled the answer.")
    if (usage := response.get("usage")) and _may_hide_a_cut():
        if usage["output_tokens"] == limit:
            raise cut_off(limit)
        if _SMALLEST_CUT_PROMPT <= (read := usage["input_tokens"]) < fewest_tokens(_this_turn(request)):
            raise Failure(
                "context_too_long",
                f"The model's server cut the prompt to {read:,} tokens. "
                "Give it a larger context (for Ollama, with OLLAMA_CONTEXT_LENGTH).",
            )


def cut_off(limit: int) -> Failure:
    return Failure("output_limit", f"The answer was cut off at the limit of {limit:,} tokens.")


def fewest_tokens(text: str) -> int:
    return int(len(_WORD.findall(text)) * _FEWEST_TOKENS_PER_WORD)


def _may_hide_a_cut() -> bool:
    """Ollama and llama.cpp call every answer complete. OpenAI does not, nor a gateway that stands for it."""
    given = settings()
    return not given.provider_is_openai and bool(given.text_model or not given.provider_hosts_tools)


def _this_turn(request: Json) -> str:
    """Without the earlier turns: a server may drop those, as Toolroll does when they do not fit."""
    texts = [request.get("instructions", "")]
    for item in reversed(request["input"]):
        if item["type"] == "function_call_output":
            texts.append(item["output"])
        elif item.get("role") == "user":
            texts.append(item["content"])
            break
    return "\n".join(texts)
