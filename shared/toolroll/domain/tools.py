"""The entries of an agent's tool list."""

from typing import Annotated, Any, ClassVar, Literal, Self

from pydantic import Field, JsonValue, model_validator

from toolroll.domain import limits
from toolroll.domain.base import Description, Document, Host, Id, Name, Omittable, matching
from toolroll.domain.catalog import ImageCode, catalog
from toolroll.domain.creation import Source
from toolroll.domain.discovered import Discovered
from toolroll.domain.problems import FieldError
from toolroll.domain.secrets import SecretName
from toolroll.domain.tool_fields import (
    USE_A_SECRET,
    Auth,
    BareHost,
    Command,
    FileIds,
    FunctionName,
    HeaderName,
    HeaderValue,
    HostKey,
    Method,
    Pick,
    Place,
    SenderField,
    TableName,
    Url,
    Where,
    WholeUrl,
    require_header_name,
)

ESCALATE, HANG_UP = "ask_for_a_person", "end_call"  # the functions that a plan may add


def _by_field(files: list[str]) -> dict[str, str]:
    return {f"files[{index}]": id for index, id in enumerate(files)}


class Entry(Document):
    # A new type needs the gate until someone decides otherwise.
    needs_gate: ClassVar[bool] = True

    def function_names(self) -> list[str]:
        """The names that this entry claims in the model's list of tools."""
        return []

    def secret_names(self) -> list[str]:
        return []

    def file_ids(self) -> dict[str, str]:
        """By the field that holds each."""
        return {}

    def app_ids(self) -> dict[str, str]:
        return {}

    def knowledge_ids(self) -> dict[str, str]:
        return {}

    def sources(self) -> list[Source]:
        """The files that must be read before the entry can bind."""
        return []


class WebSearch(Entry):
    """The provider's hosted web search."""

    needs_gate: ClassVar[bool] = False

    type: Literal["web_search"]
    domains: Omittable[Annotated[list[Host], Field(min_length=1, max_length=limits.HOSTS)]] = None

    def function_names(self) -> list[str]:
        return ["web_search"]


class FileSearch(Entry):
    """Search over some documents and knowledge bases, by words and by meaning."""

    needs_gate: ClassVar[bool] = False

    type: Literal["file_search"]
    files: Omittable[FileIds] = None
    knowledge: Omittable[Annotated[list[Id], Field(max_length=limits.AGENT_KNOWLEDGE)]] = None

    @model_validator(mode="after")
    def _searches_something(self) -> Self:
        if not self.files and not self.knowledge:
            remedy = "Give it `files`, `knowledge` or both."
            raise FieldError("There is nothing to search.", remedy, field="files", code="required")
        return self

    def function_names(self) -> list[str]:
        return ["file_search"]

    def file_ids(self) -> dict[str, str]:
        return _by_field(self.files or [])

    def knowledge_ids(self) -> dict[str, str]:
        return {f"knowledge[{index}]": id for index, id in enumerate(self.knowledge or [])}

    def sources(self) -> list[Source]:
        return [Source(file=file, use="file_search") for file in self.files or []]


class Table(Entry):
    """Read-only SQL over one spreadsheet."""

    needs_gate: ClassVar[bool] = False

    type: Literal["table"]
    name: TableName
    file: Id
    sheet: Omittable[Name] = None
    bind: Omittable[Annotated[dict[Name, SenderField], Field(min_length=1, max_length=10)]] = Field(
        None, description="By column: only the rows that hold this field of the proven sender."
    )
    public: Omittable[bool] = Field(
        None, description="Any customer may read it, although it has e-mail addresses or phone numbers."
    )

    def function_names(self) -> list[str]:
        return [self.name]

    def file_ids(self) -> dict[str, str]:
        return {"file": self.file}

    def sources(self) -> list[Source]:
        return [Source(file=self.file, use="table", sheet=self.sheet)]


class CodeInterpreter(Entry):
    """The provider's hosted sandbox."""

    type: Literal["code_interpreter"]
    files: Omittable[FileIds] = None

    def function_names(self) -> list[str]:
        return ["code_interpreter"]

    def file_ids(self) -> dict[str, str]:
        return _by_field(self.files or [])


class ImageGeneration(Entry):
    """Images, saved as files."""

    type: Literal["image_generation"]
    model: ImageCode = Field(default_factory=lambda: catalog().first("image"))

    def function_names(self) -> list[str]:
        return ["generate_image"]


class Mcp(Entry):
    """A remote MCP server. A provider that runs hosted tools calls it, and is given its secret."""

    type: Literal["mcp"]
    name: Annotated[
        str,
        matching(
            r"[A-Za-z][A-Za-z0-9_-]{0,63}",
            "Use a letter, then letters, digits, _ or -.",
            code="not_a_server_name",
        ),
    ]
    url: Annotated[Url, matching(r"[^{}]*", "An MCP server's URL has no slots.", code="no_slots_here")]
    allowed_tools: Omittable[Annotated[list[Name], Field(min_length=1, max_length=limits.TOOLS)]] = None
    secret: Omittable[SecretName] = None
    discovered: Omittable[Discovered] = Field(
        None, description="Read-only: what the server offered when the entry was last changed or refreshed."
    )

    def having(self, discovered: Discovered | None) -> Self:
        return self.model_copy(update={"discovered": discovered})

    def function_names(self) -> list[str]:
        return [self.name]

    def secret_names(self) -> list[str]:
        return [self.secret] if self.secret else []


class Plugin(Entry):
    """Each public function of an app."""

    type: Literal["plugin"]
    app: Id

    def app_ids(self) -> dict[str, str]:
        return {"app": self.app}


class Http(Entry):
    """One request to one URL."""

    type: Literal["http"]
    name: FunctionName
    description: Description
    method: Method
    url: Url
    parameters: Omittable[dict[str, Any]] = None
    headers: Omittable[Annotated[dict[HeaderName, HeaderValue], Field(max_length=20)]] = None
    secret: Omittable[SecretName] = None
    auth: Omittable[Auth] = None
    bind: Omittable[dict[Name, SenderField]] = None
    fixed: Omittable[dict[Name, JsonValue]] = Field(None, description="Arguments that the model never sees.")
    place: Omittable[dict[Name, Where | Place]] = Field(None, description="For arguments that go elsewhere.")
    body: Omittable[Name] = Field(None, description="The argument that is the whole body, such as a list.")
    token_url: Omittable[WholeUrl] = Field(None, description="With `auth: oauth2`.")
    token_fields: Omittable[dict[Name, Description]] = Field(
        None, description="Such as `scope` or `audience`."
    )
    pick: Omittable[Pick] = Field(None, description="JMESPath. The model gets only this of a JSON reply.")

    def place_of(self, argument: str) -> Place:
        given = (self.place or {}).get(argument)
        usual: Where = "query" if self.method in ("GET", "DELETE") or self.body else "body"
        return given if isinstance(given, Place) else Place.model_validate({"in": given or usual})

    @model_validator(mode="after")
    def _arguments_have_one_source_and_a_place(self) -> Self:
        if both := (self.fixed or {}).keys() & (self.bind or {}).keys():
            raise FieldError(f"{min(both)} is both fixed and bound.", "Remove one.", field="fixed")
        places = {name: self.place_of(name) for name in self.place or {}}
        for name, place in places.items():
            if place.where == "header":
                require_header_name(place.name or name, f"place.{name}")
            if place.where == "body" and (self.body or self.method == "GET"):
                why = "`body` names the whole body" if self.body else "A GET has no body"
                raise FieldError(f"{why}.", "Put it in the query.", field=f"place.{name}")
        declared = (self.parameters or {}).get("properties")  # The schema is checked later.
        known = {*(declared if isinstance(declared, dict) else ()), *(self.fixed or ()), *(self.bind or ())}
        if self.body and (self.method == "GET" or self.body not in known):
            remedy = "Name one of `parameters`, and use a method that has a body."
            raise FieldError("There is no such argument, or no body.", remedy, field="body")
        return self

    @model_validator(mode="after")
    def _oauth2_has_its_address(self) -> Self:
        if (self.auth or "").startswith("oauth2") != bool(self.token_url) or (
            self.token_fields and not self.token_url
        ):
            raise FieldError(
                "`auth: oauth2` and `token_url` go together.", "Give both or neither.", field="token_url"
            )
        return self

    @model_validator(mode="after")
    def _auth_needs_a_secret(self) -> Self:
        if self.auth not in (None, "bearer") and not self.secret:
            raise FieldError(
                "`auth` says how to send a secret, but none is named.",
                USE_A_SECRET,
                field="auth",
                code="auth_without_secret",
            )
        return self

    def function_names(self) -> list[str]:
        return [self.name]

    def secret_names(self) -> list[str]:
        return [self.secret] if self.secret else []


class Vps(Entry):
    """The user's own server, over SSH."""

    type: Literal["vps"]
    name: Annotated[
        str,
        matching(r"[A-Za-z0-9_-]{1,52}", "Use 1 to 52 letters, digits, _ or -.", code="not_a_server_name"),
    ]
    host: BareHost
    port: Omittable[Annotated[int, Field(ge=1, le=65535)]] = None
    user: Annotated[
        str, matching(r"[A-Za-z0-9_][A-Za-z0-9_.@-]{0,63}", "Give a login name.", code="not_a_login")
    ]
    host_key: HostKey
    secret: SecretName
    commands: Omittable[Annotated[list[Command], Field(min_length=1, max_length=100)]] = None

    def function_names(self) -> list[str]:
        verbs = ["run"] if self.commands else ["run", "read_file", "write_file"]
        return [f"{self.name}_{verb}" for verb in verbs]

    def secret_names(self) -> list[str]:
        return [self.secret]


ToolEntry = Annotated[
    WebSearch | FileSearch | Table | CodeInterpreter | ImageGeneration | Mcp | Http | Plugin | Vps,
    Field(discriminator="type"),
]
