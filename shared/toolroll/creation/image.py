"""`creating_image`: the agent's avatar."""

from toolroll.creation.outcome import Outcome
from toolroll.domain.catalog import catalog
from toolroll.domain.collections import Agent
from toolroll.providers import media
from toolroll.providers.meter import Meter
from toolroll.storage import bucket, creation


def create_image(agent: Agent, meter: Meter) -> Outcome:
    if not catalog().draws(code := catalog().first("image")):
        return Outcome("skipped")
    prompt = f"A simple, flat icon with no text or faces, for an assistant called {agent.name}. {agent.about}"
    image = media.draw(code, prompt, meter, avatar=True)
    bucket.put(key := creation.image_key(agent.owner, agent.id), image)
    return Outcome("done", {"has_image": True}, stored=() if agent.has_image else [key])
