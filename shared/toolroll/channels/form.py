"""The contact form. Anyone can type any address into it, so it starts a new chat and is capped hard."""

import json
import re
from collections.abc import Mapping

from pydantic import ValidationError

from toolroll.channels import intake
from toolroll.channels.senders import Sender
from toolroll.documents import limits
from toolroll.documents.base import Document, now
from toolroll.documents.collections import Email
from toolroll.documents.conversation import CustomerText, ReturnPath
from toolroll.documents.messages import Unanswered
from toolroll.documents.plans import Plan
from toolroll.documents.problems import Problem, invalid
from toolroll.mail import writing
from toolroll.settings import settings
from toolroll.storage import routes

HONEYPOT = "website"


class Submission(Document):
    name: str = ""
    email: Email
    message: CustomerText


def receive(plan: Plan, fields: Mapping[str, object], source: str) -> None:
    known = {name: value for name, value in fields.items() if name in Submission.model_fields}
    try:
        given = Submission.model_validate(known)
    except ValidationError as error:
        raise invalid(error.errors()) from None
    # A form's other fields are the customer's words too.
    others = [f"{name}: {value}" for name, value in fields.items() if name not in known and value]
    text = "\n".join([given.message.replace("\r\n", "\n"), *others])[: 2 * limits.CUSTOMER_CHARS]
    if routes.count_today(plan, f"source:{source}") > limits.FORMS_PER_SOURCE:
        raise Problem(429, plan.fallback_text, "Try again tomorrow.")
    email = given.email.lower()
    sender = Sender(_mailbox(email), name=given.name[:200], email=email)
    id = json.dumps([email, text, f"{now():%Y-%m-%d %H}"])  # A double click is one message.
    path = ReturnPath(to=email)  # No subject: nothing that was typed is mailed on.
    intake.receive(
        plan, intake.Inbound(id, text, sender, return_path=path, never_answer=_why_not(fields, email))
    )


def _mailbox(email: str) -> str:
    """Tags and dots make endless spellings of one inbox."""
    local, _, domain = email.partition("@")
    return f"{re.sub(r'[+].*|[.]', '', local)}@{domain}"


def _why_not(fields: Mapping[str, object], email: str) -> Unanswered | None:
    if fields.get(HONEYPOT) or email.endswith(f"@{settings().mail_domain}"):
        return "spam"
    return None if writing.can_send_to(email) else "cannot_send"
