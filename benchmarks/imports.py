"""What each verb function's imports cost, beside those of the libraries that it cannot do without."""

import subprocess
import sys
from statistics import median

from benchmarks.rig import peak_megabytes, precompile
from toolroll.local.template import ROOT

ROUNDS = 11
VERBS = ["list", "get", "create", "update", "delete", "share"]
# Both readings come from one process, so that a noisy moment falls on both.
PROGRAM = """
import time
import boto3, fastapi, mangum
from aws_lambda_powertools import Logger, Metrics
libraries = time.process_time()
import handler
print(libraries, time.process_time(), open("/proc/self/status").read())
"""


def measure(verb: str) -> tuple[float, float, float]:
    output = subprocess.check_output(
        [sys.executable, "-c", PROGRAM], cwd=ROOT / "functions" / verb, text=True
    )
    libraries, whole = map(float, output.split()[:2])
    return whole * 1000, whole / libraries, peak_megabytes(output)


if __name__ == "__main__":
    precompile()
    for verb in VERBS:
        cpu, ratio, peak = map(median, zip(*(measure(verb) for _ in range(ROUNDS)), strict=True))
        print(f"{verb}: {cpu:.0f} ms of CPU, {ratio:.2f} times theirs, {peak:.0f} MB")
