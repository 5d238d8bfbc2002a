"""The deletion rule: what an agent's tools or an active plan refer to must exist, and stays while they do."""

from collections.abc import Container
from typing import Any

from toolroll.domain.checks import Check
from toolroll.domain.collections import AGENTS, APPS, Agent, Collection, Record
from toolroll.domain.files import NamedRecord
from toolroll.domain.plans import PLANS, Plan
from toolroll.domain.problems import Problem, not_found
from toolroll.storage import erasures, files, knowledge, records, references, table
from toolroll.storage.slots import BatchRead
from toolroll.storage.table import Key, Write


def changes(old: Record | None, new: Record | None) -> list[Write]:
    before, after = _needed_by(old), _needed_by(new)
    # The owner of a shared agent can take it away whoever needs it.
    gone = [key for key in before if key not in after and (not isinstance(old, Plan) or table.get(key))]
    writes = [references.drop(key, old.id) for key in gone] if old else []
    if isinstance(new, Check):  # Nothing needs to stay for it, but erasure must find it.
        from toolroll.storage import conversations  # Every function imports this module.

        writes += [conversations.trace(new.owner, whose, new.id) for whose in new.whose]
        detail, remedy = "This check is about a contact who is being erased.", "Leave them out of it."
        being_erased = Problem(409, detail, remedy)
        writes += [erasures.unless_marked(new.owner, whose, being_erased) for whose in new.whose]
    return writes + (
        [
            references.add(key, new.id, after[key], or_pointer=isinstance(new, Plan))
            for key in after
            if key not in before
        ]
        if new
        else []
    )


def require_present(unsaved: Record, but: Container[str]) -> None:
    """As a save would, with nothing written."""
    needed = {key: missing for key, missing in _needed_by(unsaved).items() if key.sk not in but}
    found = table.get_many(needed)
    for key, missing in needed.items():
        if "document" not in found.get(key, {}) or "deleted" in found[key]:
            raise missing


def users_of(project: str, key: Key) -> list[NamedRecord]:
    kinds: dict[str, Collection[Any]] = {"agent": AGENTS, "plan": PLANS}
    slots = [records.record(kinds[id.partition("_")[0]], project, id) for id in references.who_needs(key)]
    found = BatchRead(slots)
    return [NamedRecord(id=user.id, name=user.name) for slot in slots if (user := found[slot])]


def require_unneeded(project: str, kind: str, key: Key) -> None:
    if agents := [user.model_dump() for user in users_of(project, key)]:
        names = ", ".join(f"{agent['name']} ({agent['id']})" for agent in agents[:20])
        remedy = "Switch those plans off first." if kind == "agent" else "Take it out of their tools first."
        raise Problem(409, f"This {kind} is needed by: {names}.", remedy, needed_by=agents, code="in_use")


def _needed_by(record: Record | None) -> dict[Key, Problem]:
    """Each key that a record needs, with the refusal for when it is not there."""
    needed: dict[Key, Problem] = {}
    for index, tool in enumerate(record.tools if isinstance(record, Agent) else []):
        assert record
        for field, id in tool.file_ids().items():
            needed[files.file(record.owner, id).key] = _missing("file", id, index, field)
        for field, id in tool.app_ids().items():
            needed[records.record(APPS, record.owner, id).key] = _missing("app", id, index, field)
        for field, id in tool.knowledge_ids().items():
            needed[knowledge.base(record.owner, id).key] = _missing("knowledge base", id, index, field)
    if isinstance(record, Plan) and record.active:
        needed[records.key(AGENTS, record.owner, record.agent)] = not_found(
            "agent", record.agent, field="agent", status=422
        )
    return needed


def _missing(kind: str, id: str, index: int, field: str) -> Problem:
    return not_found(kind, id, field=f"tools[{index}].{field}", status=422)
