"""`toolroll dev` at one address and on one data folder, however often it is killed."""

import json
import signal
import socket
import subprocess
import sys
import threading
import time
from pathlib import Path

from tests.rig.client import eventually
from tests.rig.dev_server import clean_environment


class Server:
    def __init__(self, folder, **settings):
        self.data, self.log, self.is_up = folder / "data", folder / "server.log", threading.Event()
        self.answered = 0  # requests, by which the kills are paced
        # While the server is down, this keeps its port from being given to anything else.
        self._reserved = socket.socket()
        self._reserved.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        self._reserved.bind(("127.0.0.1", 0))
        port = self._reserved.getsockname()[1]
        self.url = f"http://127.0.0.1:{port}"
        command = [sys.executable, "-P", Path(__file__).with_name("forker.py")]
        with self.log.open("w") as log:
            self._forker = subprocess.Popen(
                [*command, "dev", "--port", str(port), "--data", self.data],
                env=clean_environment(**settings),
                cwd=folder,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=log,
                text=True,
            )

    def __enter__(self):
        self.start()
        eventually((credentials := self.data / "credentials.json").exists)
        self.admin_key = json.loads(credentials.read_text())["admin_key"]
        return self

    def __exit__(self, *_):
        self._forker.communicate()
        self._reserved.close()

    def launch(self):
        assert self._tell_forker() == "started", self.log.read_text()

    def start(self):
        self.launch()
        began = time.monotonic()
        eventually(self._listens, 180)
        self.seconds_to_start = time.monotonic() - began
        self.is_up.set()

    def kill(self):
        self.is_up.clear()
        assert self._tell_forker() == str(-signal.SIGKILL), f"It died by itself:\n{self.log.read_text()}"

    def _tell_forker(self):
        print(file=self._forker.stdin, flush=True)
        return self._forker.stdout.readline().strip()

    def _listens(self):
        with socket.socket() as probe:
            return not probe.connect_ex(self._reserved.getsockname())
