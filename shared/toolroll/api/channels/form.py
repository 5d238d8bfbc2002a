"""The contact form's route. A browser with no script gets a page back, and a program gets JSON."""

import html

from fastapi import Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import HTMLResponse, JSONResponse, RedirectResponse

from toolroll.api.bodies import read_fields
from toolroll.api.channels.public import PlanOf, SourceOf, public_router
from toolroll.channels import form
from toolroll.domain.problems import Problem
from toolroll.domain.wording import Language, say

router = public_router("form")
_SCHEMA = {"schema": form.Submission.model_json_schema() | {"additionalProperties": True}}
_BODY = {
    "required": True,
    "content": dict.fromkeys(["application/json", "application/x-www-form-urlencoded"], _SCHEMA),
}
_PAGE = """<!doctype html><html lang="{2}"><meta charset="utf-8"><title>{0}</title>
<meta name="viewport" content="width=device-width"><meta name="color-scheme" content="light dark">
<body style="font: 1.1rem/1.5 system-ui; max-width: 32rem; margin: 20vh auto; padding: 0 1rem">
<h1>{0}</h1><p>{1}"""


@router.post(
    "/v1/channels/form/{plan}",
    status_code=202,
    openapi_extra={"requestBody": _BODY},
    response_model=form.Receipt,
)
async def receive_form(to: PlanOf, source: SourceOf, request: Request) -> Response:
    from_a_page = "text/html" in request.headers.get("accept", "")
    fields: dict[str, object] = {}

    def language() -> Language:
        return form.language_of(to, fields, request.headers.get("accept-language"))

    try:
        fields = await read_fields(request)
        receipt = await run_in_threadpool(form.receive, to, fields, source, spoken := language())
    except Problem as problem:
        if not from_a_page:
            raise
        return _page(language(), "not_sent", _in_plain_words(language(), problem), problem.status)
    if not from_a_page:
        return JSONResponse(receipt.model_dump(), 202)
    if to.redirect_to and receipt.as_expected:
        return RedirectResponse(to.redirect_to, 303)
    return _page(spoken, "thank_you", receipt.text, 200)


def _in_plain_words(language: Language, problem: Problem) -> str:
    if problem.status == 429:
        return say(language, "form_too_many")
    errors = problem.extensions.get("errors")
    faults = errors if isinstance(errors, list) else [{"field": problem.field, "code": problem.code}]
    by_field = {"email": "form_email", "message": "form_message"}
    keys = [
        "form_too_long"
        if fault["code"] in ("too_long", "too_large") and fault["field"] != "email"
        else by_field.get(str(fault["field"]), "form_failed")
        for fault in faults
    ]
    return " ".join(say(language, key) for key in dict.fromkeys([*keys, "go_back"]))


def _page(language: Language, title: str, text: str, status: int) -> HTMLResponse:
    headers = {"Content-Security-Policy": "default-src 'none'; style-src 'unsafe-inline'"}
    return HTMLResponse(_PAGE.format(say(language, title), html.escape(text), language), status, headers)
