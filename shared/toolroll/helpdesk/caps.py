"""How many messages a plan answers in a day, and how many it takes in at all."""

from toolroll.domain import limits
from toolroll.domain.channels import HEARSAY
from toolroll.domain.messages import Unanswered
from toolroll.domain.plans import Plan
from toolroll.domain.problems import Problem
from toolroll.storage import routes


class Caps:
    """One message's counts. Each is taken at most once, however often its transaction is tried."""

    def __init__(self, plan: Plan, sender: str, hearsay: bool, draft_only: bool) -> None:
        self._plan, self._counts, self._sender = plan, dict[str, int](), f"sender:{sender}"
        self._per_sender, self._per_day = plan.caps(HEARSAY if hearsay else plan.traits)
        # Apart, so that order notices cannot use up the day of a listed relay's customers.
        self._day = "drafted" if draft_only else "hearsay" if hearsay else "answered"

    def refuse_a_flood(self) -> None:
        """Mail and calls cannot be refused in a way that their sender sees, so all of those are stored."""
        channel = self._plan.traits
        if not channel.can_refuse:
            return
        if self._count(self._sender) > self._per_sender + limits.INTAKE_PAST_SENDER_CAP or (
            channel.is_public and self._count("intake") > self._per_day + limits.INTAKE_PAST_DAY_CAP
        ):
            raise Problem(429, self._plan.fallback_text, "Try again tomorrow.")

    def exceeded(self, chat: str, waiting: int) -> Unanswered | None:
        # In this order, so that one sender's flood does not use up everyone else's day.
        if self._count(self._sender) > self._per_sender:
            return "sender_cap"
        if self._count(f"chat:{chat}") > self._plan.max_per_chat or waiting >= limits.WAITING_MESSAGES:
            return "chat_cap"
        return "daily_cap" if self._count(self._day) > self._per_day else None

    def _count(self, what: str) -> int:
        if what not in self._counts:
            self._counts[what] = routes.count_today(self._plan, what)
        return self._counts[what]
