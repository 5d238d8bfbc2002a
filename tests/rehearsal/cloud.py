"""ministack's server on loopback, with IAM enforced, and `sam deploy` into it."""

import io
import json
import os
import shutil
import subprocess
import time
import zipfile
from contextlib import contextmanager
from pathlib import Path

import boto3

from tests.rehearsal import builds
from tests.rehearsal.processes import free_port, running, wait_for_port
from tests.rig import provider as scripted
from toolroll.local.template import ROOT

STACK = "toolroll"
ADMIN_KEY = "trk_" + "0" * 48


@contextmanager
def ministack(folder):
    cloud, log = Cloud(folder), folder / "ministack.log"
    environment = cloud.environment | {
        "AUTH": "true",
        "GATEWAY_PORT": str(cloud.port),
        # By default it binds every interface, opens two more ports and removes Docker containers.
        "BIND_HOST": "127.0.0.1",
        "IOT_MTLS_ENABLED": "0",
        "SFTP_ENABLED": "0",
        "DOCKER_HOST": f"unix://{folder}/no-docker",
    }
    with running([builds.CLOUD_PYTHON, "-m", "ministack"], log, env=environment, cwd=folder) as process:
        wait_for_port(cloud.port, process, log)
        yield cloud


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
            "AWS_DEFAULT_REGION": "us-east-1",
            "AWS_CONFIG_FILE": os.devnull,
            "AWS_SHARED_CREDENTIALS_FILE": os.devnull,
            "AWS_EC2_METADATA_DISABLED": "true",
            "SAM_CLI_TELEMETRY": "0",
        }

    def client(self, service):
        return boto3.Session("test", "test", region_name="us-east-1").client(service, endpoint_url=self.url)

    def deploy(self, provider_url):
        """What `make deploy` does after its build."""
        parameters = {
            "ProviderBaseUrl": f"{provider_url}/v1",
            "HostedTools": "true",
            "WebAdapterLayer": self._empty_layer(),
        }
        (self.folder / f"{STACK}.admin-key").write_text(ADMIN_KEY)
        (self.folder / ".aws-sam").mkdir()  # Without this note, SAM asks the internet for a newer SAM.
        (self.folder / ".aws-sam/metadata.json").write_text(json.dumps({"lastVersionCheck": time.time()}))
        (self.folder / ".aws-sam/build").symlink_to(builds.FOR_THIS_MACHINE)
        (self.folder / "functions").symlink_to(ROOT / "functions")  # The state machine is not built.
        command = [Path(shutil.which("sam")).with_name("python"), ROOT / "deploy.py", STACK]
        command += [f"{name}={value}" for name, value in parameters.items()]
        environment = self.environment | {"OPENAI_API_KEY": scripted.KEY}
        done = subprocess.run(command, env=environment, cwd=self.folder, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout[-4000:] + done.stderr[-2000:]

    def stack(self):
        return self.client("cloudformation").describe_stacks(StackName=STACK)["Stacks"][0]

    def outputs(self):
        return {output["OutputKey"]: output["OutputValue"] for output in self.stack()["Outputs"]}

    def physical(self, resource):
        found = self.client("cloudformation").describe_stack_resource(
            StackName=STACK, LogicalResourceId=resource
        )
        return found["StackResourceDetail"]["PhysicalResourceId"]

    def _empty_layer(self):
        """Lambda Web Adapter is published in an account of AWS's, which ministack does not have."""
        content = io.BytesIO()
        with zipfile.ZipFile(content, "w") as archive:
            archive.writestr("empty", "")
        layer = self.client("lambda").publish_layer_version(
            LayerName="empty", Content={"ZipFile": content.getvalue()}
        )
        return layer["LayerVersionArn"].split(":", 4)[4]
