"""Bringing a stored knowledge base in step with its folder and address, and following its reading."""

import time
from concurrent.futures import ThreadPoolExecutor

from toolroll.cli.bases import Base
from toolroll.cli.client import Client, Json
from toolroll.cli.exits import Refusal, Stop
from toolroll.cli.terminal import note, say
from toolroll.domain import limits

_SHOWN = 20
_UPLOADS_AT_ONCE = 4


def show(base: Base, indent: str = "  ") -> None:
    if base.action != "unchanged":
        say(f"{indent}knowledge {base.name}: {base.action}")
        lines = sorted(base.difference, key=lambda line: not line.startswith("-"))
        for line in lines[:_SHOWN]:
            say(f"{indent}  {line}", colour={"+": "green", "-": "red"}.get(line[0]))
        if len(lines) > _SHOWN:
            say(f"{indent}  and {len(lines) - _SHOWN:,} more")
    if left_out := base.left_out:
        some = ", ".join(left_out[:5]) + ", …" * (len(left_out) > 5)
        note(f"  {len(left_out):,} files in {base.folder} are left out, for their kind or as empty: {some}")


def sync(client: Client, base: Base, expose: bool = False) -> Json:
    """Safe to repeat: a second run sends what an interrupted one did not."""
    query = {"expose": "true"} if expose else {}
    try:
        if not base.stored:
            base.stored = client.send("POST", "/v1/knowledge", {"name": base.name, "url": base.url})
        elif base.is_moved:
            moved = {"url": base.url} if base.has_a_new_address else {}
            moved |= {"name": base.name} if base.is_declared else {}
            base.stored = client.send("PATCH", f"/v1/knowledge/{base.id}", moved, params=query)
        _send_files(client, base, query)
    except Refusal as refusal:
        if "exposes" not in refusal.problem:
            raise
        raise Stop(
            refusal.problem["detail"].partition(": ")[2], "If they may, run it again with --expose."
        ) from None
    base.uploads, base.deletions = {}, {}
    return follow(client, str(base.id))


def follow(client: Client, id: str) -> Json:
    """Wait until it has been read. Ctrl-C stops the waiting, not the reading."""
    pause, shown = 0.05, None
    while (base := client.get(f"/v1/knowledge/{id}"))["status"] == "reading":
        if (progress := base["progress"]) and progress != shown:
            note(f"  {progress['stage']:<10}{progress['done']:,} of {progress['total']:,}", dim=True)
            shown = progress
        time.sleep(pause := min(pause * 1.3, 2))
    return base


def report(read: Json) -> list[str]:
    """Say how a base stands. Returns what is its owner's to mend, which a site's broken link is not."""
    note(f"  {read['name']}: {read['documents']:,} documents, {read['passages']:,} passages", dim=True)
    for line in filter(
        None, [read["note"], read["words_only"] and f"Search is by words alone. {read['words_only']}"]
    ):
        note(f"  {line}")
    pages = _failed_pages(read)
    errors = [f"{each['name']}: {each['reason']}" for each in read["failed"] if each not in pages]
    for page in pages[:_SHOWN]:
        note(f"  {page['url']}: {page['reason']}")
    if len(pages) > _SHOWN:
        note(f"  and {len(pages) - _SHOWN:,} more. `toolroll knowledge documents {read['id']}` lists them.")
    if _is_site_unread(read):
        errors.append(f"{read['url']} could not be read.")
    return errors + [read["error"]] * bool(read["error"])


def retry_unread_site(client: Client, base: Base) -> None:
    """The cure for that error is not in the files, so nothing else would make the next apply try again."""
    is_same_site = base.stored and base.url and not base.has_a_new_address
    if is_same_site and _is_site_unread(client.get(f"/v1/knowledge/{base.id}")):
        client.send("POST", f"/v1/knowledge/{base.id}/refresh")


def _failed_pages(read: Json) -> list[Json]:
    return [each for each in read["failed"] if each["file"].startswith("page_")]


def _is_site_unread(read: Json) -> bool:
    failed = [page["url"].rstrip("/") for page in _failed_pages(read)]
    return bool(failed) and (not read["documents"] or read["url"].rstrip("/") in failed)


def _send_files(client: Client, base: Base, query: Json) -> None:
    def upload(path: str) -> None:
        local, replaced = base.files[path], base.uploads[path]
        if replaced:
            file = client.send("PUT", f"/v1/files/{replaced}", local.about)
        else:
            file = client.send("POST", "/v1/files", local.about | {"knowledge": base.id}, params=query)
        client.upload(file["upload_url"], local.path.read_bytes())

    # Last as a rule, so that a renamed file is never missing. First if the base has no room for both.
    is_full = len(base.files) + len(base.deletions) > limits.KNOWLEDGE_DOCUMENTS
    for id in base.deletions.values() if is_full else ():
        client.send("DELETE", f"/v1/files/{id}")
    pool = ThreadPoolExecutor(_UPLOADS_AT_ONCE)
    try:
        for done, _ in enumerate(pool.map(upload, base.uploads), 1):
            if done % 100 == 0 or done == len(base.uploads):
                note(f"  {'uploaded':<10}{done:,} of {len(base.uploads):,}", dim=True)
    finally:
        pool.shutdown(cancel_futures=True)
    for id in () if is_full else base.deletions.values():
        client.send("DELETE", f"/v1/files/{id}")
