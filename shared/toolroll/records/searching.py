"""Searching knowledge bases: for the `file_search` tool, and for a person who wants to see what it finds."""

from collections.abc import Sequence

from toolroll.domain import limits
from toolroll.domain.access import Caller
from toolroll.domain.deadline import Deadline
from toolroll.domain.knowledge import FoundPassage, SearchRequest, SearchResult
from toolroll.providers.meter import Meter
from toolroll.records.access import get_project
from toolroll.records.knowledge import readable
from toolroll.search import ranking
from toolroll.search.ranking import Scope
from toolroll.storage import bucket, knowledge, table
from toolroll.storage.local_copies import again_if_forgotten
from toolroll.storage.slots import BatchRead


def search_knowledge(caller: Caller, id: str, request: SearchRequest) -> SearchResult:
    base = readable(caller, id)
    meter = Meter(get_project(caller.project), caller.user, Deadline(limits.TOOL_SECONDS - 5))
    found = again_if_forgotten(lambda: ranking.find(scopes_of(base.owner, [base.id]), request.query, meter))
    items = [
        FoundPassage(file=hit.file, name=hit.name, url=hit.url, **vars(hit.passage)) for hit in found.hits
    ]
    return SearchResult(items=items, words_only=base.published.words_only or found.words_only)


def scopes_of(project: str, ids: Sequence[str], without: Sequence[str] = ()) -> list[Scope]:
    """The indexes that answer now. A deleted file is not found, although it may still be in one."""

    def attempt() -> list[Scope]:
        slots, scopes = [knowledge.base(project, id) for id in dict.fromkeys(ids)], []
        found = BatchRead(slots)
        for base in filter(None, (found[slot] for slot in slots)):
            if base.published.index:
                if not (path := bucket.local_copy(base.published.index)):
                    raise table.Stale  # A newer one has just taken its place.
                scopes.append(Scope(path, without={*base.removed, *without}))
        return scopes

    return table.retry_on_conflict(attempt)
