"""Bounces and spam complaints that come back as mail."""

import re
from typing import Literal, NamedTuple

from toolroll.formats.mail.reading import Mail, ids_in

_REPORT_PARTS = re.compile(r"message/(global-)?(delivery-status|feedback-report|disposition-notification)")
# Outlook.com's complaints are an ordinary mail with the unwanted one attached.
_COMPLAINT = re.compile(r"complaint about message from [\d.:a-f]+", re.IGNORECASE)


class Report(NamedTuple):
    kind: Literal["bounce", "complaint"]
    about: list[str]  # the Message-ID and References of the mail that it is about


def is_report(mail: Mail) -> bool:
    says_so = any(n == "content-type" and v.lower().startswith("multipart/report") for n, v in mail.headers)
    return says_so or any(_REPORT_PARTS.fullmatch(kind) for kind, _ in mail.enclosed) or _is_complaint(mail)


def refusal_in(mail: Mail) -> Report | None:
    """A complaint, or a bounce that is for good. A delay or a full mailbox is neither."""
    reported = [field for kind, fields in mail.enclosed if _REPORT_PARTS.fullmatch(kind) for field in fields]
    fields = {(name, value.lower().partition(" ")[0]) for name, value in reported}
    about = [id for _, fields in mail.enclosed for id in ids_in(fields)] + mail.references
    if _is_complaint(mail) or fields & {("feedback-type", kind) for kind in ("abuse", "fraud", "opt-out")}:
        return Report("complaint", about)
    for_good = any(name == "status" and re.fullmatch(r"5\.(?!2\.2$)[\d.]+", value) for name, value in fields)
    return Report("bounce", about) if for_good and ("action", "failed") in fields else None


def _is_complaint(mail: Mail) -> bool:
    return bool(_COMPLAINT.fullmatch(mail.subject))
