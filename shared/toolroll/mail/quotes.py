"""A mail's text without its quoted history. In doubt the text stays, since lost words cost more."""

import re

from mailparser_reply.parser import EmailMessage
from selectolax.lexbor import LexborHTMLParser, LexborNode

_MOST_CHARS = 100_000
_MOST_TAGS = 20_000
# The library's patterns take cubic time, so they see a few short lines, in a few places.
_LINE_CHARS = 200
_MOST_CHECKS = 100
# Only its search for headings is used: its own splitting loses replies below a quote or a "Thanks,".
_HEADING = EmailMessage(
    "", languages=["en", "es", "de", "fr", "it", "nl", "da", "sv", "ja", "zh"]
).HEADER_REGEX
_DATED = re.compile(r"\d:\d\d|\b(19|20)\d\d\b|\d[/.]\d\d?[/.]\d")
_FIELD = re.compile(r"[* ]*[^\W\d]{1,12} ?:")
_RULE = re.compile(r"[-_]{5,}|-{2,}[^-]{1,40}-{2,}|")
_FORWARD = re.compile(r"(fwd?|wg|tr|rv|enc) ?:", re.IGNORECASE)
_FORWARDED = re.compile(
    "forwarded message|mensaje reenviado|weitergeleitete|message transféré", re.IGNORECASE
)
_POINTS_DOWN = re.compile(r"\b(below|inline|in red|abajo|unten|ci-dessous)\b", re.IGNORECASE)
_BLOCK = re.compile("p|div|br|hr|li|tr|pre|table|blockquote|h[1-6]")


def new_words(text: str, subject: str, *, is_reply: bool) -> str:
    lines = [line.rstrip() for line in text[:_MOST_CHARS].replace("\xa0", " ").splitlines()]
    whole = "\n".join(lines).strip()
    if _FORWARD.match(subject):
        return whole
    kept: list[str] = []
    at, checks, quoting = 0, 0, False
    while at < len(lines):
        line, heading = lines[at], 0
        if not (quoting and line.startswith(">")):
            ahead = [one.lstrip("> ")[: _LINE_CHARS + 1] for one in lines[at : at + 6]]
            if _FORWARDED.search(ahead[0]) and ahead[0].endswith(("-", ":")):
                return "\n".join(kept + lines[at:]).strip()
            dated = _DATED.search(ahead[0]) and any(one.endswith((":", "：")) for one in ahead[:3])
            fields = (
                len(ahead) > 2 and _FIELD.match(ahead[0]) and sum(map(bool, map(_FIELD.match, ahead))) > 2
            )
            if (dated or fields) and (checks := checks + 1) <= _MOST_CHECKS:
                heading = int(_is_header_block(ahead)) if fields else 0
                heading = heading or _attribution(ahead, lines[at : at + 6])
            if not heading:
                kept.append(line)
        at += heading or 1
        if not heading:
            continue
        quoting = True
        if line.startswith(">") or next(filter(None, lines[at:]), "").startswith(">"):
            continue
        # Nothing marks where this history ends, so answers written into it can only be kept with it.
        while kept and _RULE.fullmatch(kept[-1].strip()):
            kept.pop()
        if _POINTS_DOWN.search("\n".join(kept)):
            return whole
        break
    while is_reply and kept and kept[-1][:1] in ("", ">"):
        kept.pop()
    return re.sub(r"\n{3,}", "\n\n", "\n".join(kept)).strip() or whole


def _is_header_block(lines: list[str]) -> bool:
    """Outlook's From, Sent, To and Subject, and not a customer's "From: Berlin", "To: Paris"."""
    block = "\n".join(line[:_LINE_CHARS] for line in lines).partition("\n\n")[0]
    mailed = "@" in block or re.search(r"(?im)^\W*(sent|gesendet|enviado|envoyé)\b", block)
    # The library does not know the Spanish "Enviado el:".
    return bool(mailed and _DATED.search(block) and _HEADING.match(block.replace("Enviado el:", "Enviado:")))


def _attribution(bare: list[str], lines: list[str]) -> int:
    """How many lines "On a date, somebody wrote:" takes here, as Gmail wraps it. Zero if it is not here."""
    for count in (1, 2, 3):
        joined = " ".join(bare[:count])
        if (
            not all(bare[:count])
            or len(joined) > _LINE_CHARS
            or (count > 1 and _DATED.search(bare[count - 1]))
        ):
            break
        if joined.endswith((":", "：")):
            quoted = next(filter(None, lines[count:]), "").startswith(">")
            # The library's Spanish pattern matches only a quoted line with two spaces.
            known = _HEADING.fullmatch("> " + joined.replace(" escribió:", "  escribió:"))
            sure = quoted or "@" in joined or re.search(r"\d:\d\d", joined)
            # In any other language, a date and an address above a quote are enough.
            return count if (known and sure) or (quoted and re.search(r"@[\w.-]+ ?>", joined)) else 0
        if count == len(bare):
            break
    return 0


def from_html(markup: str) -> str:
    """Blockquotes become "> " lines, so that one rule serves both kinds of mail."""
    tree = LexborHTMLParser("<".join(markup.split("<", _MOST_TAGS)[:_MOST_TAGS]))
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
