"""What lies over a page: the values of form fields, typed notes, stamps, links and strike-outs."""

import ctypes
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from typing import Any

import pypdfium2
from pypdfium2 import raw

from toolroll.formats.documents import marks, refusals
from toolroll.formats.documents.pdf.words import Box, Upright, Word, laid_over
from toolroll.formats.documents.tables import one_line

_UNSEEN = raw.FPDF_ANNOT_FLAG_HIDDEN | raw.FPDF_ANNOT_FLAG_NOVIEW
_PASSWORD_FIELD = 1 << 13
_MOST_ANNOTATIONS = 2_000


@dataclass
class Annotations:
    # Each with its field's name, for when the page has no label beside it.
    values: list[tuple[Word, str]] = field(default_factory=list)
    fields: list[Box] = field(default_factory=list)
    links: list[tuple[Box, str]] = field(default_factory=list)
    struck: list[Box] = field(default_factory=list)
    has_comments: bool = False


@contextmanager
def form_of(document: pypdfium2.PdfDocument) -> Iterator[object]:
    """Also where `init_forms` sees none: merging PDFs often loses the list of fields, but not the fields."""
    settings = raw.FPDF_FORMFILLINFO(version=2)
    form = raw.FPDFDOC_InitFormFillEnvironment(document, settings)
    try:
        yield form
    finally:
        raw.FPDFDOC_ExitFormFillEnvironment(form)


def read_annotations(page: pypdfium2.PdfPage, form: object, upright: Upright) -> Annotations:
    found, count = Annotations(), raw.FPDFPage_GetAnnotCount(page)
    if count > _MOST_ANNOTATIONS:
        raise refusals.too_long(f"has {count:,} fields, links or notes on one page")
    with ExitStack() as opened:
        raw.FORM_OnAfterLoadPage(page, form)
        opened.callback(raw.FORM_OnBeforeClosePage, page, form)
        for annotation in filter(None, (raw.FPDFPage_GetAnnot(page, index) for index in range(count))):
            opened.callback(raw.FPDFPage_CloseAnnot, annotation)
            if not raw.FPDFAnnot_GetFlags(annotation) & _UNSEEN:
                _add(found, page.pdf, form, annotation, upright)
    return found


def _add(
    found: Annotations, document: pypdfium2.PdfDocument, form: object, annotation: Any, upright: Upright
) -> None:
    rect = raw.FS_RECTF()
    raw.FPDFAnnot_GetRect(annotation, rect)
    box = upright.box(rect.left, rect.bottom, rect.right, rect.top)
    text, name, contents = "", "", _entry(annotation, b"Contents")
    match raw.FPDFAnnot_GetSubtype(annotation):
        case raw.FPDF_ANNOT_WIDGET:
            text, name = _field(form, annotation)
            found.fields.append(box)
        case raw.FPDF_ANNOT_FREETEXT:
            text = contents
        case raw.FPDF_ANNOT_STAMP:
            text = marks.unread("stamp", contents or _entry(annotation, b"Name"))
        case raw.FPDF_ANNOT_INK:
            text = marks.unread("drawing")
        case raw.FPDF_ANNOT_FILEATTACHMENT:
            text = marks.unread("embedded object", contents)
        case raw.FPDF_ANNOT_LINK:
            if target := _target(document, annotation):
                found.links.append((box, target))
        case raw.FPDF_ANNOT_STRIKEOUT:
            found.struck += _marked_lines(annotation, upright) or [box]
        case _:
            found.has_comments |= bool(contents)
    if text := one_line(text.splitlines()):
        found.values.append((laid_over(text, box), name))


def _field(form: Any, widget: Any) -> tuple[str, str]:
    kind = raw.FPDFAnnot_GetFormFieldType(form, widget)
    if kind < 0:  # It has no name, and so belongs to no form.
        state = _entry(widget, b"AS")
        return marks.box(state != "Off") if state else _entry(widget, b"V"), ""
    name = _string(raw.FPDFAnnot_GetFormFieldAlternateName, form, widget)
    name = name or _string(raw.FPDFAnnot_GetFormFieldName, form, widget)
    value = _string(raw.FPDFAnnot_GetFormFieldValue, form, widget)
    match kind:
        case raw.FPDF_FORMFIELD_CHECKBOX | raw.FPDF_FORMFIELD_RADIOBUTTON:
            choice = _string(raw.FPDFAnnot_GetFormFieldExportValue, form, widget)
            is_radio = kind == raw.FPDF_FORMFIELD_RADIOBUTTON
            # Some programs fill in the value and not the look, and some the look and not the value.
            ticked = raw.FPDFAnnot_IsChecked(form, widget) or _entry(widget, b"AS") not in ("", "Off")
            ticked = ticked or (not is_radio and _entry(widget, b"V") == choice != "Off")
            return marks.box(bool(ticked)), f"{name} {choice}" if is_radio else name
        case raw.FPDF_FORMFIELD_COMBOBOX | raw.FPDF_FORMFIELD_LISTBOX:
            labels = [
                _string(raw.FPDFAnnot_GetOptionLabel, form, widget, option)
                for option in range(raw.FPDFAnnot_GetOptionCount(form, widget))
                if raw.FPDFAnnot_IsOptionSelected(form, widget, option)
            ]
            return ", ".join(labels) or value, name
        case raw.FPDF_FORMFIELD_TEXTFIELD:
            return "" if raw.FPDFAnnot_GetFormFieldFlags(form, widget) & _PASSWORD_FIELD else value, name
        case raw.FPDF_FORMFIELD_SIGNATURE if raw.FPDFAnnot_HasKey(widget, b"V"):
            return marks.unread("stamp", "signature"), name
    return "", name


def _target(document: pypdfium2.PdfDocument, annotation: Any) -> str:
    action = raw.FPDFLink_GetAction(raw.FPDFAnnot_GetLink(annotation))
    if not action or raw.FPDFAction_GetType(action) != raw.PDFACTION_URI:
        return ""
    buffer = ctypes.create_string_buffer(raw.FPDFAction_GetURIPath(document, action, None, 0))
    raw.FPDFAction_GetURIPath(document, action, buffer, len(buffer))
    return buffer.value.decode(errors="replace")


def _marked_lines(annotation: Any, upright: Upright) -> list[Box]:
    boxes, quad = [], raw.FS_QUADPOINTSF()
    for index in range(min(raw.FPDFAnnot_CountAttachmentPoints(annotation), _MOST_ANNOTATIONS)):
        raw.FPDFAnnot_GetAttachmentPoints(annotation, index, quad)
        xs, ys = (quad.x1, quad.x2, quad.x3, quad.x4), (quad.y1, quad.y2, quad.y3, quad.y4)
        boxes.append(upright.box(min(xs), min(ys), max(xs), max(ys)))
    return boxes


def _entry(annotation: Any, key: bytes) -> str:
    return _string(raw.FPDFAnnot_GetStringValue, annotation, key)


def _string(getter: Callable[..., int], *arguments: object) -> str:
    """PDFium is asked twice: for the length, and then for UTF-16 with a zero at its end."""
    buffer = (raw.FPDF_WCHAR * (getter(*arguments, None, 0) // 2))()
    getter(*arguments, buffer, ctypes.sizeof(buffer))
    return bytes(buffer)[:-2].decode("utf-16-le", errors="replace")
