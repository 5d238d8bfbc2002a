"""Budget and ledger around each provider call: hold the worst case, then record what it cost."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta
from decimal import Decimal
from typing import TypeVar

from toolroll.documents import limits
from toolroll.documents.access import Project
from toolroll.documents.base import new_id, now, usd
from toolroll.documents.catalog import Model, catalog
from toolroll.documents.deadline import Deadline
from toolroll.documents.ledger import Hold, LedgerRow, Purpose
from toolroll.documents.plans import Plan
from toolroll.documents.prices import SpecialTokens
from toolroll.documents.problems import Failure
from toolroll.documents.runs import Usage
from toolroll.provider.errors import Refused, Retryable
from toolroll.storage import ledger

T = TypeVar("T")

_SHORTEST_ANSWER_TOKENS = 1_000
_LONGEST_WAIT_SECONDS = 10


class OverBudget(Failure):
    def __init__(self, *, daily: bool, budget: Decimal, left: Decimal, needed: Decimal) -> None:
        whose = "the plan's daily" if daily else "this month's"
        super().__init__(
            "over_daily_budget" if daily else "over_budget",
            f"{usd(max(left, Decimal(0)))} USD of {whose} budget of {usd(budget)} USD is left, "
            f"and the next model call could cost {usd(needed)}.",
        )


@dataclass(frozen=True)
class Count:
    input_tokens: int = 0
    output_tokens: int = 0
    hosted: Mapping[str, int] = field(default_factory=Counter)
    estimated: bool = False
    special: SpecialTokens = field(default_factory=SpecialTokens)


@dataclass(frozen=True)
class Quote:
    """What is known of a call before it is made."""

    code: str
    purpose: Purpose
    likely: Count
    at_most: Count
    can_be_shorter: bool = False


@dataclass
class Call:
    """A call in progress. Whoever makes it keeps `count` up to date, since it may end at any moment."""

    hold: Hold
    max_output_tokens: int
    count: Count

    @property
    def provider_id(self) -> str:
        return self.hold.estimate.provider_id


@dataclass
class Meter:
    """Who pays for a piece of work, how long it has, and what it has used so far."""

    project: Project
    user: str
    deadline: Deadline
    run: str | None = None
    agent: str | None = None
    plan: Plan | None = None
    usage: Usage = field(default_factory=Usage)
    _ahead: Call | None = None

    def hold_ahead(self, quote: Quote) -> None:
        """Hold the next call's budget now, so that work can be refused before anything is stored."""
        self._ahead = self._hold(quote)

    def release_unused(self) -> None:
        if unused := self._ahead:
            self._ahead = None
            ledger.release(self.project.id, unused.hold)

    def charge(self, quote: Quote, make: Callable[[Call], T]) -> T:
        """Make a call, again if it fails in a way that may pass. Every attempt gets its ledger row."""
        attempt = 1
        while True:
            try:
                with self._metered(quote) as call:
                    return make(call)
            except Retryable as failure:
                wait = failure.retry_after
                if wait is None or wait > _LONGEST_WAIT_SECONDS or attempt == limits.PROVIDER_ATTEMPTS:
                    raise
            self.deadline.sleep(max(wait, 0.25 * attempt**2))
            attempt += 1

    @contextmanager
    def _metered(self, quote: Quote) -> Iterator[Call]:
        self.deadline.check()
        call, self._ahead = self._ahead or self._hold(quote), None
        try:
            yield call
        except Refused:
            call.count = Count()
            raise
        finally:
            row = self._row(quote, call.count, call.hold.estimate.id, call.hold.estimate.at)
            ledger.settle(self.project.id, call.hold, row)
            self.usage = Usage(
                input_tokens=self.usage.input_tokens + row.input_tokens,
                output_tokens=self.usage.output_tokens + row.output_tokens,
                cost_usd=self.usage.cost_usd + row.cost_usd,
            )

    def _hold(self, quote: Quote) -> Call:
        id, at, most = new_id("call"), now(), quote.at_most
        plan, budget = self.plan, self.project.monthly_budget_usd
        if plan:  # Customers must not be able to lock the project's own people out.
            budget = budget * limits.AUTO_REPLY_PERCENT / 100
        daily_budget = plan.daily_budget_usd if plan else budget
        estimate = self._row(quote, quote.likely, id, at)
        expires_at = at + timedelta(seconds=self.deadline.remaining + limits.LEASE_SECONDS)

        def cost(output_tokens: int) -> Decimal:
            return self._row(quote, replace(most, output_tokens=output_tokens), id, at).against_budget

        tokens = most.output_tokens
        while True:
            hold = Hold(
                amount=cost(tokens), expires_at=expires_at, estimate=estimate, plan=plan.id if plan else None
            )
            if ledger.place(self.project.id, hold, budget, daily_budget):
                return Call(hold, tokens, quote.likely)
            self.deadline.check()
            # Near the end of a budget, allow a shorter answer rather than none.
            this_month = budget - ledger.used(self.project.id)
            left = (
                min(this_month, daily_budget - ledger.used_today(self.project.id, plan.id))
                if plan
                else this_month
            )
            while quote.can_be_shorter and cost(tokens) > left and tokens // 2 >= _SHORTEST_ANSWER_TOKENS:
                tokens //= 2
            if cost(tokens) > left:
                daily = left < this_month
                raise OverBudget(
                    daily=daily, budget=daily_budget if daily else budget, left=left, needed=cost(tokens)
                )

    def _row(self, quote: Quote, count: Count, id: str, at: datetime) -> LedgerRow:
        model = _model(quote.code)
        sent = model.sends(at.date())
        tokens = count.input_tokens, count.output_tokens
        fees = sum(catalog().hosted_fees.get(tool, 0) * uses for tool, uses in count.hosted.items())
        return LedgerRow(
            id=id,
            at=at,
            model=model.code,
            provider_id=sent,
            purpose=quote.purpose,
            user=self.user,
            run=self.run,
            agent=self.agent,
            channel=self.plan.channel if self.plan else "api",
            input_tokens=count.input_tokens,
            output_tokens=count.output_tokens,
            cached_tokens=count.special.cached_tokens,
            cache_write_tokens=count.special.cache_write_tokens,
            audio_input_tokens=count.special.audio_input_tokens,
            audio_output_tokens=count.special.audio_output_tokens,
            hosted_tool_calls=dict(count.hosted),
            cost_usd=model.price.of(*tokens),
            provider_cost_usd=catalog().list_price(model, sent).of(*tokens, count.special) + fees,
            estimated=count.estimated,
        )


def _model(code: str) -> Model:
    if model := catalog().get(code):
        return model
    raise Failure("unknown_model", f"{code} is no longer in the catalog. Choose one from GET /v1/models.")
