"""What only agents have: steps to retry, and an image."""

from toolroll.documents.access import Caller
from toolroll.documents.base import Document
from toolroll.documents.collections import AGENTS, Agent
from toolroll.documents.preparation import StepName
from toolroll.documents.problems import Problem
from toolroll.records import preparation, rights, verbs
from toolroll.storage import bucket
from toolroll.storage.preparation import image_key


class Image(Document):
    url: str


def retry_step(caller: Caller, id: str, name: StepName) -> Agent:
    agent = rights.for_writing(caller, AGENTS, id)
    if any(step.name == name and step.is_open for step in agent.steps):
        return agent
    preparation.start(preparation.new_job(agent.owner, id, caller.user), [name])
    return preparation.with_pending(agent, [name])


def get_image(caller: Caller, id: str) -> Image:
    agent = verbs.get_record(caller, AGENTS, id)
    if not agent.has_image:
        raise Problem(404, "This agent has no image.", "See its `creating_image` step.")
    return Image(url=bucket.download_url(image_key(agent.owner, id), "avatar.webp", "image/webp"))
