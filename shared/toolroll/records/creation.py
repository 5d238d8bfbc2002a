"""Asking for an agent's background steps."""

from collections.abc import Sequence
from contextlib import suppress

from toolroll.domain.base import new_id
from toolroll.domain.collections import Agent, R, Record
from toolroll.domain.creation import STEP_NAMES, Job, Step, StepName
from toolroll.log import logger
from toolroll.storage import creation
from toolroll.storage.table import Stale


def steps_after(old: Record | None, new: Record) -> Sequence[StepName]:
    if not isinstance(new, Agent):
        return []
    if not isinstance(old, Agent):
        return STEP_NAMES
    return ["reading_files"] if set(old.sources) != set(new.sources) else []


def new_job(project: str, agent: str, user: str) -> Job:
    return Job(id=new_id("job"), project=project, agent=agent, user=user)


def with_pending(agent: R, names: Sequence[StepName]) -> R:
    assert isinstance(agent, Agent)
    steps = {step.name: step for step in agent.steps} | {name: Step(name=name) for name in names}
    return agent.model_copy(
        update={"status": "preparing", "steps": [steps[n] for n in STEP_NAMES if n in steps]}
    )


def start(job: Job, names: Sequence[StepName]) -> None:
    with suppress(Stale):  # The agent has been deleted.
        creation.ask(job, names)
        launch(job)


def launch(job: Job) -> None:
    """The agent is stored by now, so a failure here is the steps' failure and not the request's."""
    try:
        creation.launch(job)
    except Exception:
        logger.exception("The creation steps could not be started", agent=job.agent)
        close(job)


def close(job: Job, names: Sequence[StepName] = STEP_NAMES, error: str = creation.DIED) -> None:
    """Fail whichever of these steps the job has left open."""
    for name in names:
        creation.finish(job, Step(name=name, status="failed", error=error))
