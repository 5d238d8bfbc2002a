"""A query parameter that a route does not know is refused: an ignored filter would pass for applied."""

from fastapi import Request
from fastapi.dependencies.models import Dependant
from fastapi.dependencies.utils import get_flat_params
from fastapi.params import Query
from fastapi.routing import APIRoute
from fastapi.security import HTTPBearer

from toolroll.domain.problems import Problem, did_you_mean


def require_known(route: APIRoute, request: Request) -> None:
    """Only where a key is needed under /v1. Elsewhere, other people's software adds parameters of its own."""
    if not request.query_params or not route.path.startswith("/v1/") or not _takes_a_key(route.dependant):
        return
    fields = [field for field in get_flat_params(route.dependant) if isinstance(field.field_info, Query)]
    known = [field.validation_alias or field.alias for field in fields]
    for name in request.query_params:
        if name not in known:
            takes = f"This route takes {', '.join(known) or 'none'}."
            remedy = f"Remove it.{did_you_mean(name.lower(), known)} {takes}"
            raise Problem(
                422, "Unknown query parameter.", remedy, field=name[:80] or "query", code="unknown_field"
            )
        if len(set(request.query_params.getlist(name))) > 1:  # Only the last would count.
            raise Problem(422, "This has more than one value.", "Send one at a time.", field=name)


def _takes_a_key(dependant: Dependant) -> bool:
    return isinstance(dependant.call, HTTPBearer) or any(map(_takes_a_key, dependant.dependencies))
