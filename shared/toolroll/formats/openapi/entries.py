"""Each operation of a document as an `http` entry, or the reason why it cannot be one."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from jsonschema import Draft202012Validator, SchemaError
from pydantic import ValidationError

from toolroll.domain import limits
from toolroll.domain.base import folded, unique_name
from toolroll.domain.importing import Imported, ImportInput, ImportResult, Skipped
from toolroll.domain.parts import Json
from toolroll.domain.problems import Failure, did_you_mean, invalid
from toolroll.domain.tools import ESCALATE, HANG_UP, Http
from toolroll.formats.openapi.arguments import Arguments
from toolroll.formats.openapi.document import Spec, Unusable
from toolroll.formats.openapi.schemas import TooLarge, list_of, mapping_of, shortened, size_of
from toolroll.formats.openapi.security import keys_of, schemes_of, sign_in_of

_METHODS = ("get", "put", "post", "delete", "patch", "head", "options", "trace")
_ROOMS = (6_000, 3_000, 1_200, 0)  # for each argument, until all of them fit
_LARGEST_BYTES = 5 * limits.IMPORTED_SCHEMA_BYTES  # of one that is too large with the least detail


@dataclass(frozen=True)
class _Operation:
    method: str
    path: str
    name: str
    own: Json
    shared: Json  # its path's

    @property
    def label(self) -> str:
        given = self.own.get("operationId")
        return given if isinstance(given, str) and given else f"{self.method} {self.path}"

    @property
    def spellings(self) -> set[str]:
        return {self.label, self.name, f"{self.method} {self.path}", f"{self.method.lower()} {self.path}"}


def entries_of(content: bytes, given: ImportInput) -> ImportResult:
    spec, skipped = Spec(content), list[Skipped]()
    operations = _chosen(list(_operations(spec, skipped)), given.operations)
    items, about = [], []
    for operation in operations:
        try:
            entry, imported = _entry(spec, operation, given)
        except Unusable as why:
            skipped.append(Skipped(operation=operation.label, code=why.code, reason=str(why)))
        else:
            items.append(entry)
            about.append(imported)
    title = shortened(mapping_of(spec.root.get("info")).get("title"), limits.NAME_CHARS)
    return ImportResult(title=title, items=items, operations=about, skipped=skipped)


def _operations(spec: Spec, skipped: list[Skipped]) -> Iterator[_Operation]:
    """Their names do not depend on which are chosen."""
    taken = {ESCALATE, HANG_UP, "file_search", "web_search", "code_interpreter", "generate_image"}
    for path, node in spec.root["paths"].items():
        try:
            shared = spec.resolved(node) if path.startswith("/") else {}
        except Unusable as why:
            skipped.append(Skipped(operation=path, code=why.code, reason=str(why)))
            continue
        for method in (each for each in shared if each in _METHODS):
            id = mapping_of(shared[method]).get("operationId")
            words = id if isinstance(id, str) and re.search("[A-Za-z]", id) else f"{method} {folded(path)}"
            taken.add(name := unique_name(re.sub(r"[^A-Za-z0-9_-]+", "_", words).strip("_"), taken))
            yield _Operation(method.upper(), path, name, mapping_of(shared[method]), shared)


def _chosen(operations: list[_Operation], wanted: list[str] | None) -> list[_Operation]:
    if wanted is None and len(operations) > limits.OPENAPI_OPERATIONS:
        most = limits.OPENAPI_OPERATIONS
        raise Failure("operations", f"It has {len(operations):,} operations. Name at most {most:,} of them.")
    known = {spelling for each in operations for spelling in each.spellings}
    for name in wanted or []:
        if name not in known:
            hint = did_you_mean(name[:200], [each.label for each in operations])
            raise Failure("operations", f"The document has no operation {name[:200]!r}.{hint}")
    return [each for each in operations if wanted is None or not each.spellings.isdisjoint(wanted)]


def _entry(spec: Spec, operation: _Operation, given: ImportInput) -> tuple[Http, Imported]:
    own = operation.own
    if operation.method in ("HEAD", "OPTIONS", "TRACE"):
        raise Unusable(f"An entry cannot send {operation.method}.")
    server = (given.server or _server(spec, operation)).rstrip("/")
    parameters = [
        spec.resolved(each) for part in (operation.shared, own) for each in list_of(part.get("parameters"))
    ]
    sign_in, arguments = sign_in_of(spec, own, parameters, server), _fitted(spec, operation, parameters)
    notes = [*arguments.notes, *(sign_in.notes if sign_in else [])]
    notes += ["Some optional parts of its arguments are not described."] * arguments.has_left_out
    notes += ["The document calls it deprecated."] * (own.get("deprecated") is True)
    summary, more = (shortened(own.get(field), 500).rstrip(".") for field in ("summary", "description"))
    description = ". ".join(filter(None, [summary * (summary not in more), more])) or operation.label[:200]
    entry: Json = {
        "type": "http",
        "name": operation.name,
        "description": shortened(description + "." * description[-1].isalnum(), limits.DESCRIPTION_CHARS),
        "method": operation.method,
        "url": server + arguments.path.partition("#")[0].replace(" ", "%20"),
    } | arguments.fields()
    if given.secret and (not schemes_of(spec) or (sign_in and sign_in.fields)):
        entry |= {"secret": given.secret} | (sign_in.fields if sign_in else {})
    try:
        Draft202012Validator.check_schema(entry["parameters"])
        made = Http.model_validate(entry)
    except SchemaError as error:
        raise Unusable(f"Its schema is not valid: {error.message[:200]}.") from None
    except ValidationError as error:
        raise Unusable(str(invalid(error.errors()))) from None
    about = {"operation": operation.label, "path": operation.path, "writes": operation.method != "GET"}
    return made, Imported.model_validate(about | {"signs_in": sign_in and sign_in.holds, "notes": notes})


def _fitted(spec: Spec, operation: _Operation, parameters: list[Json]) -> Arguments:
    """With as much detail as fits."""
    body = spec.resolved(operation.own.get("requestBody"))
    for room in _ROOMS:
        arguments = Arguments(spec, room, operation.method, operation.path, keys_of(spec))
        try:
            arguments.add_parameters(parameters)
            arguments.add_body(body)
        except (TooLarge, RecursionError):
            break
        if size_of(arguments.properties) <= (limits.IMPORTED_SCHEMA_BYTES if room else _LARGEST_BYTES):
            return arguments
    raise Unusable(f"Its arguments take over {_LARGEST_BYTES:,} bytes to describe, even in brief.")


def _server(spec: Spec, operation: _Operation) -> str:
    servers = next(
        filter(
            None,
            (list_of(each.get("servers"), dict) for each in (operation.own, operation.shared, spec.root)),
        ),
        [],
    )
    for server in servers:
        url = server.get("url") if isinstance(server.get("url"), str) else ""
        for name, variable in mapping_of(server.get("variables")).items():
            default = mapping_of(variable).get("default")
            url = url.replace(f"{{{name}}}", str(default)) if isinstance(default, str | int) else url
        if re.fullmatch(r"https?://[^{}\[\]]+", url := f"https:{url}" if url.startswith("//") else url):
            return url
    raise Unusable("The document names no whole address for it. Give `server`.", "no_server")
