"""Projects, their keys, and who is calling."""

from dataclasses import dataclass
from datetime import date, datetime
from decimal import Decimal
from typing import Annotated, Literal, Self
from zoneinfo import ZoneInfo

from pydantic import AfterValidator, Field, StringConstraints, model_validator

from toolroll.domain import limits
from toolroll.domain.base import Document, Id, Money, Name, matching
from toolroll.domain.problems import FieldError, Problem
from toolroll.domain.wording import Language

Role = Literal["owner", "member", "staff"]
Source = Literal["api", "studio", "restore", "assistant", "plugin", "channel"]
Budget = Annotated[Money, Field(ge=0, le=10**9, decimal_places=10)]
MailAddress = Annotated[
    str,
    StringConstraints(strip_whitespace=True, to_lower=True, max_length=254),
    matching(
        r"[a-z0-9._%+'=-]+@[a-z0-9.-]+",
        "Give one address, such as help@example.com.",
        code="not_an_email_address",
    ),
]
PhoneNumber = Annotated[
    str,
    matching(
        r"\+[1-9][0-9]{5,14}",
        "Give it with no spaces, such as +12025550100.",
        code="not_an_international_number",
    ),
]


class ProjectInput(Document):
    name: Name
    monthly_budget_usd: Budget = Decimal(100)
    mail_addresses: list[MailAddress] = Field(
        [], max_length=limits.HOSTS, description="It may send as these."
    )
    phone_numbers: list[PhoneNumber] = Field([], max_length=limits.HOSTS)


class ProjectChange(Document):
    name: Name | None = None
    monthly_budget_usd: Budget | None = None
    mail_addresses: list[MailAddress] | None = Field(None, max_length=limits.HOSTS)
    phone_numbers: list[PhoneNumber] | None = Field(None, max_length=limits.HOSTS)


def _is_a_zone(name: str) -> str:
    try:
        ZoneInfo(name)
    except (ValueError, KeyError, OSError):
        raise FieldError(
            "There is no such time zone.", "Give one such as Europe/Madrid.", code="not_a_timezone"
        ) from None
    return name


class ProjectSettings(Document):
    """What a project's owners set."""

    timezone: Annotated[str, Field(max_length=64), AfterValidator(_is_a_zone)] = "UTC"
    language: Language = Field("en", description="Of notices, and for customers whose own is unknown.")
    notify: MailAddress | None = Field(None, description="Is mailed for plans that have no `escalate_to`.")


class Project(ProjectSettings, ProjectInput):
    id: str
    revision: int = 1
    created_at: datetime

    def day_at(self, moment: datetime) -> date:
        return moment.astimezone(ZoneInfo(self.timezone)).date()


class NewProject(Project):
    api_key: str | None = Field(description="An owner's key. Shown once: null when a request is replayed.")


class KeyInput(Document):
    user: Name
    role: Role = "member"
    email: MailAddress | None = Field(
        None, description="Is mailed about the chats that are assigned to the user."
    )
    agents: Annotated[list[Id], Field(max_length=limits.CANDIDATES)] | None = None

    @model_validator(mode="after")
    def _only_members_are_confined(self) -> Self:
        if self.role == "owner" and self.agents is not None:
            remedy = "Remove `agents`, or make this a member's key."
            raise FieldError(
                "An owner can use every agent.", remedy, field="agents", code="owner_has_every_agent"
            )
        if self.role == "staff" and self.agents is not None:
            raise FieldError("Staff work the whole inbox.", "Remove `agents`.", field="agents")
        return self


class ApiKey(KeyInput):
    id: str
    project: str
    created_at: datetime


class NewKey(ApiKey):
    api_key: str | None = Field(description="Shown once: null when a request is replayed.")


class Me(Document):
    user: str
    role: Role
    agents: list[str] | None
    project: Project
    sends_mail: bool = Field(description="The deployment has a mail domain.")


@dataclass(frozen=True)
class Caller:
    project: str
    user: str
    role: Role
    agents: frozenset[str] | None = None
    source: Source = "api"  # what history will say of this caller's writes
    key_to_confirm: str | None = None  # the digest of a key that is only remembered, and may be revoked

    def may_use(self, agent: str) -> bool:
        return self.agents is None or agent in self.agents

    def may_see_work_of(self, *users: str) -> bool:
        """A key confined to some agents must not read what the others said to someone else."""
        return self.agents is None or self.user in users

    def may_change_work_of(self, user: str) -> bool:
        return self.role == "owner" or user == self.user

    def require_owner(self, to: str) -> None:
        if self.role != "owner":
            whose = "A member's" if self.role == "member" else "A staff"
            raise forbidden(f"{whose} key cannot {to}.")


def unknown_key() -> Problem:
    return Problem(401, "This key is unknown or revoked.", "Ask an owner of the project for a new one.")


def forbidden(detail: str, *, field: str | None = None) -> Problem:
    return Problem(403, detail, "Ask an owner of the project, or use an owner's key.", field=field)
