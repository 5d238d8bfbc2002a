"""`creating_image`: the agent's avatar."""

from toolroll.creation.outcome import Outcome
from toolroll.domain.collections import Agent
from toolroll.providers import media
from toolroll.providers.meter import Meter
from toolroll.settings import settings
from toolroll.storage import bucket, creation


def create_image(agent: Agent, meter: Meter) -> Outcome:
    if not settings().provider_hosts_tools:
        return Outcome("skipped")
    prompt = f"A simple, flat icon with no text or faces, for an assistant called {agent.name}. {agent.about}"
    image = media.draw("img-1", prompt, meter, avatar=True)
    bucket.put(key := creation.image_key(agent.owner, agent.id), image)
    return Outcome("done", {"has_image": True}, stored=() if agent.has_image else [key])
