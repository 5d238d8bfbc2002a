"""What every reader of an uploaded file does first: decode its text, or size up its archive."""

import io
import re
import zipfile

from toolroll.domain import limits
from toolroll.domain.problems import Failure

_BETWEEN_WORDS = re.compile(rb"[\n\t,;](?:[\0-@]*[\n\t,;])?")  # Letters begin after "@".


def as_text(content: bytes) -> str:
    import chardet  # A turn needs it only if a plugin reads a file.

    # chardet knows prose. Lines of plain ASCII, separators and cells of numbers would drown out the few words
    # that tell the code page. UTF-16 has zero bytes, and cannot be split into lines before it is decoded.
    lines = b"" if 0 in content else b"\n".join(line for line in content.splitlines() if not line.isascii())
    telling = _BETWEEN_WORDS.sub(b" ", b"\n%b\n" % lines).lstrip()
    encoding = chardet.detect(
        telling or content,
        encoding_era=chardet.EncodingEra.MODERN_WEB,
        max_bytes=len(content) + 1,
        prefer_superset=True,
    )["encoding"]
    if encoding is None:
        raise Failure("unreadable_file", "This file is not text. Save it as UTF-8 text and upload it again.")
    return content.decode(encoding, errors="replace")


def check_unpacked_size(content: bytes) -> None:
    """The declared sizes can be trusted by whoever reads with `zipfile`, which never yields more."""
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            size = sum(member.file_size for member in archive.infolist())
    except (zipfile.BadZipFile, NotImplementedError, ValueError) as error:
        raise Failure(
            "unreadable_file",
            "This file is damaged, or has a password. Save it again without a password and upload that copy.",
        ) from error
    if size > limits.UNPACKED_BYTES:
        raise Failure(
            "file_too_large",
            f"This file unpacks to {size:,} bytes, and the limit is {limits.UNPACKED_BYTES:,}. "
            "Split it into smaller files.",
        )
