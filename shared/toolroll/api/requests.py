"""What routes take from a request besides its body: the caller, the page, the revision, the receipt."""

import hashlib
import json
import re
from typing import Annotated

from fastapi import Depends, Header, Path, Query, Request
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer

from toolroll.documents import limits
from toolroll.documents.access import Caller
from toolroll.documents.paging import Paging
from toolroll.documents.problems import Problem
from toolroll.records import access
from toolroll.storage.receipts import Receipt

_bearer = HTTPBearer(auto_error=False, scheme_name="Key")


async def _token(given: Annotated[HTTPAuthorizationCredentials | None, Depends(_bearer)]) -> str:
    if not given:
        raise Problem(401, "No key was sent.", "Send Authorization: Bearer KEY.", field="Authorization")
    return given.credentials


def _caller(token: Annotated[str, Depends(_token)]) -> Caller:
    return access.authenticate(token)


def require_admin(token: Annotated[str, Depends(_token)]) -> None:
    access.authenticate_admin(token)


async def _paging(
    limit: Annotated[int, Query(ge=1, le=limits.PAGE_ITEMS)] = 50,
    cursor: Annotated[str | None, Query(max_length=600, description="The last `next_cursor`.")] = None,
) -> Paging:
    return Paging(limit=limit, cursor=cursor)


async def _revision(etag: Annotated[str | None, Header(alias="If-Match")] = None) -> int | None:
    if etag is None or etag == "*":
        return None
    given = re.fullmatch(r'(?:W/)?"?([0-9]{1,15})"?', etag)
    return int(given[1]) if given else -1  # A tag that was never issued matches no revision.


CallerOf = Annotated[Caller, Depends(_caller)]
IdempotencyKey = Annotated[str | None, Header(alias="Idempotency-Key", max_length=255)]


async def _receipt_for(who: list[str], request: Request, key: str | None) -> Receipt | None:
    if not key:
        return None
    identity = json.dumps([who, request.url.path, key, await request.json()], sort_keys=True)
    return Receipt(hashlib.sha256(identity.encode()).hexdigest())


async def _receipt(request: Request, caller: CallerOf, key: IdempotencyKey = None) -> Receipt | None:
    return await _receipt_for([caller.project, caller.user], request, key)


async def _admin_receipt(request: Request, key: IdempotencyKey = None) -> Receipt | None:
    return await _receipt_for([], request, key)


NameFilter = Annotated[str, Query(max_length=limits.NAME_CHARS, description="Part of the name.")]
PathId = Annotated[str, Path(max_length=200)]
PagingOf = Annotated[Paging, Depends(_paging)]
IfMatch = Annotated[int | None, Depends(_revision)]
ReceiptOf = Annotated[Receipt | None, Depends(_receipt)]
AdminReceipt = Annotated[Receipt | None, Depends(_admin_receipt)]
