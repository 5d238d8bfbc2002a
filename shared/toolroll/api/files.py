"""The routes of files, and of an agent's image: everything that signs a URL."""

from typing import Annotated

from fastapi import Query
from fastapi.responses import RedirectResponse

from toolroll.api.app import new_router
from toolroll.api.requests import CallerOf, Expose, IdempotencyKeyOf, NameFilter, PagingOf, PathId
from toolroll.domain.files import File, FileInput, FileReplacement, FileToDownload, FileToUpload
from toolroll.domain.paging import Page
from toolroll.domain.problems import Problem
from toolroll.records import agents, files

router = new_router("files")
_InBase = Annotated[str | None, Query(max_length=80, description="A knowledge base's id, or `none`.")]


@router.post("/v1/files", status_code=201)
def create_file(
    caller: CallerOf, given: FileInput, idempotency_key: IdempotencyKeyOf, expose: Expose = False
) -> FileToUpload:
    return files.create_file(caller, given, idempotency_key, expose)


@router.put("/v1/files/{id}")
def replace_file(
    caller: CallerOf, id: PathId, given: FileReplacement, expose: Expose = False
) -> FileToUpload:
    """Agents answer from the old content until they have read the new."""
    return files.replace_file(caller, id, given, expose)


@router.get("/v1/files")
def list_files(
    caller: CallerOf, paging: PagingOf, q: NameFilter = "", knowledge: _InBase = None
) -> Page[File]:
    return files.list_files(caller, paging, q, knowledge)


@router.get("/v1/files/{id}")
def get_file(caller: CallerOf, id: PathId) -> FileToDownload:
    return files.get_file(caller, id)


@router.get("/v1/files/{id}/content", status_code=302, response_class=RedirectResponse)
def download_file(caller: CallerOf, id: PathId) -> str:
    if url := files.get_file(caller, id).download_url:
        return url
    raise Problem(
        409, "The file's bytes have not been uploaded.", "PUT them to its `upload_url`.", code="not_uploaded"
    )


@router.delete("/v1/files/{id}", status_code=204)
def delete_file(caller: CallerOf, id: PathId) -> None:
    files.delete_file(caller, id)


@router.get("/v1/agents/{id}/image")
def get_agent_image(caller: CallerOf, id: PathId) -> agents.Image:
    return agents.get_image(caller, id)
