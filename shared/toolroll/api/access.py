"""The routes of projects, which take the admin key, and of a project's keys."""

from fastapi import Depends

from toolroll.api.app import new_router
from toolroll.api.requests import (
    AdminIdempotencyKey,
    CallerOf,
    IdempotencyKeyOf,
    PagingOf,
    PathId,
    require_admin,
)
from toolroll.domain.access import (
    ApiKey,
    KeyInput,
    Me,
    NewKey,
    NewProject,
    Project,
    ProjectChange,
    ProjectInput,
    ProjectSettings,
)
from toolroll.domain.paging import Page
from toolroll.records import access

router = new_router("access")
removal = new_router("access")  # apart, because its role can delete anything
_admin = [Depends(require_admin)]


@router.post("/v1/projects", status_code=201, dependencies=_admin)
def create_project(given: ProjectInput, idempotency_key: AdminIdempotencyKey) -> NewProject:
    return access.create_project(given, idempotency_key)


@router.get("/v1/projects", dependencies=_admin)
def list_projects(paging: PagingOf) -> Page[Project]:
    return access.list_projects(paging)


@router.get("/v1/projects/{id}", dependencies=_admin)
def get_project(id: PathId) -> Project:
    return access.get_project(id)


@router.patch("/v1/projects/{id}", dependencies=_admin)
def update_project(id: PathId, change: ProjectChange) -> Project:
    return access.change_project(id, change)


@removal.delete("/v1/projects/{id}", status_code=204, dependencies=_admin)
def delete_project(id: PathId) -> None:
    """With all that it has stored. A 503 means that there is more, so send it again."""
    access.delete_project(id)


@router.get("/v1/me")
def get_me(caller: CallerOf) -> Me:
    """Whose key this is."""
    return access.get_me(caller)


@router.get("/v1/project")
def get_own_project(caller: CallerOf) -> Project:
    return access.get_own_project(caller)


@router.patch("/v1/project")
def update_own_project(caller: CallerOf, change: ProjectSettings) -> Project:
    """Change the fields that are sent."""
    return access.change_own_project(caller, change)


@router.post("/v1/keys", status_code=201)
def create_key(caller: CallerOf, given: KeyInput, idempotency_key: IdempotencyKeyOf) -> NewKey:
    return access.create_key(caller, given, idempotency_key)


@router.get("/v1/keys")
def list_keys(caller: CallerOf, paging: PagingOf) -> Page[ApiKey]:
    return access.list_keys(caller, paging)


@router.delete("/v1/keys/{id}", status_code=204)
def revoke_key(caller: CallerOf, id: PathId) -> None:
    access.revoke_key(caller, id)
