"""Every error, whatever raised it, leaves as an RFC 9457 problem."""

from http import HTTPStatus

from fastapi import Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from pydantic import BaseModel
from starlette.exceptions import HTTPException

from toolroll.domain.codes import ProblemCode
from toolroll.domain.problems import Params, Problem, invalid
from toolroll.log import logger

MEDIA_TYPE = "application/problem+json"


class ProblemDetails(BaseModel):
    type: str = "about:blank"
    title: str
    status: int
    code: ProblemCode
    params: Params = {}
    detail: str
    remedy: str
    field: str | None = None


def respond(problem: Problem) -> JSONResponse:
    status = problem.status
    details = ProblemDetails(
        title=HTTPStatus(status).phrase,
        status=status,
        code=problem.code,
        params=problem.params,
        detail=str(problem),
        remedy=problem.remedy,
        field=problem.field,
    )
    headers = {401: {"WWW-Authenticate": "Bearer"}, 503: {"Retry-After": "1"}}.get(status)
    return JSONResponse(details.model_dump() | problem.extensions, status, headers, MEDIA_TYPE)


def no_route(status: int = 404) -> Problem:
    return Problem(status, "The API has no such route.", "GET /openapi.json lists them all.", code="no_route")


async def handle(request: Request, error: Exception) -> JSONResponse:
    match error:
        case Problem():
            return respond(error)
        case RequestValidationError():
            errors = [each | {"loc": each["loc"][1:]} for each in error.errors()]
            return respond(invalid(errors, _body_fields(request)))
        case HTTPException(status_code=404 | 405):
            return respond(no_route(error.status_code))
        case HTTPException():
            return respond(Problem(error.status_code, str(error.detail), "Correct the request."))
    logger.exception("A request crashed", exc_info=error, path=request.url.path)
    return respond(Problem(500, "Toolroll failed unexpectedly.", "Try again. Its log has the cause."))


def _body_fields(request: Request) -> list[str]:
    body = getattr(request.scope.get("route"), "body_field", None)
    return list(getattr(body and body.field_info.annotation, "model_fields", []))
