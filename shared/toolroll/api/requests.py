"""What routes take from a request besides its body: the caller, the page, the revision, the receipt."""

import hashlib
import json
import re
from typing import Annotated

from fastapi import Depends, Header, Path, Query, Request
from fastapi.concurrency import run_in_threadpool
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer

from toolroll.domain import limits
from toolroll.domain.access import Caller, forbidden
from toolroll.domain.paging import Paging
from toolroll.domain.problems import Problem
from toolroll.records import access
from toolroll.storage.idempotency import IdempotencyKey

# A new route is closed to staff until it is named here. Of chats and files they see only customers'.
STAFF_ROUTES = {
    "get_me", "list_team", "list_inbox", "get_inbox_summary", "get_inbox_entry",
    "list_chats", "get_chat", "update_chat", "list_messages", "post_message", "retry_delivery",
    "ask_for_draft", "discard_draft", "begin_chat_upload", "get_file", "download_file",
    "list_contacts", "get_contact", "create_contact", "update_contact", "replace_contact",
    "list_plans", "get_plan",
}  # fmt: skip
_bearer = HTTPBearer(auto_error=False, scheme_name="Key")


async def _token(given: Annotated[HTTPAuthorizationCredentials | None, Depends(_bearer)]) -> str:
    if not given:
        raise Problem(401, "No key was sent.", "Send Authorization: Bearer KEY.", field="Authorization")
    return given.credentials


async def _caller(request: Request, token: Annotated[str, Depends(_token)]) -> Caller:
    route = request.scope["route"].name
    # A turn's first read has the key among the rest, which saves a round trip before its first word.
    known = access.remembered(token) if route == "create_run" else None
    caller = known or await run_in_threadpool(access.authenticate, token)
    if caller.role == "staff" and route not in STAFF_ROUTES:
        raise forbidden("A staff key works the inbox and contacts, and cannot do this.")
    return caller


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
IdempotencyHeader = Annotated[str | None, Header(alias="Idempotency-Key", max_length=255)]


async def _idempotency_key_for(who: list[str], request: Request, key: str | None) -> IdempotencyKey | None:
    if not key:
        return None
    identity = json.dumps([who, request.url.path, key, await request.json()], sort_keys=True)
    return IdempotencyKey(hashlib.sha256(identity.encode()).hexdigest())


async def _idempotency_key(
    request: Request, caller: CallerOf, key: IdempotencyHeader = None
) -> IdempotencyKey | None:
    return await _idempotency_key_for([caller.project, caller.user], request, key)


async def _admin_idempotency_key(request: Request, key: IdempotencyHeader = None) -> IdempotencyKey | None:
    return await _idempotency_key_for([], request, key)


NameFilter = Annotated[str, Query(max_length=limits.NAME_CHARS, description="Part of the name.")]
Expose = Annotated[bool, Query(description="Go on although other projects could then read it.")]
PathId = Annotated[str, Path(max_length=200)]
PagingOf = Annotated[Paging, Depends(_paging)]
IfMatch = Annotated[int | None, Depends(_revision)]
IdempotencyKeyOf = Annotated[IdempotencyKey | None, Depends(_idempotency_key)]
AdminIdempotencyKey = Annotated[IdempotencyKey | None, Depends(_admin_idempotency_key)]
