"""The routes of plans."""

from fastapi import Response

from toolroll.api import collections
from toolroll.api.app import new_router
from toolroll.api.requests import CallerOf, IdempotencyKeyOf, PathId
from toolroll.domain.plans import PLANS, NewPlan, PlanFields, PlanSecret, PlanToday
from toolroll.helpdesk import today
from toolroll.records import plans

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


@router.get("/v1/plans/{id}/today", tags=["plans"])
def get_plan_today(caller: CallerOf, id: PathId) -> PlanToday:
    return today.get_today(caller, id)
