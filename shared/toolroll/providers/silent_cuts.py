"""Ollama and llama.cpp cut a prompt or an answer and call it complete. Only their counts show it."""

import re

from toolroll.domain.parts import FunctionResult
from toolroll.domain.problems import Failure
from toolroll.providers import errors
from toolroll.providers.meter import Call
from toolroll.providers.protocol import Prompt

# Tokenizers split at least at every word and every three digits. The margin is for "don't" and its like.
_WORD = re.compile(r"[^\W\d_]{1,12}|\d{1,3}")
_FEWEST_TOKENS_PER_WORD = 0.8
# Ollama keeps at least half of its context. A count below this says nothing about a cut.
_SMALLEST_CUT_PROMPT = 1_024


def require_none(prompt: Prompt, call: Call) -> None:
    if call.count.estimated or not call.provider.may_cut_silently:
        return
    if call.count.output_tokens == call.max_output_tokens:
        raise errors.cut_off(call.max_output_tokens)
    if _SMALLEST_CUT_PROMPT <= (read := call.count.input_tokens) < _fewest_tokens(prompt):
        raise Failure(
            "context_too_long",
            f"The model's server cut the prompt to {read:,} tokens. "
            "Give it a larger context (for Ollama, with OLLAMA_CONTEXT_LENGTH).",
        )


def _fewest_tokens(prompt: Prompt) -> int:
    """Without the earlier turns: a server may drop those, as Toolroll does when they do not fit."""
    texts = [prompt.instructions]
    for message in reversed(prompt.messages):
        texts += [result.output for result in message.all(FunctionResult)]
        if message.role == "user":
            texts.append(message.text)
            break
    return int(len(_WORD.findall("\n".join(texts))) * _FEWEST_TOKENS_PER_WORD)
