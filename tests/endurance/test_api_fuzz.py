"""Schemathesis over every route, with real ids mixed into what it makes up."""

import subprocess
import sys
from pathlib import Path

import pytest

from tests.rig.client import ok
from tests.rig.provider import say
from toolroll.tools import outbound


@pytest.mark.parametrize("key", ["api_key", "admin_key"])
def test_no_request_gets_a_500(tmp_path, api, admin, provider, monkeypatch, key):
    provider.always = lambda _: say("Hi")
    # Whatever address the fuzzer makes up is private, and so is refused before any connection.
    monkeypatch.setattr(outbound, "resolve", lambda *_: ["127.0.0.1"])
    ids = {kind: api.create(kind)["id"] for kind in ("chats", "contacts", "profiles")}
    ids |= {"apps": api.create("apps", code="")["id"], "agents": (agent := api.agent())}
    ids |= {"files": api.upload("a.txt", "text"), "runs": api.run()["id"], "projects": api.project}
    ids["marketplace"] = ok(api.post("/v1/marketplace", json={"agent": agent}))["id"]
    plans = {c: api.create("plans", channel=c, agent=agent, **more)["id"] for c, more in
             [("chat", {}), ("form", {}), ("widget", {"origins": ["https://shop.example"]})]}  # fmt: skip
    ids["plans"] = api.create("plans", channel="email", agent=agent)["id"]
    operations = [(f"^(?!DELETE)[A-Z]+ /v1/{kind}/", "id", id) for kind, id in ids.items()]
    operations += [(f"/v1/channels/{channel}/", "plan", id) for channel, id in plans.items()]
    (tmp_path / "schemathesis.toml").write_text(
        "".join(
            f'[[operations]]\ninclude-name-regex = "{on}"\nparameters = {{ {name} = "{id}" }}\n'
            for on, name, id in operations
        )
    )
    command = [Path(sys.executable).with_name("schemathesis"), "run", f"{api.base_url}/openapi.json"]
    command += ["--checks", "not_a_server_error", "--phases", "coverage,fuzzing", "--max-examples", "15"]
    command += [
        "--seed",
        "0",
        "--header",
        f"Authorization: Bearer {(admin if key == 'admin_key' else api).key}",
        "--max-redirects",
        "0",
    ]
    command += ["--include-path-regex", "^/v1/projects"] if key == "admin_key" else []
    result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    print(result.stdout[-1500:])
    assert result.returncode == 0, result.stdout[-12000:] + result.stderr
