"""The console has words of its own for everything that the server can refuse, or give up on."""

import re
from pathlib import Path
from typing import get_args

from console import build
from toolroll.domain.codes import ProblemCode


def test_every_code_of_a_refusal_and_of_a_failed_run_is_in_the_catalog():
    catalog = (build.HERE / "src/problems/messages.en.ts").read_text()
    manual = (Path(__file__).parents[2] / "docs/runs.md").read_text()
    causes = manual.partition("| `code` | Cause |")[2].partition("\n\n")[0]
    of_runs = {
        code for cell in re.findall(r"^\| (.*?) \|", causes, re.M) for code in re.findall(r"\w+", cell)
    }
    assert "timed_out" in of_runs
    assert {*get_args(ProblemCode), *of_runs} - set(re.findall(r"^  (\w+):", catalog, re.M)) == set()
