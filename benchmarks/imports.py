"""What each verb function's imports cost, beside those of the libraries that it cannot do without."""

import subprocess
import sys
from statistics import median

from benchmarks.rig import peak_megabytes, precompile
from toolroll.local.template import ROOT

ROUNDS = 7
BASELINE = "import boto3, fastapi, mangum; from aws_lambda_powertools import Logger, Metrics"
VERBS = ["list", "get", "create", "update", "delete", "share"]
_REPORT = "; import time; print(time.process_time(), open('/proc/self/status').read())"


def measure(code: str, folder: str) -> tuple[float, float]:
    output = subprocess.check_output(
        [sys.executable, "-c", code + _REPORT], cwd=ROOT / "functions" / folder, text=True
    )
    return float(output.split()[0]) * 1000, peak_megabytes(output)


if __name__ == "__main__":
    precompile()
    for verb in VERBS:
        pairs = [(measure("import handler", verb), measure(BASELINE, verb)) for _ in range(ROUNDS)]
        ours, baseline = (median(pair[side][0] for pair in pairs) for side in (0, 1))
        print(f"{verb}: {ours:.0f} ms of CPU, {ours / baseline:.2f} times theirs, {pairs[0][0][1]:.0f} MB")
