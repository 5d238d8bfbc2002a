"""ministack's server on loopback, with IAM enforced, and the SAM CLI pointed at it."""

import io
import json
import os
import subprocess
import threading
import time
import zipfile
from contextlib import contextmanager
from functools import cached_property

import boto3

from tests.rehearsal import builds
from tests.rehearsal.processes import free_port, running, wait_for_port

REGION, ACCOUNT = "us-east-1", "000000000000"


@contextmanager
def ministack(cloud, settings):
    log = cloud.folder / "ministack.log"
    environment = cloud.environment | {
        "AUTH": "true",
        "GATEWAY_PORT": str(cloud.port),
        # By default it binds every interface, opens two more ports and removes Docker containers.
        "BIND_HOST": "127.0.0.1",
        "IOT_MTLS_ENABLED": "0",
        "SFTP_ENABLED": "0",
        "DOCKER_HOST": f"unix://{cloud.folder}/no-docker",
    }
    command = [builds.CLOUD_PYTHON, "-m", "ministack"]
    with running(command, log, env=environment | settings, cwd=cloud.folder) as process:
        wait_for_port(cloud.port, process, log)
        yield


class Cloud:
    def __init__(self, folder):
        self.folder, self.port = folder, free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        # A child's whole environment, so that no profile, key or proxy of the shell's can reach it.
        self.environment = {
            "PATH": os.environ["PATH"],
            "HOME": str(folder),
            "TMPDIR": str(folder),
            "LANG": "C.UTF-8",
            "AWS_ENDPOINT_URL": self.url,
            "AWS_ACCESS_KEY_ID": "test",
            "AWS_SECRET_ACCESS_KEY": "test",
            "AWS_DEFAULT_REGION": REGION,
            "AWS_CONFIG_FILE": os.devnull,
            "AWS_SHARED_CREDENTIALS_FILE": os.devnull,
            "AWS_EC2_METADATA_DISABLED": "true",
            "SAM_CLI_TELEMETRY": "0",
            "SAM_CLI_POLL_DELAY": "0.5",
        }
        self._clients, self._making, self._packaged = {}, threading.Lock(), {}
        (folder / ".aws-sam").mkdir()  # Without this note, SAM asks the internet for a newer SAM.
        (folder / ".aws-sam/metadata.json").write_text(json.dumps({"lastVersionCheck": time.time()}))

    def client(self, service):
        with self._making:
            if service not in self._clients:
                session = boto3.Session("test", "test", region_name=REGION)
                self._clients[service] = session.client(service, endpoint_url=self.url)
            return self._clients[service]

    def run(self, command, folder, **shell):
        environment = self.environment | shell
        done = subprocess.run(command, env=environment, cwd=folder, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout[-4000:] + done.stderr[-2000:]
        return done.stdout

    def packaged(self, build):
        """A build's template, once SAM has uploaded its code. Each deployment would zip that again."""
        if build not in self._packaged:
            command = [builds.beside_sam("sam"), "package", "--template-file", build / "template.yaml"]
            self.run([*command, "--resolve-s3", "--use-json", "--output-template-file", "out"], self.folder)
            self._packaged[build] = json.loads((self.folder / "out").read_text())
        return self._packaged[build]

    @cached_property
    def empty_layer(self):
        """Lambda Web Adapter is published in an account of AWS's, which ministack does not have."""
        content = io.BytesIO()
        with zipfile.ZipFile(content, "w") as archive:
            archive.writestr("empty", "")
        layer = self.client("lambda").publish_layer_version(
            LayerName="empty", Content={"ZipFile": content.getvalue()}
        )
        return layer["LayerVersionArn"].split(":", 4)[4]
