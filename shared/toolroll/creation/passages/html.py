"""What a visitor reads on an HTML page, by heading, with each table row on one line."""

import re
from collections.abc import Iterator

from selectolax.lexbor import LexborHTMLParser, LexborNode

from toolroll.creation.passages import refusals
from toolroll.creation.passages.outline import Section, check_length

# The whole tree is held in memory, at about 300 bytes a tag.
_MOST_TAGS = 1_000_000
_UNREAD = re.compile("script|style|template|noscript|svg|iframe|noframes")
_PARAGRAPH = re.compile("title|p|pre|blockquote|table|ul|ol|dl|section|article|header|footer|hr|h[1-6]")
_LINE = re.compile(
    "div|li|dt|dd|tr|caption|figcaption|summary|details|address|aside|main|nav|form|legend|option|button"
)


def read(markup: str) -> Iterator[Section]:
    if markup.count("<") > _MOST_TAGS:
        raise refusals.too_intricate()
    heading, level, chars = "", 0, 0
    text: list[str] = []
    for part in _walk(LexborHTMLParser(markup).root, headings=True):
        if isinstance(part, str):
            text.append(part)
            chars += len(part.strip())
        else:
            yield Section("".join(text), heading, level)
            heading, level, text = part.heading, part.level, []
            chars += len(heading)
        check_length(chars)
    yield Section("".join(text), heading, level)


def _walk(root: LexborNode | None, *, headings: bool = False) -> Iterator[str | Section]:
    # A stack, because unclosed tags nest deeper than Python recurses.
    stack: list[LexborNode | str] = [root] if root else []
    while stack:
        node = stack.pop()
        if isinstance(node, str):
            yield node
        elif node.is_text_node:
            yield re.sub(r"\s+", " ", node.text_content or "")
        elif not node.is_element_node or _UNREAD.fullmatch(tag := node.tag or ""):
            continue
        elif tag == "br":
            yield "\n"
        elif headings and re.fullmatch("h[1-6]", tag):
            yield Section("", _line(node), int(tag[1]))
        elif headings and tag == "tr" and _holds_data(node):
            yield " | ".join(_line(cell) for cell in node.iter() if cell.tag in ("td", "th")) + "\n"
        else:
            gap = "\n\n" if _PARAGRAPH.fullmatch(tag) else "\n" if _LINE.fullmatch(tag) else ""
            yield gap
            stack.append(" " if tag in ("td", "th") else gap)
            stack += reversed(list(node.iter(include_text=True)))


def _holds_data(row: LexborNode) -> bool:
    """Older pages, and e-mails, use a table to lay out everything."""
    return row.css_first("table, h1, h2, h3, h4, h5, h6") is None


def _line(node: LexborNode) -> str:
    return " ".join("".join(part for part in _walk(node) if isinstance(part, str)).split())
