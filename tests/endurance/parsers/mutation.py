"""Small changes to a valid input, made along its own structure so that most of it still parses."""

import copy
import io
import re
import zipfile

from lxml import etree

NUMBERS = ["0", "-1", "1", "2", "00", "31", "99", "255", "9999", "65536", "1048577", "2147483648", "9" * 20]
NUMBERS += ["9" * 5_000, "1e308", "1e999", "-0.0", "0.5", "1e-320", "NaN", "inf", "²", "٣", "１２", "", "1,5"]
CHARACTERS = [*"\0\t\n\r\x0b\x0c\x1b\x1c\x7f\x85\xa0\xad\u0301\u200b\u2028\u202e\ufeff\uffffßİıſﬁ😀中"]
MARKS = [
    *" \"'`\\/<>()[]{}|,;:.=&%#$*?@+-_!",
    "\r\n",
    "\n\n",
    "  ",
    "%00",
    "%zz",
    "&#0;",
    "&#xD800;",
    "--",
    "..",
]
VALUES = [
    None,
    True,
    False,
    0,
    -1,
    1.5,
    2**31,
    10**30,
    1e308,
    "",
    " ",
    "0",
    "a",
    [],
    {},
    [[]],
    [None],
    [{}],
    {"": {}},
]
_WORD = re.compile(r"\d+|[^\W\d]+|\s+|.", re.DOTALL)


def times(chance):
    return range(chance.choice([1, 1, 1, 2, 2, 3, 5, 10]))


def text(chance, original, words=()):
    """`words` are those of its grammar."""
    for _ in times(chance):
        parts = original.splitlines(True) if chance.random() < 0.25 else _WORD.findall(original)
        at, other = (chance.randrange(len(parts) or 1) for _ in range(2))
        new = chance.choice(chance.choice([CHARACTERS, MARKS, NUMBERS, words or MARKS, words or MARKS]))
        span = slice(at, at + chance.choice([1, 1, 2, 4]))
        match chance.randrange(12):
            case 0 | 1:
                del parts[span]
            case 2 | 3 | 4:
                parts.insert(at, new)
            case 5 | 6:
                parts[span] = [new]
            case 7:
                parts[at:at] = parts[other : other + 5]
            case 8:  # Patterns that backtrack, and recursion, show only on long runs.
                run = chance.choice([new, "".join(parts[span])])
                parts.insert(at, run * min(chance.choice([2, 3, 50, 3_000]), 50_000 // (len(run) + 1)))
            case 9 if chance.random() < 0.3:
                del parts[at:]
            case _:
                if numbers := [index for index, part in enumerate(parts) if part.isdecimal()]:
                    parts[chance.choice(numbers)] = chance.choice(NUMBERS)
        original = "".join(parts)
    return original


def binary(chance, original):
    """It keeps its length, so that the offsets in it still hold."""
    changed = bytearray(original)
    filled = [at for at in range(0, len(changed), 2) if changed[at]]
    for _ in times(chance):
        at = chance.choice(filled)
        changed[at] = chance.choice([0, 1, 0x7F, 0x80, 0xFF, changed[at] ^ 1 << chance.randrange(8)])
    return bytes(changed[: chance.randrange(len(changed))] if chance.random() < 0.05 else changed)


def encoded(chance, written):
    encoding = chance.choice([*["utf-8"] * 8, "utf-8-sig", "utf-16", "cp1252", "shift_jis"])
    return written.encode(encoding, errors="replace")


def document(chance, original, words=(), values=VALUES):
    """Of JSON's lists and objects."""
    root = [copy.deepcopy(original)]
    for _ in times(chance):
        places = list(_places(root[0]))
        if not places:
            break
        (parent, key), (other, other_key) = chance.choice(places), chance.choice(places)
        match chance.randrange(8):
            case 0:
                del parent[key]
            case 1:
                parent[key] = copy.deepcopy(other[other_key])
            case 2 if isinstance(parent, list):
                parent.insert(chance.randrange(len(parent) + 1), copy.deepcopy(parent[key]))
            case 2:
                name = chance.choice([text(chance, key), str(other_key), chance.choice(words or [key])])
                parent[name] = parent.pop(key)
            case 3 | 4 | 5 if isinstance(parent[key], str):
                is_replaced = words and chance.random() < 0.4
                parent[key] = chance.choice(words) if is_replaced else text(chance, parent[key], words)
            case _:
                parent[key] = copy.deepcopy(chance.choice(values))
    return root[0]


def _places(value):
    keys = list(value) if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else []
    for key in keys:
        yield value, key
        yield from _places(value[key])


def xml(chance, original):
    root = etree.fromstring(original)
    for _ in times(chance):
        nodes = list(root.iter(etree.Element))
        node, other = chance.choice(nodes), chance.choice(nodes)
        match chance.randrange(9):
            case 0 if node is not root:
                node.getparent().remove(node)
            case 1 if node is not root:
                other.insert(chance.randint(0, len(other)), copy.deepcopy(node))
            case 2:
                node.tag = other.tag
            case 3:
                node.attrib.update(other.attrib)
            case 4 | 5 if having := [each for each in nodes if each.text]:
                node = chance.choice(having)
                node.text = _fit_for_xml(chance.choice([text(chance, node.text), chance.choice(NUMBERS)]))
            case _ if having := [(each, name) for each in nodes for name in each.attrib]:
                node, name = chance.choice(having)
                value = node.attrib.pop(name)
                if new := chance.choice([text(chance, value), chance.choice(NUMBERS), None]):
                    node.set(name, _fit_for_xml(new))
    return etree.tostring(root, xml_declaration=True, encoding="UTF-8")


def _fit_for_xml(written):
    return re.sub("[\0-\x08\x0b\x0c\x0e-\x1f\uffff]", "", written)


def archive(chance, original, main):
    """An Office file, with one part changed: most often one whose name has `main`."""
    if chance.random() < 0.1:
        return binary(chance, original)
    with zipfile.ZipFile(io.BytesIO(original)) as opened:
        parts = {name: opened.read(name) for name in opened.namelist()}
    names = [name for name, part in parts.items() if part and name.endswith((".xml", ".rels"))]
    name = chance.choice(
        [each for each in names if re.search(main, each)] if chance.random() < 0.8 else names
    )
    if (how := chance.random()) < 0.03:
        del parts[name]
    else:
        parts[name] = text(chance, parts[name].decode()).encode() if how < 0.1 else xml(chance, parts[name])
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as written:
        for name, part in parts.items():
            written.writestr(zipfile.ZipInfo(name), part)
    return packed.getvalue()


def pieces(chance, whole):
    """As a stream might cut it."""
    cuts = sorted(chance.randint(0, len(whole)) for _ in range(chance.choice([1, 3, 20])))
    return [whole[start:end] for start, end in zip([0, *cuts], [*cuts, len(whole)], strict=True)]
