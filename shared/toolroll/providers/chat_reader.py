"""Puts a Chat Completions reply together from its chunks, however a server cuts them."""

import json
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from toolroll.domain.parts import FunctionCall, Json, ModelMessage, Opaque, Part, Text
from toolroll.domain.prices import SpecialTokens
from toolroll.domain.runs import parse_arguments
from toolroll.providers import errors
from toolroll.providers.chat_messages import portable_id, tool_call
from toolroll.providers.meter import Call, Count
from toolroll.providers.protocol import Delta, EndOfText, Piece, Reply

_COMPLETE = {"stop", "tool_calls", "function_call", "eos", "eos_token", "end_turn", "stop_sequence"}
_CUT_OFF = {"length", "model_length", "max_tokens"}
_SERVER_FAULTS = {"error", "insufficient_system_resource"}
_THINK, _END_THINK = "<think>", "</think>"


@dataclass
class _ToolCall:
    id: str = ""
    name: str = ""
    arguments: str = ""
    extra: Json = field(default_factory=dict)

    def is_followed_by(self, other: "_ToolCall") -> bool:
        """Gemini gives calls no index and Ollama gives them all the same. Others repeat a call's name."""
        if not (self.name and other.name):
            return False
        if self.name != other.name or (self.id and other.id and self.id != other.id):
            return True
        is_whole = self.arguments.rstrip().endswith("}") and isinstance(parse_arguments(self.arguments), dict)
        return is_whole and bool(other.arguments)


class Reader:
    """Follows one stream, and keeps the call's count true at every point of it."""

    def __init__(self, call: Call, cap: int, taken_ids: set[str]) -> None:
        self._call, self._cap, self._taken_ids = call, cap, taken_ids
        self._content, self._told = "", 0  # how much of the content has been told, or passed over
        self._text = ""
        self._calls: list[_ToolCall] = []
        self._open: dict[int | None, _ToolCall] = {}
        self._reasoning: Json = {}  # the fields in which it came, to go back in the same ones
        self._thinking: list[Json] = []  # Mistral's is part of the content
        self._usage: Json = {}
        self._reason = ""

    def read(self, chunk: Json) -> Iterator[Piece]:
        choice = (chunk.get("choices") or [{}])[0]
        yield from self._read_delta(choice.get("delta") or {})
        self._reason = choice.get("finish_reason") or self._reason
        self._usage = chunk.get("usage") or (chunk.get("x_groq") or {}).get("usage") or self._usage
        if self._reason and self._usage.get("prompt_tokens"):  # Until the end, usage is only a running total.
            self._call.count = _counted(self._usage)
        for place in (chunk, choice):
            if place.get("error") or place.get("object") == "error":
                raise errors.reported(errors.described_in(place))

    def finish(self) -> Iterator[Piece]:
        if not (reason := self._reason.lower()):
            raise errors.interrupted()
        if reason in _CUT_OFF:
            raise errors.cut_off(self._cap)
        if reason in _SERVER_FAULTS:
            raise errors.reported({"type": "server_error"})
        if reason not in _COMPLETE:
            raise errors.cut_short(self._reason)
        yield from self._tell(at_end=True)
        parts: list[Part] = []
        if self._text:
            parts.append(Text(self._text))
            yield EndOfText()
        for each in self._calls:
            while not each.id or each.id in self._taken_ids:
                each.id = portable_id(f"{each.id} {len(self._taken_ids)}")
            self._taken_ids.add(each.id)
            parts.append(FunctionCall(each.id, each.name, each.arguments))
        details = self._reasoning.get("reasoning_details", [])
        signed = any(detail.get("signature") for detail in details)
        own = Opaque(self._call.provider.name, self._replayable(), binds_history=signed)
        yield Reply(ModelMessage("assistant", [*parts, own]))

    def _read_delta(self, delta: Json) -> Iterator[Delta]:
        self._read_reasoning(delta)
        content = delta.get("content") or delta.get("refusal") or []
        parts: list[Json] = [{"type": "text", "text": content}] if isinstance(content, str) else content
        for part in parts:
            if part.get("type") == "text":
                self._call.wrote(part["text"])
                self._content += part["text"]
                yield from self._tell()
            elif part.get("type") == "thinking":
                for thought in part["thinking"]:
                    self._call.wrote(thought.get("text", ""))
                    _add_fragment(self._thinking, thought)
        for fragment in delta.get("tool_calls") or []:
            self._read_call(fragment)

    def _tell(self, *, at_end: bool = False) -> Iterator[Delta]:
        """A server with no parser for a model's reasoning leaves it in the text. It is not for users."""
        if not self._told:
            opening = self._content.lstrip()
            if opening.startswith(_THINK):
                if (end := self._content.find(_END_THINK)) < 0:
                    return
                self._told = end + len(_END_THINK)
            elif _THINK.startswith(opening) and not at_end:
                return
        new, self._told = self._content[self._told :], len(self._content)
        if new := new if self._text else new.lstrip():
            self._text += new
            yield Delta(new)

    def _read_reasoning(self, delta: Json) -> None:
        for name in ("reasoning_content", "reasoning"):
            if (thought := delta.get(name)) and isinstance(thought, str):
                self._call.wrote(thought)
                self._reasoning[name] = self._reasoning.get(name, "") + thought
                break  # A server that sends both says the same in each.
        for detail in delta.get("reasoning_details") or []:
            _add_fragment(self._reasoning.setdefault("reasoning_details", []), detail)
        if extra := delta.get("extra_content"):
            self._reasoning["extra_content"] = extra

    def _read_call(self, fragment: Json) -> None:
        function, index = fragment.get("function") or {}, fragment.get("index")
        given = function.get("arguments") or ""
        arguments = given if isinstance(given, str) else json.dumps(given, ensure_ascii=False)
        new = _ToolCall(fragment.get("id") or "", function.get("name") or "", arguments)
        self._call.wrote(arguments)
        call = self._open.get(index)
        if not call or call.is_followed_by(new):
            if call and new.id and (new.id, new.name, arguments) == (call.id, call.name, call.arguments):
                return  # The same call, told again. It must not run twice.
            self._calls.append(call := _ToolCall())
            self._open[index] = call
        call.id, call.name = call.id or new.id, call.name or new.name
        call.arguments += arguments
        if extra := fragment.get("extra_content"):
            call.extra = {"extra_content": extra}

    def _replayable(self) -> Json:
        content: Any = self._content or None
        if self._thinking:
            text = [{"type": "text", "text": content}] if content else []
            content = [{"type": "thinking", "thinking": self._thinking}, *text]
        said = {"role": "assistant", "content": content, **self._reasoning}
        if "reasoning_details" in said:
            said.pop("reasoning", None)  # OpenRouter's copy for display
        calls = [tool_call(c.id, c.name, _as_object(c.arguments)) | c.extra for c in self._calls]
        return said | ({"tool_calls": calls} if calls else {})


def _add_fragment(blocks: list[Json], fragment: Json) -> None:
    """A block of reasoning comes in pieces, and its signature, which comes last, is of the whole."""
    last = blocks[-1] if blocks else {}
    name = {"text": "text", "reasoning.text": "text", "reasoning.summary": "summary"}.get(
        fragment.get("type", "")
    )
    if (
        name
        and not last.get("signature")
        and all(last.get(key) == fragment.get(key) for key in ("type", "index"))
    ):
        whole = (last.get(name) or "") + (fragment.get(name) or "")
        last |= {key: value for key, value in fragment.items() if value} | {name: whole}
    else:
        blocks.append(fragment)


def _as_object(arguments: str) -> str:
    """Servers parse the calls that come back to them, and refuse even their own if it is not an object."""
    if isinstance(parse_arguments(arguments), dict):
        return arguments if arguments.strip() else "{}"
    return json.dumps({"unreadable_arguments": arguments}, ensure_ascii=False)


def _counted(usage: Json) -> Count:
    read, details = usage["prompt_tokens"], usage.get("prompt_tokens_details") or {}
    # Gemini and xAI leave reasoning out of `completion_tokens`, but it is billed, and in the total.
    written = max(usage.get("completion_tokens") or 0, (usage.get("total_tokens") or 0) - read)
    cached = details.get("cached_tokens") or usage.get("prompt_cache_hit_tokens") or 0
    return Count(read, written, special=SpecialTokens(cached, details.get("cache_write_tokens") or 0))
