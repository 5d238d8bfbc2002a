"""Holding the catalog against what the provider really serves."""

from toolroll.domain.access import Caller
from toolroll.domain.base import Document, now
from toolroll.domain.catalog import catalog
from toolroll.domain.paging import Page
from toolroll.domain.problems import Failure, Problem
from toolroll.providers.calls import wire_of


class Served(Document):
    code: str
    provider_id: str
    served: bool


def check_provider(caller: Caller) -> Page[Served]:
    caller.require_owner("check the provider")
    of = {model.code: catalog().provider_of(model.code) for model in catalog().models}
    try:
        served = {provider: wire_of(provider).served_ids(provider) or set() for provider in set(of.values())}
    except Failure as failure:
        raise Problem(
            502, str(failure), "Check the provider's key and address.", code="provider_failed"
        ) from None
    sent = {model.code: model.sends(now().date()) for model in catalog().models}
    return Page(items=[Served(code=c, provider_id=id, served=id in served[of[c]]) for c, id in sent.items()])
