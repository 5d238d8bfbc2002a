"""What the turn benchmarks share: a provider with no latency, a tool's server, and one timed turn.

Run as a program, it is those two servers, so that they take no time from the process under test.
"""

import compileall
import os
import subprocess
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import Any, NamedTuple
from unittest import mock

import httpx2

from tests.rig import provider as scripted
from tests.rig.client import Api
from tests.rig.loopback import Shop
from toolroll.local.stack import Stack
from toolroll.local.template import ROOT
from toolroll.log import logger

DELTAS = 200
NO_TOOL = "Hello."  # the one question that is answered at once


class Servers(NamedTuple):
    provider: str
    shop: str

    @property
    def settings(self) -> dict[str, str]:
        return {
            "OPENAI_BASE_URL": f"{self.provider}/v1",
            "OPENAI_API_KEY": scripted.KEY,
            "TOOLROLL_ALLOW_HOSTS": self.shop.removeprefix("http://"),
            "POWERTOOLS_LOG_LEVEL": "WARNING",
        }

    @property
    def agent(self) -> dict[str, Any]:
        tool = {"type": "http", "name": "order", "description": "Look an order up.", "method": "GET"}
        return {
            "description": "Orders.",
            "suggestions": ["Hi"],
            "tools": [tool | {"url": f"{self.shop}/orders/{{id}}"}],
        }

    def agent_in(self, api: Any) -> str:
        """The id of a new one that is ready."""
        return str(api.ready(api.create("agents", **self.agent)["id"])["id"])


class Timing(NamedTuple):
    first_token: float
    whole: float


@contextmanager
def servers() -> Iterator[Servers]:
    with running([sys.executable, "-m", "benchmarks.rig"], stdout=subprocess.PIPE, text=True) as process:
        assert process.stdout
        yield Servers(*process.stdout.readline().split())


@contextmanager
def running(command: list[str], **options: Any) -> Iterator[subprocess.Popen[str]]:
    with subprocess.Popen(command, **options) as process:
        try:
            yield process
        finally:
            process.kill()


@contextmanager
def stack(using: Servers, data: Path) -> Iterator[tuple[Stack, Any]]:
    """The laptop stack in this process, for a benchmark that must reach behind the API."""
    os.environ.update(using.settings)
    logger.setLevel("WARNING")
    started = Stack(data, 0)
    key, server = started.start()["api_key"], threading.Thread(target=started.serve)
    server.start()
    try:
        with Api(started.url, key) as api:
            yield started, api
    finally:
        started.stop()
        server.join()


def patched(target: object, **changes: Any) -> AbstractContextManager[Any]:
    patch: AbstractContextManager[Any] = mock.patch.multiple(target, **changes)
    return patch


def slower_storage(aws: Any, seconds: float) -> AbstractContextManager[Any]:
    """Each call waits first, as if storage were a network away."""
    dispatch = aws._dispatch

    def slow(*request: Any) -> Any:
        time.sleep(seconds)
        return dispatch(*request)

    return patched(aws, _dispatch=slow)


def precompile() -> None:
    """The layers hold bytecode, as pip leaves it for every library. A checkout may have none."""
    compileall.compile_dir(ROOT / "shared", quiet=1)


def peak_megabytes(process_status: str) -> float:
    return int(process_status.partition("VmHWM:")[2].split()[0]) * 1024 / 1e6


def timed_turn(client: httpx2.Client, path: str, shows: bytes = b"shipped", **request: Any) -> Timing:
    """Milliseconds. It fails unless every delta came through, and what it `shows`: the tool's result."""
    started, first, body = time.perf_counter(), 0.0, b""
    with client.stream("POST", path, **request) as response:
        for chunk in response.iter_bytes():
            body += chunk
            first = first or (time.perf_counter() if b"word0" in body else 0)
    ended = time.perf_counter()
    if shows not in body or body.count(b"\nevent:") < DELTAS:
        raise RuntimeError(f"The turn did not do its work: {body[-600:]!r}")
    return Timing((first - started) * 1000, (ended - started) * 1000)


def _serve() -> None:
    answer = " ".join(f"word{number}" for number in range(DELTAS))
    with scripted.ScriptedProvider(strict=False) as provider, Shop() as shop:
        provider.always = lambda request: (
            scripted.say(answer)
            if request["input"][-1].get("type") == "function_call_output"
            or request["input"][-1].get("content") == NO_TOOL
            else scripted.Step([scripted.function_call("order", {"id": "7"})])
        )
        print(provider.url, shop.url, flush=True)
        time.sleep(3600)


if __name__ == "__main__":
    _serve()
