"""Step Functions' part: it walks the real definition, as far as Toolroll uses the language."""

import json
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from toolroll.local import template
from toolroll.local.lambdas import Lambdas
from toolroll.log import logger


class StateMachine:
    def __init__(self, resource: str, lambdas: Lambdas) -> None:
        described = template.properties(resource)
        self._definition = json.loads((template.ROOT / described["DefinitionUri"]).read_text("utf-8"))
        self._functions = {
            f"${{{name}}}": value["Fn::GetAtt"].removesuffix(".Arn")
            for name, value in described["DefinitionSubstitutions"].items()
        }
        self._lambdas, self._executions = lambdas, ThreadPoolExecutor(max_workers=8)

    def start(self, data: dict[str, Any]) -> None:
        self._executions.submit(self._execute, data)

    def close(self) -> None:
        self._executions.shutdown(wait=False, cancel_futures=True)  # The next start resumes them.

    def _execute(self, data: dict[str, Any]) -> None:
        name = self._definition["StartAt"]
        while (state := self._definition["States"][name])["Type"] == "Task":
            event = {
                key.removesuffix(".$"): _at(data, value) if key.endswith(".$") else value
                for key, value in state["Parameters"].items()
            }
            running = self._lambdas.invoke(self._functions[state["Resource"]], event)
            try:
                running.result(state["TimeoutSeconds"])
                name = state["Next"]
            except Exception as error:
                logger.exception("A task failed", state=name)
                [catch] = state["Catch"]
                data = data | {catch["ResultPath"].removeprefix("$."): {"Error": type(error).__name__}}
                name = catch["Next"]


def _at(data: Any, path: str) -> Any:
    for name in path.split(".")[1:]:
        data = data[name]
    return data
