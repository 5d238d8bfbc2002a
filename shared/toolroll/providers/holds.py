"""Getting a call its hold: wait while other calls' holds are in the way, and keep it alive once placed."""

import random
import time
from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime, timedelta
from decimal import Decimal

from toolroll.domain import limits
from toolroll.domain.access import Project
from toolroll.domain.base import now, usd
from toolroll.domain.deadline import Deadline, Heartbeat
from toolroll.domain.ledger import Budgets, Cap, Hold, LedgerRow
from toolroll.domain.plans import Plan
from toolroll.domain.problems import Failure
from toolroll.log import logger
from toolroll.storage import budgets
from toolroll.storage.table import Stale, Write

_SHORTEST_ANSWER_TOKENS = 1_000
_LONGEST_PAUSE_SECONDS = 1


class OverBudget(Failure):
    """What has really been spent leaves too little."""

    def __init__(self, of: Budgets, left: Budgets, needed: Decimal) -> None:
        daily = left.least < left.month
        whose, budget = ("the plan's daily", of.day or Decimal(0)) if daily else ("this month's", of.month)
        super().__init__(
            "over_daily_budget" if daily else "over_budget",
            f"{usd(max(left.least, Decimal(0)))} USD of {whose} budget of {usd(budget)} USD is left, "
            f"and the next model call could cost {usd(needed)}.",
        )


class BudgetBusy(Failure):
    def __init__(self) -> None:
        super().__init__("budget_busy", "The budget is not spent, but calls in progress hold what is left.")


@dataclass(frozen=True)
class LiveHold:
    project: str
    hold: Hold
    output_tokens: int
    heartbeat: Heartbeat
    write: Write | None = None  # It is placed only once this is committed.

    def settle(self, row: LedgerRow) -> None:
        self.heartbeat.stop()
        budgets.settle(self.project, self.hold, row)

    def release(self) -> None:
        self.heartbeat.stop()
        budgets.release(self.project, self.hold)


def take(
    project: Project,
    plan: Plan | Cap | None,
    estimate: Callable[[], LedgerRow],
    cost: Callable[[int], Decimal],
    output_tokens: int,
    *,
    can_be_shorter: bool,
    deadline: Deadline,
    patience: float,
    may_offer: bool = False,
) -> LiveHold:
    """`cost` is the most that the call can cost with so many tokens of output.

    With `may_offer`, the caller is about to commit a transaction, and will put the hold's `write` into it.
    """
    of = Budgets(project.monthly_budget_usd)
    if isinstance(plan, Cap):
        of = Budgets(of.month, plan.usd - budgets.before_today(project.id, plan.id, plan.since))
    elif plan:  # Customers must not be able to lock the project's own people out.
        of = Budgets(of.month * limits.AUTO_REPLY_PERCENT / 100, plan.daily_budget_usd)
    give_up, pause = time.monotonic() + min(patience, deadline.remaining), 0.05
    while True:
        hold = Hold(
            amount=cost(output_tokens),
            expires_at=_term(),
            estimate=estimate(),
            plan=plan.id if plan else None,
        )
        if may_offer and (offered := budgets.offer(project.id, hold, of)):
            hold, write = offered
            return LiveHold(project.id, hold, output_tokens, _kept_alive(project.id, hold, deadline), write)
        may_offer = False
        if isinstance(result := budgets.place(project.id, hold, of), Hold):
            return LiveHold(project.id, result, output_tokens, _kept_alive(project.id, result, deadline))
        if hold.amount <= result.least:
            if time.monotonic() + pause >= give_up:
                raise BudgetBusy
            deadline.sleep(random.uniform(pause / 2, pause))
            pause = min(pause * 2, _LONGEST_PAUSE_SECONDS)
        # Near the end of a budget, allow a shorter answer rather than none.
        while cost(output_tokens) > result.least:
            if not can_be_shorter or output_tokens // 2 < _SHORTEST_ANSWER_TOKENS:
                raise OverBudget(of, result, cost(output_tokens))
            output_tokens //= 2


def _kept_alive(project: str, hold: Hold, deadline: Deadline) -> Heartbeat:
    def beat() -> None:
        try:
            if deadline.remaining:
                budgets.renew(project, hold.model_copy(update={"expires_at": _term()}))
        except Stale:
            deadline.stop(Failure("interrupted", "The call was taken for dead, and lost its hold."))
        except Exception:
            logger.exception("A hold was not renewed; the next beat tries again")

    return Heartbeat(limits.LEASE_SECONDS / 4, beat)


def _term() -> datetime:
    return now() + timedelta(seconds=limits.LEASE_SECONDS)
