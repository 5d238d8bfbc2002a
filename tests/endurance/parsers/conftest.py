import random
import resource
import signal
import sys
import traceback
from collections import Counter
from pathlib import Path

import pytest

from toolroll.domain.problems import Failure, Problem

# For one input, none of which is over a megabyte or so. It is the processor's time, so load does not matter.
SECONDS = 10
MEMORY_BYTES = 400_000_000


class TooSlow(BaseException):
    """No parser's broad `except` may take it for a damaged file."""


def peak_bytes():
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)


def place_of(error):
    frames = traceback.extract_tb(error.__traceback__)
    last = ([frame for frame in frames if "/toolroll/" in frame.filename] or frames)[-1]
    return f"{type(error).__name__} at {'/'.join(Path(last.filename).parts[-2:])}:{last.lineno}"


@pytest.fixture
def fuzz(request, seed, tmp_path):
    """`make` gives an input from a `Random`, and `check` parses it. Each fault's smallest input is saved.

    `share` is of --inputs, for parsers that are much slower or quicker than the others.
    """

    def stop(*_):
        raise TooSlow

    def attempt(check, given):
        before = peak_bytes()
        signal.setitimer(signal.ITIMER_PROF, SECONDS)
        try:
            check(given)
        finally:
            signal.setitimer(signal.ITIMER_PROF, 0)
            assert peak_bytes() - before < MEMORY_BYTES, "It took too much memory."

    def run(make, check, share=1.0, refusals=(Failure, Problem)):
        outcomes, faults = Counter(), {}
        for number in range(max(int(request.config.getoption("--inputs") * share), 1)):
            given = make(random.Random(f"{seed} {number}"))
            try:
                attempt(check, given)
                outcomes["read"] += 1
            except refusals:
                outcomes["refused"] += 1
            except (Exception, TooSlow) as error:
                outcomes["faults"] += 1
                place, found = place_of(error), (ascii(given), number, ascii(error))
                faults[place] = min(faults.get(place, found), found, key=lambda each: len(each[0]))
        print(f"\n{request.node.name}: {outcomes.total()} inputs, {dict(outcomes)}")
        told = []
        for place, (given, number, error) in faults.items():
            (saved := tmp_path / f"{number}.txt").write_text(f"{given}\n{place}: {error}\n")
            told.append(f"{place}: {error[:300]}\n    {given[:300]}\n    {saved}")
        if told:
            pytest.fail("\n".join(told), pytrace=False)
        assert outcomes["read"], "No input got past the first refusal."

    earlier = signal.signal(signal.SIGPROF, stop)
    yield run
    signal.signal(signal.SIGPROF, earlier)
