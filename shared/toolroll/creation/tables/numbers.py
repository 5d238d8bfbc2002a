"""What one cell could mean as a number."""

import math
import re
from typing import NamedTuple

from toolroll.creation.tables.grid import Cell

# Ł is what £ becomes in a file with nothing else to tell Windows-1252 from Windows-1250.
_UNIT = (
    r"%|(?:US|AU|CA|NZ|HK|MX|[ACRS])?\$|[€£Ł¥￥₹₽₩₺₪₫₴₦₱฿¢元円]|zł|Kč|Ft|lei|(?:kr|Fr|Rs)\.?"
    r"|(?:USD|EUR|GBP|CHF|JPY|CNY|INR|CAD|AUD|NZD|BRL|MXN|ARS|COP|CLP|SEK|NOK|DKK|PLN|CZK|HUF|ZAR|TRY|AED)"
)
_NUMBER = re.compile(
    rf"(?P<open>\()?(?P<sign>[-+])? ?(?:(?P<before>{_UNIT}) ?(?P<inner>[-(])?)?"
    r"(?P<digits>[.,]?[0-9](?:[0-9.,' ]{0,40}[0-9])?)(?P<exponent>[eE][-+][0-9]{1,3})?(?:[.,]-)?"
    rf"(?P<trailing>-)?(?: ?(?P<after>{_UNIT}))?(?P<close>\))?"
)
_PLAIN_SIGNS = str.maketrans(
    "\u202f\u2009’ʼ−–％－．，０１２３４５６７８９٠١٢٣٤٥٦٧٨٩٫٬", "  ''--%-.,01234567890123456789.,"
)
# Digits come in threes, or in India in twos before the last three.
_DIGITS = {
    mark: re.compile(
        rf"(?P<whole>[0-9]*|[1-9][0-9]{{0,2}}(?P<gap>[{other}' ])(?:[0-9]{{3}}(?P=gap))*[0-9]{{3}}"
        rf"|[1-9][0-9]?(?:,[0-9]{{2}})+,[0-9]{{3}})(?:[{mark}](?P<fraction>[0-9]+))?"
    )
    for mark, other in (".,", ",.")
}
_EXACT_DIGITS = 15


class Number(NamedTuple):
    with_point: float | None  # its value if the decimal mark is a point; None if it cannot be
    with_comma: float | None
    unit: str = ""


def read(cell: Cell) -> Number | None:
    if isinstance(cell, float):
        value = float(f"{cell:.{_EXACT_DIGITS}g}")  # as the spreadsheet shows it, without a formula's noise
        return Number(value, value) if math.isfinite(value) else None
    found = _NUMBER.fullmatch(cell if cell.isascii() else cell.translate(_PLAIN_SIGNS))
    if not found or bool(found["close"]) != (bool(found["open"]) or found["inner"] == "("):
        return None
    unit = (found["before"] or found["after"] or "").replace("Ł", "£")
    sign = "-" if found["sign"] == "-" or found["inner"] or found["trailing"] or found["close"] else ""
    exponent = int((found["exponent"] or "e0")[1:]) - 2 * (unit == "%")
    point, comma = (_value(sign, found["digits"], exponent, mark) for mark in ".,")
    return None if point is None and comma is None else Number(point, comma, unit)


def is_code(cell: Cell) -> bool:
    """Digits that a number would not keep: leading zeros, a dialling code, or too many of them."""
    if isinstance(cell, float):
        return cell.is_integer() and abs(cell) >= 10**_EXACT_DIGITS
    if cell.isdecimal():
        return len(cell) > _EXACT_DIGITS or (len(cell) > 1 and cell[0] == "0")
    return cell[0] in "+0" and bool(re.fullmatch(r"\+[0-9 ]{8,}|0[0-9]+(?: [0-9]+)+", cell))


def _value(sign: str, digits: str, exponent: int, mark: str) -> float | None:
    found = _DIGITS[mark].fullmatch(digits)
    if not found or mark in found["whole"]:
        return None
    whole = found["whole"].replace(found["gap"] or ",", "")
    value = float(f"{sign}0{whole}.{found['fraction'] or 0}e{exponent}")
    return value if math.isfinite(value) else None
