"""Markdown by heading. The text stays as written, since a model reads its tables and links well."""

import re
from collections.abc import Iterator
from itertools import pairwise

from markdown_it import MarkdownIt

from toolroll.formats.documents.outline import Section, check_length
from toolroll.formats.documents.tables import Block, Table

# The rule that closes front matter would underline it as a heading.
_FRONT_MATTER = re.compile(r"\A---[ \t]*\n(.*?\n)---[ \t]*$", re.DOTALL | re.MULTILINE)


def read(source: str) -> Iterator[Section]:
    check_length(len(source))
    lines = _FRONT_MATTER.sub(r"\1", "\n".join(source.splitlines())).split("\n")
    heading, level, start = "", 0, 0
    blocks: list[Block] = []
    for token, inline in pairwise(MarkdownIt().enable("table").disable("inline").parse("\n".join(lines))):
        if token.type not in ("heading_open", "table_open") or not token.map:
            continue
        first, end = token.map
        blocks.append("\n".join(lines[start:first]))
        start = end
        if token.type == "table_open":
            blocks.append(Table(lines[first : first + 2], lines[first + 2 : end]))
        else:
            yield Section(blocks, heading, level)
            heading, level, blocks = inline.content, int(token.tag[1]), []
    yield Section([*blocks, "\n".join(lines[start:])], heading, level)
