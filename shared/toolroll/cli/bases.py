"""A knowledge base as a folder and an address describe it, and how the stored one differs. Nothing writes."""

import hashlib
import re
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath
from urllib.parse import quote

from pydantic import PositiveInt, ValidationError

from toolroll.cli.client import Client, Json
from toolroll.cli.exits import Stop
from toolroll.cli.references import name_on_disk
from toolroll.domain import limits
from toolroll.domain.base import Document, Name
from toolroll.domain.files import FileInput, Link
from toolroll.domain.problems import invalid

SUFFIXES = (
    ".pdf", ".docx", ".pptx", ".html", ".htm", ".xhtml", ".md", ".markdown", ".txt", ".text",
    ".csv", ".tsv", ".xlsx", ".xls", ".ods",
)  # fmt: skip
_HIDDEN = (".", "~$", "__MACOSX")


class Written(Document):
    """The long form, in YAML. With a `name`, it is the project's base of that name."""

    name: Name | None = None
    nth: PositiveInt | None = None
    path: str | None = None
    url: Link | None = None
    links: str | dict[str, str] | None = None  # a template with {path} or {slug}, or a link for each path


@dataclass(frozen=True)
class LocalFile:
    path: Path
    about: Json  # as the API takes it


@dataclass
class Base:
    name: str
    is_named: bool
    url: str | None
    folder: Path | None
    files: dict[str, LocalFile]  # by their paths in the folder
    left_out: list[str]
    stored: Json | None = None
    uploads: dict[str, str | None] = field(
        default_factory=dict
    )  # by path, each with the file that it replaces
    deletions: dict[str, str] = field(default_factory=dict)
    others: list[str] = field(default_factory=list)  # stored documents that the folder lacks, and that stay
    nth: int | None = None
    is_declared: bool = False  # in a project's knowledge/, and so not by an agent

    @property
    def id(self) -> str | None:
        return str(self.stored["id"]) if self.stored else None

    @property
    def identity(self) -> object:
        return (self.name, self.nth) if self.is_named else (self.url, self.folder and self.folder.resolve())

    @property
    def has_a_new_address(self) -> bool:
        return bool(self.stored and self.url and self.url != self.stored["url"])

    @property
    def is_moved(self) -> bool:
        """Only a base in knowledge/ can be renamed, by `renamed_from`."""
        return self.has_a_new_address or bool(
            self.is_declared and self.stored and self.stored["name"] != self.name
        )

    @property
    def action(self) -> str:
        changed = self.uploads or self.deletions or self.is_moved
        return "create" if not self.stored else "update" if changed else "unchanged"

    @property
    def difference(self) -> list[str]:
        lines = [f"+ {self.url}"] if self.url and (self.has_a_new_address or not self.stored) else []
        lines += [f"{'~' if replaced else '+'} {path}" for path, replaced in self.uploads.items()]
        return lines + [f"- {path}" for path in self.deletions]


def described(given: object, beside: Path) -> Base:
    """From a folder, an address, or the long form. Every file is checked before any is sent."""
    if isinstance(given, str):
        given = {"url" if re.match(r"(?i)\s*https?://", given) else "path": given}
    try:
        written = Written.model_validate(given)
    except ValidationError as error:
        problem = invalid(error.errors(), list(Written.model_fields))
        raise Stop(str(problem), problem.remedy) from None
    folder = beside / written.path.replace("\\", "/") if written.path else None
    if folder and not folder.is_dir():
        raise Stop(
            f"{folder} is not a folder.", "Give a folder, a whole address with https://, or a base's id."
        )
    name = written.name or (folder.resolve().name if folder else re.sub(r"^\w+://|/$", "", written.url or ""))
    if not name:
        raise Stop("This names no knowledge base.", "Give it a `name`, a `path` or a `url`.")
    base = Base(name[: limits.NAME_CHARS].strip(), bool(written.name), written.url, folder, {}, [])
    base.nth = written.nth
    for path in sorted(folder.rglob("*")) if folder else ():
        relative = path.relative_to(folder or beside)
        if not path.is_file() or any(part.startswith(_HIDDEN) for part in relative.parts):
            continue
        if path.suffix.lower() in SUFFIXES and path.stat().st_size:
            base.files[relative.as_posix()] = _local(path, relative.as_posix(), written.links)
        else:
            base.left_out.append(relative.as_posix())
        if len(base.files) > limits.KNOWLEDGE_DOCUMENTS:
            raise Stop(
                f"{folder} has over {limits.KNOWLEDGE_DOCUMENTS:,} documents.", "Split it into several bases."
            )
    if folder and not base.files:  # A folder that failed to mount must not empty a base.
        raise Stop(f"{folder} has no document.", f"It takes these kinds: {' '.join(SUFFIXES)}")
    base.uploads = dict.fromkeys(base.files)
    return base


def compare(client: Client, base: Base, stored: Json | None) -> None:
    """Only what came from a folder is ever deleted. What people added by other means stays."""
    base.stored = stored
    # Where a site has taken a folder's place, the folder's documents would otherwise be searched unnoticed.
    is_described = base.folder or (base.is_declared and base.url)
    for path, file in (stored_files(client, stored["id"]) if stored and is_described else {}).items():
        path = path if path in base.files or on_disk(path) not in base.files else on_disk(path)
        if not (local := base.files.get(path)):
            is_ours = file.get("synced") and not file["synced"]["path"].startswith("/")  # as the console's do
            base.deletions |= {path: file["id"]} if is_ours else {}
            base.others += [] if is_ours else [path]
        elif _is_same(client, local, file):
            base.uploads.pop(path, None)
        else:
            base.uploads[path] = file["id"]


def stored_files(client: Client, id: str) -> dict[str, Json]:
    """By the path that each has in a folder."""
    found: dict[str, Json] = {}
    files = client.all("/v1/files", knowledge=id, limit="200")
    taken: set[str] = set()

    def is_ours(file: Json) -> bool:
        return bool(file.get("synced")) and not file["synced"]["path"].startswith("/")

    for file in sorted(files, key=lambda file: (not is_ours(file), file["id"])):
        given = file["synced"]["path"] if file.get("synced") else file["name"]
        path = given if is_ours(file) else on_disk(given)
        if path in found or (not is_ours(file) and path.casefold() in taken):
            path = f"{file['id'][-10:]}/{path}"
        found[path] = file
        taken.add(path.casefold())
    return found


def on_disk(path: str) -> str:
    """A stored path as one that any system can hold, and that a sync does not take for hidden."""
    parts = (name_on_disk(part) for part in path.split("/") if part)
    return "/".join(f"_{part}" if part.startswith(_HIDDEN) else part for part in parts) or "_"


def _local(path: Path, relative: str, links: str | dict[str, str] | None) -> LocalFile:
    link = links.get(relative) if isinstance(links, dict) else links
    if isinstance(links, str):
        slug = str(PurePosixPath(relative).with_suffix(""))
        link = links.replace("{path}", quote(relative)).replace("{slug}", quote(slug))
    about = {"name": path.name.strip(), "size": path.stat().st_size} | ({"url": link} if link else {})
    try:
        FileInput.model_validate(about | {"knowledge": "any"})
    except ValidationError as error:
        problem = invalid(error.errors())
        raise Stop(f"{path}: {problem}", problem.remedy) from None
    return LocalFile(path, about | {"synced": {"path": relative, "sha256": _digest(path.read_bytes())}})


def _is_same(client: Client, local: LocalFile, file: Json) -> bool:
    if (
        file["awaited"]
        or local.about["size"] != file["size"]
        or local.about.get("url") not in (None, file.get("url"))
    ):
        return False
    known = (file.get("synced") or {}).get("sha256")
    digest = known or _digest(client.download(client.get(f"/v1/files/{file['id']}")["download_url"]))
    return bool(digest == local.about["synced"]["sha256"])


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()
