"""A plan: which agent answers on which channel, and within what bounds. It is off and disarmed by default."""

from decimal import Decimal
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, ConfigDict, Field, model_validator

from toolroll.domain import limits
from toolroll.domain.access import Budget, MailAddress, PhoneNumber
from toolroll.domain.base import Description, Document, Id, Name, matching
from toolroll.domain.collections import Channel, Collection, Fields, Record
from toolroll.domain.problems import FieldError
from toolroll.domain.tool_fields import Url

Origin = Annotated[
    str,
    AfterValidator(lambda origin: origin.lower().removesuffix("/")),
    matching(r"https?://[a-z0-9.-]{1,253}(:\d{1,5})?", "Give an origin such as https://shop.example.com."),
]
Cap = Annotated[int, Field(ge=0, le=1_000_000)]

# Messages answered in a UTC day. Mail is capped lower: it can loop, and a form can be aimed at a stranger.
_PER_SENDER = {"email": 10, "form": 3}
_PER_DAY = {"form": 50}
_ONLY_FOR = {
    "webhook": ("chat",),
    "origins": ("widget", "form"),
    "redirect_to": ("form",),
    "from_": ("email", "form"),
    "forwarded_from": ("email",),
    "relays": ("email",),
    "honeypot": ("form",),
    "number": ("phone",),
    "transfer_queue": ("phone",),
}


class PlanFields(Fields):
    model_config = ConfigDict(validate_by_name=True, serialize_by_alias=True)

    name: Name = "Auto-reply"
    channel: Channel
    agent: Id
    active: bool = False
    armed: bool = Field(False, description="Whether the agent's write tools bind, with nobody watching.")
    mode: Literal["auto", "draft"] = "auto"
    daily_budget_usd: Budget = Decimal(5)
    fallback_text: Annotated[Description, Field(min_length=1)] = (
        "Sorry, we cannot answer automatically right now. Please try again later."
    )
    escalate_to: MailAddress | None = None
    max_per_sender: Cap | None = None
    max_per_chat: Cap = 50
    max_per_day: Cap | None = None
    wait_seconds: float = Field(1, ge=0, le=10, description="The quiet that ends a burst of messages.")
    secret_version: int = Field(1, ge=1, le=1_000_000, description="Raise it to replace the plan's secret.")

    webhook: Url | None = None
    origins: list[Origin] = Field([], max_length=limits.HOSTS)
    redirect_to: Url | None = None
    from_: MailAddress | None = Field(None, alias="from")
    forwarded_from: MailAddress | None = None
    relays: list[MailAddress] = Field(
        [],
        max_length=limits.HOSTS,
        description="Mailers that pass on customers' words, naming each in Reply-To.",
    )
    honeypot: Name | None = Field(None, description="The form's hidden field, if that is not `website`.")
    number: PhoneNumber | None = None
    transfer_queue: (
        Annotated[str, matching(r"arn:[\w:/-]{1,300}", "Give the Connect queue's ARN.")] | None
    ) = None

    @model_validator(mode="after")
    def _fits_its_channel(self) -> Self:
        for field, channels in _ONLY_FOR.items():
            if getattr(self, field) and self.channel not in channels:
                raise FieldError(
                    f"This is only for {' and '.join(channels)}.", "Remove it.", field=field.strip("_")
                )
        if self.channel == "widget" and not self.origins:
            raise FieldError("A widget needs the sites that may show it.", "List them.", field="origins")
        if self.channel == "phone" and not self.number:
            raise FieldError("A phone plan needs its number.", "Add one of the project's.", field="number")
        if self.channel == "phone" and self.mode == "draft":
            raise FieldError("A caller cannot wait for a draft.", "Use auto.", field="mode")
        return self

    @property
    def sender_cap(self) -> int:
        return _PER_SENDER.get(self.channel, 50) if self.max_per_sender is None else self.max_per_sender

    @property
    def day_cap(self) -> int:
        return _PER_DAY.get(self.channel, 1_000) if self.max_per_day is None else self.max_per_day

    @property
    def hearsay_caps(self) -> tuple[int, int]:
        """For a sender and for the day, where the address is one that anybody could have given."""
        as_a_form = self.model_copy(update={"channel": "form"})
        return as_a_form.sender_cap, as_a_form.day_cap

    @property
    def is_inline(self) -> bool:
        """The customer is waiting on the line, so the answer does not go through the queue."""
        return self.channel in ("widget", "phone")

    @property
    def manner(self) -> str:
        """What the model is told about where its words go."""
        if self.channel == "phone":
            return (
                "You are on the phone. Answer in one to three short spoken sentences, with no lists or links."
            )
        where = "the body of an e-mail" if self.is_mail else "a chat message"
        return f"Your answer goes to a customer as {where}. Write plain text, without Markdown."

    @property
    def can_escalate(self) -> bool:
        return bool(self.escalate_to or self.transfer_queue)

    @property
    def is_mail(self) -> bool:
        return self.channel in ("email", "form")


class Plan(PlanFields, Record):
    address: str | None = Field(None, description="Where this plan receives mail.")


class PlanSecret(Document):
    webhook_secret: str | None = Field(None, description="Verifies a chat plan's webhooks.")
    identity_secret: str | None = Field(None, description="Signs a widget visitor's identity.")


class NewPlan(PlanSecret, Plan):
    pass


PLANS = Collection("plan", PlanFields, Plan)
