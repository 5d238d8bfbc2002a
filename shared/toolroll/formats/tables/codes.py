"""Tells digits that name something, such as an id or a barcode, from numbers."""

import re
from collections.abc import Mapping, Sequence

from toolroll.domain.problems import Failure
from toolroll.formats.tables import header_words
from toolroll.formats.tables.grid import Cell, Quantity, as_typed, quoted
from toolroll.formats.tables.numbers import EXACT_DIGITS, Number

_HEADER = re.compile(
    r"(?:^|[\W_])(?:sku|ean|upc|gtin|isbn|(?:bar|post|zip)?code|c[oó]digo|zip|plz|version|ref"
    r"|(?:tele)?phone|tel|tel[eé]fono?|mobile|fax)(?:[\W_]+(?:number|no|nr))?\W*$",
    re.IGNORECASE,
)
_LETTERED = re.compile(r"[A-Z]+[-_]?[0-9][\w-]*|[0-9]+[A-Z][\w-]*")
_ZERO_OR_DIALLING_CODE = re.compile(r"0[0-9]+(?: [0-9]+)*|\+[0-9 ]{8,}")
_DOTTED = re.compile(r"[0-9]{9,}\.[0-9]{6,}")
_SCIENTIFIC = re.compile(r"-?[0-9](?:[.,](?P<decimals>[0-9]+))?[eE]\+(?P<exponent>[0-9]+)")
_BARCODE_DIGITS = 12


def is_code_header(header: str) -> bool:
    return bool(_HEADER.search(header))


def are_codes(as_numbers: Mapping[Cell, Number], others: Sequence[Cell]) -> bool:
    """Whether any has digits that a number would not keep, or they look like barcodes."""
    texts = [cell for cell in (*as_numbers, *others) if isinstance(cell, str)]
    if any(text[0] in "+0" and _ZERO_OR_DIALLING_CODE.fullmatch(text) for text in texts):
        return True
    if any(_is_too_long(cell) for cell in _at_least(10**EXACT_DIGITS, as_numbers)):
        return True
    if as_numbers and all(_DOTTED.fullmatch(as_typed(cell)) for cell in as_numbers):
        return True
    if not all(as_typed(cell).isdecimal() for cell in as_numbers):
        return False
    return all(len(as_typed(cell)) >= _BARCODE_DIGITS for cell in as_numbers) or any(
        _LETTERED.fullmatch(as_typed(cell)) for cell in others
    )


def check_not_rounded(
    header: str, as_numbers: Mapping[Cell, Number], cells: Sequence[Cell], lines: Sequence[int]
) -> None:
    """An id that has lost digits matches nobody, or the wrong customer, and cannot be put right here."""
    large = _at_least(10 ** (_BARCODE_DIGITS - 1), as_numbers)
    if not large:
        return
    is_id = is_code_header(header) or (header_words.is_id(header) and not header_words.is_money(header))
    if not is_id and (header_words.is_money(header) or header_words.is_measure(header)):
        return
    # A float holds 16 digits up to here, and a spreadsheet would have made the last a zero.
    floats = [cell for cell in large if isinstance(cell, float) and abs(cell) >= 10**EXACT_DIGITS]
    is_exact = all(abs(cell) < 2**53 for cell in floats) and any(cell % 10 for cell in floats)
    rounded = [] if is_exact else list[Cell](floats)
    beside_digits = any(isinstance(cell, str) and cell.isdecimal() for cell in large)
    for cell in large:
        if isinstance(cell, str) and (found := _SCIENTIFIC.fullmatch(cell)):
            decimals = len(found["decimals"] or "")
            # Excel shows six digits, and LibreOffice fifteen.
            if decimals < int(found["exponent"]) and (is_id or beside_digits or decimals >= 4):
                rounded.append(cell)
    if rounded:
        shown = rounded[0] if isinstance(rounded[0], str) else f"{rounded[0]:.{EXACT_DIGITS}G}"
        raise Failure(
            "ambiguous_table",
            f"In column {quoted(header)}, {quoted(shown)} on line {lines[cells.index(rounded[0])]} seems "
            "to be a long id that a spreadsheet has rounded, so its last digits are lost. Export the data "
            "again, and keep that column as text. If it is an amount, put that word in the column's name.",
        )


def _at_least(size: float, as_numbers: Mapping[Cell, Number]) -> list[Cell]:
    return [cell for cell, each in as_numbers.items() if abs(each.with_point or each.with_comma or 0) >= size]


def _is_too_long(cell: Cell) -> bool:
    if isinstance(cell, Quantity):
        return False
    return abs(cell) < 2**53 if isinstance(cell, float) else "e" not in cell.lower()
