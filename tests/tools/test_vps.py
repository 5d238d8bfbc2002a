import json

import pytest

from tests.rig.provider import names_of
from tests.rig.sshd import Sshd


@pytest.fixture(scope="module")
def sshd(tmp_path_factory):
    with Sshd(tmp_path_factory.mktemp("sshd")) as server:
        yield server


@pytest.fixture
def vps(api, sshd, configure):
    configure(TOOLROLL_ALLOW_HOSTS=f"127.0.0.1:{sshd.port}")
    api.secret("ssh", sshd.private_key, "127.0.0.1")
    place = {"host": "127.0.0.1", "port": sshd.port, "user": sshd.user, "host_key": sshd.host_key}
    return {"type": "vps", "name": "web", "secret": "ssh"} | place


def test_it_writes_reads_and_runs_on_a_real_server(api, provider, use, vps, tmp_path):
    agent, path = api.agent(vps), tmp_path / "it's here.txt"
    use(agent, {"path": str(path), "content": "$(date) é"}, "web_write_file")
    assert path.read_text() == use(agent, {"path": str(path)}, "web_read_file") == "$(date) é"
    assert "42" in use(agent, {"command": "echo $((6 * 7))"}, "web_run")
    assert names_of(provider.requests[0]) == ["web_run", "web_read_file", "web_write_file"]


def test_with_commands_only_those_exact_commands_run(api, provider, use, vps, tmp_path):
    agent = api.agent(vps | {"commands": ["echo up"]})
    assert "up" in use(agent, {"command": "echo up"}, "web_run")
    assert use(agent, {"command": f"echo up; touch {tmp_path}/x"}, "web_run").startswith("Error")
    assert (names_of(provider.requests[0]), list(tmp_path.iterdir())) == (["web_run"], [])


def test_the_key_does_not_come_back_even_if_the_server_has_it(api, provider, use, vps, sshd, tmp_path):
    (tmp_path / "key").write_text(sshd.private_key)
    assert "[secret]" in use(api.agent(vps), {"command": f"head -n 4 {tmp_path}/key"}, "web_run")
    assert sshd.private_key.splitlines()[2] not in json.dumps([provider.requests, api.all("runs")])
