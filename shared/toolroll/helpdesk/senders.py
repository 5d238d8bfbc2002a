"""Who wrote, whether that is proven, and which contact they are."""

import re
from dataclasses import dataclass

from toolroll.domain.collections import CONTACTS
from toolroll.domain.inbox import Customer
from toolroll.domain.plans import Plan
from toolroll.domain.problems import Problem
from toolroll.records import addresses, revisions
from toolroll.records.conversation import caller_for
from toolroll.storage import records, routes
from toolroll.storage.table import Write


@dataclass(frozen=True)
class Sender:
    counted_as: str  # for the caps
    proven: bool = False
    thread: str | None = None  # what finds their chat again: a proven identity, or a call in progress
    external_id: str | None = None
    name: str = ""
    email: str | None = None
    phone: str | None = None
    makes_a_contact: bool = True

    @property
    def label(self) -> str:
        return self.name.strip() or self.email or self.phone or self.external_id or ""

    @property
    def as_customer(self) -> Customer:
        address = self.email or self.phone or self.external_id
        return Customer(name=self.name.strip()[:200], address=address and address[:320], proven=self.proven)


def contact_for(plan: Plan, sender: Sender) -> tuple[str | None, list[Write]]:
    """The contact that matches, or the writes for a new one. A contact that exists is never changed."""
    external = [f"id:{plan.id}:{sender.external_id}"] if sender.external_id else []
    names = external + addresses.of(sender.email, sender.phone)
    for name in names:
        for id in routes.contacts_at(plan.owner, name).read() or []:
            if records.record(CONTACTS, plan.owner, id).read():
                return id, []
    if not names or not sender.makes_a_contact:
        return None, []
    caller, name = caller_for(plan.owner, plan.id), sender.label[:200].strip() or "Customer"
    try:
        fields = revisions.parse(CONTACTS, {"name": name, "email": sender.email, "phone": sender.phone})
    except Problem:  # An address that is none must not lose the message.
        return None, []
    contact = revisions.draft(caller, CONTACTS, fields)
    known_as = [routes.add_address(plan.owner, name, contact.id) for name in external]
    return contact.id, revisions.writes(caller, CONTACTS, None, contact) + known_as


def filed_under(sender: Sender) -> str | None:
    return next(map(routes.address_trace, addresses.of(sender.email, sender.phone)), None)


def mailbox_of(email: str) -> str:
    """Tags and dots make endless spellings of one inbox."""
    local, _, domain = email.partition("@")
    return f"{re.sub(r'[+].*|[.]', '', local)}@{domain}"
