"""A built function, started in one of the two ways that Lambda starts ours. Each yields its `invoke`."""

import base64
import json
import queue
import time
import uuid
from contextlib import contextmanager

import httpx2

from tests.rehearsal import builds
from tests.rehearsal.processes import free_port, running, wait_for_port
from tests.rig.client import eventually
from tests.rig.loopback import Server

_FRAMING = ("content-length", "transfer-encoding", "connection")


class RuntimeApi(Server):
    def __init__(self, timeout):
        self.seconds, self.events, self.posted = timeout, queue.Queue(), queue.Queue()
        super().__init__()

    def answer(self, received, exchange):
        if received.method == "POST":
            self.posted.put(received)
            exchange.reply({}, 202)
        elif event := self.events.get():
            exchange.reply(
                event,
                lambda_runtime_aws_request_id=uuid.uuid4(),
                lambda_runtime_invoked_function_arn="arn:aws:lambda:us-east-1:000000000000:function:rehearsed",
                lambda_runtime_deadline_ms=int((time.time() + self.seconds) * 1000),
            )

    def __exit__(self, *_):
        self.events.put(None)  # frees the thread that holds the runtime's last request
        super().__exit__()


@contextmanager
def under_the_runtime_client(configuration, code, environment, log):
    command = [builds.RUNTIME_PYTHON, "-m", "awslambdaric", configuration["Handler"]]
    with (
        RuntimeApi(configuration["Timeout"]) as api,
        running(command, log, cwd=code, env=environment | {"AWS_LAMBDA_RUNTIME_API": api.host}) as process,
    ):

        def invoke(event):
            api.events.put(event)
            eventually(lambda: api.posted.qsize() or process.poll() is not None, configuration["Timeout"])
            assert api.posted.qsize(), log.read_text()
            posted = api.posted.get()
            assert posted.path.endswith("/response"), posted.body.decode()
            return posted.json()

        yield invoke


@contextmanager
def behind_the_web_adapter(configuration, code, environment, log):
    """The adapter runs the handler as a program, waits for its port, and turns each event into a request."""
    port = free_port()
    command, environment = [code / configuration["Handler"]], environment | {"PORT": str(port)}
    with (
        running(command, log, cwd=code, env=environment) as process,
        httpx2.Client(timeout=configuration["Timeout"], trust_env=False) as client,
    ):
        wait_for_port(port, process, log)

        def invoke(event):
            body = event["body"] or ""
            headers = {
                name: value for name, value in event["headers"].items() if name.lower() not in _FRAMING
            }
            response = client.request(
                event["httpMethod"],
                f"http://127.0.0.1:{port}{event['path']}",
                params=event["queryStringParameters"],
                headers=headers | {"x-amzn-request-context": json.dumps(event["requestContext"])},
                content=base64.b64decode(body) if event["isBase64Encoded"] else body,
            )
            # ministack's gateway cannot stream, so it gets the whole answer.
            headers = {name: value for name, value in response.headers.items() if name not in _FRAMING}
            return {"statusCode": response.status_code, "headers": headers, "body": response.text}

        yield invoke
