"""A built function, started in one of the two ways that Lambda starts ours. Each yields its `invoke`."""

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
                lambda_runtime_invoked_function_arn="arn:aws:lambda:us-east-1:000000000000:function:bench",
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
            eventually(lambda: api.posted.qsize() or process.poll() is not None, 120)
            assert api.posted.qsize(), log.read_text()
            posted = api.posted.get()
            assert posted.path.endswith("/response"), posted.body.decode()
            return posted.json()

        yield invoke


@contextmanager
def behind_the_web_adapter(configuration, code, environment, log):
    """The adapter runs the handler as a program, waits for its port, and turns each event into a request."""
    port = free_port()
    with running(
        [code / configuration["Handler"]], log, cwd=code, env=environment | {"PORT": str(port)}
    ) as process:
        wait_for_port(port, process, log)

        def invoke(event):
            response = httpx2.request(
                event["httpMethod"],
                f"http://127.0.0.1:{port}{event['path']}",
                params=event["queryStringParameters"],
                headers=event["headers"] | {"x-amzn-request-context": json.dumps(event["requestContext"])},
                content=event["body"],
                timeout=120,
                trust_env=False,
            )
            return {
                "statusCode": response.status_code,
                "headers": dict(response.headers),
                "body": response.text,
            }

        yield invoke
