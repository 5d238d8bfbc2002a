"""What the laptop stack reads from template.yaml."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import yaml

_IN_WHEEL = Path(__file__).with_name("deployment")
ROOT = _IN_WHEEL if _IN_WHEEL.exists() else Path(__file__).parents[3]


@dataclass(frozen=True)
class Route:
    method: str
    path: str
    function: str
    streams: bool


class _Loader(yaml.CSafeLoader):
    """Reads CloudFormation's `!Ref Table` as its long form, `{"Ref": "Table"}`."""


def _intrinsic(loader: _Loader, name: str, node: yaml.Node) -> dict[str, Any]:
    value = loader.construct_sequence(node, deep=True) if isinstance(node, yaml.SequenceNode) else node.value
    return {name if name in ("Ref", "Condition") else f"Fn::{name}": value}


_Loader.add_multi_constructor("!", _intrinsic)


def parse(text: str) -> dict[str, Any]:
    loaded: dict[str, Any] = yaml.load(text, _Loader)
    return loaded


@cache
def template() -> dict[str, Any]:
    return parse((ROOT / "template.yaml").read_text("utf-8"))


def properties(resource: str) -> dict[str, Any]:
    found: dict[str, Any] = template()["Resources"][resource]["Properties"]
    return found


def functions() -> list[str]:
    return _named("AWS::Serverless::Function")


def state_machines() -> list[str]:
    return _named("AWS::Serverless::StateMachine")


def _named(kind: str) -> list[str]:
    return [name for name, resource in template()["Resources"].items() if resource["Type"] == kind]


def routes() -> list[Route]:
    return [
        Route(api["Method"], api["Path"], function, api.get("ResponseTransferMode") == "RESPONSE_STREAM")
        for function in functions()
        for event in properties(function).get("Events", {}).values()
        if event["Type"] == "Api" and (api := event["Properties"])
    ]


def listener_of(source: str) -> str:
    """The function that has an EventBridge rule for a service's events."""
    [function] = [
        function
        for function in functions()
        for event in properties(function).get("Events", {}).values()
        if event["Type"] == "EventBridgeRule" and source in event["Properties"]["Pattern"]["source"]
    ]
    return function


def function_for(event_type: str) -> str:
    [function] = [
        f
        for f in functions()
        if any(e["Type"] == event_type for e in properties(f).get("Events", {}).values())
    ]
    return function
