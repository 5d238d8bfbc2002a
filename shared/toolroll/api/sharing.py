"""The routes of shares, for all five collections."""

from typing import Any

from fastapi import APIRouter

from toolroll.api.requests import CallerOf, PagingOf, PathId
from toolroll.domain.collections import Collection
from toolroll.domain.paging import Page
from toolroll.domain.sharing import NamedShare, NewShare, ShareInput
from toolroll.records import shares


def sharing(router: APIRouter, of: Collection[Any]) -> None:
    path = f"/v1/{of.name}/{{id}}/shares"

    @router.post(path, name=f"share_{of.kind}", tags=[of.name], status_code=201)
    def share(caller: CallerOf, id: PathId, given: ShareInput) -> NewShare:
        """Hand another project a read-only pointer to the record."""
        return shares.share_record(caller, of, id, given.project)

    @router.get(path, name=f"list_{of.kind}_shares", tags=[of.name])
    def list_shares(caller: CallerOf, id: PathId, paging: PagingOf) -> Page[NamedShare]:
        return shares.list_shares(caller, of, id, paging)

    @router.delete(f"{path}/{{project}}", name=f"revoke_{of.kind}_share", tags=[of.name], status_code=204)
    def revoke(caller: CallerOf, id: PathId, project: PathId) -> None:
        shares.revoke_share(caller, of, id, project)
