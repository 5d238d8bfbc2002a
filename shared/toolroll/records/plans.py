"""Plans take the same verbs as the collections. Here is what only they have: an address and a secret."""

from toolroll.domain.access import Caller
from toolroll.domain.plans import PLANS, NewPlan, Plan, PlanFields, PlanSecret
from toolroll.records import revisions, signing, verbs
from toolroll.settings import settings
from toolroll.storage.idempotency import IdempotencyKey


def create_plan(caller: Caller, fields: PlanFields, idempotency_key: IdempotencyKey | None = None) -> NewPlan:
    plan = revisions.draft(caller, PLANS, fields)
    if plan.is_mail:
        plan = plan.model_copy(update={"address": f"{plan.id}@{settings().mail_domain}"})
    plan = verbs.create_drafted(caller, PLANS, plan, idempotency_key)
    return NewPlan(**dict(plan), **dict(_secret(plan)))


def get_secret(caller: Caller, id: str) -> PlanSecret:
    plan = verbs.get_record(caller, PLANS, id)
    caller.require_owner("read a plan's secret")
    return _secret(plan)


def _secret(plan: Plan) -> PlanSecret:
    secret = signing.secret_of(plan, create=True)
    return PlanSecret(**{plan.traits.secret: secret} if plan.traits.secret else {})
