"""The stored formats, and the step that takes a document from each to the next.

A document is upgraded as it is read, and stored in the new format when it is next written. To change
what is stored, add a step here and a dump of the last release to tests/upgrades.
"""

import json
from collections.abc import Callable
from typing import Any

from toolroll.domain.problems import Problem

Json = dict[str, Any]
# Given the kind of partition ("agents", "messages"), the sort key and the document.
Step = Callable[[str, str, Json], Json]


def _outline_runs(kind: str, _: str, old: Json) -> Json:
    """Format 1 kept no order of events, and stored a running run's calls only before a write."""
    if kind != "runs":
        return old
    calls = list(enumerate(old["tool_calls"]))
    outline = [[mark, n] for n, call in calls for mark in ["running", "finished"][: 1 + bool(call["output"])]]
    outline += [["results", 0], ["text", len(old["output"])]] if old["output"] else []
    return old | {"outline": outline, "began_a_write": bool(calls)}


# The steps from each format to the next. A format that only adds optional fields needs none, but still
# gets a number, so that an older release refuses it.
STEPS: dict[int, list[Step]] = {1: [_outline_runs]}
CURRENT = max(STEPS) + 1


def upgraded(item: Json, document: str | bytes) -> str | bytes:
    """A document that an item holds, in the current format."""
    if (stored := int(item["format"])) > CURRENT:
        raise Problem(
            500, "A newer release of Toolroll wrote this data.", "Upgrade Toolroll.", code="newer_format"
        )
    for step in (step for format in range(stored, CURRENT) for step in STEPS[format]):
        document = json.dumps(step(item["pk"].partition("#")[0], item["sk"], json.loads(document)))
    return document
