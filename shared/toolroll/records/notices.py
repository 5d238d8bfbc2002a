"""The mails that tell staff of a chat."""

from typing import Any

from toolroll.domain.access import Project
from toolroll.domain.base import cut, new_id, now
from toolroll.domain.conversation import Outgoing, ReturnPath
from toolroll.domain.inbox import InboxEntry
from toolroll.domain.plans import Plan
from toolroll.domain.wording import say
from toolroll.settings import settings


def waiting(
    project: Project, plan: Plan, entry: InboxEntry, detail: str, once_a_day: str | None
) -> Outgoing | None:
    """For the assignee. Where there is none, or they have no address, for the plan's or the project's."""
    if not ((to := plan.escalate_to or project.notify) or entry.assignee):
        return None
    why = say(
        project.language, "why", words=say(project.language, f"why.{entry.attention}"), code=entry.attention
    )
    path = ReturnPath(to=to or "", subject=say(project.language, "waiting_subject"))
    return _notice(project, entry, why, detail, path=path, once_a_day=once_a_day)


def assigned(project: Project, entry: InboxEntry, by: str) -> Outgoing | None:
    path = ReturnPath(subject=say(project.language, "assigned_subject"))
    detail = "" if entry.attention in ("spam", "virus") else entry.last_text
    return _notice(project, entry, say(project.language, "assigned", user=by), detail, path=path)


def _notice(project: Project, entry: InboxEntry, why: str, detail: str, **more: Any) -> Outgoing | None:
    if not settings().mail_domain:
        return None
    known_as = " ".join(f"{entry.customer.name} {entry.customer.address or ''}".split())
    text = say(
        project.language,
        "notice",
        name=entry.name,
        customer=known_as or say(project.language, "anonymous"),
        channel=entry.channel,
        why=why,
        detail=detail,
    )
    about: dict[str, Any] = {"position": None, "role": "notice", "for_user": entry.assignee}
    return Outgoing(id=new_id("notice"), text=cut(text, 4000), at=now(), **about, **more)
