"""Bring what is drawn over the words, or among them, into the words."""

from bisect import bisect_left, bisect_right
from collections import defaultdict

from toolroll.formats.documents import marks
from toolroll.formats.documents.pdf.annotations import Annotations
from toolroll.formats.documents.pdf.phrases import Phrase
from toolroll.formats.documents.pdf.shapes import Shapes
from toolroll.formats.documents.pdf.words import Box, Word

_TICKS = set("xX×✓✔✕✖✗✘●•■◼★")
_BOXES = (marks.TICKED, marks.UNTICKED)
# How far above a field its label may stand, in points.
_LABEL_ABOVE = 30
_FRACTION_WIDTH = 250


class _ByHeight:
    def __init__(self, words: list[Word]) -> None:
        self._words = sorted(words, key=lambda word: word.base)
        self._bases = [word.base for word in self._words]

    def between(self, top: float, bottom: float) -> list[Word]:
        return self._words[bisect_left(self._bases, top) : bisect_right(self._bases, bottom)]

    def inside(self, box: Box) -> list[Word]:
        return [word for word in self.between(box.top, box.bottom + 20) if box.holds(*word.middle)]


def overlaid(words: list[Word], shapes: Shapes, annotations: Annotations) -> list[Word]:
    if not (shapes.horizontal or shapes.signs) and annotations == Annotations():
        return words
    words = _with_fractions(words, shapes.horizontal)
    near = _ByHeight(words)
    for rule in shapes.horizontal:
        _strike(near, rule)
    for box in annotations.struck:
        for word in near.inside(box):
            word.struck = True
    added = [*annotations.values, *((word, "") for word in _links(near, annotations.links))]
    for sign in shapes.signs:
        if not any(box.holds(*sign.middle) for box in annotations.fields) and _stands_alone(near, sign):
            added.append((sign, ""))
    return _inserted(words, near, added)


def _with_fractions(words: list[Word], rules: list[Box]) -> list[Word]:
    """A fraction is drawn in one go, centred on a short rule that is level with the rest of its line."""
    near, order = _ByHeight(words), {word: number for number, word in enumerate(words)}
    replaced: dict[Word, list[Word]] = {}
    for rule in rules:
        if rule.width > _FRACTION_WIDTH:
            continue
        around = near.between(rule.top - 14, rule.top + 16)
        parts = [each for each in around if each.left > rule.left - 1 and each.right < rule.right + 1]
        parts.sort(key=order.__getitem__)
        above, below = ([each for each in parts if (each.base < rule.top) == side] for side in (True, False))
        if not above or not below or parts != words[order[above[0]] : order[below[-1]] + 1]:
            continue
        if any(abs(half[0].left + half[-1].right - rule.left - rule.right) > 4 for half in (above, below)):
            continue
        if rule.width > max(half[-1].right - half[0].left for half in (above, below)) + above[0].size / 2:
            continue
        beside = [
            each for each in around if each not in parts and 0.1 < (each.base - rule.top) / each.size < 0.5
        ]
        if level := next((each for each in beside if abs(order[each] - order[parts[0]]) <= len(parts)), None):
            text = marks.fraction(Phrase(above).text, Phrase(below).text)
            replaced |= {each: [] for each in parts}
            replaced[parts[0]] = [Word(text, rule.left, rule.right, level.base, level.size)]
    return [each for word in words for each in replaced.get(word, [word])]


def _strike(near: _ByHeight, rule: Box) -> None:
    """A line through words ends where they do. A table's rule or a chart's grid runs on."""
    crossed = [
        word
        for word in near.between(rule.top, rule.top + 30)
        if (word.left, word.right) != (rule.left, rule.right) or "/" not in word.text  # a fraction's own bar
        if 0.15 < (word.base - rule.top) / word.size < 0.55
        if min(word.right, rule.right) - max(word.left, rule.left) > (word.right - word.left) / 2
    ]
    if crossed:
        covered = max(word.right for word in crossed) - min(word.left for word in crossed)
        if rule.width < covered + 2 * crossed[0].size:
            for word in crossed:
                word.struck = True


def _links(near: _ByHeight, links: list[tuple[Box, str]]) -> list[Word]:
    """Put each address after its label, and return those that have none."""
    labels: list[tuple[Box, str, list[Word]]] = []
    for box, target in links:
        label = sorted(near.inside(box), key=lambda word: (round(word.base), word.left))
        # A link that wraps is one annotation for each line.
        if labels and labels[-1][1] == target and abs(box.top - labels[-1][0].top) < 2 * box.height:
            label = labels.pop()[2] + label
        labels.append((box, target, label))
    alone = []
    for box, target, label in labels:
        line = label or [word for word in near.between(box.top, box.bottom) if word.left < box.right]
        address = marks.address(target, "".join(word.text for word in line))
        if label:
            label[-1].link = address
        elif address:
            alone.append(Word(address.strip(), box.left, box.right, box.bottom, 10, added=True))
    return alone


def _stands_alone(near: _ByHeight, sign: Word) -> bool:
    """A square with a cross typed in it is a ticked box, and one with any other text is a frame."""
    x, y = sign.middle
    inside = [
        word
        for word in near.between(y - sign.size, y + 2 * sign.size)
        if word.left <= x + sign.size / 4 <= word.right and abs(word.middle[1] - y) < sign.size / 2
    ]
    for word in inside:
        if sign.text in _BOXES and word.text in _TICKS:
            word.text = marks.TICKED
    return not inside


def _inserted(words: list[Word], near: _ByHeight, added: list[tuple[Word, str]]) -> list[Word]:
    """Each goes after the word on its left, or before the one on its right, or after the one above it."""
    before: dict[Word | None, list[Word]] = defaultdict(list)
    after: dict[Word | None, list[Word]] = defaultdict(list)
    for new, name in sorted(added, key=lambda each: (round(each[0].base / 5), each[0].left)):
        line = near.between(new.base - new.size * 0.8, new.base + new.size * 0.8)
        left = max((each for each in line if each.left < new.left), key=lambda each: each.left, default=None)
        right = min(
            (each for each in line if each.left >= new.left), key=lambda each: each.left, default=None
        )
        labels_box = right is not None and new.text in _BOXES and right.left - new.right < 2 * right.size
        if right and (labels_box or not left):
            new.base, right.after = right.base, "space"
            before[right].append(new)
        elif left:
            new.base = left.base
            after[left].append(new)
        else:
            above = _above(near, new)
            if name and not (above and new.base - above.base < _LABEL_ABOVE):
                new.text = f"{new.text} {name}" if new.text in _BOXES else f"{name}: {new.text}"
            after[_end_of_phrase(words, above)].append(new)
    return [
        *after.get(None, ()),
        *(each for word in words for each in (*before.get(word, ()), word, *after.get(word, ()))),
    ]


def _above(near: _ByHeight, new: Word) -> Word | None:
    return min(
        near.between(float("-inf"), new.base)[-200:],
        key=lambda word: (new.base - word.base) * 3 + abs(word.left - new.left),
        default=None,
    )


def _end_of_phrase(words: list[Word], word: Word | None) -> Word | None:
    if word is None:
        return None
    for index in range(words.index(word) + 1, len(words)):
        following = words[index]
        if abs(following.base - word.base) > word.size / 2 or following.left - word.right > word.size:
            break
        word = following
    return word
