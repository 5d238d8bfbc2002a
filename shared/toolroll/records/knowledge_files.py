"""What a file's own transactions write to its knowledge base, so that no change can go unread."""

from toolroll.domain import limits
from toolroll.domain.access import Caller
from toolroll.domain.files import File
from toolroll.domain.problems import Problem
from toolroll.records import exposure
from toolroll.records.knowledge import for_writing
from toolroll.storage import knowledge
from toolroll.storage.table import Write


def joining(caller: Caller, file: File, expose: bool) -> list[Write]:
    if not file.knowledge:
        return []
    base, most = for_writing(caller, file.knowledge, "knowledge"), limits.KNOWLEDGE_DOCUMENTS
    if not expose:
        exposure.guard_knowledge(base, file.name, "knowledge")
    full = Problem(
        422,
        f"A knowledge base holds {most:,} files at most.",
        "Delete some, or start another base.",
        field="knowledge",
        code="knowledge_full",
        params={"limit": most},
    )
    return knowledge.join(file, base.id, most, full)


def guard_replacement(file: File, name: str) -> None:
    """Keeping a document up to date is what a shared base is for. Under another name, it is a new one."""
    if not file.knowledge or name in (file.name, file.awaited and file.awaited.name):
        return
    if base := knowledge.base(file.owner, file.knowledge).read():
        exposure.guard_knowledge(base, name, "knowledge")


def arrived(file: File) -> list[Write]:
    if not (id := _base_of(file)):
        return []
    return [knowledge.save_member(file, id), knowledge.changed(file.owner, id)]


def leaving(file: File) -> list[Write]:
    return knowledge.leave(file, base) if (base := _base_of(file)) else []


def _base_of(file: File) -> str | None:
    return file.knowledge if file.knowledge and knowledge.base(file.owner, file.knowledge).read() else None
