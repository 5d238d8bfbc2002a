"""Other projects read whatever a shared or published agent's tools read, so attaching more takes a yes."""

from collections.abc import Iterator

from toolroll.domain.collections import Agent, Record
from toolroll.domain.problems import Problem
from toolroll.domain.tools import CodeInterpreter, Table, ToolEntry
from toolroll.storage import access, files, sharing
from toolroll.storage.slots import BatchRead
from toolroll.storage.table import Write

_NAMED = 20


def guard(old: Record, new: Record) -> list[Write]:
    """Refuse a change that exposes a file. What is returned fails the save if a share gets in first."""
    if not isinstance(old, Agent) or not isinstance(new, Agent):
        return []
    if not (added := list(_added(old, new))):
        return []
    still_private = sharing.no_new_audience(old)  # Before the audience is read, or a share could be missed.
    published, projects = sharing.audience(old)
    if published or projects:
        slots = {id: files.file(new.owner, id) for _, id in added}
        readers = {id: access.project(id) for id in projects[:_NAMED]}
        found = BatchRead([*slots.values(), *readers.values()])
        # A file that does not exist is refused by the save itself.
        if exposed := {id: file.name for id, slot in slots.items() if (file := found[slot])}:
            names = {id: project.name for id, slot in readers.items() if (project := found[slot])}
            field = next(field for field, id in added if id in exposed)
            raise _refusal(field, exposed, published, names, len(projects))
    return [still_private]


def _added(old: Agent, new: Agent) -> Iterator[tuple[str, str]]:
    """The field and id of each file of which more can be read than before."""
    for index, tool in enumerate(new.tools):
        for field, id in tool.file_ids().items():
            if not any(id in had.file_ids().values() and _reads_as_much(had, tool) for had in old.tools):
                yield f"tools[{index}].{field}", id


def _reads_as_much(had: ToolEntry, tool: ToolEntry) -> bool:
    if isinstance(had, Table) and isinstance(tool, Table):
        return had.sheet == tool.sheet and (had.bind or {}).items() <= (tool.bind or {}).items()
    return isinstance(had, CodeInterpreter) or had.type == tool.type  # The interpreter gets the whole file.


def _refusal(
    field: str, exposed: dict[str, str], published: bool, projects: dict[str, str], count: int
) -> Problem:
    named = ", ".join(f"{name} ({id})" for id, name in projects.items())
    named += f" and {count - len(projects):,} more projects" if count > len(projects) else ""
    if published:
        state, who = "published in the marketplace", "every project of this deployment"
        who += f", including {named}," if named else ""
    else:
        state, who = "shared", named
    return Problem(
        409,
        f"This agent is {state}, so {who} could read {', '.join(exposed.values())}.",
        "If they may, send the request again with ?expose=true. If not, use an agent that only you have.",
        field=field,
        exposes={
            "files": [{"id": id, "name": name} for id, name in exposed.items()],
            "published": published,
            "projects": [{"id": id, "name": name} for id, name in projects.items()],
        },
        code="exposes_files",
    )
