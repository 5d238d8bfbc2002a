import stat
import subprocess
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import httpx2
import pytest

from tests.rig.client import eventually, refused, until
from tests.rig.dev_server import TOOLROLL, DevServer, clean_environment
from tests.rig.loopback import Shop
from tests.rig.provider import call, said_in, say


@pytest.fixture
def dev(tmp_path, provider_settings, provider):
    with DevServer(tmp_path / "data", **provider_settings) as server:
        yield server


def test_a_foreign_host_header_is_refused(api):
    assert api.get("/health", headers={"Host": "localhost:8080"}).json() == {"status": "ok"}
    for host in ("evil.example", "127.0.0.1.evil.example"):
        refused(api.get("/v1/agents", headers={"Host": host}), 403, "Host")


def test_credentials_are_private_and_the_shells_own_aws_settings_are_ignored(tmp_path, provider_settings):
    with Shop() as decoy:
        shell = {
            "AWS_PROFILE": "production",
            "AWS_ENDPOINT_URL_DYNAMODB": decoy.url,
            "AWS_ACCESS_KEY_ID": "dummy",
        }
        with DevServer(tmp_path / "data", **provider_settings, **shell) as dev:
            assert dev.api.create("contacts")["owner"] == dev.credentials["project"]
        assert decoy.received == []
    assert dev.credentials.keys() == {"url", "admin_key", "api_key", "project"}
    for name, mode in [(".", 0o700), ("credentials.json", 0o600), ("keys.json", 0o600)]:
        assert stat.S_IMODE((dev.data / name).stat().st_mode) == mode


def test_what_was_acknowledged_survives_a_kill(dev, provider, shop, http_tool):
    dev.api.secret("token", "very-secret", shop.host)
    agent, gone = dev.api.agent(http_tool(secret="token")), dev.api.agent()
    dev.api.delete(f"/v1/agents/{gone}")
    provider.will(say("Long."))
    chat = dev.api.run("x" * 100_000)["chat"]
    acknowledged, before = [], dev.credentials

    def write():
        with suppress(httpx2.TransportError):
            while True:
                acknowledged.append(dev.api.create("contacts")["id"])

    with ThreadPoolExecutor(4) as pool:
        for _ in range(4):
            pool.submit(write)
        eventually(lambda: len(acknowledged) > 60)
        dev.kill()
    dev.restart()

    assert dev.credentials | {"url": ""} == before | {"url": ""}
    assert {contact["id"] for contact in dev.api.all("contacts")} >= set(acknowledged)
    assert [each["id"] for each in dev.api.all("agents")] == [agent]
    assert dev.api.said(chat) == [("user", "x" * 100_000), ("assistant", "Long.")]
    provider.will(call("order", {"id": "7"}), say("Shipped."))
    dev.api.run(agents=[agent])
    assert shop.received[0].headers["authorization"] == "Bearer very-secret"


def test_a_turn_that_dies_between_a_call_and_its_result_frees_its_chat(dev, provider, shop, http_tool):
    released = threading.Event()
    shop.on("/orders/7", lambda *_: released.wait(60))
    agent = dev.api.agent(http_tool(method="POST"))
    provider.will(call("order", {"id": "7"}), say("Let me check what happened."))
    with dev.api.streaming("Refund 7", agents=[agent]) as events:
        started = until(events, "preparing_tools")
        eventually(lambda: shop.received)
    dev.restart()
    released.set()

    run = eventually(lambda: (run := dev.api.read(f"runs/{started['run']}"))["status"] == "failed" and run)
    assert run["error"]["code"] == "interrupted"
    assert [(each["tool"], each["output"]) for each in run["tool_calls"]] == [("order", None)]
    assert dev.api.run("Hello?", chat=started["chat"], agents=[agent])["status"] == "completed"
    assert said_in(provider.requests[-1]) == [("user", "Refund 7"), ("user", "Hello?")]
    assert len(shop.received) == 1


def test_lost_credentials_are_made_anew_for_the_same_project(dev):
    contact = dev.api.create("contacts")
    (dev.data / "credentials.json").unlink()
    dev.restart()
    assert dev.api.all("contacts") == [contact]


def test_a_start_that_cannot_work_says_why(dev, tmp_path, provider_settings):
    port = dev.credentials["url"].rpartition(":")[2]
    for options, settings, why in [
        (["--port", port, "--data", tmp_path / "other"], {}, "Choose another with --port"),
        (["--port", "0", "--data", dev.data], {}, "another `toolroll dev` is using it"),
        (["--port", "0"], {"TOOLROLL_HOSTED_TOOLS": "maybe"}, "TOOLROLL_HOSTED_TOOLS"),
    ]:
        environment = clean_environment(**provider_settings | settings)
        command = [TOOLROLL, "dev", *options]
        result = subprocess.run(
            command, env=environment, cwd=tmp_path, capture_output=True, text=True, timeout=60
        )
        assert (result.returncode, "Traceback" in result.stderr) == (1, False)
        assert why in result.stderr
