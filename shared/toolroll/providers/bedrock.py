"""Amazon Bedrock's ConverseStream, signed with the function's role."""

import base64
from collections import defaultdict
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass

from toolroll.domain.catalog import Provider
from toolroll.domain.parts import FunctionCall, Json, ModelMessage, Opaque, Part, Text
from toolroll.domain.prices import SpecialTokens
from toolroll.providers import bedrock_errors, bedrock_request, errors
from toolroll.providers.meter import Call, Count
from toolroll.providers.protocol import Delta, EndOfText, Piece, Prompt, Reply, json_in
from toolroll.storage import aws

_THINKING = "<thinking>"


def stream(prompt: Prompt, call: Call) -> Iterator[Piece]:
    reader, request = _Reader(prompt, call), bedrock_request.request(prompt, call)
    with bedrock_errors.explained(call):
        client = aws.bedrock(call.provider.aws_region)
        with closing(client.converse_stream(**request)["stream"]) as events:
            for event in events:
                yield from reader.read(event)
    yield reader.reply()  # Only now, because the usage comes after `messageStop`.


def served_ids(provider: Provider) -> set[str] | None:
    """Listing models would need more rights, and would not say which of them this account may call."""
    return None


@dataclass
class _Block:
    """A content block as far as it has come. Only a tool's is announced; the others just begin."""

    text: str = ""
    tool: Json | None = None
    is_reasoning: bool = False
    signature: str = ""
    redacted: bytes = b""
    told: int = 0

    def untold(self, text: str) -> list[Delta]:
        news, self.told = text[self.told :], len(text)
        return [Delta(news)] if news else []


class _Reader:
    """Follows one stream, and keeps the call's count true at every point of it."""

    def __init__(self, prompt: Prompt, call: Call) -> None:
        self._wants_json, self._call = bool(prompt.schema), call
        self._open: dict[int, _Block] = defaultdict(_Block)
        self._parts: list[Part] = []
        self._content: list[Json] = []  # the same with its reasoning, as Bedrock takes it back
        self._is_signed, self._stop_reason = False, ""

    def read(self, event: Json) -> Iterator[Piece]:
        match event:
            case {"contentBlockStart": {"contentBlockIndex": index, "start": {"toolUse": tool}}}:
                self._open[index].tool = tool
            case {"contentBlockDelta": {"contentBlockIndex": index, "delta": delta}}:
                yield from self._extend(self._open[index], delta)
            case {"contentBlockStop": {"contentBlockIndex": index}}:
                yield from self._close(index)
            case {"messageStop": {"stopReason": reason}}:
                self._stop_reason = reason
                for index in sorted(self._open):
                    yield from self._close(index)
            case {"metadata": {"usage": usage}}:
                read, written = usage.get("cacheReadInputTokens", 0), usage.get("cacheWriteInputTokens", 0)
                whole = usage["inputTokens"] + read + written  # Bedrock's count leaves both out.
                self._call.count = Count(whole, usage["outputTokens"], special=SpecialTokens(read, written))

    def reply(self) -> Reply:
        match self._stop_reason:
            case "end_turn" | "tool_use" | "stop_sequence":
                reasoned = any("reasoningContent" in block for block in self._content)
                own = [Opaque(self._call.provider.name, self._content, self._is_signed)] * reasoned
                return Reply(ModelMessage("assistant", [*self._parts, *own]))
            case "":
                raise errors.interrupted()
            case "max_tokens":
                raise errors.cut_off(bedrock_errors.max_tokens(self._call))
            case "model_context_window_exceeded":
                raise errors.too_long()
        raise errors.cut_short(self._stop_reason)

    def _extend(self, block: _Block, delta: Json) -> Iterator[Delta]:
        if (reasoning := delta.get("reasoningContent")) is not None:
            block.is_reasoning = True
            block.signature += reasoning.get("signature", "")
            block.redacted += reasoning.get("redactedContent", b"")
        text = (reasoning or delta).get("text") or delta.get("toolUse", {}).get("input", "")
        block.text += text
        self._call.wrote(text)
        if "text" in delta and not self._wants_json and not _THINKING.startswith(block.text.lstrip()):
            yield from block.untold(_without_thinking(block.text))

    def _close(self, index: int) -> Iterator[Piece]:
        block = self._open.pop(index, _Block())
        if block.is_reasoning:
            self._is_signed |= bool(block.signature or block.redacted)
            self._content.append({"reasoningContent": _reasoning(block)})
        elif block.tool:
            self._keep(FunctionCall(block.tool["toolUseId"], block.tool["name"], block.text or "{}"))
        elif block.text:
            said = _without_thinking(block.text)
            self._keep(Text(said := json_in(said) if self._wants_json else said))
            yield from block.untold(said)
            yield EndOfText()

    def _keep(self, part: Part) -> None:
        self._parts.append(part)
        self._content += bedrock_request.blocks_of(part)


def _reasoning(block: _Block) -> Json:
    if block.redacted:  # As text, because an Opaque is measured as JSON.
        return {"redactedContent": base64.b64encode(block.redacted).decode()}
    return {
        "reasoningText": {"text": block.text} | ({"signature": block.signature} if block.signature else {})
    }


def _without_thinking(text: str) -> str:
    """Given tools, some models begin their text with their reasoning, which is not for a customer."""
    return text.partition("</thinking>")[2].lstrip() if text.lstrip().startswith(_THINKING) else text
