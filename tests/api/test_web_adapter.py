"""What the functions that stream through Lambda Web Adapter must do."""

import json
import os
import socket
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import httpx2
from fastapi import Response
from fastapi.responses import StreamingResponse
from fastapi.testclient import TestClient

from tests.rig.client import eventually
from toolroll.api.app import application, new_router
from toolroll.local.template import ROOT

COUNTING = """
from toolroll import log

async def app(scope, receive, send):
    log.count("FailedRuns")
    await send({"type": "http.response.start", "status": 200})
    await send({"type": "http.response.body", "body": b"ok"})
"""


def test_the_widgets_preflight_and_an_mcp_notification_are_answered_with_a_body(api):
    plan = api.create("plans", channel="widget", agent=api.agent(), origins=["https://shop.example"])["id"]
    preflight = api.options(f"/v1/channels/widget/{plan}?v=2", headers={"Origin": "https://shop.example"})
    assert (preflight.status_code, preflight.text) == (200, "OK")
    assert preflight.headers["access-control-allow-origin"] == "https://shop.example"
    notification = {"jsonrpc": "2.0", "method": "notifications/initialized"}
    accepted = api.post("/mcp", json=notification, headers={"Accept": "application/json, text/event-stream"})
    assert (accepted.status_code, accepted.text) == (202, "Accepted")


def test_no_kind_of_response_leaves_without_a_body():
    router = new_router()
    router.get("/none")(lambda: Response(status_code=204))
    router.get("/silent")(lambda: StreamingResponse(iter([])))
    router.get("/stream")(lambda: StreamingResponse(iter(["a", "", "b"])))
    with TestClient(application(router)) as client:
        answers = [client.get(path) for path in ("/none", "/silent", "/stream")]
    assert [(each.status_code, each.text) for each in answers] == [(200, "OK"), (200, "\n"), (200, "ab")]


def test_a_metric_is_written_out_before_the_response_that_lets_lambda_freeze_the_process(tmp_path):
    (tmp_path / "handler.py").write_text(COUNTING)
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    environment = {"PORT": str(port), "PATH": path, "PYTHONPATH": str(ROOT / "shared")}

    def answered():
        with suppress(httpx2.ConnectError):
            return httpx2.get(f"http://127.0.0.1:{port}", trust_env=False)

    with (
        (output := tmp_path / "stdout").open("wb") as stdout,
        subprocess.Popen([ROOT / "functions/run.sh"], cwd=tmp_path, env=environment, stdout=stdout) as server,
    ):
        try:
            eventually(answered, 120)
            assert json.loads(output.read_text())["FailedRuns"] == [1]
        finally:
            server.kill()
