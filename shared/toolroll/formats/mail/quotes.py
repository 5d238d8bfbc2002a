"""Telling a mail's new words from what it quotes or forwards.

The split is a guess, so it loses nothing: both halves are kept. Only a quote that the chat is known to
hold, word for word, is ever removed.
"""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from mailparser_reply.parser import EmailMessage

# The library's patterns take cubic time, so they see a few short lines, in a few places.
_LINE_CHARS = 200
_MOST_CHECKS = 100
# Only its search for headings is used: its own splitting loses replies below a quote or a "Thanks,".
_HEADING = EmailMessage(
    "", languages=["en", "es", "de", "fr", "it", "nl", "da", "sv", "ja", "zh"]
).HEADER_REGEX
_DATED = re.compile(r"\d:\d\d|\b(19|20)\d\d\b|\d[/.]\d\d?[/.]\d")
_FIELD = re.compile(r"[* ]*[^\W\d]{1,12}( el)? ?:")
_MAIL_FIELD = re.compile(
    r"[* ]*(from|sent|date|to|cc|subject|reply-to|von|gesendet|datum|an|betreff|de|enviado( el)?|fecha|para"
    r"|asunto|envoyé|à|objet|da|inviato|a|oggetto|van|verzonden|aan|onderwerp) ?:",
    re.IGNORECASE,
)
_RULE = re.compile(r"[-_]{5,}|-{5,}[^-]{1,40}-{5,}|")
_FORWARDED = re.compile(
    r"-* ?(begin )?(forwarded message|(inicio del )?mensaje reenviado"
    r"|(anfang der )?weitergeleitete\w? nachricht|message transféré) ?(-+|:)",
    re.IGNORECASE,
)


@dataclass
class Quote:
    """One earlier mail: the lines that introduce it, and its own."""

    heading: list[str] = field(default_factory=list)
    body: list[str] = field(default_factory=list)


def split(text: str, *, is_reply: bool) -> tuple[str, list[Quote]]:
    """The new words, and the quotes. Answers between quoted lines are in both, to show what each answers."""
    lines = [line.rstrip() for line in text.replace("\xa0", " ").splitlines()]
    words: list[str] = []
    quotes: list[Quote] = []
    between: list[str] = []  # new words since the last marked line
    at, checks, to_the_end = 0, 0, False
    while at < len(lines):
        line, ahead = lines[at], [one.lstrip("> ")[: _LINE_CHARS + 1] for one in lines[at : at + 6]]
        heading = int(bool(_FORWARDED.fullmatch(ahead[0])))
        if not heading and _may_be_a_heading(ahead) and (checks := checks + 1) <= _MOST_CHECKS:
            heading = _header_block(ahead) or _attribution(ahead, lines[at : at + 6])
        if heading:
            before, rules = quotes[-1].body if to_the_end else words, list[str]()
            while before and _RULE.fullmatch(before[-1].strip()):
                rules.insert(0, before.pop())
            if not quotes or any(quotes[-1].body):
                quotes.append(Quote())
            quotes[-1].heading += [*rules, *lines[at : at + heading]]
            following = next(filter(None, lines[at + heading : at + heading + 10]), "")
            to_the_end |= not (line.startswith(">") or following.startswith(">"))  # Nothing marks its end.
            between = []
        elif to_the_end or (quotes and line.startswith(">")):
            quotes[-1].body += [*between, line]
            between = []
        else:
            words.append(line)
            between += [line] if quotes else []
        at += heading or 1
    if is_reply and not quotes:
        start = max((n + 1 for n, line in enumerate(words) if line[:1] not in ("", ">")), default=0)
        words, quotes = words[:start], [Quote(body=words[start:])]
    return _joined(words), [quote for quote in quotes if any(quote.heading) or any(quote.body)]


def beyond(quotes: Sequence[Quote], held: Iterable[str]) -> str:
    """The quotes as text, without those that are wholly one of the `held` texts, or a quote within one."""
    known = set()
    for text in held if quotes else ():
        words, inner = split(text, is_reply=False)
        known |= {_letters(text.splitlines()), _letters(words.splitlines())}
        known |= {_letters(quote.body) for quote in inner}
    kept = [quote for quote in quotes if _letters(quote.body) not in known - {""}]
    return _joined(line for quote in kept for line in [*quote.heading, *quote.body])


def _letters(lines: list[str]) -> str:
    """Clients wrap and mark quoted lines in their own ways."""
    return "".join("".join(line.lstrip("> ").split()) for line in lines)


def _joined(lines: Iterable[str]) -> str:
    return re.sub(r"\n{3,}", "\n\n", "\n".join(lines)).strip()


def _may_be_a_heading(ahead: list[str]) -> bool:
    if _DATED.search(ahead[0]) and any(one.endswith((":", "：")) for one in ahead[:3]):
        return True
    return bool(_FIELD.match(ahead[0])) and sum(map(bool, map(_FIELD.match, ahead))) > 2


def _header_block(lines: list[str]) -> int:
    """The length of Outlook's From, Sent, To and Subject. A customer's "From: Berlin" has none."""
    block = "\n".join(line[:_LINE_CHARS] for line in lines).partition("\n\n")[0]
    mailed = "@" in block or re.search(r"(?im)^\W*(sent|gesendet|enviado|envoyé)\b", block)
    # The library does not know the Spanish "Enviado el:".
    known = mailed and _DATED.search(block) and _HEADING.match(block.replace("Enviado el:", "Enviado:"))
    if not known or not _FIELD.match(lines[0]):
        return 0
    return next((n for n, line in enumerate(lines) if n and not _MAIL_FIELD.match(line)), len(lines))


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
