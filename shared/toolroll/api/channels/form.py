"""The contact form's route. A browser with no script gets a page back, and a program gets JSON."""

import html

from fastapi import Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import HTMLResponse, JSONResponse, RedirectResponse

from toolroll.api.bodies import read_fields
from toolroll.api.channels.public import PlanOf, SourceOf, public_router
from toolroll.channels import form
from toolroll.domain.problems import Problem

router = public_router("form")
_SCHEMA = {"schema": form.Submission.model_json_schema() | {"additionalProperties": True}}
_BODY = {
    "required": True,
    "content": dict.fromkeys(["application/json", "application/x-www-form-urlencoded"], _SCHEMA),
}
_PAGE = """<!doctype html><html lang="en"><meta charset="utf-8"><title>{0}</title>
<meta name="viewport" content="width=device-width"><meta name="color-scheme" content="light dark">
<body style="font: 1.1rem/1.5 system-ui; max-width: 32rem; margin: 20vh auto; padding: 0 1rem">
<h1>{0}</h1><p>{1}"""


@router.post("/v1/channels/form/{plan}", status_code=202, openapi_extra={"requestBody": _BODY})
async def receive_form(to: PlanOf, source: SourceOf, request: Request) -> Response:
    from_a_page = "text/html" in request.headers.get("accept", "")
    try:
        await run_in_threadpool(form.receive, to, await read_fields(request), source)
    except Problem as problem:
        if not from_a_page:
            raise
        return _page("Your message was not sent", f"{problem} {problem.remedy}", problem.status)
    if not from_a_page:
        return JSONResponse({"status": "received"}, 202)
    return (
        RedirectResponse(to.redirect_to, 303)
        if to.redirect_to
        else _page("Thank you", "We have your message.", 200)
    )


def _page(title: str, text: str, status: int) -> HTMLResponse:
    headers = {"Content-Security-Policy": "default-src 'none'; style-src 'unsafe-inline'"}
    return HTMLResponse(_PAGE.format(title, html.escape(text)), status, headers)
