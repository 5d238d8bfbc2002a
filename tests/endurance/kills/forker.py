"""Starts `toolroll dev`, with a table that sometimes refuses, for each line that it reads.

Importing is most of a start, so that is done once.
"""

import gc
import json
import os
import pkgutil
import random
import signal
import sys
from importlib import import_module

import toolroll
from toolroll.cli.main import main
from toolroll.local import template
from toolroll.local.aws import EmbeddedAws
from toolroll.local.engines import Reply

# ministack reads its settings when it is imported, and the stack has not made them yet.
NOT_YET = tuple(f"toolroll.{name}" for name in ("local.dynamodb", "local.s3", "local.starter", "sandbox"))
CONFLICT = {
    "__type": "TransactionCanceledException",
    "CancellationReasons": [{"Code": "TransactionConflict"}],
}
THROTTLED = {"__type": "ProvisionedThroughputExceededException"}


def dispatch_with_faults(aws, service, method, url, headers, body, dispatch=EmbeddedAws._dispatch):
    """Few enough that the retries must hide them all."""
    if headers.get("x-amz-target", "").endswith("TransactWriteItems") and random.random() < 0.03:
        return Reply(400, {}, json.dumps(CONFLICT).encode())
    if service == "dynamodb" and random.random() < 0.002:
        return Reply(400, {}, json.dumps(THROTTLED).encode())
    return dispatch(aws, service, method, url, headers, body)


if __name__ == "__main__":
    for module in pkgutil.walk_packages(toolroll.__path__, "toolroll."):
        if not module.name.startswith(NOT_YET):
            import_module(module.name)
    template.template()
    EmbeddedAws._dispatch = dispatch_with_faults
    gc.freeze()
    for _ in sys.stdin:
        if not (server := os.fork()):
            os.dup2(2, 1)  # Its log goes with its errors.
            main(sys.argv[1:])
        print("started", flush=True)
        sys.stdin.readline()  # It also returns if the test has died, so no server is left behind.
        os.kill(server, signal.SIGKILL)
        print(os.waitstatus_to_exitcode(os.waitpid(server, 0)[1]), flush=True)
