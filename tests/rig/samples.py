"""A test marked `sampled` runs its first seeds in `make test`, and all of them in `make endure`."""

import os

IN_FULL = os.environ.get("SAMPLES") == "full"


def sample(quick, *, full):
    return full if IN_FULL else quick
