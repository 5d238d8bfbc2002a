"""Pointers, the owner's list of them, and the marketplace's listings. Each pair is written together."""

from collections.abc import Callable
from typing import Any

from boto3.dynamodb.conditions import Attr

from toolroll.documents.collections import AGENTS, Agent, Collection, Record
from toolroll.documents.consent import Consent
from toolroll.documents.paging import Page, Paging
from toolroll.documents.sharing import Listing, Publication, Share
from toolroll.storage import items, needs, pages, records, table
from toolroll.storage.slots import Slot, slot
from toolroll.storage.table import Item, Key, Write

_LISTINGS = "listings"


def partition(owner: str, id: str) -> str:
    return f"shares#{owner}#{id}"


def share(owner: str, id: str, project: str) -> Slot[Share]:
    return slot(partition(owner, id), project, Share)


def share_page(owner: str, id: str, paging: Paging) -> Page[Share]:
    return pages.page(partition(owner, id), paging, lambda item: items.unpack(item, Share))


def is_exposed(original: Record) -> bool:
    shares = (items.unpack(item, Share) for item in table.query(partition(original.owner, original.id)))
    return any(each.via == "share" for each in shares) or bool(publication(original.id).read())


def point(
    collection: Collection[Any], original: Record, to: Share, listing: str | None, asked: bool
) -> list[Write]:
    """Stale if the original, or its listing, has just gone. Consent that the pointer already has stays."""
    still_there = Attr("listing").eq(listing) if listing else needs.OWN
    attributes = items.STAMP | {"owner": original.owner} | ({"asked_for": True} if asked else {})
    return [
        table.check(records.key(collection, original.owner, original.id), still_there),
        table.put(share(original.owner, original.id, to.project).key, items.pack(to)),
        table.update(
            records.key(collection, to.project, original.id),
            set=attributes | ({"listing": listing} if listing else {}),
            remove=[] if listing else ["listing"],
        ),
    ]


def unpoint(collection: Collection[Any], owner: str, id: str, project: str) -> list[Write]:
    pointer = records.key(collection, project, id)
    return [table.delete(pointer, Attr("owner").eq(owner)), table.delete(share(owner, id, project).key)]


def set_consent(project: str, agent: str, consent: Consent | None) -> Write:
    key, is_pointer = records.key(AGENTS, project, agent), Attr("owner").exists()
    if consent:
        return table.update(key, is_pointer, set={"consent": consent.model_dump_json()})
    return table.update(key, is_pointer, remove=["consent"])


def publication(agent: str) -> Slot[Publication]:
    return slot(_LISTINGS, agent, Publication)


def publish(new: Publication) -> list[Write]:
    item = items.pack(new) | {"collection": AGENTS.name, "owner": new.owner, "listing": new.id}
    original = records.key(AGENTS, new.owner, new.agent)
    return [
        table.put(publication(new.agent).key, item, table.ABSENT),
        table.update(original, needs.OWN, set={"listing": new.id}),
    ]


def unpublish(old: Publication) -> list[Write]:
    """Every install ends in this one write, because each is checked against the agent's `listing`."""
    return [
        unlist(old.agent),
        table.update(records.key(AGENTS, old.owner, old.agent), needs.OWN, remove=["listing"]),
    ]


def unlist(agent: str) -> Write:
    return table.delete(Key(_LISTINGS, agent))


def listing_page(paging: Paging, show: Callable[[Publication, Agent], Listing | None]) -> Page[Listing]:
    def read(item: Item) -> Listing | None:
        agent = records.original_of(AGENTS, item)
        return show(items.unpack(item, Publication), agent) if agent else None

    return pages.page(_LISTINGS, paging, read, complete=records.with_originals)
