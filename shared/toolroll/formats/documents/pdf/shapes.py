"""What is drawn on a page besides text: rules, check boxes, and pictures that cannot be read."""

import ctypes
import math
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any

import pypdfium2
from pypdfium2 import raw

from toolroll.formats.documents import marks
from toolroll.formats.documents.pdf.words import Box, Upright, Word, laid_over

# All in points.
_RULE_WIDTH = 3.2
_SMALLEST_BOX, _LARGEST_BOX = 6, 20
_ICON = 30
# More than this on one page is a map or a plan, and one path with more is no rule or box.
_MOST_PATHS = 10_000
_MOST_POINTS = 2_000
_MOST_SMALL_SHAPES = 1_000
_MOST_NESTING = 15

_Point = tuple[float, float]


@dataclass
class Shapes:
    # A rule is a box with no height, or no width.
    horizontal: list[Box] = field(default_factory=list)
    vertical: list[Box] = field(default_factory=list)
    # Check boxes, ticks and icons, which belong in a line or a cell.
    signs: list[Word] = field(default_factory=list)
    has_picture: bool = False
    has_paths: bool = False
    has_drawing: bool = False
    points_read: int = 0


@dataclass(frozen=True)
class _Small:
    box: Box
    # It has a corner that is not square, as a tick or a cross has.
    is_slanted: bool
    is_outline: bool
    is_hollow: bool


def read_shapes(page: pypdfium2.PdfPage, upright: Upright, *, with_paths: bool) -> Shapes:
    shapes, paths = Shapes(), 0
    small: list[_Small] = []
    on_page = (raw.FPDFPage_GetObject(page.raw, index) for index in range(raw.FPDFPage_CountObjects(page)))
    for kind, drawn, matrix in _objects(on_page, pypdfium2.PdfMatrix()):
        if kind == raw.FPDF_PAGEOBJ_IMAGE:
            box = upright.box(*matrix.on_rect(0, 0, 1, 1))
            if max(box.width, box.height) > _ICON:
                shapes.has_picture = True
            elif min(box.width, box.height) >= _SMALLEST_BOX:
                shapes.signs.append(laid_over(marks.unread("picture"), box))
            continue
        shapes.has_paths, paths = True, paths + 1
        if paths > _MOST_PATHS or raw.FPDFPath_CountSegments(drawn) > _MOST_POINTS:
            shapes.has_drawing = True
        elif with_paths:
            _add_path(shapes, small, drawn, list(_outlines(drawn, matrix, upright)))
    if len(small) + len(shapes.signs) > _MOST_SMALL_SHAPES:
        shapes.has_drawing, shapes.signs = True, []
    else:
        shapes.signs += _boxes_and_ticks(small)
    return shapes


def _objects(
    objects: Iterator[Any], around: pypdfium2.PdfMatrix, depth: int = 0
) -> Iterator[tuple[int, Any, pypdfium2.PdfMatrix]]:
    """Paths and images with their matrices. pypdfium2's own walk builds an object for each run of text."""
    own = raw.FS_MATRIX()
    for drawn in objects:
        kind = raw.FPDFPageObj_GetType(drawn)
        if kind == raw.FPDF_PAGEOBJ_TEXT or not raw.FPDFPageObj_GetMatrix(drawn, own):
            continue
        matrix = pypdfium2.PdfMatrix.from_raw(own).multiply(around)
        if kind != raw.FPDF_PAGEOBJ_FORM:
            yield kind, drawn, matrix
        elif depth < _MOST_NESTING:
            inside = [raw.FPDFFormObj_GetObject(drawn, n) for n in range(raw.FPDFFormObj_CountObjects(drawn))]
            yield from _objects(iter(inside), matrix, depth + 1)


def _outlines(
    path: Any, matrix: pypdfium2.PdfMatrix, upright: Upright
) -> Iterator[list[tuple[_Point, bool]]]:
    """Each unbroken stretch of a path: its points, and whether a straight line leads to them."""
    points: list[tuple[_Point, bool]] = []
    x, y = ctypes.c_float(), ctypes.c_float()
    for index in range(raw.FPDFPath_CountSegments(path)):
        segment = raw.FPDFPath_GetPathSegment(path, index)
        kind = raw.FPDFPathSegment_GetType(segment)
        if kind == raw.FPDF_SEGMENT_MOVETO and points:
            yield points
            points = []
        raw.FPDFPathSegment_GetPoint(segment, x, y)
        points.append((upright.point(*matrix.on_point(x.value, y.value)), kind == raw.FPDF_SEGMENT_LINETO))
    if points:
        yield points


def _add_path(
    shapes: Shapes, small: list[_Small], path: Any, outlines: list[list[tuple[_Point, bool]]]
) -> None:
    filled, stroked = ctypes.c_int(), ctypes.c_int()
    raw.FPDFPath_GetDrawMode(path, filled, stroked)
    for outline in outlines:
        shapes.points_read += len(outline)
        points = [point for point, _ in outline]
        box = _around(points)
        if min(box.width, box.height) <= _RULE_WIDTH:
            _add_rule(shapes, box)
            continue
        sides = [_around([start, end]) for (start, _), (end, straight) in pairwise(outline) if straight]
        is_slanted = any(min(side.width, side.height) > 1 for side in sides)
        if max(box.width, box.height) <= _LARGEST_BOX:
            is_outline = len(points) > 3 and not is_slanted and all(_is_on_edge(each, box) for each in points)
            is_hollow = bool(stroked.value) and (not filled.value or _is_pale(path))
            small.append(_Small(box, is_slanted, is_outline, is_hollow))
        elif is_slanted:
            shapes.has_drawing = True
        if stroked.value and not is_slanted:
            for side in sides:
                _add_rule(shapes, side)


def _around(points: list[_Point]) -> Box:
    xs, ys = zip(*points, strict=True)
    return Box(min(xs), min(ys), max(xs), max(ys))


def _add_rule(shapes: Shapes, box: Box) -> None:
    x, y = (box.left + box.right) / 2, (box.top + box.bottom) / 2
    if box.width > max(box.height * 2, 2):
        shapes.horizontal.append(Box(box.left, y, box.right, y))
    elif box.height > max(box.width * 2, 2):
        shapes.vertical.append(Box(x, box.top, x, box.bottom))


def _is_on_edge(point: _Point, box: Box) -> bool:
    """Of a square or a circle: either has no point well inside the circle."""
    return math.dist(point, _centre(box)) > min(box.width, box.height) * 0.4


def _is_pale(path: Any) -> bool:
    red, green, blue, alpha = (ctypes.c_uint() for _ in range(4))
    raw.FPDFPageObj_GetFillColor(path, red, green, blue, alpha)
    return min(red.value, green.value, blue.value) > 220


def _boxes_and_ticks(small: list[_Small]) -> Iterator[Word]:
    """A form that was printed, or flattened, has only the look of its check boxes left."""
    taken: list[Box] = []
    for shape in sorted(small, key=lambda each: (not each.is_outline, -each.box.width)):
        box = shape.box
        if box.width < _SMALLEST_BOX or any(each.holds(*_centre(box)) for each in taken):
            continue
        if shape.is_outline and abs(box.width - box.height) < 1.5:
            within = [each for each in small if box.holds(*_centre(each.box))]
            ticked = any(
                each.is_slanted or (each.box.width < box.width * 0.8 and not each.is_hollow)
                for each in within
            )
            if ticked or any(each.is_hollow for each in within):
                taken.append(box)
                yield laid_over(marks.box(ticked), box)
        elif shape.is_slanted:
            taken.append(box)
            yield laid_over(marks.unread("drawing"), box)


def _centre(box: Box) -> _Point:
    return (box.left + box.right) / 2, (box.top + box.bottom) / 2
