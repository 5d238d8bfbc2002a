"""Running one step for the state machine. Whatever becomes of it is recorded, and the next one runs."""

import json
from collections.abc import Callable
from typing import Any

from toolroll.creation.configuring import configure
from toolroll.creation.image import create_image
from toolroll.creation.outcome import Outcome
from toolroll.creation.reading import read_files
from toolroll.domain import limits
from toolroll.domain.base import cut
from toolroll.domain.collections import AGENTS, Agent
from toolroll.domain.creation import Job, Step, StepName
from toolroll.domain.deadline import Deadline
from toolroll.domain.problems import Failure
from toolroll.providers.meter import Meter
from toolroll.records.access import get_project
from toolroll.records.creation import close
from toolroll.storage import bucket, creation, records

_STEPS: dict[StepName, tuple[Callable[[Agent, Meter], Outcome], int]] = {
    "configuring": (configure, 90),
    "reading_files": (read_files, limits.READING_SECONDS),
    "creating_image": (create_image, limits.IMAGE_SECONDS),
}
_STARTS = 3  # A file that kills its reader must not do so after every restart.


def handle(event: dict[str, Any]) -> None:
    """A task of the state machine; its report that a task crashed; or word that an execution died."""
    if "detail" in event:
        return close(Job.model_validate(json.loads(event["detail"]["input"])["job"]))
    job = Job.model_validate(event["job"])
    if "error" in event:
        return close(
            job, [event["step"]], f"The step crashed or ran out of time ({event['error']}). Retry it."
        )
    return run_step(job, event["step"])


def run_step(job: Job, name: StepName) -> None:
    starts = creation.begin(job, name)
    if not starts or not (agent := records.record(AGENTS, job.project, job.agent).read()):
        return
    if starts > _STARTS:
        close(job, [name])
        return
    work, seconds = _STEPS[name]
    try:
        outcome = work(agent, Meter(get_project(job.project), job.user, Deadline(seconds), agent=agent.id))
    except Failure as failure:
        outcome = Outcome("failed", error=str(failure))
    step = Step(name=name, status=outcome.status, error=outcome.error and cut(outcome.error, 2000))
    # What lost is unreferenced either way: the old objects, or those of a job that was overtaken.
    bucket.delete(outcome.replaced if creation.finish(job, step, **outcome.results) else outcome.stored)
