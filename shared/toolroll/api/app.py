"""Routers into an application, and an application into a Lambda handler."""

import warnings
from collections.abc import Callable
from typing import Any

from fastapi import APIRouter, FastAPI
from mangum import Mangum
from pydantic.warnings import UnsupportedFieldAttributeWarning
from starlette.exceptions import HTTPException

from toolroll.api import problems
from toolroll.api.bodies import StrictRoute
from toolroll.api.web_adapter import AlwaysABody

# FastAPI gives each body an alias and hides this warning, but only while it builds a route. Documents are
# built later, on first use.
warnings.filterwarnings("ignore", "The 'alias' attribute", UnsupportedFieldAttributeWarning)


def new_router(tag: str | None = None, route_class: type[StrictRoute] = StrictRoute) -> APIRouter:
    return APIRouter(
        tags=[tag] if tag else None,
        route_class=route_class,
        generate_unique_id_function=lambda route: route.name,
    )


def application(*routers: APIRouter) -> FastAPI:
    """For a function that streams through Lambda Web Adapter."""
    app = _application(*routers)
    app.add_middleware(AlwaysABody)
    return app


def _application(*routers: APIRouter) -> FastAPI:
    return FastAPI(
        routes=[route for router in routers for route in router.routes],  # Included, each is built twice.
        title="Toolroll",
        version="1",
        openapi_url=None,
        redirect_slashes=False,
        separate_input_output_schemas=False,
        exception_handlers={HTTPException: problems.handle},
        telemetry={"tracing": False, "metrics": False, "logs": False},
    )


def lambda_handler(*routers: APIRouter) -> Callable[[Any, Any], dict[str, Any]]:
    return Mangum(_application(*routers), lifespan="off", text_mime_types=["json", "yaml", "text/"])
