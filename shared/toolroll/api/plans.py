"""The routes of plans, and of the people who stand behind them."""

from fastapi import Response

from toolroll.api import collections
from toolroll.api.app import new_router
from toolroll.api.requests import CallerOf, PagingOf, PathId, ReceiptOf
from toolroll.documents.collections import Email
from toolroll.documents.conversation import InboxEntry, StaffPost
from toolroll.documents.messages import Message
from toolroll.documents.paging import Page
from toolroll.documents.plans import PLANS, NewPlan, PlanFields, PlanSecret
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
def create_plan(caller: CallerOf, fields: PlanFields, receipt: ReceiptOf, response: Response) -> NewPlan:
    return collections.tagged(response, plans.create_plan(caller, fields, receipt))


@router.get("/v1/plans/{id}/secret", tags=["plans"])
def get_plan_secret(caller: CallerOf, id: PathId) -> PlanSecret:
    return plans.get_secret(caller, id)


@router.get("/v1/inbox", tags=["chats"])
def list_inbox(caller: CallerOf, paging: PagingOf, attention: bool = False) -> Page[InboxEntry]:
    return inbox.list_inbox(caller, paging, attention)


@router.delete("/v1/blocked-addresses/{address}", status_code=204, tags=["chats"])
def unblock_address(caller: CallerOf, address: Email) -> None:
    """Write again to an address that bounced or complained."""
    inbox.unblock_address(caller, address)


@router.post("/v1/chats/{id}/messages", status_code=201, tags=["chats"])
def post_message(caller: CallerOf, id: PathId, post: StaffPost, receipt: ReceiptOf) -> Message:
    """Write to the customer, and take the chat over until `auto_reply` is set again."""
    return inbox.post_message(caller, id, post, receipt)
