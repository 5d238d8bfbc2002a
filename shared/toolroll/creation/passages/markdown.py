"""Markdown by heading. The text stays as written, since a model reads its tables and links well."""

import re
from collections.abc import Iterator
from itertools import pairwise

from markdown_it import MarkdownIt

from toolroll.creation.passages.outline import Section, check_length

# The rule that closes front matter would underline it as a heading.
_FRONT_MATTER = re.compile(r"\A---[ \t]*\n(.*?\n)---[ \t]*$", re.DOTALL | re.MULTILINE)


def read(source: str) -> Iterator[Section]:
    check_length(len(source))
    lines = _FRONT_MATTER.sub(r"\1", "\n".join(source.splitlines())).split("\n")
    heading, level, start = "", 0, 0
    for token, inline in pairwise(MarkdownIt().disable("inline").parse("\n".join(lines))):
        if token.type == "heading_open" and token.map:
            yield Section("\n".join(lines[start : token.map[0]]), heading, level)
            heading, level, start = inline.content, int(token.tag[1]), token.map[1]
    yield Section("\n".join(lines[start:]), heading, level)
