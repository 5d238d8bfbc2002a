"""The XML parts of a Word document, and the few ways in which they are read and added to."""

import io
import posixpath
from functools import cache
from xml.etree import ElementTree
from xml.etree.ElementTree import Element
from zipfile import ZipFile

W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
M = "{http://schemas.openxmlformats.org/officeDocument/2006/math}"
R = "{http://schemas.openxmlformats.org/officeDocument/2006/relationships}"

# "Strict Open XML" differs, for what is read here, only in these names.
_STRICT = {
    b"http://purl.oclc.org/ooxml/wordprocessingml/main": W,
    b"http://purl.oclc.org/ooxml/officeDocument/math": M,
    b"http://purl.oclc.org/ooxml/officeDocument/relationships": R,
}


class Package:
    def __init__(self, archive: ZipFile) -> None:
        self._archive = archive
        self.part = cache(self._parse)
        self.main = next(iter(self.related("", "officeDocument")), "word/document.xml")

    def _parse(self, name: str) -> Element:
        xml = self._archive.read(name)
        for strict, usual in _STRICT.items():
            xml = xml.replace(strict, usual.strip("{}").encode())
        return ElementTree.fromstring(xml)

    def relationships(self, name: str) -> Element:
        path = _relationships_of(name)
        return self.part(path) if path in self._archive.NameToInfo else Element("Relationships")

    def path(self, source: str, relationship: Element) -> str:
        target = posixpath.join(posixpath.dirname(source), relationship.get("Target", ""))
        return posixpath.normpath(target).lstrip("/")

    def related(self, source: str, kind: str) -> list[str]:
        """The parts of one kind. Like mammoth, fall back on the usual name where none is declared."""
        declared = [each for each in self.relationships(source) if each.get("Type", "").endswith(f"/{kind}")]
        paths = [self.path(source, each) for each in declared] or [f"word/{kind}.xml"]
        return [path for path in paths if path in self._archive.NameToInfo]

    def only(self, kind: str) -> Element:
        return next(map(self.part, self.related(self.main, kind)), Element(kind))

    def packed(self, names: list[str]) -> io.BytesIO:
        """A document of just these parts, as they now are."""
        packed = io.BytesIO()
        with ZipFile(packed, "w") as archive:
            for name in {*names, *map(_relationships_of, ["", *names])} & self._archive.NameToInfo.keys():
                archive.writestr(name, ElementTree.tostring(self.part(name), encoding="utf-8"))
        return packed


def _relationships_of(name: str) -> str:
    folder, base = posixpath.split(name)
    return posixpath.join(folder, "_rels", f"{base}.rels")


def value(element: Element | None, *path: str) -> str | None:
    """The `w:val` of a descendant."""
    found = None if element is None else element.find("/".join(W + name for name in path))
    return None if found is None else found.get(f"{W}val")


def switch(element: Element | None, name: str) -> bool | None:
    """A property that is on by being there, unless it says otherwise. None if it is not there."""
    found = None if element is None else element.find(W + name)
    return None if found is None else found.get(f"{W}val") not in ("0", "false", "off")


def text(words: str) -> Element:
    element = Element(f"{W}t")
    element.text = words
    return element


def holding(name: str, *children: Element) -> Element:
    element = Element(W + name)
    element.extend(children)
    return element


def run(words: str) -> Element:
    return holding("r", text(words))


class Styles:
    def __init__(self, part: Element) -> None:
        self._styles = {style.get(f"{W}styleId"): style for style in part.findall(f"{W}style")}
        self.chain = cache(self._chain)

    def _chain(self, name: str | None) -> list[Element]:
        """A style, then those that it is based on."""
        chain: list[Element] = []
        while name and (style := self._styles.get(name)) is not None and style not in chain:
            chain.append(style)
            name = value(style, "basedOn")
        return chain
