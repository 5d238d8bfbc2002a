"""A provider's stream, bent out of shape, as a run meets it."""

import json
from decimal import Decimal
from types import SimpleNamespace

import pytest

from tests.endurance.parsers import mutation
from tests.rig.provider import KEY, function_call, message, reasoning
from toolroll.domain import limits
from toolroll.log import logger
from toolroll.providers import bedrock
from toolroll.providers.protocol import Delta

USAGE = {"input_tokens": 9, "output_tokens": 2, "input_tokens_details": {"cached_tokens": 1}}
CITED = {"type": "url_citation", "url": "https://shop.example/", "title": "Shop"}
SEARCH = {"type": "web_search_call", "id": "ws_1", "status": "completed", "action": {"query": "mugs"}}
RESPONSES = [
    {"type": "response.output_item.added", "item": SEARCH},
    {"type": "response.output_text.delta", "delta": "Hi"},
    *(
        {"type": "response.output_item.done", "item": item}
        for item in (SEARCH, reasoning(), message("Hi", [CITED]), function_call("order", {"id": "7"}))
    ),
    {"type": "response.completed", "response": {"status": "completed", "usage": USAGE}},
]
CALL = {"index": 0, "id": "a", "function": {"name": "order", "arguments": '{"id": "7"}'}}
DELTAS = [
    {"reasoning_content": "Hm", "reasoning_details": [{"type": "reasoning.text", "text": "Hm", "index": 0}]},
    {"content": "<think>So</think> Hi"},
    {"content": [{"type": "thinking", "thinking": [{"type": "text", "text": "Hm"}]}]},
    {"tool_calls": [CALL]},
]
COUNTS = {"prompt_tokens": 900, "completion_tokens": 2, "prompt_tokens_details": {"cached_tokens": 1}}
CHAT = [
    *({"choices": [{"delta": each}]} for each in DELTAS),
    {"choices": [{"finish_reason": "stop"}], "usage": COUNTS},
]
WORDS = ["error", "length", "response.failed", "response.incomplete", "refusal", "mcp_call", "\ud83d"]


@pytest.mark.parametrize(
    ("wire", "events"), [("responses", RESPONSES), ("chat", CHAT)], ids=["responses", "chat"]
)
def test_a_run_ends_in_our_own_words_and_holds_nothing(
    fuzz, shop, configure, api, http_tool, monkeypatch, wire, events
):
    agent, bodies = api.agent(http_tool()), []
    plain = [each for each in events if "order" not in str(each)]

    def written(sent):
        return "".join(f"data: {json.dumps(each)}\n\n" for each in sent)

    def answer(_, exchange):
        body = bodies.pop() if bodies else written(plain)
        exchange.reply(body.encode(errors="replace"), content_type="text/event-stream")

    def make(chance):
        if chance.random() < 0.15:
            return mutation.text(chance, written(events))
        return written(mutation.document(chance, events, WORDS))

    def check(body):
        bodies[:] = [body]
        run = api.run(agents=[agent])
        if (run["error"] or {}).get("code") == "internal_error":
            raise crashes.pop()
        assert api.read(f"runs/{run['id']}") == run
        assert 0 <= Decimal(run["usage"]["cost_usd"]) < 100
        assert api.read("usage", limit=1)["budget_held_usd"] == "0"

    crashes = []
    monkeypatch.setattr(logger, "error", lambda *_, exc_info=None, **__: crashes.append(exc_info))
    monkeypatch.setattr(limits, "PROVIDER_ATTEMPTS", 1)
    shop.routes = dict.fromkeys(["/v1/responses", "/v1/chat/completions"], answer)
    configure(OPENAI_BASE_URL=f"{shop.url}/v1", OPENAI_API_KEY=KEY, TOOLROLL_PROVIDER_API=wire)
    fuzz(make, check, 0.2, ())


def test_bedrock_events_in_any_order(fuzz):
    """botocore has parsed them, so each has its shape."""

    def make(chance):
        def block(**more):
            return {"contentBlockIndex": chance.randrange(3), **more}

        deltas = [
            {"text": each}
            for each in mutation.pieces(chance, mutation.text(chance, "<thinking>a</thinking> Hi"))
        ]
        deltas += [{"toolUse": {"input": "{}"}}, {"reasoningContent": {"text": "Hm", "signature": "s"}}]
        events = [{"contentBlockDelta": block(delta=each)} for each in deltas]
        for each in (
            {"contentBlockStart": block(start={"toolUse": {"toolUseId": "a", "name": "order"}})},
            {"contentBlockStop": block()},
            {"metadata": {"usage": {"inputTokens": 1, "outputTokens": 1}}},
        ):
            events.insert(chance.randint(0, len(events)), each)
        return [*events, {"messageStop": {"stopReason": chance.choice(["end_turn", "tool_use", "other"])}}]

    def check(events):
        call = SimpleNamespace(wrote=len, provider=SimpleNamespace(name="aws"))
        reader = bedrock._Reader(SimpleNamespace(schema=None), call)
        told = [piece for event in events for piece in reader.read(event)]
        assert all(piece.text.encode() for piece in told if isinstance(piece, Delta))
        reader.reply()

    fuzz(make, check, 2)
