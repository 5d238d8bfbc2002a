"""A Word equation on one line, as it would be typed into a calculator."""

from xml.etree.ElementTree import Element

from toolroll.formats.documents import marks
from toolroll.formats.documents.docx.parts import M, W
from toolroll.formats.documents.marks import grouped


def linear(element: Element) -> str:
    kind = element.tag.removeprefix(M)

    def part(name: str) -> str:
        return "".join(each(name)).strip()

    def each(name: str) -> list[str]:
        return [linear(child) for child in element.findall(M + name)]

    def setting(name: str, default: str) -> str:
        found = element.find(f"{M}{kind}Pr/{M}{name}")
        return default if found is None else found.get(f"{M}val", default)

    def scripts(below: str = "sub", above: str = "sup") -> str:
        signed = (("_", part(below)), ("^", part(above)))
        return "".join(sign + grouped(term) for sign, term in signed if term)

    match kind:
        case _ if kind in ("t", f"{W}t"):
            return element.text or ""
        case _ if kind in (f"{W}del", f"{W}moveFrom") or element.find(f"{W}del/{M}t") is not None:
            return ""
        case "f" if setting("type", "bar") == "noBar":
            return f"{part('num')} over {part('den')}"
        case "f":
            return marks.fraction(part("num"), part("den"))
        case "rad":
            return marks.root(part("e"), part("deg"))
        case "sSup" | "sSub" | "sSubSup":
            return grouped(part("e")) + scripts()
        case "sPre":
            return f"{scripts()} {part('e')}"
        case "limLow":
            return f"{part('e')}{scripts(below='lim')} "
        case "limUpp":
            return f"{part('e')}{scripts(above='lim')} "
        case "nary":
            return f"{setting('chr', '∫')}{scripts()} {grouped(part('e'))}"
        case "d":
            return setting("begChr", "(") + setting("sepChr", "|").join(each("e")) + setting("endChr", ")")
        case "func":
            argument = grouped(part("e"))
            return part("fName") + (argument if argument.startswith("(") else f"({argument})")
        case "acc":
            return grouped(part("e")) + setting("chr", "\u0302")
        case "bar":
            return f"{grouped(part('e'))}\u0305"
        case "m":
            return f"[{'; '.join(each('mr'))}]"
        case "mr":
            return ", ".join(each("e"))
        case "eqArr":
            return "; ".join(each("e"))
        case "oMathPara":
            return "; ".join(each("oMath"))
    return _in_sequence(element)


def _in_sequence(element: Element) -> str:
    text, after_script = "", False
    for child in element:
        if term := linear(child):
            is_script = child.tag in (f"{M}sSup", f"{M}sSub", f"{M}sSubSup")
            # Or x² y would read as x^2y, and 2 3² as 23^2.
            apart = term[0].isalnum() if after_script else is_script and (text[-1:] + term[0]).isdigit()
            text += f" {term}" if apart and text else term
            after_script = is_script
    return text
