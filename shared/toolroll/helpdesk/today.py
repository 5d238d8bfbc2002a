"""How a plan stands today against its caps and budgets."""

from decimal import Decimal
from typing import Literal

from toolroll.domain.access import Caller, Project
from toolroll.domain.plans import PLANS, Plan, PlanToday
from toolroll.records import rights
from toolroll.records.access import get_project
from toolroll.storage import budgets, routes
from toolroll.storage.slots import BatchRead

Budget = Literal["daily_budget", "monthly_budget"]
_BUDGETS: tuple[Budget, ...] = ("monthly_budget", "daily_budget")


def note_refusal(project: Project, plan: Plan, reason: str) -> None:
    """What is spent cannot tell that a plan has stopped: it stops once the next call might not fit."""
    if reason in _BUDGETS:
        routes.count_today(plan, _refused_by(project, plan, reason))


def get_today(caller: Caller, id: str) -> PlanToday:
    plan, project = rights.for_reading(caller, PLANS, id), get_project(caller.project)
    refusals = {each: routes.counted_today(plan, _refused_by(project, plan, each)) for each in _BUDGETS}
    counted = routes.counted_today(plan, "hearsay" if plan.traits.is_hearsay else "answered")
    read, (per_sender, per_day) = BatchRead([counted, *refusals.values()]), plan.caps(plan.traits)
    messages, standing = read[counted] or 0, budgets.today(project.id, plan.id)
    by_budget = next((each for each, slot in refusals.items() if read[slot]), None)
    return PlanToday(
        max_per_sender=per_sender,
        max_per_chat=plan.max_per_chat,
        max_per_day=per_day,
        messages=min(messages, per_day),
        spent_usd=standing.spent if standing else Decimal(0),
        stopped="daily_cap" if messages >= per_day else by_budget,
        notifies=plan.escalate_to or project.notify,
    )


def _refused_by(project: Project, plan: Plan, reason: str) -> str:
    """With the amount, so that raising a budget clears it."""
    return f"{reason}:{plan.daily_budget_usd if reason == 'daily_budget' else project.monthly_budget_usd}"
