"""Who is calling, and the projects and keys that decide it."""

import hashlib
import hmac
import secrets
from dataclasses import replace

from toolroll.domain.access import (
    ApiKey,
    Caller,
    KeyInput,
    Me,
    NewKey,
    NewProject,
    Project,
    ProjectChange,
    ProjectInput,
    ProjectSettings,
    unknown_key,
)
from toolroll.domain.base import new_id, now
from toolroll.domain.collections import AGENTS
from toolroll.domain.paging import Page, Paging
from toolroll.domain.problems import Problem, no_mail, not_found, unfinished
from toolroll.settings import settings
from toolroll.storage import access, backfill, idempotency, project_removal, records, table
from toolroll.storage.idempotency import AlreadyDone, IdempotencyKey
from toolroll.storage.slots import BatchRead

_REMOVAL_SECONDS = 15
_KEYS_REMEMBERED = 1_000
_remembered: dict[str, Caller] = {}


def new_token() -> str:
    return f"trk_{secrets.token_hex(24)}"


def digest(token: str) -> str:
    """A plain hash will do: a key is random, so there is no dictionary to try."""
    return hashlib.sha256(token.encode()).hexdigest()


def _is_admin(token: str) -> bool:
    return hmac.compare_digest(digest(token), settings().admin_key_sha256)


def authenticate(token: str) -> Caller:
    if _is_admin(token):
        raise Problem(
            403, "The admin key only manages projects.", "Use a key of the project.", code="admin_key"
        )
    if not (key := access.credential(digest(token)).read()):
        raise unknown_key()
    caller = Caller(key.project, key.user, key.role, None if key.agents is None else frozenset(key.agents))
    if len(_remembered) >= _KEYS_REMEMBERED:
        _remembered.clear()
    _remembered[digest(token)] = replace(caller, key_to_confirm=digest(token))
    return caller


def remembered(token: str) -> Caller | None:
    """A key never changes, but it can be revoked. So whoever uses this must read the key before it acts."""
    return _remembered.get(digest(token))


def authenticate_admin(token: str) -> None:
    if not _is_admin(token):
        authenticate(token)
        raise Problem(403, "Only the admin key manages projects.", "Use the deployment's admin key.")


def create_project(given: ProjectInput, idempotency_key: IdempotencyKey | None = None) -> NewProject:
    project = Project(**dict(given), id=new_id("project"), created_at=now())
    owner = ApiKey(id=new_id("key"), project=project.id, user="owner", role="owner", created_at=now())
    token = new_token()
    try:
        claims = idempotency.claims(idempotency_key, project.id)
        writes = [access.save_project(project), backfill.needless(project.id)]
        table.commit(*claims, *writes, *access.add_key(owner, digest(token)))
    except AlreadyDone as done:
        return NewProject(**dict(get_project(done.made())), api_key=None)
    return NewProject(**dict(project), api_key=token)


def get_project(id: str) -> Project:
    if project := access.project(id).read():
        return project
    raise Problem(404, "There is no such project.", "Check the id against GET /v1/projects.")


def get_me(caller: Caller) -> Me:
    agents = None if caller.agents is None else sorted(caller.agents)
    project, sends_mail = get_project(caller.project), bool(settings().mail_domain)
    return Me(user=caller.user, role=caller.role, agents=agents, project=project, sends_mail=sends_mail)


def list_projects(paging: Paging) -> Page[Project]:
    return access.project_page(paging)


def change_project(id: str, change: ProjectChange) -> Project:
    return _change(id, change.model_dump(exclude_none=True))


def _change(id: str, changes: dict[str, object]) -> Project:
    def attempt() -> Project:
        old = get_project(id)
        new = old.model_copy(update=changes | {"revision": old.revision + 1})
        table.commit(access.save_project(new))
        return new

    return table.retry_on_conflict(attempt)


def get_own_project(caller: Caller) -> Project:
    caller.require_owner("read the project's settings")
    return get_project(caller.project)


def change_own_project(caller: Caller, change: ProjectSettings) -> Project:
    """Only the fields that were sent."""
    caller.require_owner("change the project's settings")
    if change.notify and not settings().mail_domain:
        raise no_mail("notify")
    return _change(caller.project, change.model_dump(exclude_unset=True))


def delete_project(id: str) -> None:
    if not project_removal.carry_on(get_project(id).id, _REMOVAL_SECONDS):
        raise unfinished("deletion")


def create_key(caller: Caller, given: KeyInput, idempotency_key: IdempotencyKey | None = None) -> NewKey:
    caller.require_owner("create keys")
    agents = [records.entry(AGENTS, caller.project, id) for id in given.agents or []]
    found = BatchRead(agents)
    for index, agent in enumerate(agents):
        if not found[agent]:
            raise not_found("agent", agent.key.sk, field=f"agents[{index}]", status=422)
    key, token = (
        ApiKey(**dict(given), id=new_id("key"), project=caller.project, created_at=now()),
        new_token(),
    )
    try:
        table.commit(*idempotency.claims(idempotency_key, key.id), *access.add_key(key, digest(token)))
    except AlreadyDone as done:
        return NewKey(**dict(_get_key(caller, done.made())), api_key=None)
    return NewKey(**dict(key), api_key=token)


def list_keys(caller: Caller, paging: Paging) -> Page[ApiKey]:
    caller.require_owner("list keys")
    return access.key_page(caller.project, paging)


def revoke_key(caller: Caller, id: str) -> None:
    caller.require_owner("revoke keys")

    def attempt() -> None:
        key, heir = _get_key(caller, id), None
        if key.role == "owner":
            heir = next((k for k in access.keys(caller.project) if k.role == "owner" and k.id != id), None)
            if not heir:
                detail = "This is the project's last owner key, and nobody could make another."
                raise Problem(409, detail, "Create another owner key first.", code="last_owner_key")
        access.revoke_key(key, heir)

    table.retry_on_conflict(attempt)


def _get_key(caller: Caller, id: str) -> ApiKey:
    if key := access.key(caller.project, id).read():
        return key
    raise not_found("key", id)
