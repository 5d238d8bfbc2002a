"""Passages of a format that has no pages, each with the headings that it stands under."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import pairwise

from toolroll.formats.documents import refusals
from toolroll.formats.documents.cutting import pieces, tidy
from toolroll.formats.documents.passage import Passage
from toolroll.formats.documents.tables import Block, text_of

HEADING_CHARS = 200


@dataclass(frozen=True)
class Section:
    """A heading and the text up to the next. What comes before any heading has level 0."""

    blocks: list[Block]
    heading: str = ""
    level: int = 0


def passages(sections: Iterable[Section]) -> Iterator[Passage]:
    above: dict[int, str] = {}
    for section, following in pairwise([*sections, Section([])]):
        title, blocks = " ".join(tidy(section.heading).split()), section.blocks
        above = {level: each for level, each in above.items() if 0 < level < section.level}
        if len(title) > HEADING_CHARS:  # a paragraph that was styled as a heading
            blocks = [title, *blocks]
        elif title:
            above[section.level] = title
            if following.level <= section.level and not any(text_of(each).strip() for each in blocks):
                blocks = [title]  # No other passage would carry it.
        heading = _trail(list(above.values()))
        yield from (Passage(piece, heading=heading) for piece in pieces(blocks))


def check_length(chars: int) -> None:
    if chars > refusals.FILE_CHARS:
        raise refusals.too_long()


def _trail(titles: list[str]) -> str | None:
    trail = " > ".join(titles)
    return _trail(titles[1:]) if len(trail) > HEADING_CHARS else trail or None
