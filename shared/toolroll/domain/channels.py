"""How the five channels differ. Only this table and the adapters in `channels` know their names."""

from dataclasses import dataclass, field
from typing import Literal

ChannelName = Literal["chat", "widget", "email", "form", "phone"]

_WRITTEN = "Your answer goes to a customer as {}. Write plain text, without Markdown."


@dataclass(frozen=True)
class Channel:
    fields: tuple[str, ...]  # of a plan, that only some channels have
    manner: str  # what the model is told about where its words go
    # How an answer reaches the customer. If they read it from the chat, they wait for it on the line.
    medium: Literal["webhook", "chat", "mail", "call"]
    required: dict[str, str] = field(default_factory=dict)  # fields, each with its refusal
    secret: Literal["webhook_secret", "identity_secret"] | None = None
    proves_senders: bool = False
    can_refuse: bool = True  # so that the sender sees it
    is_public: bool = False  # Anyone can write, under as many names as they like.
    # Messages answered in a UTC day. Mail has fewer: it can loop, and a form can be aimed at a stranger.
    per_sender: int = 50
    per_day: int = 1_000

    @property
    def is_hearsay(self) -> bool:
        """Its answers go to an address that anybody could have given."""
        return self.is_public and self.medium == "mail"

    @property
    def is_inline(self) -> bool:
        return self.medium in ("chat", "call")


CHANNELS: dict[ChannelName, Channel] = {
    "chat": Channel(
        ("webhook",),
        _WRITTEN.format("a chat message"),
        "webhook",
        secret="webhook_secret",
        proves_senders=True,
    ),
    "widget": Channel(
        ("origins",),
        _WRITTEN.format("a chat message"),
        "chat",
        required={"origins": "A widget needs the sites that may show it."},
        secret="identity_secret",
        proves_senders=True,
        is_public=True,
    ),
    "email": Channel(
        ("from_", "forwarded_from", "relays"),
        _WRITTEN.format("the body of an e-mail"),
        "mail",
        proves_senders=True,
        can_refuse=False,
        per_sender=10,
    ),
    "form": Channel(
        ("origins", "redirect_to", "from_", "honeypot"),
        _WRITTEN.format("the body of an e-mail"),
        "mail",
        is_public=True,
        per_sender=3,
        per_day=50,
    ),
    "phone": Channel(
        ("number", "transfer_queue"),
        "You are on the phone. Answer in the caller's language, in one to three short spoken sentences, "
        "with no lists or links.",
        "call",
        required={"number": "A phone plan needs its number."},
        can_refuse=False,
    ),
}
HEARSAY = CHANNELS["form"]  # Its caps hold wherever the address is one that anybody could have given.
