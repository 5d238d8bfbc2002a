"""What only agents have: steps to retry, and an image."""

from toolroll.domain.access import Caller
from toolroll.domain.base import Document
from toolroll.domain.collections import AGENTS, Agent
from toolroll.domain.creation import StepName
from toolroll.domain.problems import Problem
from toolroll.records import creation, rights, verbs
from toolroll.storage import bucket
from toolroll.storage.creation import image_key


class Image(Document):
    url: str


def retry_step(caller: Caller, id: str, name: StepName) -> Agent:
    agent = rights.for_writing(caller, AGENTS, id)
    if any(step.name == name and step.is_open for step in agent.steps):
        return agent
    creation.start(creation.new_job(agent.owner, id, caller.user), [name])
    return creation.with_pending(agent, [name])


def get_image(caller: Caller, id: str) -> Image:
    agent = verbs.get_record(caller, AGENTS, id)
    if not agent.has_image:
        raise Problem(404, "This agent has no image.", "See its `creating_image` step.")
    return Image(url=bucket.download_url(image_key(agent.owner, id), "avatar.webp", "image/webp"))
