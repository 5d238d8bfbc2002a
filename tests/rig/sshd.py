"""A real OpenSSH server on loopback, with throw-away keys, that lets in whoever runs the tests."""

import os
import pwd
import shutil
import socketserver
import subprocess
import threading
from pathlib import Path

import pytest

KEY_TYPES = ("ed25519", "ecdsa", "rsa")


def new_key(path, kind="ed25519", *options, passphrase=""):
    """Returns the private key and the public key, as text."""
    size = ["-b", "2048"] if kind == "rsa" else []
    subprocess.run(
        ["ssh-keygen", "-q", "-t", kind, *size, "-N", passphrase, "-C", "", "-f", path, *options], check=True
    )
    return path.read_text(), Path(f"{path}.pub").read_text().strip()


def find_sshd():
    if found := shutil.which("sshd", path=f"{os.environ.get('PATH', '')}:/usr/sbin:/usr/local/sbin"):
        return found
    stop = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
    return stop("No sshd was found. Install OpenSSH's server: apt-get install openssh-server")


class Sshd:
    """Each connection gets its own `sshd -i`, so there is no race for a port and no daemon left behind."""

    def __init__(self, folder, key_types=KEY_TYPES):
        self.folder, self._key_types = Path(folder).resolve(), key_types
        self.user = pwd.getpwuid(os.getuid()).pw_name
        self.connections = []

    def __enter__(self):
        command = [find_sshd(), "-i", "-f", self.folder / "sshd_config", "-E", self.folder / "sshd.log"]
        self._configure()
        connections = self.connections

        class Connection(socketserver.BaseRequestHandler):
            def handle(self):
                with subprocess.Popen(command, stdin=self.request, stdout=self.request) as process:
                    connections.append(process)

        self._server = socketserver.ThreadingTCPServer(("127.0.0.1", 0), Connection)
        self.port = self._server.server_address[1]
        threading.Thread(target=self._server.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        for process in self.connections:
            process.kill()
        self._server.server_close()

    def authorize(self, public_key):
        with (self.folder / "authorized_keys").open("a") as keys:
            keys.write(f"{public_key}\n")

    def _configure(self):
        self.home = self.folder / "home"
        self.home.mkdir(parents=True)
        if os.getuid() == 0:
            # As root, sshd demands this empty folder, which only its system service would have made.
            Path("/run/sshd").mkdir(mode=0o755, exist_ok=True)
        self.host_keys = {kind: new_key(self.folder / f"host_{kind}", kind)[1] for kind in self._key_types}
        self.host_key = self.host_keys[self._key_types[0]]
        self.private_key, public_key = new_key(self.folder / "client")
        self.authorize(public_key)
        lines = [
            *(f'HostKey "{self.folder}/host_{kind}"' for kind in self._key_types),
            f'AuthorizedKeysFile "{self.folder}/authorized_keys"',
            f'SetEnv "HOME={self.home}"',
            f"Subsystem sftp internal-sftp -d {self.home}",
            "StrictModes no",
            "UsePAM no",
            "PermitUserRC no",
            "PermitRootLogin prohibit-password",
            "PasswordAuthentication no",
            "KbdInteractiveAuthentication no",
            "DisableForwarding yes",
        ]
        (self.folder / "sshd_config").write_text("\n".join(lines) + "\n")
