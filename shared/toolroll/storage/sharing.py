"""Pointers, the owner's list of them, and the marketplace's listings. Each pair is written together."""

from collections.abc import Callable
from typing import Any

from boto3.dynamodb.conditions import Attr, ConditionBase

from toolroll.domain.account import Terms
from toolroll.domain.base import new_id
from toolroll.domain.collections import AGENTS, Agent, Collection, Record
from toolroll.domain.consent import Consent
from toolroll.domain.paging import Page, Paging
from toolroll.domain.sharing import Listing, Publication, Share
from toolroll.storage import items, pages, records, references, table
from toolroll.storage.slots import Slot, slot
from toolroll.storage.table import Item, Key, Write

_LISTINGS = "listings"
_ITEM_BYTES = 350_000
# Among an agent's shares, an item that changes with each share or publication, for a save to check.
_AUDIENCE = "audience"


def partition(owner: str, id: str) -> str:
    return f"shares#{owner}#{id}"


def share(owner: str, id: str, project: str) -> Slot[Share]:
    return slot(partition(owner, id), project, Share)


def share_page(owner: str, id: str, paging: Paging) -> Page[Share]:
    return pages.page(partition(owner, id), paging, _as_share)


def audience(original: Record) -> tuple[bool, list[str]]:
    """Whether it is published, and the projects that have it now."""
    shares = filter(None, map(_as_share, table.query(partition(original.owner, original.id))))
    listed = publication(original.id).read()
    return bool(listed), [
        each.project
        for each in shares
        if each.via == "share" or (listed and each.created_at >= listed.published_at)
    ]


def is_exposed(original: Record) -> bool:
    return any(audience(original))


def no_new_audience(agent: Agent) -> Write:
    """Stale if the agent is shared or published between this call and the write."""
    key = Key(partition(agent.owner, agent.id), _AUDIENCE)
    seen = table.get(key)
    return table.check(key, Attr("change").eq(seen["change"]) if seen else table.ABSENT)


def _new_audience(agent: Agent) -> Write:
    key = Key(partition(agent.owner, agent.id), _AUDIENCE)
    return table.put(key, items.STAMP | {"change": new_id("change")})


def _as_share(item: Item) -> Share | None:
    return None if item["sk"] == _AUDIENCE else items.unpack(item, Share)


def _as_read(agent: Agent) -> ConditionBase:
    """So that the files which its owner is told of are all the files that it has."""
    return Attr("revision").eq(agent.revision)


def point(
    collection: Collection[Any], original: Record, to: Share, listing: str | None, asked: bool
) -> list[Write]:
    """Stale if the original, or its listing, has just gone. Consent that the pointer already has stays."""
    still_there = Attr("listing").eq(listing) if listing else references.OWN
    announced = []
    if isinstance(original, Agent) and not asked:
        still_there, announced = _as_read(original), [_new_audience(original)]
    attributes = items.STAMP | {"owner": original.owner} | ({"asked_for": True} if asked else {})
    return [
        table.check(records.key(collection, original.owner, original.id), still_there),
        table.put(share(original.owner, original.id, to.project).key, items.pack(to)),
        table.update(
            records.key(collection, to.project, original.id),
            set=attributes | ({"listing": listing} if listing else {}),
            remove=[] if listing else ["listing"],
        ),
        *announced,
    ]


def unpoint(collection: Collection[Any], owner: str, id: str, project: str) -> list[Write]:
    pointer = records.key(collection, project, id)
    return [
        table.delete(pointer, Attr("owner").eq(owner)),
        table.delete(share(owner, id, project).key),
        table.delete(terms(project, id).key),
    ]


def set_consent(project: str, agent: str, consent: Consent | None) -> Write:
    key, is_pointer = records.key(AGENTS, project, agent), Attr("owner").exists()
    if consent:
        return table.update(key, is_pointer, set={"consent": consent.model_dump_json()})
    return table.update(key, is_pointer, remove=["consent"])


def terms(project: str, agent: str) -> Slot[Terms]:
    """Apart from the pointer, which every turn reads."""
    return slot(f"shares#{project}", agent, Terms)


def keep_terms(project: str, agent: str, agreed: Terms) -> Write:
    """Terms that no item can hold are not kept. Whoever is asked again then sees only the new ones."""
    item, key = items.pack(agreed), terms(project, agent).key
    return table.put(key, item) if items.size(item) < _ITEM_BYTES else table.delete(key)


def publication(agent: str) -> Slot[Publication]:
    return slot(_LISTINGS, agent, Publication)


def publish(new: Publication, agent: Agent) -> list[Write]:
    item = items.pack(new) | {"collection": AGENTS.name, "owner": new.owner, "listing": new.id}
    original = records.key(AGENTS, new.owner, new.agent)
    return [
        table.put(publication(new.agent).key, item, table.ABSENT),
        table.update(original, _as_read(agent), set={"listing": new.id}),
        _new_audience(agent),
    ]


def unpublish(old: Publication) -> list[Write]:
    """Every install ends in this one write, because each is checked against the agent's `listing`."""
    return [
        unlist(old.agent),
        table.update(records.key(AGENTS, old.owner, old.agent), references.OWN, remove=["listing"]),
    ]


def unlist(agent: str) -> Write:
    return table.delete(Key(_LISTINGS, agent))


def listing_page(paging: Paging, show: Callable[[Publication, Agent], Listing | None]) -> Page[Listing]:
    def read(item: Item) -> Listing | None:
        agent = records.original_of(AGENTS, item)
        return show(items.unpack(item, Publication), agent) if agent else None

    return pages.page(_LISTINGS, paging, read, complete=records.with_originals)
