"""The whole of Toolroll in one process, on loopback."""

import os
import socket
import sqlite3
import tempfile
from contextlib import suppress
from pathlib import Path

import uvicorn

from toolroll.domain.access import Caller, KeyInput, ProjectInput
from toolroll.domain.catalog import catalog
from toolroll.domain.problems import Failure, Problem
from toolroll.local import expiry, folder, template
from toolroll.local.aws import Drivers, EmbeddedAws
from toolroll.local.gateway import Gateway
from toolroll.local.journal import Journal
from toolroll.local.lambdas import Lambdas
from toolroll.local.post_office import PostOffice
from toolroll.local.presigned import Presigned
from toolroll.local.queue import Queue
from toolroll.local.shell_aws import ShellAws
from toolroll.local.state_machine import StateMachine
from toolroll.records import access, signing
from toolroll.settings import settings
from toolroll.storage import (
    aws,
    bucket,
    creation,
    files,
    inbox,
    knowledge,
    mailer,
    parameters,
    queue,
    secrets,
    trials,
)
from toolroll.storage.access import projects


class Stack:
    """Making one claims the port and the data folder. There can be one per process."""

    def __init__(self, data: Path, port: int) -> None:
        self.data = data.resolve()
        self._listener = _listen(port)
        self.url = f"http://127.0.0.1:{self._listener.getsockname()[1]}"
        try:
            folder.prepare(self.data)
            self._journal = Journal(self.data / "table.sqlite")
        except (OSError, sqlite3.Error) as error:
            in_use = "locked" in str(error)
            why = "another `toolroll dev` is using it" if in_use else error
            raise Failure("data_folder", f"Cannot use {data}: {why}. Choose another with --data.") from None

    def start(self) -> dict[str, str]:
        """Load the data and the handlers, and write credentials.json."""
        keys = folder.deployment_keys(self.data)
        os.environ["TOOLROLL_ADMIN_KEY_SHA256"] = access.digest(keys["admin_key"])
        os.environ["POWERTOOLS_METRICS_DISABLED"] = "true"
        tempfile.tempdir = str(folder.scratch(self.data))
        self.lambdas = Lambdas()
        post_office = PostOffice(self.data / "outbox", self.lambdas)
        machines = {name: StateMachine(name, self.lambdas) for name in template.state_machines()}
        self.drivers = Drivers(machines, Queue("Replies", self.lambdas), post_office)
        _read_settings()
        shell = ShellAws() if catalog().on_bedrock() else None
        self.aws = EmbeddedAws(self.data, self._journal, self.url, self.drivers)
        if shell:
            _reach_bedrock(shell)
        _read_settings()
        parameters.set_once(secrets.KEY_PARAMETER, keys["secrets_key"])
        parameters.set_once(signing.KEY_PARAMETER, access.digest(f"signing {keys['secrets_key']}"))
        presigned = Presigned(self.aws, self.lambdas)
        expiry.remove_expired()
        self._resume(presigned)
        config = uvicorn.Config(
            Gateway(self.lambdas, presigned, post_office.application()),
            lifespan="off",
            ws="none",
            log_level="warning",
            proxy_headers=False,
            timeout_keep_alive=120,
            timeout_graceful_shutdown=2,
        )
        self._server = uvicorn.Server(config)
        path = self.data / "credentials.json"
        credentials = {"url": self.url, "admin_key": keys["admin_key"]} | _owner(folder.read_private(path))
        self._listener.listen(512)  # From here on a request waits for its answer instead of being refused.
        folder.write_private(path, credentials)
        return credentials

    def serve(self) -> None:
        try:
            self._server.run([self._listener])
        finally:
            for machine in self.drivers.machines.values():
                machine.close()
            self.drivers.queue.close()
            self.lambdas.close()

    def stop(self) -> None:
        self._server.should_exit = True

    def _resume(self, presigned: Presigned) -> None:
        """AWS would deliver again what a killed process left unfinished."""
        for project in projects():
            for job in creation.open_jobs(project.id):
                creation.launch(job)
            for reading in knowledge.open_jobs(project.id):
                knowledge.launch(reading)
            for trial in trials.open_jobs(project.id):
                trials.launch(trial)
            for chat in inbox.unfinished(project.id):
                queue.wake(project.id, chat)
        for key in bucket.keys_in(files.UPLOADS):
            presigned.announce(key).result()
        # Its sender was never answered, and sends it again. No erasure would find this copy.
        bucket.delete(bucket.keys_in(mailer.INCOMING))


def _read_settings() -> None:
    settings.cache_clear()
    catalog.cache_clear()
    catalog()  # A broken catalog should stop the start, not the first request.


def _reach_bedrock(shell: ShellAws) -> None:
    if not all(provider.region or shell.region for provider in catalog().on_bedrock()):
        raise Failure("aws_region", "Bedrock needs a region. Set AWS_REGION, or give your AWS profile one.")
    # The embedded AWS has AWS_DEFAULT_REGION, and reads neither of these.
    os.environ.update({"AWS_REGION": shell.region, aws.BEDROCK_ENDPOINT: shell.endpoint})
    aws.bedrock_session = shell.boto3_session()


def _listen(port: int) -> socket.socket:
    listener = socket.socket(socket.AF_INET, socket.SOCK_STREAM, socket.IPPROTO_TCP)
    listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
    try:
        listener.bind(("127.0.0.1", port))
    except OSError as error:
        listener.close()
        raise Failure(
            "port", f"Cannot use port {port}: {error.strerror}. Choose another with --port."
        ) from None
    return listener


def _owner(earlier: dict[str, str]) -> dict[str, str]:
    """The first project and a working owner's key for it, whatever became of the last one."""
    token = earlier.get("api_key", "")
    with suppress(Problem):
        return {"api_key": token, "project": access.authenticate(token).project}
    if project := next(projects(), None):
        key = access.create_key(Caller(project.id, "owner", "owner"), KeyInput(user="owner", role="owner"))
        return {"api_key": str(key.api_key), "project": project.id}
    given = {
        "mail_addresses": ["help@shop.example"],
        "phone_numbers": ["+12025550100"],
    }  # to try channels with
    created = access.create_project(ProjectInput.model_validate({"name": "My project"} | given))
    return {"api_key": str(created.api_key), "project": created.id}
