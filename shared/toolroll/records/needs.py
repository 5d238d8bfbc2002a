"""The deletion rule: what an agent's tools refer to must exist, and stays for as long as they do."""

from toolroll.documents.collections import AGENTS, APPS, Agent, Record
from toolroll.documents.problems import Problem, not_found
from toolroll.storage import files, needs, records
from toolroll.storage.slots import Reading
from toolroll.storage.table import Key, Write


def changes(old: Record | None, new: Record | None) -> list[Write]:
    before, after = _needed_by(old), _needed_by(new)
    writes = [needs.drop(key, old.id) for key in before.keys() - after.keys()] if old else []
    return writes + (
        [needs.add(key, new.id, after[key]) for key in after if key not in before] if new else []
    )


def require_unneeded(project: str, kind: str, key: Key) -> None:
    slots = [records.record(AGENTS, project, id) for id in needs.who_needs(key)]
    found = Reading(slots)
    if agents := [{"id": agent.id, "name": agent.name} for slot in slots if (agent := found[slot])]:
        names = ", ".join(f"{agent['name']} ({agent['id']})" for agent in agents[:20])
        remedy = "Take it out of their tools first."
        raise Problem(409, f"This {kind} is needed by: {names}.", remedy, needed_by=agents)


def _needed_by(record: Record | None) -> dict[Key, Problem]:
    """Each key that a record needs, with the refusal for when it is not there."""
    needed: dict[Key, Problem] = {}
    for index, tool in enumerate(record.tools if isinstance(record, Agent) else []):
        assert record
        for field, id in tool.file_ids().items():
            needed[files.file(record.owner, id).key] = _missing("file", id, index, field)
        for field, id in tool.app_ids().items():
            needed[records.record(APPS, record.owner, id).key] = _missing("app", id, index, field)
    return needed


def _missing(kind: str, id: str, index: int, field: str) -> Problem:
    return not_found(kind, id, field=f"tools[{index}].{field}", status=422)
