"""Lex V2's code hook: what a caller said, and the reply that Lex speaks and the contact flow acts on."""

import re
from dataclasses import dataclass
from typing import Any, Literal

from toolroll.domain.wording import Language, language_in

MAX_SPEECH = 999

_RULE = re.compile(r"(?:```|~~~)[\w+-]*|[-*_=|:\s]+")
_ITEM = re.compile(r"(?:#{1,6}|[-*+•]|\d{1,2}[.)])\s+(?:\[[ xX]\]\s+)?|\|")
_INLINE = [
    (re.compile(r"!?\[([^\[\]]*)\]\((?:[^()]|\([^()]*\))*\)"), r"\1"),  # a link's label
    (re.compile(r"</?[A-Za-z][\w:-]*(?:\s+[\w:-]+=[^<>]*)?\s*/?>"), " "),  # HTML and SSML tags
    (re.compile(r"<(\S+?)>"), r"\1"),
    (re.compile(r"\\(?=[^\w\s])|`|~~|[\[\]{}]"), ""),
    (re.compile(r"(?<![\w*])(\*{1,3}|_{1,3})(?=[^\s*_])(.+?)(?<=\S)\1(?!\w)"), r"\2"),  # emphasis
    (re.compile(r"\*{2,}"), ""),
    (re.compile(r" ?\| ?"), ", "),
]
_SENTENCE_END = re.compile(r"[.!?…][\"'”’»)]*(?= |$)")


@dataclass(frozen=True)
class Utterance:
    call: str
    """Connect's contact id."""
    dialled: str
    caller: str
    """Caller ID, which proves nothing and may be withheld."""
    text: str
    turn: int
    """From 1. It is counted in the event itself, so a repeated event has the same number."""
    silences: int
    """In a row, including this one."""
    language: Language
    """That Lex listens and speaks in."""


def is_lookup(event: dict[str, Any]) -> bool:
    """Before it greets, the flow itself calls the same function, to ask for the call's language."""
    return event.get("Name") == "ContactFlowEvent"


def dialled(event: dict[str, Any]) -> str:
    attributes = event["Details"]["Parameters"] if is_lookup(event) else _attributes(event)
    return attributes.get("dialled") or ""


def heard(event: dict[str, Any]) -> Utterance:
    attributes = _attributes(event)
    text = (event.get("inputTranscript") or "").strip()
    return Utterance(
        call=attributes.get("call") or event["sessionId"],
        dialled=dialled(event),
        caller=attributes.get("caller", ""),
        text=text,
        turn=int(attributes.get("turn") or 0) + 1,
        silences=0 if text else int(attributes.get("silences") or 0) + 1,
        language=language_in(event["bot"]["localeId"]) or "en",
    )


def reply(
    event: dict[str, Any], text: str, next: Literal["listen", "transfer", "hang_up"], queue: str | None = None
) -> dict[str, Any]:
    """Close the intent, which hands the call back to the flow. `queue` is a Connect queue's id or ARN."""
    utterance = heard(event)
    attributes = _attributes(event) | {
        "turn": str(utterance.turn),
        "silences": str(utterance.silences),
        "next": next,
        "queue": queue or "",
    }
    response: dict[str, Any] = {
        "sessionState": {
            "sessionAttributes": attributes,
            "dialogAction": {"type": "Close"},
            "intent": {"name": event["sessionState"]["intent"]["name"], "state": "Fulfilled"},
        }
    }
    if speech := _shortened(_plain(text)):  # Lex refuses an empty message.
        response["messages"] = [{"contentType": "PlainText", "content": speech}]
    return response


def _attributes(event: dict[str, Any]) -> dict[str, str]:
    return event["sessionState"].get("sessionAttributes") or {}


def _plain(markdown: str) -> str:
    """Each paragraph, heading, list item and table row becomes a sentence, so that the voice pauses."""
    blocks = [""]
    for raw in markdown[: 5 * MAX_SPEECH].splitlines():  # The rest is never spoken, and patterns backtrack.
        line = re.sub(r"^(?:> ?)+(?![\d=])", "", raw.strip())
        if not line or _RULE.fullmatch(line):
            blocks.append("")
        elif item := _ITEM.match(line):
            blocks.append(line[item.end() :].rstrip("|"))
            if line.startswith("#"):
                blocks.append("")
        else:
            blocks[-1] += f" {line}"
    return " ".join(filter(None, map(_sentence, blocks)))


def _sentence(block: str) -> str:
    for pattern, replacement in _INLINE:
        block = pattern.sub(replacement, block)
    block = " ".join(block.split())
    return f"{block}." if block and not re.search(r"[.!?…:;,][\"'”’»)]*$", block) else block


def _shortened(speech: str) -> str:
    if len(speech) <= MAX_SPEECH:
        return speech
    ends = [end.end() for end in _SENTENCE_END.finditer(speech) if end.end() <= MAX_SPEECH]
    return speech[: ends[-1]] if ends else speech[:MAX_SPEECH].rsplit(" ", 1)[0]
