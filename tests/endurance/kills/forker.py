"""Starts `toolroll dev` for each line that it reads. Importing is most of a start, so that is done once."""

import gc
import os
import pkgutil
import signal
import sys
from importlib import import_module

import toolroll
from toolroll.cli.main import main
from toolroll.local import template

# ministack reads its settings when it is imported, and the stack has not made them yet.
NOT_YET = tuple(f"toolroll.{name}" for name in ("local.dynamodb", "local.s3", "local.starter", "sandbox"))

if __name__ == "__main__":
    for module in pkgutil.walk_packages(toolroll.__path__, "toolroll."):
        if not module.name.startswith(NOT_YET):
            import_module(module.name)
    template.template()
    gc.freeze()
    for _ in sys.stdin:
        if not (server := os.fork()):
            os.dup2(2, 1)  # Its log goes with its errors.
            main(sys.argv[1:])
        print("started", flush=True)
        sys.stdin.readline()  # It also returns if the test has died, so no server is left behind.
        os.kill(server, signal.SIGKILL)
        print(os.waitstatus_to_exitcode(os.waitpid(server, 0)[1]), flush=True)
