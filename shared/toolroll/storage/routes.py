"""Finding things from the outside: a plan by its id or number, a contact by address, a chat by thread.

What a customer gave is only ever a hash in a key.
"""

import hashlib
import time

from boto3.dynamodb.conditions import Attr

from toolroll.domain import limits
from toolroll.domain.base import now
from toolroll.domain.plans import PLANS, Plan
from toolroll.storage import items, records, table
from toolroll.storage.slots import Slot
from toolroll.storage.table import Item, Key, Write

_routes_by_id: dict[str, Item] = {}


def _hash(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:40]


def _route(name: str) -> Key:
    return Key(f"route#{_hash(name)}", "plan")


def plan_at(name: str) -> Plan | None:
    if not (found := _routes_by_id.get(name) or table.get(_route(name))):
        return None
    if found["plan"] == name:  # A number can move to another plan, but an id never does.
        _routes_by_id[name] = found
    return records.record(PLANS, found["project"], found["plan"]).read()


def add_route(name: str, plan: Plan, otherwise: Exception) -> Write:
    # Another project's route to a number is one that the admin has since moved here.
    free = table.ABSENT | Attr("project").ne(plan.owner)
    return table.put(_route(name), items.STAMP | {"project": plan.owner, "plan": plan.id}, free, otherwise)


def drop_route(name: str, plan: Plan) -> list[Write]:
    found = table.get(_route(name))
    return (
        [table.delete(_route(name), Attr("plan").eq(plan.id))] if found and found["plan"] == plan.id else []
    )


def contacts_at(project: str, address: str) -> Slot[list[str]]:
    """Oldest first."""
    return Slot(Key(f"addresses#{project}", _hash(address)), lambda item: sorted(item.get("contacts", ())))


def add_address(project: str, address: str, contact: str) -> Write:
    return table.update(contacts_at(project, address).key, set=items.STAMP, add={"contacts": {contact}})


def drop_address(project: str, address: str, contact: str) -> Write:
    return table.update(contacts_at(project, address).key, set=items.STAMP, discard={"contacts": {contact}})


def address_trace(address: str) -> str:
    """What a chat with no contact is filed under, so that erasing whoever has the address finds it."""
    return f"address:{_hash(address)}"


def blocked(project: str, address: str) -> Slot[str]:
    """Why an address is not written to."""
    return Slot(Key(f"addresses#{project}", f"blocked:{_hash(address.lower())}"), lambda item: item["why"])


def block(project: str, address: str, why: str) -> Write:
    return table.update(blocked(project, address).key, set=items.STAMP | {"why": why})


def thread(plan: Plan, name: str) -> Slot[str]:
    return Slot(Key(f"threads#{plan.owner}#{plan.id}", _hash(name)), lambda item: item["chat"])


def sent_mail(plan: Plan, id: str, to: str) -> Slot[tuple[str, int | None]]:
    """The chat and the position of a mail, by the id that SES gave it."""
    key = thread(plan, f"sent:{id} {to}").key
    return Slot(key, lambda item: (item["chat"], int(item["position"]) if "position" in item else None))


def note_sent_mail(plan: Plan, id: str, to: str, chat: str, position: int) -> Write:
    return table.put(sent_mail(plan, id, to).key, items.STAMP | {"chat": chat, "position": position})


def start_thread(plan: Plan, name: str, chat: str, replacing: str | None = None) -> Write:
    """Stale if another message has just started it."""
    unchanged = Attr("chat").eq(replacing) if replacing else table.ABSENT
    return table.put(thread(plan, name).key, items.STAMP | {"chat": chat}, unchanged)


def claim(plan: Plan, message: str) -> Slot[tuple[str, int]]:
    """The chat and position at which a message was stored, if it has come before."""
    return Slot(
        Key(f"claims#{plan.id}#{_hash(message)}", "claim"), lambda item: (item["chat"], int(item["position"]))
    )


def make_claim(plan: Plan, message: str, chat: str, position: int, replacing: str | None = None) -> Write:
    expires = int(time.time()) + limits.CLAIM_DAYS * 86_400
    return table.put(
        claim(plan, message).key,
        items.STAMP | {"chat": chat, "position": position, "expires": expires},
        (table.ABSENT | Attr("chat").eq(replacing)) if replacing else table.ABSENT,
    )


def count_today(plan: Plan, what: str) -> int:
    """Add one to a count, and return it. It is hot, so it stays out of transactions."""
    write = table.update(_daily(plan, what), set=_daily_stamp(), add={"count": 1})
    return int(table.commit_and_read(write)["count"])


def counted_today(plan: Plan, what: str) -> Slot[int]:
    return Slot(_daily(plan, what), lambda item: int(item["count"]))


def once_today(plan: Plan, what: str) -> Write | None:
    """The write that claims something for today, unless it has been claimed."""
    key = _daily(plan, what)
    return None if table.get(key) else table.put(key, _daily_stamp(), table.ABSENT)


def _daily(plan: Plan, what: str) -> Key:
    return Key(f"counts#{plan.id}#{_hash(what)}", f"{now():%Y-%m-%d}")


def _daily_stamp() -> Item:
    return items.STAMP | {"expires": int(time.time()) + 2 * 86_400}
