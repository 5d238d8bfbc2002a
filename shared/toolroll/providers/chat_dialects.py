"""Where no one Chat Completions request suits every server: what is known of each, and what it has refused.

A refusal costs nothing and names what was wrong. The call is made again without that, and the process
remembers. So a server that is not named here, or is behind a gateway, needs no setting.
"""

import re
from dataclasses import dataclass, replace
from typing import Any
from urllib.parse import urlsplit

from toolroll.domain import limits
from toolroll.providers.errors import Refused
from toolroll.providers.meter import Call


@dataclass(frozen=True)
class Dialect:
    cap_field: str = "max_tokens"  # Ollama ignores the newer name, which would let an answer pass its hold.
    longest_answer: int = limits.OUTPUT_TOKENS
    stream_options: bool = True
    json_schema: bool = True
    openai_fields: bool = False
    cache_control: bool = False
    reasoning_content: bool = False  # It is required beside every call, if only as an empty text.


_HOSTS: dict[str | None, dict[str, Any]] = {
    "api.mistral.ai": {"stream_options": False},
    "api.deepseek.com": {"json_schema": False, "reasoning_content": True},
}
_LESSONS: dict[str, dict[str, Any]] = {
    r"use .?max_completion_tokens": {"cap_field": "max_completion_tokens"},
    r"stream_options|include_usage": {"stream_options": False},
    r"response_format|json_schema": {"json_schema": False},
    r"prompt_cache_key": {"openai_fields": False},
    r"cache_control": {"cache_control": False},
    r"reasoning_content.*must be passed|missing .?reasoning_content": {"reasoning_content": True},
}
_STATED_CAP = re.compile(r"max_(?:completion_)?tokens.*?(?:or equal to|at most|\[1,) `?(\d+)")
_STATED_CONTEXT = re.compile(r"(?:maximum context length is |max_model_len=\D*)(\d+)")
_ECHO = re.compile(
    r"""['"]input['"]:"""
)  # After this a validator repeats the request, with every name in it.

learned: dict[tuple[str, str], Dialect] = {}


def of(call: Call) -> Dialect:
    provider = call.provider
    known = _HOSTS.get(urlsplit(provider.base_url).hostname, {})
    if provider.stands_for_openai:
        known = {"cap_field": "max_completion_tokens", "openai_fields": True}
    # Anthropic's models cache only where they are asked to. This is how OpenRouter names them.
    first = Dialect(cache_control="anthropic/" in call.provider_id, **known)
    return learned.get((provider.base_url, call.provider_id), first)


def learn(call: Call, used: Dialect, cap: int, refused: Refused) -> bool:
    """Whether the words of a refusal show a request that the server might take."""
    if refused.status not in (400, 422):
        return False
    said = _ECHO.split(refused.said)[0]
    changes = {
        name: value
        for words, lesson in _LESSONS.items()
        if re.search(words, said, re.IGNORECASE)
        for name, value in lesson.items()
    }
    if (stated := _STATED_CAP.search(said)) and 0 < int(stated[1]) < cap:
        changes["longest_answer"] = int(stated[1])
    # vLLM counts the cap against the context, so with a small one it would refuse the shortest prompt.
    elif (stated := _STATED_CONTEXT.search(said)) and 0 < int(stated[1]) // 4 < cap:
        changes["longest_answer"] = int(stated[1]) // 4
    if replace(used, **changes) == used:
        return False
    learned[call.provider.base_url, call.provider_id] = replace(of(call), **changes)
    return True
