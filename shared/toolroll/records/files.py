"""Files. Their bytes go straight between the client and the bucket, by presigned URL."""

import re

from toolroll.domain import limits
from toolroll.domain.access import Caller, forbidden
from toolroll.domain.base import contains, new_id, now
from toolroll.domain.collections import CHATS
from toolroll.domain.files import (
    Content,
    File,
    FileInput,
    FileReplacement,
    FileToDownload,
    FileToUpload,
    Synced,
)
from toolroll.domain.paging import Page, Paging
from toolroll.domain.problems import Failure, not_found
from toolroll.records import creation, file_versions, indexing, knowledge_files, references
from toolroll.storage import bucket, files, idempotency, purges, records, table, unsent
from toolroll.storage.idempotency import AlreadyDone, IdempotencyKey
from toolroll.storage.purges import Purge
from toolroll.storage.references import UNNEEDED, who_needs

_DISCARDED = (
    "An upload was discarded, because its URL had been used or a newer one had been asked for. "
    "To change the content, ask for a new URL with PUT /v1/files/{id}."
)


def create_file(
    caller: Caller, given: FileInput, idempotency_key: IdempotencyKey | None = None, expose: bool = False
) -> FileToUpload:
    awaited = Content(id=new_id("content"), name=given.name, size=given.size)
    file = _draft(caller.project, caller.user, awaited)
    file = file.model_copy(update={"knowledge": given.knowledge, "url": given.url, "synced": given.synced})
    joins = knowledge_files.joining(caller, file, expose)
    try:
        table.commit(*idempotency.claims(idempotency_key, file.id), files.save(file), *joins)
    except AlreadyDone as done:
        file = _get(caller, done.made())
    return _to_upload(file)


def replace_file(caller: Caller, id: str, given: FileReplacement, expose: bool = False) -> FileToUpload:
    """The old content stays in use until the new has arrived."""

    def attempt() -> FileToUpload:
        old = _for_writing(caller, id)
        if old.awaited:  # An upload that was acknowledged must not be lost to one that never comes.
            old = _accept(old, old.awaited.id) or old
        awaited = Content(id=new_id("content"), name=given.name or old.name, size=given.size)
        if not expose:
            knowledge_files.guard_replacement(old, awaited.name)
        url = given.url if old.knowledge and "url" in given.model_fields_set else old.url
        about = {"url": url, "synced": given.synced or (old.synced and Synced(path=old.synced.path))}
        new = old.model_copy(update={"awaited": awaited, "revision": old.revision + 1} | about)
        table.commit(files.save(new))
        return _to_upload(new)

    return table.retry_on_conflict(attempt)


def list_files(caller: Caller, paging: Paging, q: str = "", knowledge: str | None = None) -> Page[File]:
    def wanted(file: File) -> bool:
        is_in_it = knowledge in (None, file.knowledge or "none")
        return caller.may_see_work_of(file.created_by) and is_in_it and contains(file.name, q)

    return files.page(caller.project, paging, wanted)


def get_file(caller: Caller, id: str) -> FileToDownload:
    def attempt() -> File:
        file = _get(caller, id)
        return (file.awaited and _accept(file, file.awaited.id)) or file  # S3's own event can lag.

    file = table.retry_on_conflict(attempt)
    url = file.content and bucket.download_url(files.content_key(file, file.content), file.name)
    users = references.users_of(caller.project, files.file(caller.project, id).key)
    used_by = [each for each in users if caller.may_use(each.id)]
    return FileToDownload(**dict(file), download_url=url, used_by=used_by)


def delete_file(caller: Caller, id: str) -> None:
    def attempt() -> File:
        file, key = _for_writing(caller, id), files.file(caller.project, id).key
        references.require_unneeded(caller.project, "file", key)
        purge = purges.note(file.owner, "files", Purge(folders=[files.folder(file)]))
        table.commit(table.delete(key, UNNEEDED), purge, *knowledge_files.leaving(file))
        return file

    if base := table.retry_on_conflict(attempt).knowledge:
        indexing.start(caller.project, base)
    purges.carry_on(caller.project, "files")


def upload_arrived(key: str) -> None:
    """Record the bytes, and have the agents that use the file read it again. Safe to repeat."""
    _, project, id, content = key.split("/")
    if key.startswith(unsent.FOLDER):  # It waits for its message.
        bucket.delete([key] if unsent.has_expired(content) else [])
        return
    slot = files.file(project, id)

    def attempt() -> File | None:
        return (file := slot.read()) and (_accept(file, content) or _noting_a_discard(file, content))

    if (file := table.retry_on_conflict(attempt)) and file.content == content:
        for agent in who_needs(slot.key):
            creation.start(creation.new_job(project, agent, file.created_by), ["reading_files"])
        if file.knowledge:
            indexing.start(project, file.knowledge)
    bucket.delete([key])  # Last, so that what a crash leaves in uploads/ is exactly what is unfinished.


def save_output(project: str, user: str, run: str | None, chat: str | None, name: str, data: bytes) -> File:
    table.commit(files.save(file := stage(project, user, run, chat, name, data)))
    return file


def stage(project: str, user: str, run: str | None, chat: str | None, name: str, data: bytes) -> File:
    """Store the bytes of a tool's output."""
    if len(data) > limits.FILE_BYTES:
        raise Failure("file_too_large", f"The file is over the limit of {limits.FILE_BYTES:,} bytes.")
    file = new_ready(project, user, name, len(data)).model_copy(update={"run": run, "chat": chat})
    bucket.put(files.content_key(file, str(file.content)), data)
    return file


def new_ready(project: str, user: str, name: str, size: int) -> File:
    content = Content(id=new_id("content"), name=tidy_name(name), size=size)
    return _holding(_draft(project, user, content), content)


def tidy_name(name: str) -> str:
    """For a tool's output or an attachment, where nobody can be asked for a better one."""
    name = re.sub(r"[\x00-\x1f\x7f\u202a-\u202e\u2066-\u2069]", "", re.split(r"[/\\]", name)[-1])
    return name.strip()[-limits.NAME_CHARS :] or "file"


def readable(caller: Caller, id: str, found: File | None, field: str | None = None) -> File:
    if not found:
        raise not_found("file", id, field=field)
    is_limited = caller.role == "staff" or caller.agents is not None
    chat = records.record(CHATS, caller.project, found.chat).read() if found.chat and is_limited else None
    if caller.role == "staff" and not (chat and chat.plan):
        raise forbidden("A staff key reads only the files of customers' chats.")
    if not caller.may_see_work_of(found.created_by, *(chat.posted_by if chat and found.shared else [])):
        raise forbidden("This key is confined to some agents, and cannot read other people's files.")
    return found


def _get(caller: Caller, id: str) -> File:
    return readable(caller, id, files.file(caller.project, id).read())


def _for_writing(caller: Caller, id: str) -> File:
    file = _get(caller, id)
    if not caller.may_change_work_of(file.created_by):
        raise forbidden("A member's key cannot change someone else's file.")
    if file.knowledge:
        caller.require_owner("write knowledge bases")
    return file


def _draft(project: str, user: str, awaited: Content) -> File:
    at = now()
    return File(
        id=new_id("file"),
        owner=project,
        name=awaited.name,
        size=awaited.size,
        status="uploading",
        awaited=awaited,
        created_by=user,
        created_at=at,
        updated_at=at,
    )


def _holding(file: File, content: Content) -> File:
    about = {"content": content.id, "name": content.name, "size": content.size, "updated_at": now()}
    return file.model_copy(update=about | {"status": "ready", "awaited": None, "note": None})


def _accept(old: File, content: str) -> File | None:
    """Make an upload the file's content, if it is the awaited one and is there."""
    if not old.awaited or old.awaited.id != content:
        return None
    if not bucket.copy(files.upload_key(old, content), files.content_key(old, content)):
        return None
    new = _holding(old, old.awaited).model_copy(update={"revision": old.revision + 1})
    file_versions.save(old, new := file_versions.replaced(old, new), *knowledge_files.arrived(new))
    return new


def _noting_a_discard(file: File, content: str) -> File:
    """S3 cannot refuse a second upload to a URL, so the file says that there was one."""
    sent = bucket.find(files.upload_key(file, content))
    if sent is None or sent == bucket.find(files.content_key(file, content)):  # Only the event is repeated.
        return file
    table.commit(
        files.save(noted := file.model_copy(update={"note": _DISCARDED, "revision": file.revision + 1}))
    )
    return noted


def _to_upload(file: File) -> FileToUpload:
    awaited = file.awaited
    url = bucket.upload_url(files.upload_key(file, awaited.id), awaited.size) if awaited else None
    return FileToUpload(**dict(file), upload_url=url)
