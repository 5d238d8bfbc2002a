"""The routes of plans, and of the people who stand behind them."""

from fastapi import Response

from toolroll.api import collections
from toolroll.api.app import new_router
from toolroll.api.requests import CallerOf, IdempotencyKeyOf, PagingOf, PathId
from toolroll.domain.collections import Email
from toolroll.domain.conversation import InboxEntry, StaffPost
from toolroll.domain.messages import Message
from toolroll.domain.paging import Page
from toolroll.domain.plans import PLANS, NewPlan, PlanFields, PlanSecret
from toolroll.helpdesk import staff
from toolroll.records import inbox, plans

router = new_router()
for verb in (
    collections.listing,
    collections.getting,
    collections.changing,
    collections.replacing,
    collections.deleting,
    collections.history,
):
    verb(router, PLANS)


@router.post("/v1/plans", status_code=201, tags=["plans"])
def create_plan(
    caller: CallerOf, fields: PlanFields, idempotency_key: IdempotencyKeyOf, response: Response
) -> NewPlan:
    return collections.tagged(response, plans.create_plan(caller, fields, idempotency_key))


@router.get("/v1/plans/{id}/secret", tags=["plans"])
def get_plan_secret(caller: CallerOf, id: PathId) -> PlanSecret:
    return plans.get_secret(caller, id)


@router.get("/v1/inbox", tags=["chats"])
def list_inbox(caller: CallerOf, paging: PagingOf, attention: bool = False) -> Page[InboxEntry]:
    return inbox.list_inbox(caller, paging, attention)


@router.delete("/v1/blocked-addresses/{address}", status_code=204, tags=["chats"])
def unblock_address(caller: CallerOf, address: Email) -> None:
    """Write again to an address that bounced or complained."""
    staff.unblock_address(caller, address)


@router.post("/v1/chats/{id}/messages", status_code=201, tags=["chats"])
def post_message(caller: CallerOf, id: PathId, post: StaffPost, idempotency_key: IdempotencyKeyOf) -> Message:
    """Write to the customer, and take the chat over until `auto_reply` is set again."""
    return staff.post_message(caller, id, post, idempotency_key)


@router.delete("/v1/chats/{id}/drafts/{draft}", status_code=204, tags=["chats"])
def discard_draft(caller: CallerOf, id: PathId, draft: PathId) -> None:
    """Send nothing in this draft's place. It stays in the chat, as `discarded`."""
    staff.discard_draft(caller, id, draft)
