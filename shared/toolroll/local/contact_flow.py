"""Connect and Lex on a laptop: one call through the contact flow in infra/phone-flow.json."""

import json
from collections.abc import Callable
from typing import Any
from uuid import uuid4

from toolroll.local import template

_SESSION, _EXTERNAL, _ATTRIBUTES = "$.Lex.SessionAttributes", "$.External", "$.Attributes"


def definition() -> dict[str, Any]:
    flow: dict[str, Any] = json.loads((template.ROOT / "infra/phone-flow.json").read_text("utf-8"))
    return flow


def walk(
    dialled: str,
    caller: str,
    hook: Callable[[dict[str, Any]], dict[str, Any]],
    say: Callable[[str], None],
    listen: Callable[[], str | None],
) -> str:
    """Hold a call and return how it ended. `listen` gives "" for silence, and None when the caller leaves.

    `hook` is the phone function, which both the flow and Lex call.
    """
    flow, call = definition(), str(uuid4())
    actions = {action["Identifier"]: action for action in flow["Actions"]}
    contact = {"$.ContactId": call, "$.SystemEndpoint.Address": dialled, "$.CustomerEndpoint.Address": caller}
    scopes: dict[str, dict[str, str]] = {_SESSION: {}, _EXTERNAL: {}, _ATTRIBUTES: {}}

    def resolve(value: str) -> str:
        scope, _, name = value.rpartition(".")
        if scope in scopes:
            return scopes[scope].get(name, "")
        return contact[value] if value.startswith("$.") else value

    def resolve_all(values: dict[str, str]) -> dict[str, str]:
        return {name: resolve(value) for name, value in values.items()}

    step, queue, language = flow["StartAction"], "", "en-US"
    while True:
        action = actions[step]
        parameters, transitions = action["Parameters"], action["Transitions"]
        if "Text" in parameters:
            say(resolve(parameters["Text"]))
        match action["Type"]:
            case "MessageParticipant" | "UpdateContactTextToSpeechVoice":
                step = transitions["NextAction"]
            case "UpdateContactAttributes":
                scopes[_ATTRIBUTES] |= resolve_all(parameters["Attributes"])
                step = transitions["NextAction"]
            case "UpdateContactData":
                language, step = resolve(parameters["LanguageCode"]), transitions["NextAction"]
            case "InvokeLambdaFunction":
                sent = resolve_all(parameters["LambdaInvocationAttributes"])
                try:
                    scopes[_EXTERNAL] = _string_map(hook(_lookup(call, sent)))
                    step = transitions["NextAction"]
                except Exception:  # Connect has one branch for every way in which a function can fail.
                    step = _on_error(transitions, "NoMatchingError")
            case "ConnectParticipantWithLexBot":
                if (text := listen()) is None:
                    return "caller hung up"
                sent = resolve_all(parameters["LexSessionAttributes"])
                try:
                    scopes[_SESSION], speech = _closed(hook(_event(call, language, text, sent)))
                except Exception:  # Lex tells the flow only that the hook failed, whatever the cause.
                    step = _on_error(transitions, "NoMatchingError")
                    continue
                for message in speech:
                    say(message)
                step = _on_result(transitions, "FallbackIntent")
            case "Compare":
                step = _on_result(transitions, resolve(parameters["ComparisonValue"]))
            case "UpdateContactTargetQueue":
                queue = resolve(parameters["QueueId"])
                step = transitions["NextAction"] if queue else _on_error(transitions, "NoMatchingError")
            case "TransferContactToQueue":
                return f"transferred to {queue}"
            case "DisconnectParticipant":
                return "hung up"
            case unknown:
                raise ValueError(f"The laptop cannot run the flow action {unknown}.")


def _on_result(transitions: dict[str, Any], result: str) -> str:
    for branch in transitions.get("Conditions", []):
        if branch["Condition"] == {"Operator": "Equals", "Operands": [result]}:
            return str(branch["NextAction"])
    return _on_error(transitions, "NoMatchingCondition")


def _on_error(transitions: dict[str, Any], error: str) -> str:
    [step] = [branch["NextAction"] for branch in transitions["Errors"] if branch["ErrorType"] == error]
    return str(step)


def _closed(response: dict[str, Any]) -> tuple[dict[str, str], list[str]]:
    state = response["sessionState"]
    if state["dialogAction"]["type"] != "Close" or state["intent"]["state"] != "Fulfilled":
        raise ValueError("The flow goes on only after a fulfilled intent.")
    return state["sessionAttributes"], [message["content"] for message in response.get("messages", [])]


def _string_map(response: dict[str, Any]) -> dict[str, str]:
    if not all(isinstance(value, str) for value in response.values()):
        raise ValueError("The flow takes only a flat object of strings.")
    return response


def _lookup(call: str, parameters: dict[str, str]) -> dict[str, Any]:
    contact = {"ContactId": call, "Channel": "VOICE"}
    return {"Name": "ContactFlowEvent", "Details": {"ContactData": contact, "Parameters": parameters}}


def _event(call: str, language: str, text: str, attributes: dict[str, str]) -> dict[str, Any]:
    intent = {
        "name": "FallbackIntent",
        "slots": {},
        "state": "ReadyForFulfillment",
        "confirmationState": "None",
    }
    return {
        "messageVersion": "1.0",
        "invocationSource": "FulfillmentCodeHook",
        "inputMode": "Speech",
        "responseContentType": "audio/pcm",
        "sessionId": call,
        "inputTranscript": text,
        "bot": {
            "id": "LOCALPHONE",
            "name": "toolroll-phone",
            "localeId": language.replace("-", "_"),
            "version": "1",
            "aliasId": "LOCALALIAS",
            "aliasName": "live",
        },
        "interpretations": [{"intent": intent, "interpretationSource": "Lex"}],
        "requestAttributes": {},
        "sessionState": {
            "sessionAttributes": attributes,
            "intent": intent,
            "originatingRequestId": str(uuid4()),
        },
    }
