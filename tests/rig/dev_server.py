import json
import os
import subprocess
import sys
from pathlib import Path

from tests.rig.client import Api, eventually

TOOLROLL = str(Path(sys.executable).with_name("toolroll"))


def clean_environment(**settings):
    ours = ("TOOLROLL_", "OPENAI_", "POWERTOOLS_")
    return {name: value for name, value in os.environ.items() if not name.startswith(ours)} | settings


class DevServer:
    """`toolroll dev` as a process of its own, so that it can be killed."""

    def __init__(self, data, **settings):
        self.data, self.environment = data, clean_environment(**settings)
        self.command = [TOOLROLL, "dev", "--port", "0", "--data", str(data)]

    def __enter__(self):
        path = self.data / "credentials.json"
        before = path.exists() and path.stat().st_mtime_ns
        self.process = subprocess.Popen(self.command, env=self.environment, cwd=self.data.parent)

        def ready():
            assert self.process.poll() is None
            return path.exists() and path.stat().st_mtime_ns != before

        eventually(ready, 90)
        self.credentials = json.loads(path.read_text())
        self.api = Api(self.credentials["url"], self.credentials["api_key"], self.credentials["project"])
        return self

    def __exit__(self, *_):
        self.kill()
        self.api.close()

    def kill(self):
        self.process.kill()
        self.process.wait()

    def restart(self):
        self.__exit__()
        self.__enter__()
