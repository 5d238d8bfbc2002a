"""API Gateway's part: it routes by template.yaml, and speaks proxy events to the handlers."""

import asyncio
import base64
import json
from typing import Any

from fastapi import Request, Response
from starlette.routing import compile_path
from starlette.types import ASGIApp, Receive, Scope, Send

from toolroll.api import problems
from toolroll.api.bodies import read_capped
from toolroll.domain.problems import Problem
from toolroll.local import template
from toolroll.local.lambdas import Lambdas
from toolroll.local.post_office import PREFIX
from toolroll.local.presigned import Presigned
from toolroll.local.template import Route

_LAMBDA_REQUEST_BYTES = 6_000_000
_CONTEXT = {"identity": {"sourceIp": "127.0.0.1"}}
_OWN_NAMES = ("127.0.0.1", "localhost")


class Gateway:
    def __init__(self, lambdas: Lambdas, presigned: Presigned, post_office: ASGIApp) -> None:
        self._lambdas, self._presigned, self._post_office = lambdas, presigned, post_office
        # As at the gateway, a literal path shadows a sibling with a variable.
        routes = sorted(template.routes(), key=lambda route: route.path.count("{"))
        self._routes = [(compile_path(route.path)[0], route) for route in routes]

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        request = Request(scope, receive)
        try:
            _require_own_host(request)
            if scope["path"].startswith(self._presigned.prefix):
                return await (await self._presigned.answer(request))(scope, receive, send)
            if scope["path"].startswith(PREFIX):
                return await self._post_office(scope, receive, send)
            route = self._route(request)
            if route.streams:
                scope["headers"] = [
                    (b"x-amzn-request-context", json.dumps(_CONTEXT).encode()),
                    *scope["headers"],
                ]
                return await self._lambdas.serve(route.function, scope, receive, send)
            event = proxy_event(route, request, await read_capped(request, _LAMBDA_REQUEST_BYTES))
            response = _response(await asyncio.wrap_future(self._lambdas.invoke(route.function, event)))
        except Problem as problem:
            response = problems.respond(problem)
        return await response(scope, receive, send)

    def _route(self, request: Request) -> Route:
        # The gateway ignores a trailing slash when it routes, and passes the path on as it came.
        path = request.scope["path"].removesuffix("/")
        matches = [route for pattern, route in self._routes if pattern.fullmatch(path)]
        for route in matches:
            if route.path == matches[0].path and route.method == request.method:
                return route
        raise problems.no_route()


def _require_own_host(request: Request) -> None:
    """Any web page can point its own name at 127.0.0.1, but it cannot change the Host header."""
    if request.headers.get("host", "").partition(":")[0].lower() not in _OWN_NAMES:
        raise Problem(403, "This server answers only to its own name.", "Use 127.0.0.1.", field="Host")


def proxy_event(route: Route, request: Request, body: bytes) -> dict[str, Any]:
    query, headers = request.query_params, request.headers
    return {
        "resource": route.path,
        "path": request.scope["raw_path"].decode("latin-1"),
        "httpMethod": request.method,
        "multiValueHeaders": {name: headers.getlist(name) for name in headers},
        "multiValueQueryStringParameters": {name: query.getlist(name) for name in query} or None,
        "requestContext": _CONTEXT,
        "body": base64.b64encode(body).decode(),
        "isBase64Encoded": True,
    }


def _response(result: dict[str, Any]) -> Response:
    body = base64.b64decode(result["body"]) if result["isBase64Encoded"] else result["body"]
    return Response(body, result["statusCode"], result["headers"])
