"""A raw mail as who sent it, what is new in it, and which thread it continues."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from email import errors, policy
from email.headerregistry import Address
from email.message import Message
from email.parser import BytesParser
from itertools import islice
from typing import NamedTuple

import webencodings

from toolroll.domain import limits
from toolroll.domain.problems import Failure
from toolroll.formats.content import as_text
from toolroll.formats.mail import markup, quotes
from toolroll.formats.mail.quotes import Quote

_HEADER_CHARS = 4_000
_BODY_BYTES = 2_000_000
_MOST_HEADERS = _MOST_PARTS = 1_000
_MOST_REFERENCES = 20
_FIELDS = ("From", "Date", "Subject")
_ID = re.compile(r"<([^<>\s]+)>")
Headers = list[tuple[str, str]]  # in order, unfolded, with lower-case names


class Mailbox(NamedTuple):
    address: str
    name: str = ""


@dataclass(frozen=True)
class Mail:
    sender: str | None
    sender_name: str
    single_sender: bool
    """Only then is a DKIM verdict about `sender`."""
    subject: str
    text: str
    quotes: list[Quote]
    attachments: list[tuple[str, bytes]]
    left_out: list[str]
    """A sentence for each thing that was past a limit."""
    message_id: str | None
    references: list[str]
    headers: Headers
    enclosed: list[tuple[str, Headers]]
    """The type and the fields of each attached mail and delivery report."""

    def mailboxes(self, header: str) -> list[Mailbox]:
        """One that cannot be read is there, with no address."""
        return [
            each for name, value in self.headers if name == header and value for each in _mailboxes(value)
        ]


class _Lenient(policy.Compat32):
    """Headers as bounded text. The modern policy raises on some, in the middle of parsing."""

    def header_fetch_parse(self, name: str, value: str) -> str:
        # A long thread's newest ids come last.
        value = value[-_HEADER_CHARS:] if name.lower() == "references" else value[:_HEADER_CHARS]
        if not value.isascii():
            value = _decode(value.encode(errors="surrogateescape"))
        return _clean(re.sub("[\r\n]", "", value)).strip()


def read(raw: bytes) -> Mail:
    """Never raises: a damaged mail is still somebody's question."""
    message, whole = _parse(raw.removeprefix(b"\xef\xbb\xbf").lstrip())
    sender, name, single = _sender(message.get_all("from", []))
    ids = _ID.findall(f"{message.get('references', '')} {message.get('in-reply-to', '')}")
    parts = list(_parts(message))
    body, left_out = _body(parts)
    words, quoted = quotes.split(body, is_reply=bool(ids))
    files = [part for part in parts if not _is_body(part)]
    files, past_the_limit = files[: limits.MAIL_ATTACHMENTS], files[limits.MAIL_ATTACHMENTS :]
    for attached in (each for part in files for each in _attached_mail(part)):
        text, cut = _body(list(_parts(attached)))
        heading = [f"{field}: {_words(attached[field])}" for field in _FIELDS if field in attached]
        quoted.append(Quote(["", "[An attached mail]", *heading, ""], [*text.splitlines(), *cut]))
    if past_the_limit:
        names = ", ".join(_filename(part) or "one with no name" for part in past_the_limit[:100])
        left_out.append(
            f"[Attachments past the first {len(files)} were not kept: {len(past_the_limit)} ({names}).]"
        )
    if not whole:
        left_out.append("[This mail is damaged or has too many parts, and only its beginning was read.]")
    return Mail(
        sender=sender,
        sender_name=name,
        single_sender=single,
        subject=_words(subject := message.get("subject", "")) + " [cut]" * (len(subject) >= _HEADER_CHARS),
        text=words,
        quotes=quoted,
        attachments=[(_filename(part) or "attachment", _content(part)) for part in files],
        left_out=left_out,
        message_id=next(iter(_ID.findall(message.get("message-id", ""))), None),
        references=list(dict.fromkeys(reversed(ids)))[:_MOST_REFERENCES][::-1],
        headers=_headers(message),
        enclosed=[(part.get_content_type(), fields) for part in parts[:10] if (fields := _enclosed(part))],
    )


def ids_in(headers: Headers) -> list[str]:
    named = (value for name, value in headers if name in ("message-id", "references"))
    return _ID.findall(" ".join(named))


def _body(parts: list[Message]) -> tuple[str, list[str]]:
    text, whole = "", True
    for part in filter(_is_body, parts):
        if len(text) > limits.MAIL_CHARS:
            break
        content = _content(part)
        is_html = part.get_content_type() == "text/html"
        whole &= len(content) <= _BODY_BYTES and not (is_html and content.count(b"<") > markup.MOST_TAGS)
        text += "\n\n" * bool(text) + _text(part)
    if whole and len(text) <= limits.MAIL_CHARS:
        return text, []
    text = text[: limits.MAIL_CHARS]
    return text, [f"[This mail is too long, and was cut after {len(text):,} characters.]"]


def _headers(message: Message) -> Headers:
    return [
        (key.lower(), message.policy.header_fetch_parse(key, value))
        for key, value in islice(message.raw_items(), _MOST_HEADERS)
    ]


def _inner(part: Message) -> list[Message]:
    payload = part.get_payload() if part.get_content_maintype() == "message" else None
    return [each for each in payload if isinstance(each, Message)] if isinstance(payload, list) else []


def _attached_mail(part: Message) -> list[Message]:
    return _inner(part) if part.get_content_type() == "message/rfc822" else []


def _enclosed(part: Message) -> Headers:
    if part.get_content_type() == "text/rfc822-headers":
        return _headers(_parse(_content(part))[0])
    return [field for block in _inner(part)[:100] for field in _headers(block)]


# The `email` package raises errors of many undocumented types on bad input, so the guards below are broad.
def _parse(raw: bytes) -> tuple[Message, bool]:
    """The mail, and whether that is all of it."""
    parser = BytesParser(policy=_Lenient())
    if raw.count(b"\n--") <= _MOST_PARTS:
        with suppress(Exception):
            return parser.parsebytes(raw), True
    with suppress(Exception):
        return parser.parsebytes(raw[:_BODY_BYTES]), len(raw) <= _BODY_BYTES
    return parser.parsebytes(raw[:_BODY_BYTES], headersonly=True), len(raw) <= _BODY_BYTES


def _mailboxes(value: str) -> list[Mailbox]:
    with suppress(Exception):
        found = policy.default.header_factory("to", value).addresses
        if len(found) > 1 and (whole := [each for each in found if each.username and each.domain]):
            return [Mailbox(_clean(each.addr_spec).lower(), _words(each.display_name)) for each in whole]
    address, name, _ = _sender([value])
    return [Mailbox(address or "", name)]


def _sender(values: list[str]) -> tuple[str | None, str, bool]:
    with suppress(Exception):
        header = policy.default.header_factory("from", values[0])
        first = header.addresses[0]
        if first.username and first.domain:
            # Another parser may find another address in an invalid header, or in one that was cut short.
            doubtful = any(isinstance(defect, errors.InvalidHeaderDefect) for defect in header.defects)
            whole = len(values[0].encode()) < _HEADER_CHARS // 4
            single = len(values) == len(header.addresses) == 1 and whole and not doubtful
            if doubtful and " " in first.username:  # A name and an address, with no angle brackets.
                name, _, mailbox = first.username.rpartition(" ")
                first = Address(name, mailbox, first.domain)
            return _clean(first.addr_spec).lower(), " ".join(_clean(first.display_name).split()), single
    return None, "", False


def _parts(message: Message) -> Iterator[Message]:
    stack = [message]
    while stack:
        part = stack.pop()
        children = part.get_payload() if part.is_multipart() else None
        if part.get_content_maintype() != "multipart" or not isinstance(children, list):
            yield part
            continue
        inner = [child for child in children if isinstance(child, Message)]
        if part.get_content_subtype() == "alternative":
            plain = [one for one in inner if one.get_content_type() == "text/plain" and _content(one).strip()]
            rich = [one for one in inner if one.is_multipart()]  # Apple puts attachments in this branch.
            html = [one for one in inner if one.get_content_type() == "text/html"]
            # Some senders' plain text says only "Please view this as HTML".
            if plain and html and 2 * len(_text(plain[0]).split()) < len(_text(html[0]).split()):
                plain = []
            inner = (rich or plain or html or inner)[:1]
        stack += reversed(inner)


def _is_body(part: Message) -> bool:
    kind = part.get_content_type()
    # A multipart gets here only if its boundary is broken.
    readable = kind in ("text/plain", "text/html") or kind.startswith("multipart/")
    return readable and part.get_content_disposition() != "attachment" and not _filename(part)


def _content(part: Message) -> bytes:
    with suppress(Exception):
        if part.is_multipart() and isinstance(attached := part.get_payload(0), Message):
            return attached.as_bytes(policy=policy.compat32.clone(max_line_length=None))
        if isinstance(content := part.get_payload(decode=True), bytes):
            return content
    return b""


def _filename(part: Message) -> str:
    with suppress(Exception):
        name = _words(part.get_filename("")).replace("\\", "/").rpartition("/")[2][-255:]
        return name or ("message.eml" if part.get_content_type() == "message/rfc822" else "")
    return ""


def _text(part: Message) -> str:
    charset = ""
    with suppress(Exception):
        charset = part.get_content_charset("")
    text = _clean(_decode(_content(part)[:_BODY_BYTES], charset))
    return markup.as_text(text) if part.get_content_type() == "text/html" else text


def _decode(content: bytes, charset: str = "") -> str:
    # us-ascii is the default of MIME, so it says no more than a missing label does.
    encoding = None if charset == "us-ascii" else webencodings.lookup(charset)
    if encoding and encoding.name != "replacement":
        return webencodings.decode(content, encoding)[0]
    try:
        return as_text(content)
    except Failure:
        return content.decode(errors="replace")


def _words(value: str) -> str:
    with suppress(Exception):
        value = str(policy.default.header_factory("subject", value))
    return " ".join(_clean(value).split())


def _clean(text: str) -> str:
    return text.encode(errors="replace").decode().replace("\0", "")
