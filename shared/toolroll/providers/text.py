"""One streamed call to the Responses API. An answer that is not streamed is this stream, collected."""

import json
from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass, field, replace
from typing import Any, Literal, Protocol

import httpx2

from toolroll.domain import limits
from toolroll.domain.catalog import catalog
from toolroll.domain.ledger import Purpose
from toolroll.domain.prices import SpecialTokens
from toolroll.domain.runs import Citation, ToolCall
from toolroll.providers import endings, hosted
from toolroll.providers.client import accepted, bearer, client, current_key
from toolroll.providers.errors import described_in, explain, interrupted, reported, retryable_unless
from toolroll.providers.meter import Call, Count, Meter, Quote

Json = dict[str, Any]

_BYTES_PER_TOKEN = 4
_HOSTED_RESULT_TOKENS = 10_000
_EVENT_BYTES = 16_000_000
_BEFORE_ANY_WORK = {"provider_rate_limited", "provider_quota", "context_too_long"}


@dataclass(frozen=True)
class Prompt:
    model: str
    instructions: str
    items: list[Json]
    tools: list[Json] = field(default_factory=list)
    purpose: Purpose = "answer"
    must_answer: bool = False
    max_output_tokens: int = limits.OUTPUT_TOKENS
    schema: Json | None = None  # of the answer, if that is to be JSON

    @property
    def hosted_tools(self) -> list[str]:
        return [tool["type"] for tool in self.tools if tool["type"] != "function"]

    def quote(self) -> Quote:
        size = len(json.dumps([self.instructions, self.items, self.tools], ensure_ascii=False).encode())
        results = limits.HOSTED_CALLS * _HOSTED_RESULT_TOKENS if self.hosted_tools else 0
        uses = dict.fromkeys(self.hosted_tools, limits.HOSTED_CALLS)
        most = size + results  # No token is shorter than a byte.
        dearest = SpecialTokens(cache_write_tokens=most)
        return Quote(
            code=self.model,
            purpose=self.purpose,
            likely=Count(size // _BYTES_PER_TOKEN, estimated=True),
            at_most=Count(most, self.max_output_tokens, uses, special=dearest),
            can_be_shorter=True,
        )


@dataclass(frozen=True)
class Reply:
    items: list[Json]  # to be sent back whole, since the provider stores nothing
    audio: bytes = b""

    @property
    def text(self) -> str:
        messages = [item for item in self.items if item["type"] == "message"]
        return "".join(part.get("text", "") for message in messages for part in message["content"])

    @property
    def function_calls(self) -> list[Json]:
        return [item for item in self.items if item["type"] == "function_call"]


class Listener(Protocol):
    def text(self, delta: str) -> None: ...
    def end_of_message(self, commentary: bool = False) -> None: ...
    def cite(self, citation: Citation) -> None: ...
    def tool_running(self, call: ToolCall) -> None: ...
    def tool_finished(self, call: ToolCall) -> object: ...


class _Nobody:
    def _ignore(self, *_: Any, **__: Any) -> None:
        pass

    text = end_of_message = cite = tool_running = tool_finished = _ignore


def message(role: str, text: str, phase: Literal["commentary", "final_answer"] | None = None) -> Json:
    return {"type": "message", "role": role, "content": text} | ({"phase": phase} if phase else {})


def without(name: str, item: Json) -> Json:
    return {each: value for each, value in item.items() if each != name}


def function_call(call: ToolCall) -> Json:
    arguments = json.dumps(call.arguments, ensure_ascii=False)
    return {"type": "function_call", "call_id": call.call_id, "name": call.tool, "arguments": arguments}


def function_output(call: ToolCall) -> Json:
    return {"type": "function_call_output", "call_id": call.call_id, "output": call.output}


def respond(prompt: Prompt, meter: Meter, listener: Listener | None = None) -> Reply:
    def make(call: Call) -> Reply:
        request = _request(prompt, call)
        reader = _Reader(request, call, listener or _Nobody())
        with current_key() as key, retryable_unless(lambda: listener is not None and reader.has_told):
            with closing(meter.deadline.follow(lambda: _events(request, key))) as events:
                for event in events:
                    if reply := reader.read(event):
                        return reply
            raise interrupted()

    return meter.charge(prompt.quote(), make)


def _request(prompt: Prompt, call: Call) -> Json:
    request: Json = {
        "model": call.provider_id,
        "input": prompt.items,
        "max_output_tokens": call.max_output_tokens,
        "store": False,
        "stream": True,
    }
    include = [hosted.INCLUDE[tool] for tool in prompt.hosted_tools if tool in hosted.INCLUDE]
    if catalog().reasons(call.provider_id):
        include.insert(0, "reasoning.encrypted_content")
    else:  # A retold answer has its text as a string. The model's own items go back as they came.
        request["input"] = [
            without("phase", item) if isinstance(item.get("content"), str) else item for item in prompt.items
        ]
    if include:
        request["include"] = include
    if prompt.instructions:
        request["instructions"] = prompt.instructions
    if prompt.tools:
        request |= {"tools": prompt.tools, "tool_choice": "none" if prompt.must_answer else "auto"}
    if prompt.hosted_tools:
        request["max_tool_calls"] = limits.HOSTED_CALLS
    if prompt.schema:
        request["text"] = {
            "format": {"type": "json_schema", "name": "answer", "schema": prompt.schema, "strict": True}
        }
    return request


def _events(request: Json, key: str) -> Iterator[Json]:
    try:
        with client().stream("POST", "responses", json=request, headers=bearer(key)) as response:
            for event in httpx2.EventSource(accepted(response), max_event_size=_EVENT_BYTES):
                if event.data.startswith("{"):
                    yield json.loads(event.data)
    except httpx2.HTTPError as error:
        raise explain(error) from error
    except json.JSONDecodeError as error:
        raise interrupted() from error


class _Reader:
    """Follows one stream, and keeps the call's count true at every point of it."""

    def __init__(self, request: Json, call: Call, listener: Listener) -> None:
        self._request, self._call, self._listener = request, call, listener
        self.has_told = False  # the listener anything that another attempt would repeat
        self._has_begun = False
        self._items: list[Json] = []
        self._hosted: Counter[str] = Counter()
        self._uses: dict[str, tuple[str, str]] = {}
        self._written = 0
        self._message_was_streamed = False

    def read(self, event: Json) -> Reply | None:
        match event.get("type"):
            case "response.output_text.delta" | "response.refusal.delta":
                self._message_was_streamed = True
                self._estimate(event["delta"])
                self._tell(event["delta"])
            case "response.output_item.added":
                self._has_begun = True
                if call := hosted.as_tool_call(event["item"]):
                    self._count_use(event["item"])
                    self._listener.tool_running(call)
            case "response.output_item.done":
                self._finish_item(event["item"])
            case "response.completed" | "response.incomplete" | "response.failed":
                return self._finish(event["type"], event["response"])
            case "error" | None:
                self._count_nothing_if_turned_away(described_in(event))
                raise reported(described_in(event))
        return None

    def _tell(self, text: str) -> None:
        self.has_told |= bool(text.strip())
        self._listener.text(text)

    def _finish_item(self, item: Json) -> None:
        self._items.append(item)
        if call := hosted.as_tool_call(item):
            self._count_use(item)
            read = self._call.count.input_tokens + hosted.result_bytes(item) // _BYTES_PER_TOKEN
            self._call.count = replace(self._call.count, input_tokens=read)
            self._listener.tool_finished(call)
        elif item["type"] == "function_call":
            self._estimate(item["arguments"])
        elif item["type"] == "message":
            for part in item["content"]:
                if not self._message_was_streamed:
                    self._tell(part.get("text") or part.get("refusal") or "")
                for note in part.get("annotations") or []:
                    if note["type"] == "url_citation":
                        self._listener.cite(Citation(title=note.get("title") or note["url"], url=note["url"]))
            self._message_was_streamed = False
            self._listener.end_of_message(item.get("phase") == "commentary")

    def _count_use(self, item: Json) -> None:
        self.has_told = True
        if use := hosted.billed_as(item):
            self._uses[item["id"]] = use
            self._hosted = Counter(kind for kind, _ in set(self._uses.values()))
            self._estimate("")

    def _estimate(self, text: str) -> None:
        self._has_begun = True
        self._written += len(text.encode())
        tokens = -(-self._written // _BYTES_PER_TOKEN)
        self._call.count = Count(self._call.count.input_tokens, tokens, self._hosted, estimated=True)

    def _count_nothing_if_turned_away(self, error: Json) -> None:
        if not self._has_begun and reported(error).code in _BEFORE_ANY_WORK:
            self._call.count = Count()

    def _finish(self, ending: str, response: Json) -> Reply:
        if searches := (response.get("tool_usage") or {}).get("web_search"):
            self._hosted["web_search"] = searches["num_requests"]
        if usage := response.get("usage"):
            details = usage.get("input_tokens_details") or {}
            special = SpecialTokens(details.get("cached_tokens") or 0, details.get("cache_write_tokens") or 0)
            self._call.count = Count(
                usage["input_tokens"], usage["output_tokens"], +self._hosted, special=special
            )
        elif error := response.get("error"):
            self._count_nothing_if_turned_away(error)
        endings.require_whole(ending, response, self._request)
        return Reply(_replayable(self._items))


def _replayable(items: list[Json]) -> list[Json]:
    """Reasoning that came as a bare id cannot be sent back, and the ids after it would ask for it."""
    kept = [i for i in items if i["type"] != "reasoning" or i.get("encrypted_content") or i.get("content")]
    if len(kept) == len(items):
        return items
    return [without("id", item) if item["type"] in ("message", "function_call") else item for item in kept]
