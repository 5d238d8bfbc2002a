"""Following an agent's creation steps."""

import time
from collections.abc import Container

from toolroll.cli.client import Client, Json
from toolroll.cli.exits import Exit, Stop
from toolroll.cli.terminal import note

OPEN = ("pending", "running")
_PATIENCE_SECONDS = 1800


def follow(client: Client, id: str, awaited: Container[str], *, show: bool = True) -> Json:
    """Wait until the awaited steps have ended, and return the agent."""
    shown: dict[str, str] = {}
    pause, give_up = 0.05, time.monotonic() + _PATIENCE_SECONDS
    while True:
        agent = client.get(f"/v1/agents/{id}")
        steps = [step for step in agent["steps"] if step["name"] in awaited]
        for step in steps:
            if show and step["status"] not in ("pending", shown.get(step["name"])):
                shown[step["name"]] = step["status"]
                note(f"  {step['name']:<18}{step['status']}", dim=True)
        if not any(step["status"] in OPEN for step in steps):
            return agent
        if time.monotonic() > give_up:
            remedy = f"GET /v1/agents/{id} shows how far they are."
            raise Stop("The creation steps have not ended in 30 minutes.", remedy, code=Exit.WORK_FAILED)
        time.sleep(pause := min(pause * 1.3, 2))


def reread(client: Client, id: str, replaced: list[str]) -> Json:
    """Wait for new bytes to be read. S3's event can lag, and until it comes the old reading looks final."""
    contents = {file: client.get(f"/v1/files/{file}")["content"] for file in replaced}
    agent = follow(client, id, ["reading_files"], show=False)
    if any(contents.get(each["file"], each["content"]) != each["content"] for each in agent["readings"]):
        client.send("POST", f"/v1/agents/{id}/steps/reading_files/retry")
    return follow(client, id, ["reading_files"])


def reading_errors(agent: Json) -> list[str]:
    failed = [step["error"] for step in agent["steps"] if step["name"] == "reading_files" and step["error"]]
    return [line for error in failed for line in error.splitlines()]
