"""Budget and ledger around each provider call: hold the worst case, then record what it cost."""

import threading
from collections import Counter
from collections.abc import Callable, Generator, Iterable, Iterator, Mapping
from concurrent import futures
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import cached_property
from typing import TypeVar

from toolroll.domain import limits
from toolroll.domain.access import Project
from toolroll.domain.base import new_id, now
from toolroll.domain.catalog import Model, Provider, catalog
from toolroll.domain.deadline import Deadline, started
from toolroll.domain.ledger import Cap, LedgerRow, Purpose
from toolroll.domain.plans import Plan
from toolroll.domain.prices import SpecialTokens
from toolroll.domain.problems import Failure
from toolroll.domain.runs import Usage
from toolroll.providers import holds
from toolroll.providers.errors import Refused, Retryable
from toolroll.providers.holds import LiveHold
from toolroll.storage.table import Write

T = TypeVar("T")

BYTES_PER_TOKEN = 4
_LONGEST_WAIT_SECONDS = 10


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

    held: LiveHold
    count: Count
    _written: int = 0

    def wrote(self, text: str) -> None:
        """Estimate the output, until the provider gives its own count."""
        self._written += len(text.encode())
        it, tokens = self.count, -(-self._written // BYTES_PER_TOKEN)
        self.count = Count(it.input_tokens, tokens, it.hosted, it.estimated, it.special)

    @cached_property
    def model(self) -> Model:
        return catalog().require(self.held.hold.estimate.model)

    @cached_property
    def provider(self) -> Provider:
        return catalog().provider_of(self.model.code)

    @property
    def reasons(self) -> bool:
        return catalog().reasons(self.model, self.provider_id)

    @property
    def provider_id(self) -> str:
        return self.held.hold.estimate.provider_id

    @property
    def max_output_tokens(self) -> int:
        return self.held.output_tokens


@dataclass
class Meter:
    """Who pays for a piece of work, how long it has, and what it has used so far."""

    project: Project
    user: str
    deadline: Deadline
    run: str | None = None
    agent: str | None = None
    plan: Plan | None = None
    trial: Cap | None = None  # It pays in place of any plan.
    settles_meanwhile: bool = False  # Work goes on while a row is written, and ends with `finish_settling`.
    _rows: list[LedgerRow] = field(default_factory=list)
    _settling: list[futures.Future[None]] = field(default_factory=list)
    _ahead: Call | None = None
    _in_a_call: threading.Lock = field(default_factory=threading.Lock)

    @property
    def usage(self) -> Usage:
        return Usage(**{name: sum(getattr(row, name) for row in self._rows) for name in Usage.model_fields})

    @property
    def channel(self) -> str:
        return "trial" if self.trial else self.plan.channel if self.plan else "api"

    def hold_ahead(self, quote: Quote, patience: float) -> list[Write]:
        """Hold the next call's budget now, so that work can be refused before anything is stored.

        The caller commits the writes that this returns before the call, and releases the hold if that fails.
        """
        self._ahead = self._hold(quote, patience, may_offer=True)
        return [write] if (write := self._ahead.held.write) else []

    def finish_settling(self) -> None:
        """Once this returns, every call so far is on the ledger."""
        settling, self._settling[:] = [*self._settling], []
        futures.wait(settling)
        for each in settling:
            each.result()

    def release_unused(self) -> None:
        if unused := self._ahead:
            self._ahead = None
            unused.held.release()

    @contextmanager
    def lent(self, deadline: Deadline) -> Iterator["Meter"]:
        """For a tool. Afterwards it makes no call, and any that it was making has its row."""
        meter = replace(self, deadline=deadline, _ahead=None, _in_a_call=threading.Lock())
        try:
            yield meter
        finally:
            deadline.stop(Failure("timed_out", "The tool's time is over."))
            with meter._in_a_call:
                pass

    def charge(self, quote: Quote, make: Callable[[Call], T]) -> T:
        [result] = self.stream(quote, lambda call: [make(call)])
        return result

    def stream(self, quote: Quote, make: Callable[[Call], Iterable[T]]) -> Generator[T, None, None]:
        """Make a call, again if it fails in a way that may pass. Every attempt gets its ledger row."""
        attempt = 1
        while True:
            try:
                with self._metered(quote) as call:
                    yield from make(call)
                return
            except Retryable as failure:
                wait = failure.retry_after
                if wait is None or wait > _LONGEST_WAIT_SECONDS or attempt == limits.PROVIDER_ATTEMPTS:
                    raise
            self.deadline.sleep(max(wait, 0.25 * attempt**2))
            attempt += 1

    @contextmanager
    def _metered(self, quote: Quote) -> Iterator[Call]:
        with self._in_a_call:
            self.deadline.check()
            call, self._ahead = self._ahead or self._hold(quote, self.deadline.remaining), None
            call.count = quote.likely
            try:
                yield call
            except Refused:
                call.count = Count()
                raise
            finally:
                estimate = call.held.hold.estimate
                self._settle(call.held, self._row(quote, call.count, estimate.id, estimate.at))

    def _settle(self, held: LiveHold, row: LedgerRow) -> None:
        # Until a row is settled, its hold stands for it in the budget, so the hold must cover it.
        if self.settles_meanwhile and row.against_budget <= held.hold.amount:
            self._settling.append(started(lambda: held.settle(row)))
        else:
            held.settle(row)
        self._rows.append(row)

    def _hold(self, quote: Quote, patience: float, *, may_offer: bool = False) -> Call:
        id, most = new_id("call"), quote.at_most
        held = holds.take(
            self.project,
            self.trial or self.plan,
            lambda: self._row(quote, quote.likely, id, now()),
            lambda tokens: self._row(quote, replace(most, output_tokens=tokens), id, now()).against_budget,
            most.output_tokens,
            can_be_shorter=quote.can_be_shorter,
            deadline=self.deadline,
            patience=patience,
            may_offer=may_offer,
        )
        return Call(held, quote.likely)

    def _row(self, quote: Quote, count: Count, id: str, at: datetime) -> LedgerRow:
        model = catalog().require(quote.code)
        sent = model.sends(at.date())
        tokens = count.input_tokens, count.output_tokens
        fees = sum(catalog().hosted_fee(model, tool) * uses for tool, uses in count.hosted.items())
        plan = None if self.trial else self.plan
        return LedgerRow(
            id=id,
            at=at,
            model=model.code,
            provider_id=sent,
            purpose=quote.purpose,
            user=self.user,
            run=self.run,
            agent=self.agent,
            channel=self.channel,
            plan=plan.id if plan else None,
            trial=self.trial.id if self.trial else None,
            local_day=self.project.day_at(at) if plan else None,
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
