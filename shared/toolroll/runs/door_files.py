"""Files in a message at a door: in the request itself, at an address, or already uploaded."""

import mimetypes
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial
from urllib.error import URLError
from urllib.request import DataHandler, Request

import httpx2

from toolroll.domain import limits
from toolroll.domain.access import Caller
from toolroll.domain.deadline import at_once
from toolroll.domain.files import File
from toolroll.domain.problems import Failure, Problem
from toolroll.records.files import new_ready
from toolroll.runs.attachments import READ_FILES, TEXT_TURNS
from toolroll.runs.inputs import attached_files
from toolroll.storage import files
from toolroll.tools import outbound

DOWNLOAD_BYTES = 10_000_000


@dataclass(frozen=True)
class Attached:
    source: str  # a `data:` or web address, or a file's id
    name: str | None = None


@dataclass
class DoorFiles:
    files: dict[str, File] = field(default_factory=dict)
    sent: dict[str, bytes] = field(default_factory=dict)
    ids: dict[Attached, str] = field(default_factory=dict)


def gather(caller: Caller, messages: Sequence[Sequence[Attached]], place: str) -> DoorFiles:
    """Those that the turn can still show. Only those of earlier messages may be gone."""
    if len(set(messages[-1])) > limits.ATTACHMENTS:
        detail, remedy = f"A message can have {limits.ATTACHMENTS} files at most.", "Send fewer."
        raise Problem(
            422, detail, remedy, field=place, code="too_many_files", params={"files": limits.ATTACHMENTS}
        )
    recent = [each for message in reversed(messages[-TEXT_TURNS - 1 :]) for each in message]
    wanted, gathered = list(dict.fromkeys(recent))[:READ_FILES], DoorFiles()

    def attempt(attached: Attached) -> tuple[File, bytes | None] | None:
        try:
            return _obtain(caller, attached, place)
        except Problem:
            if attached in messages[-1]:
                raise
            return None

    for attached, found in zip(wanted, at_once([partial(attempt, each) for each in wanted]), strict=True):
        if found:
            file, data = found
            gathered.files[file.id], gathered.ids[attached] = file, file.id
            gathered.sent |= {} if data is None else {file.id: data}
    return gathered


def _obtain(caller: Caller, attached: Attached, place: str) -> tuple[File, bytes | None]:
    source = attached.source
    if ":" not in source and len(source) <= limits.NAME_CHARS:
        return attached_files(caller, [source], [files.file(caller.project, source).read()])[0], None
    try:
        media_type, data = _decoded(source) if source.startswith("data:") else _downloaded(source)
    except Failure as failure:
        remedy = "Send it as a `data:` URL in base64, or upload it and send its `file_id`."
        raise Problem(422, f"An attachment could not be read. {failure}", remedy, field=place) from None
    name = attached.name or f"attachment{mimetypes.guess_extension(media_type) or ''}"
    return new_ready(caller.project, caller.user, name, len(data)), data


def _decoded(url: str) -> tuple[str, bytes]:
    try:
        with DataHandler().data_open(Request(url)) as opened:
            return opened.headers.get_content_type(), opened.read()
    except (ValueError, URLError):
        raise Failure("unreadable_file", "Its `data:` URL is malformed.") from None


def _downloaded(url: str) -> tuple[str, bytes]:
    try:
        request = httpx2.Request("GET", url, headers=outbound.HEADERS)
    except httpx2.InvalidURL:
        raise Failure("address_refused", "It is not an address.") from None
    response = outbound.download(request, DOWNLOAD_BYTES, follow_redirects=True)
    if response.status_code != 200:
        raise Failure("unreachable", f"Its server answered HTTP {response.status_code}.")
    return response.headers.get("content-type", "").partition(";")[0].strip(), response.content
