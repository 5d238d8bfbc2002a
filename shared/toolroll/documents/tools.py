"""The entries of an agent's tool list."""

import re
from contextlib import suppress
from ipaddress import ip_address
from typing import Annotated, Any, ClassVar, Literal, Self
from urllib.parse import urlsplit

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from toolroll.documents import limits
from toolroll.documents.base import Description, Document, Host, Omittable, matching
from toolroll.documents.problems import FieldError
from toolroll.documents.secrets import SecretName

SLOT = re.compile(r"\{([A-Za-z_][\w-]*)\}", re.ASCII)
PUBLIC_KEY = re.compile(r"(?:ssh-ed25519|ssh-rsa|ecdsa-sha2-nistp\d{3}) AAAA[A-Za-z0-9+/]{40,}={0,2}")
_HEADER = r"[A-Za-z0-9!#$%&'*+.^_`|~-]{1,100}"
_TRANSPORT_HEADERS = {"host", "content-length", "transfer-encoding", "connection"}
_CREDENTIAL_HEADERS = {"authorization", "proxy-authorization", "cookie", "x-api-key", "api-key"}
_USE_A_SECRET = "Store it with PUT /v1/secrets/{name}, and name it in `secret`."


def _is_host(host: str) -> bool:
    if ":" in host or host.replace(".", "").isdigit():
        return bool(ip_address(host))
    return bool(re.fullmatch(r"[a-z0-9_-]+(\.[a-z0-9_-]+)*\.?", host))


def _check_url(url: str) -> str:
    example = "Write it like https://api.example.com/orders/{id}."
    if re.match(r"\w+://[^/?#]*\{", url):
        raise FieldError("A slot may not be part of the host.", example)
    try:
        parts = urlsplit(url)
        is_web = parts.scheme in ("http", "https") and parts.port != 0 and _is_host(parts.hostname or "")
    except ValueError:
        is_web = False
    if not is_web or re.search(r"[\x00-\x20\x7f\\]", url):
        raise FieldError("This is not an http or https URL with an ASCII host.", example)
    if "@" in parts.netloc:
        raise FieldError("Anyone who reads the agent would see the password in this URL.", _USE_A_SECRET)
    if set("{}") & set(SLOT.sub("", url)):
        raise FieldError("A slot is a name in braces.", example)
    return url


def _check_bare_host(host: str) -> str:
    with suppress(ValueError):
        if _is_host(host.lower()):
            return host.lower()
    raise FieldError("This is not a host name or address.", "Give the host alone, and any port in `port`.")


def _check_host_key(line: str) -> str:
    if not PUBLIC_KEY.search(line):
        raise FieldError("This is not a public key.", "Give one line of what `ssh-keyscan HOST` prints.")
    return line


def _check_header(name: str) -> str:
    if name.lower() in _CREDENTIAL_HEADERS:
        raise FieldError("Anyone who reads the agent would see this credential.", _USE_A_SECRET)
    if name.lower() in _TRANSPORT_HEADERS:
        raise FieldError("This header follows from the URL and the body.", "Remove it.")
    return name


FunctionName = Annotated[str, matching(r"[A-Za-z0-9_-]{1,64}", "Use 1 to 64 letters, digits, _ or -.")]
Url = Annotated[str, Field(max_length=2000), AfterValidator(_check_url)]
HeaderName = Annotated[str, matching(_HEADER, "Use a name like X-Shop."), AfterValidator(_check_header)]
HeaderValue = Annotated[str, matching(r"([!-~]([ -~]{0,998}[!-~])?)?", "Use one line of plain ASCII.")]
Auth = Annotated[
    str,
    matching(
        rf"bearer|basic|header:{_HEADER}|query:[\w.-]{{1,100}}",
        "Use bearer, basic, header:NAME or query:NAME.",
    ),
]
Method = Annotated[
    Literal["GET", "POST", "PUT", "PATCH", "DELETE"],
    BeforeValidator(lambda method: method.upper() if isinstance(method, str) else method),
]
BareHost = Annotated[str, Field(max_length=253), AfterValidator(_check_bare_host)]
HostKey = Annotated[str, Field(max_length=4000), AfterValidator(_check_host_key)]
Command = Annotated[str, Field(min_length=1, max_length=1000)]
SenderField = Literal["contact.id", "contact.name", "contact.email", "contact.phone"]


class Entry(Document):
    # A new type needs the gate until someone decides otherwise.
    needs_gate: ClassVar[bool] = True

    def function_names(self) -> list[str]:
        """The names that this entry claims in the model's list of tools."""
        return []

    def secret_names(self) -> list[str]:
        return []


class WebSearch(Entry):
    """The provider's hosted web search."""

    needs_gate: ClassVar[bool] = False

    type: Literal["web_search"]
    domains: Omittable[Annotated[list[Host], Field(min_length=1, max_length=limits.HOSTS)]] = None

    def function_names(self) -> list[str]:
        return ["web_search"]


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
    bind: Omittable[dict[FunctionName, SenderField]] = None

    @model_validator(mode="after")
    def _auth_needs_a_secret(self) -> Self:
        if self.auth not in (None, "bearer") and not self.secret:
            raise FieldError(
                "`auth` says how to send a secret, but none is named.", _USE_A_SECRET, field="auth"
            )
        return self

    def function_names(self) -> list[str]:
        return [self.name]

    def secret_names(self) -> list[str]:
        return [self.secret] if self.secret else []


class Vps(Entry):
    """The user's own server, over SSH."""

    type: Literal["vps"]
    name: Annotated[str, matching(r"[A-Za-z0-9_-]{1,52}", "Use 1 to 52 letters, digits, _ or -.")]
    host: BareHost
    port: Omittable[Annotated[int, Field(ge=1, le=65535)]] = None
    user: Annotated[str, matching(r"[A-Za-z0-9_][A-Za-z0-9_.@-]{0,63}", "Give a login name.")]
    host_key: HostKey
    secret: SecretName
    commands: Omittable[Annotated[list[Command], Field(min_length=1, max_length=100)]] = None

    def function_names(self) -> list[str]:
        verbs = ["run"] if self.commands else ["run", "read_file", "write_file"]
        return [f"{self.name}_{verb}" for verb in verbs]

    def secret_names(self) -> list[str]:
        return [self.secret]


ToolEntry = Annotated[WebSearch | Http, Field(discriminator="type")]
