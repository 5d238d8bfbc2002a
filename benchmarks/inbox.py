"""Whether the inbox costs more as it grows. Both sizes are timed in turn."""

import tempfile
from datetime import timedelta
from functools import partial
from pathlib import Path

from benchmarks import rig
from benchmarks.scale import compare
from tests.rig.client import Api
from toolroll.domain.access import ProjectInput
from toolroll.domain.base import new_id
from toolroll.records import access
from toolroll.records.conversation import ConversationTransaction
from toolroll.storage import inbox, table

_WHOLE_CHATS = 500


def project_of(url: str, chats: int) -> Api:
    """The newest chats come in by the API. Older ones are only listed, since no page here opens them."""
    project = access.create_project(ProjectInput(name="Benchmark"))
    api = Api(url, project.api_key)
    plan = api.create("plans", channel="chat", agent=api.create("agents")["id"])["id"]
    for number in range(_WHOLE_CHATS):
        body = {"contact": str(number), "message_id": "1", "text": f"Where is order {number}?"}
        chat = api.post(f"/v1/channels/chat/{plan}", json=body).json()["chat"]
        if number % 5:
            api.change("chats", chat, status="closed")
    newest = ConversationTransaction.open(project.id, chat).entry
    for number in range(chats - _WHOLE_CHATS):
        kind = [{"status": "closed"}, {"status": "open"}, {"status": "open", "attention": "draft"}][
            number % 3
        ]
        older = {"id": new_id("chat"), "last_at": newest.last_at - timedelta(hours=1 + number)}
        table.commit(*inbox.relist(project.id, None, newest.model_copy(update=kind | older), is_new=True))
    return api


if __name__ == "__main__":
    with (
        rig.servers() as servers,
        tempfile.TemporaryDirectory() as scratch,
        rig.stack(servers, Path(scratch)) as (stack, _),
    ):
        few, many = (project_of(stack.url, chats) for chats in (500, 50_000))
        reads: list[tuple[str, str, dict[str, str], int]] = [
            ("a page of the inbox, at 500 and 50,000 chats", "inbox", {}, 100),
            ("a page of those who need a person", "inbox", {"attention": "true"}, 100),
            ("a poll", "inbox/summary", {}, 200),
            ("a search that reads 500 chats", "inbox", {"q": "nowhere"}, 5),
        ]
        for what, path, query, rounds in reads:
            compare(what, partial(few.read, path, **query), partial(many.read, path, **query), rounds)
