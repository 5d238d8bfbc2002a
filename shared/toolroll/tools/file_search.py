"""`file_search`: ranked passages from the agent's documents and knowledge bases, each with its source."""

from contextlib import suppress

from toolroll.domain import limits
from toolroll.domain.base import cut
from toolroll.domain.collections import Agent
from toolroll.domain.creation import Reading
from toolroll.domain.knowledge import KnowledgeBase
from toolroll.domain.parts import Json
from toolroll.domain.runs import Citation
from toolroll.domain.tools import FileSearch
from toolroll.storage.local_copies import again_if_forgotten
from toolroll.tools import reading_cache
from toolroll.tools.kinds import CompileContext, Function, ToolContext, Withhold, object_of

_HOW_TO_CITE = (
    "After your answer, give the passages that it rests on, like [ref:2], or [ref:none] if they do not "
    "answer the question."
)


def build(entry: FileSearch, agent: Agent, context: CompileContext) -> Function:
    bases = [base for id in entry.knowledge or [] if (base := context.knowledge.get(id))]
    readings = _readings(entry, agent, bases)
    unread = len(set(entry.files or []) - {reading.file for reading in readings})
    caveats = [f"({unread} of the files could not be read, and were not searched.)"] * bool(unread)
    if any(base.is_behind and not base.published.index for base in bases):
        caveats.append("(Some documents are still being read, and were not searched.)")

    def run(arguments: Json, tool_context: ToolContext) -> str:
        from toolroll.records.searching import scopes_of  # Only a turn that searches pays for these.
        from toolroll.search import ranking

        def search() -> ranking.Found:
            scopes = scopes_of(agent.owner, [base.id for base in bases], context.without)
            if readings:
                own = reading_cache.fetch(agent, readings[0])[1]
                scopes.append(ranking.Scope(own, only=[reading.file for reading in readings]))
            return ranking.find(scopes, arguments["query"], tool_context.meter)

        found = []
        for hit in again_if_forgotten(search).hits:
            passage = hit.passage
            source = Citation(title=hit.name, url=hit.url, file=hit.file, page=passage.page, used=False)
            number = tool_context.record.found(source, passage.text)
            # What the model is not told, it cannot tell a customer.
            name = hit.name if hit.url or not context.unattended else None
            place = [
                name,
                passage.page and f"page {passage.page}",
                passage.heading,
                hit.url and cut(hit.url, 500),
            ]
            label = ", ".join(map(str, filter(None, place)))
            found.append(f"[ref:{number}]{label and f' [{label}]'}\n{passage.text}")
        return "\n\n".join([*(found or ["No passage matches. Try other words."]), *caveats])

    names = cut(", ".join([*(base.name for base in bases), *(reading.name for reading in readings)]), 1000)
    which = "the business's documents" if context.unattended else f"these documents: {names}"
    parameters = object_of(
        {"query": {"type": "string", "description": "The whole question", "maxLength": limits.QUERY_CHARS}}
    )
    return Function("file_search", f"Search {which}. {_HOW_TO_CITE}", parameters, run, writes=False)


def _readings(entry: FileSearch, agent: Agent, bases: list[KnowledgeBase]) -> list[Reading]:
    """The tool is withheld only if it has nothing at all to search."""
    if any(base.published.index for base in bases):
        with suppress(Withhold):
            return reading_cache.usable(agent, entry.sources())
        return []
    if entry.files:
        return reading_cache.usable(agent, entry.sources())
    is_reading = any(base.is_behind and not base.error for base in bases)
    why = "is still being read" if is_reading else "has no document that could be read"
    raise Withhold("not_ready", f"Its knowledge base {why}.")
