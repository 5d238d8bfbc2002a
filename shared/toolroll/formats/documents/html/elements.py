"""The text for elements that show something other than their children: controls, pictures and numbers."""

import re
from collections.abc import Iterator
from typing import cast

from selectolax.lexbor import LexborHTMLParser, LexborNode, SelectolaxError

from toolroll.formats.documents import marks
from toolroll.formats.documents.numerals import Style, numeral

_EMBEDDED = ("iframe", "object", "embed", "video", "audio", "canvas")
_CSS_NUMERALS: dict[str, Style] = {
    "decimal-leading-zero": "01",
    "lower-alpha": "a",
    "lower-latin": "a",
    "upper-alpha": "A",
    "upper-latin": "A",
    "lower-roman": "i",
    "upper-roman": "I",
}
_STRIKES = re.compile(r"text-decoration(-line)?\s*:[^;]*line-through", re.IGNORECASE)
# Each rule is a search of the whole page.
_MOST_RULES = 200


def whole_number(node: LexborNode, attribute: str, default: int) -> int:
    found = re.match(r"\s*(-?\d{1,9})", node.attributes.get(attribute) or "")
    return int(found[1]) if found else default


def stand_in(node: LexborNode) -> str | None:
    """None for any other element."""
    if node.tag == "input":
        return _input(node.attributes)
    if node.tag == "select":
        return _select(node)
    if node.tag == "img":
        alt = node.attributes.get("alt", node.attributes.get("title"))
        is_decoration = "alt" in node.attributes and not alt
        return "" if is_decoration else marks.unread("picture", alt)
    if node.tag == "svg":
        labels = [each.text() for each in node.css("title, text")]
        label = node.attributes.get("aria-label") or " ".join(labels)
        return "" if node.attributes.get("aria-hidden") == "true" else marks.unread("picture", label)
    if node.tag in _EMBEDDED:
        source = node.attributes.get("src") or node.attributes.get("data") or ""
        return marks.unread("embedded object", node.attributes.get("title")) + marks.address(source, "")
    return None


def _input(attributes: dict[str, str | None]) -> str:
    kind = (attributes.get("type") or "").lower()
    if kind in ("checkbox", "radio"):
        return marks.box("checked" in attributes)
    return "" if kind in ("hidden", "password", "file") else attributes.get("value") or ""


def _select(node: LexborNode) -> str:
    """Every option is kept, since the list is often what a page offers."""
    options = [(" ".join(each.text().split()), "selected" in each.attributes) for each in node.css("option")]
    if any(selected for _, selected in options):
        return " ".join(f"{marks.box(selected)} {label}" for label, selected in options if label)
    return " / ".join(label for label, _ in options if label)


def item_labels(node: LexborNode) -> Iterator[tuple[int, str]]:
    """What a browser puts before each item of a list, by the item's `mem_id`."""
    items = [child for child in node.iter() if child.tag == "li"]
    if node.tag != "ol":
        yield from ((item.mem_id, "- ") for item in items)
        return
    step = -1 if "reversed" in node.attributes else 1
    number = whole_number(node, "start", len(items) if step < 0 else 1)
    for item in items:
        number = whole_number(item, "value", number)
        yield item.mem_id, f"{numeral(number, _numerals(item) or _numerals(node) or '1')}. "
        number += step


def _numerals(node: LexborNode) -> Style | None:
    css, kind = node.attributes.get("style") or "", node.attributes.get("type")
    by_type = cast(Style, kind) if kind in ("1", "a", "A", "i", "I") else None
    return next((style for name, style in _CSS_NUMERALS.items() if name in css), by_type)


def struck_out(page: LexborHTMLParser) -> set[int]:
    """The `mem_id` of each element with a line through it, by its tag, its style or the page's own CSS."""
    nodes = page.css("s, strike, del")
    nodes += [each for each in page.css("[style]") if _STRIKES.search(each.attributes["style"] or "")]
    sheets = re.sub(r"/\*[^*]*\*/", "", "".join(sheet.text() for sheet in page.css("style")))
    rules = [rule.split("{")[-2:] for rule in sheets.split("}") if "{" in rule and _STRIKES.search(rule)]
    for selector, _ in rules[:_MOST_RULES]:
        try:
            nodes += page.css(selector.rpartition(";")[2].strip())
        except SelectolaxError:  # A browser skips a rule that it cannot parse, too.
            continue
    return {node.mem_id for node in nodes}
