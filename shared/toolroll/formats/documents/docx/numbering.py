"""The numbers that Word shows before paragraphs. A file holds only the rules, so they are counted here."""

import re
from collections import defaultdict
from xml.etree.ElementTree import Element

from toolroll.formats.documents import marks
from toolroll.formats.documents.docx.parts import Styles, W, switch, value
from toolroll.formats.documents.numerals import Style, numeral

_STYLES: dict[str | None, Style] = {
    "decimalZero": "01",
    "lowerLetter": "a",
    "upperLetter": "A",
    "lowerRoman": "i",
    "upperRoman": "I",
}
# A bullet that is a tick, a cross or a box says something. Any other is only a bullet.
_TELLING_BULLET = re.compile("[☐☑☒✓✔✗✘❌✅□]")
_LEVELS = 9


class Numbering:
    def __init__(self, part: Element, styles: Styles) -> None:
        self._styles = styles
        self._lists = {each.get(f"{W}numId"): each for each in part.findall(f"{W}num")}
        self._definitions = {each.get(f"{W}abstractNumId"): each for each in part.findall(f"{W}abstractNum")}
        # Lists with one definition share its counters: that is how a list goes on after a break.
        self._counters: dict[Element, dict[int, int]] = defaultdict(dict)
        self._restarted: set[tuple[str, int]] = set()

    def label(self, paragraph: Element) -> str:
        """Counts the paragraph, so call it once for each, in order."""
        style = self._styles.chain(value(paragraph, "pPr", "pStyle"))
        list_id = _inherited([paragraph, *style], "numId")
        if list_id is None or (definition := self._definition(list_id)) is None:
            return ""
        depth = _depth(paragraph, style, definition)
        if (level := self._level(list_id, definition, depth)) is None:
            return ""
        counters = self._count(list_id, definition, depth)
        pattern = value(level, "lvlText") or ""
        if value(level, "numFmt") == "bullet":
            fonts = level.find(f"{W}rPr/{W}rFonts")
            bullet = marks.in_symbol_font(pattern, "" if fonts is None else fonts.get(f"{W}ascii", ""))
            return bullet if _TELLING_BULLET.fullmatch(bullet) else "-"

        def number(found: re.Match[str]) -> str:
            shown = int(found[1]) - 1
            kind = value(self._level(list_id, definition, shown), "numFmt")
            numerals = "1" if switch(level, "isLgl") else _STYLES.get(kind, "1")
            return "" if kind == "none" else numeral(counters.get(shown, 1), numerals, doubled=True)

        return re.sub(r"%([1-9])", number, pattern[:200])

    def _count(self, list_id: str, definition: Element, depth: int) -> dict[int, int]:
        counters = self._counters[definition]
        for each in range(depth + 1):
            restart = value(self._override(list_id, each), "startOverride")
            if restart is not None and (list_id, each) not in self._restarted:
                self._restarted.add((list_id, each))
                counters[each] = int(restart)
            elif each not in counters:
                counters[each] = int(restart or value(self._level(list_id, definition, each), "start") or 0)
            elif each == depth:
                counters[each] += 1
        for deeper in [each for each in counters if each > depth]:
            after = value(self._level(list_id, definition, deeper), "lvlRestart")
            if after is None or depth < int(after):
                del counters[deeper]
        return counters

    def _definition(self, list_id: str | None) -> Element | None:
        definition = self._definitions.get(value(self._lists.get(list_id), "abstractNumId"))
        if linked := value(definition, "numStyleLink"):
            list_id = _inherited(self._styles.chain(linked), "numId")
            return self._definitions.get(value(self._lists.get(list_id), "abstractNumId"))
        return definition

    def _override(self, list_id: str, depth: int) -> Element | None:
        return self._lists[list_id].find(f"{W}lvlOverride[@{W}ilvl='{depth}']")

    def _level(self, list_id: str, definition: Element, depth: int) -> Element | None:
        override = self._override(list_id, depth)
        level = None if override is None else override.find(f"{W}lvl")
        return definition.find(f"{W}lvl[@{W}ilvl='{depth}']") if level is None else level


def _inherited(sources: list[Element], name: str) -> str | None:
    return next(filter(None, (value(source, "pPr", "numPr", name) for source in sources)), None)


def _depth(paragraph: Element, style: list[Element], definition: Element) -> int:
    by_style = {value(level, "pStyle"): level.get(f"{W}ilvl") for level in definition.findall(f"{W}lvl")}
    stated = [_inherited([paragraph], "ilvl")]
    for each in style:
        stated += [by_style.get(each.get(f"{W}styleId")), _inherited([each], "ilvl")]
    return min(int(next(filter(None, stated), 0)), _LEVELS - 1)
