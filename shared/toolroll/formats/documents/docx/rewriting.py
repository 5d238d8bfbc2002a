"""Write out, as ordinary runs of text, what Word shows and mammoth would drop."""

from collections.abc import Iterator
from xml.etree.ElementTree import Element

from toolroll.formats.documents import marks
from toolroll.formats.documents.docx import equations
from toolroll.formats.documents.docx.numbering import Numbering
from toolroll.formats.documents.docx.parts import M, Package, Styles, W, holding, run, switch, text, value

_ALTERNATIVES = "{http://schemas.openxmlformats.org/markup-compatibility/2006}AlternateContent"
# mammoth skips an element that it does not know, with all that is in it.
_WRAPPERS = {W + name for name in ("fldSimple", "dir", "bdo", "ruby", "rubyBase")}
_LEFT_OUT = {W + name for name in ("del", "moveFrom", "rt", "commentReference")}
_GRAPHICS = {W + name for name in ("drawing", "pict", "object")}
# Word allows no more.
_MOST_COLUMNS = 63


class Rewriter:
    def __init__(self, package: Package) -> None:
        self._styles = Styles(package.only("styles"))
        self._numbering = Numbering(package.only("numbering"), self._styles)
        self.found_hidden_text = False

    def rewrite(self, parent: Element, style: str | None = None) -> None:
        """In place and in reading order. `style` is that of the paragraph around `parent`."""
        parent[:] = [new for child in parent for new in self._replaced(child, style)]

    def _replaced(self, element: Element, style: str | None) -> list[Element]:
        tag = element.tag
        if tag in (f"{W}pPr", f"{W}rPr", f"{W}trPr", f"{W}sdtPr"):
            return [element]
        if tag in _LEFT_OUT or (tag == f"{W}tr" and element.find(f"{W}trPr/{W}del") is not None):
            return []
        if tag == f"{W}p":
            return self._paragraph(element)
        if tag == f"{W}r":
            return self._run(element, style)
        if tag in (f"{M}oMath", f"{M}oMathPara"):
            return [run(equations.linear(element))]
        if tag in _GRAPHICS:
            return self._graphic(element)
        if tag == f"{W}altChunk":
            return [holding("p", run(marks.unread("embedded object")))]
        if tag == f"{W}sym":
            sign = chr(int(element.get(f"{W}char", "20"), 16))
            return [text(marks.in_symbol_font(sign, element.get(f"{W}font", "")))]
        if tag == f"{W}ptab":
            return [text(" ")]
        if tag == f"{W}cr":
            return [holding("br")]
        if tag == f"{W}fldChar" and (choices := element.find(f"{W}ffData/{W}ddList")) is not None:
            return [element, text(_chosen(choices))]
        if tag == f"{W}sdt" and _is_unfilled(element):
            for number, words in enumerate(element.iter(f"{W}t")):
                words.text = "" if number else "[not filled in]"
        if tag == _ALTERNATIVES:
            # The same thing twice, for newer and for older programs.
            element = next(iter(element), element)
        self.rewrite(element, style)
        if tag == f"{W}tbl":
            _square(element)
        return list(element) if tag in _WRAPPERS or tag == _ALTERNATIVES else [element]

    def _paragraph(self, paragraph: Element) -> list[Element]:
        # One whose end was deleted runs on into the next, and a hidden one is not counted either.
        ending = paragraph.find(f"{W}pPr/{W}rPr")
        is_gone = any(switch(ending, name) for name in ("del", "moveFrom", "vanish"))
        is_section_break = paragraph.find(f"{W}pPr/{W}sectPr") is not None and len(paragraph) == 1
        label = "" if is_gone or is_section_break else self._numbering.label(paragraph)
        self.rewrite(paragraph, value(paragraph, "pPr", "pStyle"))
        if label and paragraph.find(f".//{W}r") is not None:
            paragraph.insert(0, run(f"{label} "))
        return [paragraph]

    def _run(self, element: Element, paragraph_style: str | None) -> list[Element]:
        styles = [*self._styles.chain(value(element, "rPr", "rStyle")), *self._styles.chain(paragraph_style)]
        formats = [found for each in (element, *styles) if (found := each.find(f"{W}rPr")) is not None]

        def is_on(name: str) -> bool:
            return next((on for each in formats if (on := switch(each, name)) is not None), False)

        if is_on("vanish") and element.find(f"{W}fldChar") is None:
            self.found_hidden_text |= element.find(f"{W}t") is not None
            return []
        fonts = (each.get(f"{W}ascii") for found in formats for each in found.findall(f"{W}rFonts"))
        if font := next(filter(None, fonts), None):
            for words in element.findall(f"{W}t"):
                words.text = marks.in_symbol_font(words.text or "", font)
        kept = holding("rPr")
        if is_on("strike") or is_on("dstrike"):
            kept.append(holding("strike"))
        position = next(filter(None, (value(each, "vertAlign") for each in formats)), None)
        # mammoth raises a footnote's mark by itself.
        if position and not any(child.tag.endswith("noteReference") for child in element):
            kept.append(Element(f"{W}vertAlign", {f"{W}val": position}))
        self.rewrite(element, paragraph_style)
        element[:] = [kept, *(child for child in element if child.tag != f"{W}rPr")]
        return [element]

    def _graphic(self, graphic: Element) -> list[Element]:
        """mammoth reads what is in a `pict` after the paragraph that it is anchored in."""
        boxes = list(_text_boxes(graphic))
        for box in boxes:
            self.rewrite(box)
        mark = _mark(graphic, has_text=bool(boxes))
        return [text(f" {mark} " if mark else ""), holding("pict", *boxes)]


def _text_boxes(element: Element) -> Iterator[Element]:
    for child in element:
        yield from [child] if child.tag == f"{W}txbxContent" else _text_boxes(child)


def _mark(graphic: Element, *, has_text: bool) -> str:
    def attributes(path: str, name: str) -> str:
        return " ".join(filter(None, (each.get(name) for each in graphic.iterfind(f".//{{*}}{path}"))))

    if word_art := attributes("textpath", "string"):
        return word_art
    description = attributes("docPr", "descr") or attributes("docPr", "title") or attributes("shape", "alt")
    kinds = attributes("graphicData", "uri").lower()
    if graphic.tag == f"{W}object":
        return marks.unread("embedded object", description)
    if "chart" in kinds or "diagram" in kinds:
        return marks.unread("chart" if "chart" in kinds else "diagram", description)
    if any(graphic.find(f".//{{*}}{name}") is not None for name in ("pic", "imagedata")):
        return marks.unread("picture", description)
    return "" if has_text else marks.unread("drawing", description)


def _chosen(dropdown: Element) -> str:
    entries = [entry.get(f"{W}val", "") for entry in dropdown.findall(f"{W}listEntry")]
    chosen = int(value(dropdown, "result") or value(dropdown, "default") or 0)
    return entries[chosen] if 0 <= chosen < len(entries) else ""


def _is_unfilled(control: Element) -> bool:
    """Its text is then a prompt, such as "Choose an item", and no answer."""
    settings = control.find(f"{W}sdtPr")
    return bool(switch(settings, "showingPlcHdr")) and control.find(f"{W}sdtPr/{{*}}checkbox") is None


def _square(table: Element) -> None:
    """mammoth merges cells only in a table of nothing but rows and cells, each row from the first column."""
    table[:] = list(_unwrapped(table, "tr"))
    for row in table:
        skipped = min(int(value(row, "trPr", "gridBefore") or 0), _MOST_COLUMNS)
        cells = [holding("tc") for _ in range(skipped)]
        for cell in _unwrapped(row, "tc"):
            merge = cell.find(f"{W}tcPr/{W}hMerge")
            if cells and merge is not None and merge.get(f"{W}val") != "restart":
                _widen(cells[-1])
            else:
                cells.append(cell)
        row[:] = [*row.findall(f"{W}trPr"), *cells]


def _unwrapped(parent: Element, name: str) -> Iterator[Element]:
    for child in parent:
        yield from [child] if child.tag == W + name else _unwrapped(child, name)


def _widen(cell: Element) -> None:
    width = int(value(cell, "tcPr", "gridSpan") or 1) + 1
    if cell.find(f"{W}tcPr") is None:
        cell.insert(0, holding("tcPr"))
    cell.findall(f"{W}tcPr")[0].insert(0, Element(f"{W}gridSpan", {f"{W}val": str(width)}))
