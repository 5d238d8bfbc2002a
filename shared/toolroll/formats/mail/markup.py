"""An HTML mail as text."""

import re

from selectolax.lexbor import LexborHTMLParser, LexborNode

MOST_TAGS = 20_000
_BLOCK = re.compile("p|div|br|hr|li|tr|pre|table|blockquote|h[1-6]")


def as_text(markup: str) -> str:
    """Blockquotes become "> " lines, so that one rule serves both kinds of mail."""
    tree = LexborHTMLParser("<".join(markup.split("<", MOST_TAGS + 1)[: MOST_TAGS + 1]))
    tree.strip_tags(["script", "style", "title"])
    out = ["\n"]
    # A stack, because unclosed tags nest deeper than Python recurses.
    stack: list[tuple[LexborNode | str, str, bool]] = [(tree.body or "", "", False)]
    while stack:
        node, mark, verbatim = stack.pop()
        if isinstance(node, str):
            out += [node] if node and out[-1] != "\n" else []
        elif node.is_text_node:
            text = node.text_content or ""
            text = text.replace("\n", "\n" + mark) if verbatim else re.sub(r"\s+", " ", text)
            if not out[-1].endswith("\n"):
                out.append(text)
            elif text.strip():
                out.append(mark + (text if verbatim else text.lstrip()))
        elif node.tag == "br":
            out.append("\n")
        elif node.is_element_node:
            gap = "\n" if _BLOCK.fullmatch(node.tag or "") else " " if node.tag in ("td", "th") else ""
            link = (node.attributes.get("href") or "") if node.tag == "a" else ""
            hidden = link.startswith("http") and link.rstrip("/") != node.text().strip().rstrip("/")
            inside = ("> " if node.tag == "blockquote" else mark, verbatim or node.tag == "pre")
            stack.append((f" <{link}>" if hidden else gap, mark, verbatim))
            stack += [(child, *inside) for child in reversed(list(node.iter(include_text=True)))]
            stack.append((gap, mark, verbatim))
    return "".join(out)
