"""Projects and API keys. A key is found by its hash; the key itself is never stored."""

from collections.abc import Iterator

from toolroll.domain.access import ApiKey, Project
from toolroll.domain.paging import Page, Paging
from toolroll.storage import items, pages, table
from toolroll.storage.slots import Slot, slot
from toolroll.storage.table import Write


def project(id: str) -> Slot[Project]:
    return slot("projects", id, Project)


def project_page(paging: Paging) -> Page[Project]:
    return pages.page("projects", paging, lambda item: items.unpack(item, Project))


def projects() -> Iterator[Project]:
    """Oldest first."""
    return (items.unpack(item, Project) for item in table.query("projects"))


def save_project(new: Project) -> Write:
    return items.revise(project(new.id).key, items.pack(new), new.revision)


def credential(digest: str) -> Slot[ApiKey]:
    return slot(f"credential#{digest}", "key", ApiKey)


def key(project: str, id: str) -> Slot[ApiKey]:
    return slot(f"keys#{project}", id, ApiKey)


def keys(project: str) -> Iterator[ApiKey]:
    return (items.unpack(item, ApiKey) for item in table.query(f"keys#{project}"))


def key_page(project: str, paging: Paging) -> Page[ApiKey]:
    return pages.page(f"keys#{project}", paging, lambda item: items.unpack(item, ApiKey))


def add_key(new: ApiKey, digest: str) -> list[Write]:
    item = items.pack(new)
    return [
        table.put(credential(digest).key, item),
        table.put(key(new.project, new.id).key, item | {"digest": digest}),
    ]


def revoke_key(revoked: ApiKey, heir: ApiKey | None) -> None:
    """Stale if `heir`, the key that must outlive this one, is revoked first."""
    listed = key(revoked.project, revoked.id).key
    if item := table.get(listed):
        checks = [table.check(key(heir.project, heir.id).key, table.PRESENT)] if heir else []
        table.commit(table.delete(listed), table.delete(credential(item["digest"]).key), *checks)
