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

import webencodings

from toolroll.documents.content import as_text
from toolroll.documents.problems import Failure
from toolroll.mail import quotes

_HEADER_CHARS = 4_000
_BODY_BYTES = 2_000_000
_MOST_HEADERS = _MOST_PARTS = 1_000
_MOST_ATTACHMENTS = _MOST_REFERENCES = 20
_ID = re.compile(r"<([^<>\s]+)>")


@dataclass(frozen=True)
class Mail:
    sender: str | None
    sender_name: str
    single_sender: bool
    """Only then is a DKIM verdict about `sender`."""
    subject: str
    text: str
    attachments: list[tuple[str, bytes]]
    message_id: str | None
    references: list[str]
    headers: list[tuple[str, str]]
    """In order, unfolded, with lower-case names."""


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
    message = _parse(raw.removeprefix(b"\xef\xbb\xbf").lstrip())
    sender, name, single = _sender(message.get_all("from", []))
    subject = _words(message.get("subject", ""))
    ids = _ID.findall(f"{message.get('references', '')} {message.get('in-reply-to', '')}")
    parts = list(_parts(message))
    bodies = islice(filter(_is_body, parts), _MOST_ATTACHMENTS)
    files = islice((part for part in parts if not _is_body(part)), _MOST_ATTACHMENTS)
    return Mail(
        sender=sender,
        sender_name=name,
        single_sender=single,
        subject=subject,
        text=quotes.new_words("\n\n".join(map(_text, bodies)), subject, is_reply=bool(ids)),
        attachments=[(_filename(part) or "attachment", _content(part)) for part in files],
        message_id=next(iter(_ID.findall(message.get("message-id", ""))), None),
        references=list(dict.fromkeys(reversed(ids)))[:_MOST_REFERENCES][::-1],
        headers=[
            (key.lower(), message.policy.header_fetch_parse(key, value))
            for key, value in islice(message.raw_items(), _MOST_HEADERS)
        ],
    )


# The `email` package raises errors of many undocumented types on bad input, so the guards below are broad.
def _parse(raw: bytes) -> Message:
    parser = BytesParser(policy=_Lenient())
    if raw.count(b"\n--") <= _MOST_PARTS:
        with suppress(Exception):
            return parser.parsebytes(raw)
    with suppress(Exception):
        return parser.parsebytes(raw[:_BODY_BYTES])
    return parser.parsebytes(raw[:_BODY_BYTES], headersonly=True)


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
    return quotes.from_html(text) if part.get_content_type() == "text/html" else text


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
