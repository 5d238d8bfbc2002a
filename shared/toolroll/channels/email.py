"""The e-mail channel. SES leaves the mail in the bucket, and reports who it was for and its verdicts."""

import hashlib
import json
from typing import Any

from toolroll.channels import intake
from toolroll.channels.senders import Sender
from toolroll.documents.conversation import ReturnPath
from toolroll.documents.messages import Unanswered
from toolroll.documents.plans import Plan
from toolroll.documents.problems import Problem
from toolroll.log import logger
from toolroll.mail import machines, reading, writing
from toolroll.mail.reading import Mail
from toolroll.records import signing
from toolroll.settings import settings
from toolroll.storage import bucket, mailer, routes


def receive(notification: dict[str, Any]) -> None:
    envelope, receipt = notification["mail"], notification["receipt"]
    key = f"{mailer.INCOMING}/{envelope['messageId']}"
    if (raw := bucket.find(key)) is None:  # A repeat of an event that was handled to its end.
        return
    mail = reading.read(raw)
    verdicts = {
        name: receipt.get(f"{name}Verdict", {}).get("status") for name in ("dmarc", "dkim", "spam", "virus")
    }
    # By whom SES accepted it for. Headers say whatever the sender likes.
    for name in {address.lower().partition("@")[0].partition("+")[0] for address in receipt["recipients"]}:
        if (plan := routes.plan_at(name)) and plan.is_mail:
            try:
                intake.receive(plan, _inbound(plan, mail, raw, envelope, verdicts))
            except Problem as problem:
                if problem.status != 429:
                    raise
                logger.warning("Mail past a sender's intake cap was dropped", plan=plan.id)
    bucket.delete([key])


def _inbound(
    plan: Plan, mail: Mail, raw: bytes, envelope: dict[str, Any], verdicts: dict[str, str]
) -> intake.Inbound:
    address, infected = mail.sender or "", verdicts["virus"] == "FAIL"
    # SES passes DKIM only when its domain is From's. SPF says nothing about From.
    proven = (
        mail.single_sender and verdicts["dmarc"] != "FAIL" and "PASS" in (verdicts["dmarc"], verdicts["dkim"])
    )
    never = _why_not(plan, mail, envelope["source"], verdicts)
    thread = address if proven and not never else None
    words = hashlib.sha256(mail.text.encode() if mail.message_id else raw).hexdigest()
    return intake.Inbound(
        id=json.dumps([address, proven, mail.message_id, words]),
        text=mail.text or mail.subject,
        # Forged mail must not use up the day of the person whom it names.
        sender=Sender(
            f"{proven}:{address}",
            proven,
            thread,
            name=mail.sender_name,
            email=None if never in ("spam", "virus") else mail.sender,
        ),
        resumes=_chat_replied_to(plan, mail, address),
        return_path=ReturnPath(
            to=address,
            subject=mail.subject[:300],
            references=[*mail.references, *filter(None, [mail.message_id])],
            in_reply_to=mail.message_id,
        ),
        never_answer=never,
        attachments=[] if infected else [each for each in mail.attachments if each[1]],
        raw=None if infected else raw,
    )


def _why_not(plan: Plan, mail: Mail, envelope_sender: str, verdicts: dict[str, str]) -> Unanswered | None:
    if verdicts["virus"] == "FAIL":
        return "virus"
    if verdicts["spam"] == "FAIL":
        return "spam"
    ours = mail.sender and (
        mail.sender.endswith(f"@{settings().mail_domain}") or mail.sender in (plan.from_, plan.forwarded_from)
    )
    if ours or machines.is_machine(mail, envelope_sender, plan.forwarded_from):
        return "machine"
    return None if writing.can_send_to(mail.sender) else "cannot_send"


def _chat_replied_to(plan: Plan, mail: Mail, address: str) -> str | None:
    """By our own id or by SES's, but only from the address that it was sent to."""
    for reference in reversed(mail.references):
        local = reference.partition("@")[0]
        if (
            chat := signing.chat_of(plan, local, address)
            or routes.thread(plan, routes.sent_mail(local, address)).read()
        ):
            return chat
    return None
