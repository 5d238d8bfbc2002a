"""Keeping contacts and plans findable by their addresses, in the same write that changes them."""

import re

from toolroll.domain.collections import Contact, Record
from toolroll.domain.plans import Plan
from toolroll.domain.problems import Problem
from toolroll.storage import routes
from toolroll.storage.table import Write


def of(email: str | None, phone: str | None) -> list[str]:
    spelt = {"email": (email or "").lower(), "phone": re.sub(r"\D", "", phone or "")}
    return [f"{kind}:{address}" for kind, address in spelt.items() if address]


def changes(old: Record | None, new: Record | None) -> list[Write]:
    before, after = _names(old), _names(new)
    match new or old:
        case Contact(owner=project, id=id):
            dropped = [routes.drop_address(project, name, id) for name in before - after]
            return dropped + [routes.add_address(project, name, id) for name in after - before]
        case Plan() as plan:
            taken = Problem(
                409,
                "Another plan has this number.",
                "Delete that plan first.",
                field="number",
                code="number_taken",
            )
            dropped = [write for name in before - after for write in routes.drop_route(name, plan)]
            return dropped + [routes.add_route(name, plan, taken) for name in after - before]
    return []


def _names(record: Record | None) -> set[str]:
    match record:
        case Contact():
            return set(of(record.email, record.phone))
        case Plan():
            return {record.id, record.number or record.id}
    return set()
