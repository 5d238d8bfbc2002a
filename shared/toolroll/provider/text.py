"""One streamed call to the Responses API. An answer that is not streamed is this stream, collected."""

import json
from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass, field
from typing import Any, Protocol

import httpx2

from toolroll.documents import limits
from toolroll.documents.ledger import Purpose
from toolroll.documents.problems import Failure
from toolroll.documents.runs import Citation, ToolCall
from toolroll.provider import hosted
from toolroll.provider.client import accepted, client, explain, interrupted, reported
from toolroll.provider.meter import Call, Count, Meter, Quote

Json = dict[str, Any]

_BYTES_PER_TOKEN = 4
_HOSTED_RESULT_TOKENS = 10_000
_EVENT_BYTES = 16_000_000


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
        return Quote(
            code=self.model,
            purpose=self.purpose,
            likely=Count(size // _BYTES_PER_TOKEN, estimated=True),
            at_most=Count(size + results, self.max_output_tokens, uses),  # No token is shorter than a byte.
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


def message(role: str, text: str) -> Json:
    return {"type": "message", "role": role, "content": text}


def function_call(call: ToolCall) -> Json:
    arguments = json.dumps(call.arguments, ensure_ascii=False)
    return {"type": "function_call", "call_id": call.call_id, "name": call.tool, "arguments": arguments}


def function_output(call: ToolCall) -> Json:
    return {"type": "function_call_output", "call_id": call.call_id, "output": call.output}


def respond(prompt: Prompt, meter: Meter, listener: Listener | None = None) -> Reply:
    def make(call: Call) -> Reply:
        reader = _Reader(call, listener or _Nobody())
        with closing(meter.deadline.follow(lambda: _events(_request(prompt, call)))) as events:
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
        "include": ["reasoning.encrypted_content"],
        "store": False,
        "stream": True,
    }
    if prompt.instructions:
        request["instructions"] = prompt.instructions
    if prompt.tools:
        request |= {"tools": prompt.tools, "tool_choice": "none" if prompt.must_answer else "auto"}
    if prompt.hosted_tools:
        request["max_tool_calls"] = limits.HOSTED_CALLS
        request["include"] += [hosted.INCLUDE[tool] for tool in prompt.hosted_tools if tool in hosted.INCLUDE]
    if prompt.schema:
        request["text"] = {
            "format": {"type": "json_schema", "name": "answer", "schema": prompt.schema, "strict": True}
        }
    return request


def _events(request: Json) -> Iterator[Json]:
    try:
        with client().stream("POST", "responses", json=request) as response:
            for event in httpx2.EventSource(accepted(response), max_event_size=_EVENT_BYTES):
                if event.data.startswith("{"):
                    yield json.loads(event.data)
    except httpx2.HTTPError as error:
        raise explain(error) from error
    except json.JSONDecodeError as error:
        raise interrupted() from error


class _Reader:
    """Follows one stream, and keeps the call's count true at every point of it."""

    def __init__(self, call: Call, listener: Listener) -> None:
        self._call, self._listener = call, listener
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
                self._listener.text(event["delta"])
            case "response.output_item.added":
                if call := hosted.as_tool_call(event["item"]):
                    self._count_use(event["item"])
                    self._listener.tool_running(call)
            case "response.output_item.done":
                self._finish_item(event["item"])
            case "response.completed" | "response.incomplete" | "response.failed":
                return self._finish(event["type"], event["response"])
            case "error" | None:
                raise reported(event["error"] if isinstance(event.get("error"), dict) else event)
        return None

    def _finish_item(self, item: Json) -> None:
        self._items.append(item)
        if call := hosted.as_tool_call(item):
            self._count_use(item)
            self._listener.tool_finished(call)
        elif item["type"] == "function_call":
            self._estimate(item["arguments"])
        elif item["type"] == "message":
            for part in item["content"]:
                if not self._message_was_streamed:
                    self._listener.text(part.get("text") or part.get("refusal") or "")
                for note in part.get("annotations") or []:
                    if note["type"] == "url_citation":
                        self._listener.cite(Citation(title=note.get("title") or note["url"], url=note["url"]))
            self._message_was_streamed = False
            self._listener.end_of_message(item.get("phase") == "commentary")

    def _count_use(self, item: Json) -> None:
        if use := hosted.billed_as(item):
            self._uses[item["id"]] = use
            self._hosted = Counter(kind for kind, _ in set(self._uses.values()))
            self._estimate("")

    def _estimate(self, text: str) -> None:
        self._written += len(text.encode())
        tokens = -(-self._written // _BYTES_PER_TOKEN)
        self._call.count = Count(self._call.count.input_tokens, tokens, self._hosted, estimated=True)

    def _finish(self, ending: str, response: Json) -> Reply:
        if searches := (response.get("tool_usage") or {}).get("web_search"):
            self._hosted["web_search"] = searches["num_requests"]
        if usage := response.get("usage"):
            self._call.count = Count(usage["input_tokens"], usage["output_tokens"], +self._hosted)
        if ending == "response.failed":
            raise reported(response.get("error") or {})
        if ending == "response.incomplete":
            reason = (response.get("incomplete_details") or {}).get("reason")
            if reason == "max_output_tokens":
                limit = self._call.max_output_tokens
                raise Failure("output_limit", f"The answer was cut off at the limit of {limit:,} tokens.")
            raise Failure("provider_interrupted", f"The model provider cut the answer short: {reason}.")
        return Reply(self._items)
