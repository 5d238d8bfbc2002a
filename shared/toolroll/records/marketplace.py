"""The marketplace: agents that any project of this deployment may install."""

from toolroll.domain.access import Caller
from toolroll.domain.base import contains, new_id, now
from toolroll.domain.collections import AGENTS, Agent
from toolroll.domain.paging import Page, Paging
from toolroll.domain.problems import Problem
from toolroll.domain.sharing import Listing, NewListing, Publication, Share
from toolroll.records import rights, shares, verbs
from toolroll.records.access import get_project
from toolroll.storage import records, sharing, table


def publish(caller: Caller, agent_id: str) -> NewListing:
    def attempt() -> NewListing:
        agent = shares.shareable(caller, AGENTS, agent_id)
        exposed = shares.exposed_by(agent)  # First, so that nothing can fail once it is public.
        if not (publication := sharing.publication(agent_id).read()):
            about = {
                "agent": agent_id,
                "owner": caller.project,
                "publisher": get_project(caller.project).name,
            }
            publication = Publication(id=new_id("listing"), published_at=now(), **about)
            table.commit(*sharing.publish(publication, agent))
        return NewListing(**dict(_listing(publication, agent)), files=exposed)

    return table.retry_on_conflict(attempt)


def unpublish(caller: Caller, id: str) -> None:
    """It ends every install too, so that publishing the wrong files can be undone."""

    def attempt() -> None:
        shares.shareable(caller, AGENTS, id)
        table.commit(*sharing.unpublish(_published(id)[0]))

    table.retry_on_conflict(attempt)


def list_marketplace(_caller: Caller, paging: Paging, q: str = "") -> Page[Listing]:
    """Search the published agents by name, description, publisher or tool type."""

    def show(publication: Publication, agent: Agent) -> Listing | None:
        listing = _listing(publication, agent)
        about = [
            listing.name,
            listing.description or "",
            listing.publisher,
            *(tool.type for tool in agent.tools),
        ]
        return listing if all(contains(" ".join(about), word) for word in q.split()) else None

    return sharing.listing_page(paging, show)


def get_listing(_caller: Caller, id: str) -> Listing:
    return _listing(*_published(id))


def install(caller: Caller, id: str) -> Agent:
    caller.require_owner("install agents")

    def attempt() -> None:
        publication, agent = _published(id)
        if agent.owner == caller.project:
            raise Problem(409, "This is your own agent.", "Use it as it is.", code="own_agent")
        # A share is the stronger hold, since it outlasts the listing.
        share = sharing.share(agent.owner, id, caller.project).read()
        if not share or share.via == "install":
            share = Share(project=caller.project, via="install", created_by=caller.user, created_at=now())
        listing = publication.id if share.via == "install" else None
        table.commit(*sharing.point(AGENTS, agent, share, listing, asked=True))

    table.retry_on_conflict(attempt)
    return rights.for_reading(caller, AGENTS, id)


def uninstall(caller: Caller, id: str) -> None:
    if not table.retry_on_conflict(lambda: verbs.drop_pointer(caller, AGENTS, id)):
        raise Problem(404, "This project has not installed that agent.", "Check the list of agents.")


def _published(id: str) -> tuple[Publication, Agent]:
    publication = sharing.publication(id).read()
    if not publication or not (agent := records.record(AGENTS, publication.owner, id).read()):
        raise Problem(404, "The marketplace has no such agent.", "Check the id against GET /v1/marketplace.")
    return publication, agent


def _listing(publication: Publication, agent: Agent) -> Listing:
    return Listing(
        **publication.model_dump(include={"owner", "publisher", "published_at"}),
        **agent.model_dump(include={"id", "name", "guide", "model"}),
        description=agent.description or agent.generated.description,
        tools=agent.tools,
    )
