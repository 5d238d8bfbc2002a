"""The routes of the marketplace, and of consent."""

from toolroll.api.app import new_router
from toolroll.api.requests import CallerOf, NameFilter, PagingOf, PathId
from toolroll.domain.collections import Agent
from toolroll.domain.consent import ConsentInput
from toolroll.domain.paging import Page
from toolroll.domain.sharing import Listing, NewListing, Publish
from toolroll.records import consent, marketplace
from toolroll.records.consent import ConsentRequest

router = new_router("marketplace")


@router.post("/v1/marketplace", status_code=201)
def publish_agent(caller: CallerOf, given: Publish) -> NewListing:
    return marketplace.publish(caller, given.agent)


@router.get("/v1/marketplace")
def list_marketplace(caller: CallerOf, paging: PagingOf, q: NameFilter = "") -> Page[Listing]:
    return marketplace.list_marketplace(caller, paging, q)


@router.get("/v1/marketplace/{id}")
def get_listing(caller: CallerOf, id: PathId) -> Listing:
    return marketplace.get_listing(caller, id)


@router.delete("/v1/marketplace/{id}", status_code=204)
def unpublish_agent(caller: CallerOf, id: PathId) -> None:
    """It also ends every install."""
    marketplace.unpublish(caller, id)


@router.post("/v1/marketplace/{id}/install", status_code=201)
def install_agent(caller: CallerOf, id: PathId) -> Agent:
    return marketplace.install(caller, id)


@router.delete("/v1/marketplace/{id}/install", status_code=204)
def uninstall_agent(caller: CallerOf, id: PathId) -> None:
    marketplace.uninstall(caller, id)


@router.get("/v1/agents/{id}/consent")
def get_consent(caller: CallerOf, id: PathId) -> ConsentRequest:
    return consent.get_consent(caller, id)


@router.put("/v1/agents/{id}/consent")
def give_consent(caller: CallerOf, id: PathId, given: ConsentInput) -> ConsentRequest:
    return consent.give_consent(caller, id, given)


@router.delete("/v1/agents/{id}/consent", status_code=204)
def revoke_consent(caller: CallerOf, id: PathId) -> None:
    consent.revoke_consent(caller, id)
