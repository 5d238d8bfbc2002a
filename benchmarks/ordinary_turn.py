"""The turn that capacity and cost are counted for, by the API and by the widget.

A question of 200 characters, one HTTP tool call that returns 1 KB, and an answer of 800 characters.
"""

import time
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from queue import SimpleQueue
from typing import Any

from benchmarks.rig import Servers
from tests.rig import provider as scripted
from tests.rig.loopback import Shop
from toolroll.channels import widget
from toolroll.domain.runs import RunRequest
from toolroll.records import access
from toolroll.runs import chat_turn
from toolroll.storage import routes

SECONDS = 6
QUESTION, ANSWER = "Where is my order, then? " * 8, "It left the warehouse on Monday. " * 24 + "Regards."
Conversation = Callable[[], None]  # Each call takes the next turn.


class Model:
    """It takes `seconds` over a turn, nearly all of them for the answer."""

    seconds = 0.0

    def __call__(self, request: dict[str, Any]) -> Any:
        answers = request["input"][-1].get("type") == "function_call_output"
        time.sleep(self.seconds * (0.95 if answers else 0.05))
        return scripted.say(ANSWER) if answers else scripted.call("order", {"id": "7"})


@contextmanager
def servers(model: Model) -> Iterator[Servers]:
    with scripted.ScriptedProvider(strict=False) as provider, Shop() as shop:
        provider.always = model
        shop.on("/orders/7", {"status": "shipped", "history": "x" * 970})
        yield Servers(provider.url, shop.url)


def by_api(key: str, agent: str) -> Conversation:
    chat = None

    def turn() -> None:
        nonlocal chat
        caller, events = access.remembered(key) or access.authenticate(key), SimpleQueue[Any]()
        chat_turn.start_run(caller, RunRequest(input=QUESTION, agents=[agent], chat=chat), events.put)
        run = _last_of(events).run
        _require_the_answer(run.output)
        chat = run.chat

    return turn


def by_widget(plan_id: str) -> Conversation:
    visitor, address = None, uuid.uuid4().hex

    def turn() -> None:
        nonlocal visitor
        given = widget.VisitorMessage(text=QUESTION, visitor=visitor, message_id=uuid.uuid4().hex)
        plan, events = routes.plan_at(plan_id), SimpleQueue[Any]()
        assert plan
        widget.receive(plan, given, address, events.put)
        completed = _last_of(events)
        _require_the_answer(completed.text)
        visitor = completed.visitor

    return turn


def widget_plan(api: Any, agent: str, wait_seconds: float) -> str:
    caps = dict.fromkeys(["max_per_sender", "max_per_chat", "max_per_day"], 100_000)
    fields = {"channel": "widget", "origins": ["https://shop.example"], "active": True, "armed": True}
    plan = api.create(
        "plans", agent=agent, daily_budget_usd="500", wait_seconds=wait_seconds, **fields, **caps
    )
    return str(plan["id"])


def _last_of(events: SimpleQueue[Any]) -> Any:
    while (event := events.get()).type not in ("completed", "failed"):
        pass
    return event


def _require_the_answer(text: str) -> None:
    if text != ANSWER:
        raise RuntimeError(f"The turn did not do its work: {text!r}")
