"""For an owner who is writing an agent's `http` entries: importing them, and trying one."""

import httpx2

from toolroll.domain import limits
from toolroll.domain.access import Caller
from toolroll.domain.base import cut
from toolroll.domain.codes import ProblemCode
from toolroll.domain.collections import CONTACTS, Contact
from toolroll.domain.deadline import Deadline
from toolroll.domain.importing import ImportInput, ImportResult, Tried, TriedReply, TriedRequest, TryInput
from toolroll.domain.problems import Failure, Problem
from toolroll.records import revisions, rights, validation
from toolroll.records.files import readable
from toolroll.storage import files, idempotency, records, secrets, table
from toolroll.storage.idempotency import AlreadyDone, IdempotencyKey
from toolroll.tools import http, outbound
from toolroll.tools.http_request import request_for, signed
from toolroll.tools.kinds import BadArguments, CompileContext, Withhold, as_error, checked
from toolroll.tools.redaction import MARK, Redactor

_OWN_CODES: dict[str, ProblemCode] = {"not_json_or_yaml": "not_json_or_yaml", "swagger_2": "swagger_2"}


def import_tools(caller: Caller, given: ImportInput) -> ImportResult:
    from toolroll.formats.openapi.entries import entries_of  # A turn should not wait for its libraries.

    caller.require_owner("import tools")
    if (
        readable(caller, given.file, files.file(caller.project, given.file).read(), "file").size
        > limits.OPENAPI_BYTES
    ):
        detail, params = (
            f"A document can have {limits.OPENAPI_BYTES:,} bytes.",
            {"limit": limits.OPENAPI_BYTES},
        )
        raise Problem(413, detail, "Cut it down to the paths that you need.", field="file", params={**params})
    if not (found := files.read(caller.project, given.file)):
        raise Problem(
            409, "It has not been uploaded.", "PUT it to its `upload_url`.", field="file", code="not_uploaded"
        )
    try:
        return entries_of(found[1], given)
    except Failure as failure:
        if failure.code == "operations":
            raise Problem(422, str(failure), "Correct `operations`.", field="operations") from None
        code = _OWN_CODES.get(failure.code, "not_openapi")
        raise Problem(422, str(failure), "Upload another file.", field="file", code=code) from None


def try_tool(caller: Caller, given: TryInput, idempotency_key: IdempotencyKey | None) -> Tried:
    """The request is really sent, unless it is a dry run."""
    caller.require_owner("try tools")
    entry, redactor = given.tool, Redactor()
    validation.require_usable_schema(entry, "tool")
    sealed = secrets.secret(caller.project, entry.secret).read() if entry.secret else None
    held = {sealed.name: sealed} if sealed else {}
    try:
        endpoint = http.Endpoint.of(
            entry, CompileContext(caller.project, caller.user, held, sender=_sender(caller, given))
        )
        request = request_for(entry, checked(given.arguments, http.parameters_of(entry)), endpoint.owners)
    except Withhold as why:
        field = "contact" if why.reason == "unproven_sender" else "tool.secret"
        raise Problem(422, str(why), "Give that, and try again.", field=field, code="tool_withheld") from None
    except Failure as failure:
        params = failure.params if isinstance(failure, BadArguments) else None
        raise Problem(
            422,
            str(failure),
            "Correct the arguments.",
            field="arguments",
            code="bad_arguments",
            params=params,
        ) from None
    shown = _shown(request, entry.auth if entry.secret else "none")
    if given.dry_run:
        return Tried(request=shown, reply=None, output=None)
    if idempotency_key and entry.method != "GET":
        _claim(idempotency_key)
    try:
        exchange = Deadline(limits.TOOL_SECONDS).wait_for(
            lambda: endpoint.send(given.arguments, redactor.hide)
        )
    except Failure as failure:
        return Tried(request=shown, reply=None, output=redactor.within(as_error(failure, writes=True)))
    answer = exchange.answer
    body, output = (
        cut(redactor.within(text), limits.TOOL_OUTPUT_BYTES) for text in (answer.text, exchange.output)
    )
    reply = TriedReply(status=answer.status, content_type=redactor.within(answer.content_type), body=body)
    return Tried(request=shown, reply=reply, output=output)


def _claim(idempotency_key: IdempotencyKey) -> None:
    try:
        table.commit(*idempotency.claims(idempotency_key, "sent"))
    except AlreadyDone:
        detail, remedy = (
            "This write has been sent, and its reply is not kept.",
            "Look in the system that it went to.",
        )
        raise Problem(409, detail, remedy, code="already_sent") from None


def _shown(request: httpx2.Request, auth: str | None) -> TriedRequest:
    """It is signed with a mark, so the secret is never in it."""
    request = request if auth == "none" else signed(request, auth, MARK)
    headers = httpx2.Headers(outbound.HEADERS)
    headers.update(request.headers)
    if auth == "basic":
        headers["Authorization"] = f"Basic {MARK}"
    body = cut(request.content.decode(errors="replace"), limits.TOOL_OUTPUT_BYTES)
    return TriedRequest(method=request.method, url=str(request.url), headers=dict(headers), body=body)


def _sender(caller: Caller, given: TryInput) -> Contact | None:
    if isinstance(given.contact, str):
        held = records.held(CONTACTS, caller.project, given.contact)
        return rights.readable(caller, CONTACTS, given.contact, held, "contact")
    return revisions.imagined_contact(caller, given.contact) if given.contact else None
