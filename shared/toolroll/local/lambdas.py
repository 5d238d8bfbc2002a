"""The deployment's own handlers, loaded from functions/ and called as Lambda would call them."""

import asyncio
import runpy
import uuid
from concurrent.futures import Future, ThreadPoolExecutor
from contextvars import ContextVar, copy_context
from types import SimpleNamespace
from typing import Any

from starlette.types import Receive, Scope, Send

from toolroll.local import template

# Which function is at work, since here they all share a process.
running: ContextVar[str] = ContextVar("running")


class Lambdas:
    def __init__(self) -> None:
        # Mangum needs an event loop in each thread that loads or calls it.
        self._loops: list[asyncio.AbstractEventLoop] = []
        self._workers = ThreadPoolExecutor(max_workers=64, initializer=self._give_this_thread_a_loop)
        self._code = {name: self._workers.submit(_load, name).result() for name in template.functions()}

    def invoke(self, function: str, event: Any) -> Future[Any]:
        def call() -> Any:
            running.set(function)
            context = SimpleNamespace(function_name=function, aws_request_id=str(uuid.uuid4()))
            return self._code[function]["handler"](event, context)

        return self._workers.submit(copy_context().run, call)

    async def serve(self, function: str, scope: Scope, receive: Receive, send: Send) -> None:
        """Hand a request straight to a streaming function's application, as Lambda Web Adapter does."""
        running.set(function)
        await self._code[function]["app"](scope, receive, send)

    def close(self) -> None:
        self._workers.shutdown()
        for loop in self._loops:
            loop.run_until_complete(loop.shutdown_asyncgens())
            loop.close()

    def _give_this_thread_a_loop(self) -> None:
        self._loops.append(loop := asyncio.new_event_loop())
        asyncio.set_event_loop(loop)


def _load(function: str) -> dict[str, Any]:
    return runpy.run_path(str(template.ROOT / template.properties(function)["CodeUri"] / "handler.py"))
