"""The ledger: one row per provider call, and the reports made from it."""

from datetime import date, datetime
from decimal import Decimal
from typing import Literal, NamedTuple, Self

from pydantic import Field

from toolroll.domain.base import Document, Money
from toolroll.domain.paging import Page

Grouping = Literal["day", "agent", "model", "channel"]
Purpose = Literal[
    "answer", "routing", "image", "transcription", "configuring", "creating_image", "embedding", "judging"
]


class Amounts(Document):
    input_tokens: int = 0
    output_tokens: int = 0
    cost_usd: Money = Field(Decimal(0), description="Exact, at the catalog's rates.")
    provider_cost_usd: Money = Field(Decimal(0), description="An estimate of the provider's bill.")

    @property
    def against_budget(self) -> Decimal:
        return max(self.cost_usd, self.provider_cost_usd)


class LedgerRow(Amounts):
    id: str
    at: datetime
    model: str
    provider_id: str
    purpose: Purpose
    user: str
    run: str | None = None
    agent: str | None = None
    channel: str = "api"
    plan: str | None = Field(None, description="Under which a customer was answered.")
    trial: str | None = Field(None, description="That the call was made for.")
    local_day: date | None = Field(None, description="Of a plan's call, in the project's time zone.")
    cached_tokens: int = Field(0, description="Of `input_tokens`, those read from the provider's cache.")
    cache_write_tokens: int = Field(0, description="Of `input_tokens`, those written to it.")
    audio_input_tokens: int = 0
    audio_output_tokens: int = 0
    hosted_tool_calls: dict[str, int] = {}
    estimated: bool = Field(False, description="The provider gave no count, or the call died.")


class Total(Amounts):
    calls: int = 0

    def plus(self, other: "Total") -> Self:
        return self.model_copy(update={f: getattr(self, f) + getattr(other, f) for f in Total.model_fields})


class DailyTotal(Total):
    day: date
    agent: str | None
    model: str
    channel: str
    plan: str | None = None
    local_day: date | None = None


class Group(Total):
    key: str | None = Field(description="The day, agent, model or channel.")


class UsageReport(Page[LedgerRow | Group]):
    cost_usd: Money = Field(description="For the whole period, not only this page.")
    provider_cost_usd: Money
    monthly_budget_usd: Money
    budget_used_usd: Money = Field(description="What this month's finished calls count against it.")
    budget_held_usd: Money = Field(description="Set aside for calls in progress. Most of it comes back.")


class Hold(Document):
    """Budget set aside for a call in progress, and the row to write if it never reports back."""

    amount: Money
    expires_at: datetime  # Its process moves this on for as long as it lives.
    estimate: LedgerRow
    plan: str | None = None  # whose daily budget it is held against too
    allowance: int | None = None  # the one that it was taken from


class Cap(NamedTuple):
    """The most that one trial may spend. It is counted by the day, as a plan's budget is."""

    id: str
    usd: Decimal
    since: date


class Budgets(NamedTuple):
    """An amount for the month and, for a plan, one for the day."""

    month: Decimal
    day: Decimal | None = None

    @property
    def each(self) -> list[Decimal]:
        return [self.month] if self.day is None else [self.month, self.day]

    @property
    def least(self) -> Decimal:
        return min(self.each)
