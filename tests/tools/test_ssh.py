import asyncio
import logging
import os
import socket
import threading
from concurrent.futures import ThreadPoolExecutor

import asyncssh
import pytest

from tests.rig.sshd import KEY_TYPES, Sshd, find_sshd, new_key
from toolroll.domain import limits
from toolroll.domain.problems import Failure
from toolroll.domain.tools import Vps
from toolroll.tools import outbound, ssh

PASSWORD = "correct horse "


@pytest.fixture(scope="module")
def sshd(tmp_path_factory):
    with Sshd(tmp_path_factory.mktemp("sshd")) as server:
        yield server


@pytest.fixture(autouse=True)
def allow_loopback(configure):
    configure(TOOLROLL_ALLOW_HOSTS="127.0.0.1,box.test")


class PasswordServer(asyncssh.SSHServer):
    """OpenSSH checks passwords only against the machine's accounts, which tests leave alone."""

    user = "deploy"

    def __init__(self):
        self.logins, self.key = [], asyncssh.generate_private_key("ssh-ed25519")
        self.host_key = self.key.export_public_key().decode()

    def begin_auth(self, username):
        self.logins.append(username)
        return True

    def password_auth_supported(self):
        return True

    def kbdint_auth_supported(self):
        return False

    def validate_password(self, username, password):
        self.logins.append(password)
        return password == PASSWORD


@pytest.fixture
def guarded():
    server, loop = PasswordServer(), asyncio.new_event_loop()

    def answer(process):
        if process.command == "hang up":
            process.channel.get_connection().abort()
        else:
            process.exit(0)

    async def listen():
        return await asyncssh.listen(
            "127.0.0.1",
            0,
            server_factory=lambda: server,
            server_host_keys=[server.key],
            process_factory=answer,
        )

    async def close():
        listener.close()
        await listener.wait_closed()
        await asyncio.sleep(0.05)

    listener = loop.run_until_complete(listen())
    server.port = listener.get_port()
    thread = threading.Thread(target=loop.run_forever)
    thread.start()
    yield server
    asyncio.run_coroutine_threadsafe(close(), loop).result()
    loop.call_soon_threadsafe(loop.stop)
    thread.join()
    loop.close()


def vps(server, **fields):
    known = {"host": "127.0.0.1", "port": server.port, "user": server.user, "host_key": server.host_key}
    return Vps(type="vps", name="box", secret="BOX_KEY", **known | fields)


def run(server, command, secret=None, **fields):
    return ssh.run_command(vps(server, **fields), secret or server.private_key, command)


def failure(work, *args, **kwargs):
    with pytest.raises(Failure) as caught:
        work(*args, **kwargs)
    return caught.value


@pytest.mark.parametrize(
    ("command", "told"),
    [
        ("echo héllo", "Exit status 0.\nstdout:\nhéllo"),
        ("echo out; echo err >&2; exit 3", "Exit status 3.\nstderr:\nerr\nstdout:\nout"),
        ("cat", "Exit status 0."),
        (r"printf 'a\377'", "Exit status 0.\nstdout:\na\ufffd"),
        ("kill -9 $$", "Killed by signal KILL."),
    ],
)
def test_a_command_reports_how_it_ended_and_both_streams(sshd, command, told):
    assert run(sshd, command) == told


def test_commands_run_from_many_threads(sshd):
    with ThreadPoolExecutor(4) as threads:
        outputs = threads.map(lambda n: run(sshd, f"echo {n}"), range(4))
    assert [output[-1] for output in outputs] == list("0123")


@pytest.mark.parametrize("command", ["yes", "yes >&2"])
def test_endless_output_is_read_only_a_little_past_the_cut(sshd, command):
    output = run(sshd, command)
    assert output.startswith("Exit status unknown")
    assert 0 < len(output) - limits.TOOL_OUTPUT_BYTES - limits.SECRET_CHARS < 2000


def test_a_slow_command_fails_with_its_output_so_far(sshd, monkeypatch):
    monkeypatch.setattr(limits, "COMMAND_SECONDS", 3)
    error = failure(run, sshd, "echo begun; while printf ' '; do sleep 1; done")
    assert error.code == "timed_out"
    assert "begun" in str(error)


def test_a_silent_server_times_out(sshd, monkeypatch):
    monkeypatch.setattr(limits, "COMMAND_SECONDS", 0.2)
    with socket.create_server(("127.0.0.1", 0)) as silent:
        assert failure(run, sshd, "true", port=silent.getsockname()[1]).code == "timed_out"


def test_a_closed_port_is_unreachable(sshd):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        assert failure(run, sshd, "true", port=closed.getsockname()[1]).code == "unreachable"


def test_a_command_that_breaks_off_is_not_sent_again(guarded):
    assert failure(run, guarded, "hang up", PASSWORD).code == "broke_off"
    assert guarded.logins == ["deploy", PASSWORD]


def test_a_private_address_is_refused_unless_listed(sshd, configure):
    configure(TOOLROLL_ALLOW_HOSTS="")
    before = len(sshd.connections)
    assert failure(run, sshd, "true").code == "address_refused"
    assert len(sshd.connections) == before


def test_the_connection_goes_to_the_checked_address_and_not_to_the_name(sshd, monkeypatch):
    monkeypatch.setattr(outbound, "resolve", lambda host, port: ["127.0.0.1"])
    assert run(sshd, "true", host="box.test") == "Exit status 0."


@pytest.mark.parametrize("kind", KEY_TYPES)
def test_any_of_the_servers_host_keys_can_be_the_pinned_one(sshd, kind):
    assert run(sshd, "true", host_key=f"[127.0.0.1]:{sshd.port} {sshd.host_keys[kind]}\n") == "Exit status 0."


@pytest.mark.parametrize("kind", ["ed25519", "ecdsa"])
def test_another_host_key_is_refused(tmp_path, kind):
    with Sshd(tmp_path / "server", ["ed25519"]) as server:
        other = new_key(tmp_path / "other", kind)[1]
        assert failure(run, server, "true", host_key=other).code == "host_key_mismatch"


def test_a_server_with_another_host_key_hears_neither_user_nor_password(guarded):
    error = failure(run, guarded, "true", PASSWORD, host_key=PasswordServer().host_key)
    assert (error.code, guarded.logins) == ("host_key_mismatch", [])


def test_a_damaged_host_key_is_named(sshd):
    assert "damaged" in str(failure(run, sshd, "true", host_key=sshd.host_key[:-8]))


@pytest.mark.parametrize(
    ("kind", "form"),
    [*((kind, "RFC4716") for kind in KEY_TYPES), ("rsa", "PEM"), ("ecdsa", "PEM"), ("rsa", "PKCS8")],
)
def test_each_kind_of_private_key_logs_in(sshd, tmp_path, kind, form):
    private, public = new_key(tmp_path / "key", kind, "-m", form)
    sshd.authorize(public)
    assert run(sshd, "true", private) == "Exit status 0."


@pytest.mark.parametrize("line_end", ["\r\n", "\n    ", " ", "\\n"])
def test_a_key_survives_pasting(sshd, line_end):
    assert run(sshd, "true", " " + sshd.private_key.strip().replace("\n", line_end)) == "Exit status 0."


def test_an_unusable_key_is_never_sent_as_a_password(sshd, guarded, tmp_path):
    locked, public = new_key(tmp_path / "key", passphrase="open sesame")
    lines = sshd.private_key.splitlines()
    for secret in (locked, public, *map("\n".join, (lines[:-1], lines[1:-1], lines[:2] + lines[-1:]))):
        error = failure(run, guarded, "true", secret)
        assert error.code == "bad_secret"
        assert lines[1] not in str(error)
    assert guarded.logins == []


def test_any_other_secret_is_a_password(guarded):
    assert run(guarded, "true", f"{PASSWORD}\n") == "Exit status 0."


def test_a_wrong_password_is_tried_once_and_not_quoted(guarded):
    error = failure(run, guarded, "true", "hunter22")
    assert (error.code, guarded.logins) == ("login_refused", ["deploy", "hunter22"])
    assert "hunter22" not in str(error)


def test_the_machines_own_ssh_files_and_agent_are_ignored(sshd, tmp_path, monkeypatch):
    (tmp_path / ".ssh").mkdir()
    stranger, stranger_public = new_key(tmp_path / "stranger")
    (tmp_path / ".ssh/id_ed25519").write_text(sshd.private_key)
    (tmp_path / ".ssh/known_hosts").write_text(f"* {sshd.host_key}\n")
    (tmp_path / ".ssh/config").write_text("Ciphers no-such-cipher\n")
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("SSH_AUTH_SOCK", "agent")
    with socket.create_server("agent", family=socket.AF_UNIX) as agent:
        assert failure(run, sshd, "true", stranger).code == "login_refused"
        assert failure(run, sshd, "true", "password").code == "login_refused"
        assert failure(run, sshd, "true", host_key=stranger_public).code == "host_key_mismatch"
        agent.setblocking(False)
        with pytest.raises(BlockingIOError):
            agent.accept()


def test_the_local_user_needs_no_name(sshd, monkeypatch):
    for name in ("LOGNAME", "USER", "LNAME", "USERNAME"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setattr("pwd.getpwuid", {}.__getitem__)
    assert run(sshd, "true") == "Exit status 0."


def test_nothing_is_logged(sshd, caplog):
    caplog.set_level(logging.DEBUG)
    run(sshd, "true")
    ssh.write_file(vps(sshd), sshd.private_key, "quiet", "text")
    assert [record for record in caplog.records if record.name.startswith("asyncssh")] == []


def test_with_a_list_of_commands_nothing_else_connects(sshd):
    entry, key = vps(sshd, commands=["echo ok"]), sshd.private_key
    assert ssh.run_command(entry, key, "echo ok").endswith("ok")
    before = len(sshd.connections)
    errors = [failure(ssh.run_command, entry, key, each) for each in ("echo ok ", "echo ok; true", "echo")]
    errors += [failure(ssh.read_file, entry, key, "a"), failure(ssh.write_file, entry, key, "a", "b")]
    assert {error.code for error in errors} == {"not_allowed"}
    assert len(sshd.connections) == before


@pytest.mark.parametrize("content", ["", "héllo\r\n$(echo no) 'a'\n", "line\n" * 9000], ids=len)
def test_paths_and_contents_stay_text(sshd, content):
    name = "a b; $(echo c) *'é.txt"
    (sshd.home / name).write_text("earlier and longer than what replaces it")
    told = ssh.write_file(vps(sshd), sshd.private_key, f"~/{name}", content)
    assert told == f"Wrote {len(content.encode()):,} bytes to ~/{name}."
    assert (sshd.home / name).read_bytes() == content.encode()
    assert ssh.read_file(vps(sshd), sshd.private_key, name) == content


def test_a_long_file_is_written_whole_and_read_in_part(sshd):
    ssh.write_file(vps(sshd), sshd.private_key, "long", "a" * 1_000_000)
    assert (sshd.home / "long").stat().st_size == 1_000_000
    text = ssh.read_file(vps(sshd), sshd.private_key, "long")
    assert 0 < len(text) - limits.TOOL_OUTPUT_BYTES - limits.SECRET_CHARS < 2000


def test_a_binary_file_is_not_shown(sshd):
    (sshd.home / "binary").write_bytes(b"\x89PNG\0")
    assert ssh.read_file(vps(sshd), sshd.private_key, "binary") == "(binary content)"


@pytest.mark.parametrize(
    ("path", "said"), [("no/such", "No such file"), (".", "directory"), ("", "empty"), ("a\0b", "NUL")]
)
def test_a_bad_path_is_explained(sshd, path, said):
    assert said in str(failure(ssh.read_file, vps(sshd), sshd.private_key, path))
    assert said in str(failure(ssh.write_file, vps(sshd), sshd.private_key, path, "text"))


def test_a_file_that_never_answers_times_out(sshd, monkeypatch):
    monkeypatch.setattr(limits, "COMMAND_SECONDS", 1.5)
    os.mkfifo(pipe := sshd.home / "pipe")
    error = failure(ssh.read_file, vps(sshd), sshd.private_key, "pipe")
    os.close(os.open(pipe, os.O_RDWR))  # Frees the server, which still waits for a writer.
    assert error.code == "timed_out"


@pytest.mark.parametrize(("ci", "outcome"), [("", pytest.skip.Exception), ("true", pytest.fail.Exception)])
def test_a_missing_sshd_is_forgiven_only_outside_ci(monkeypatch, ci, outcome):
    monkeypatch.setenv("CI", ci)
    monkeypatch.setattr("shutil.which", lambda *args, **kwargs: None)
    with pytest.raises(outcome, match="openssh-server"):
        find_sshd()
