"""What one cell could mean as a number."""

import math
import re
from typing import NamedTuple

from toolroll.formats.tables.grid import Cell, Quantity

# Ł is what £ becomes in a file with nothing else to tell Windows-1252 from Windows-1250.
_UNIT = (
    r"%|(?:US|AU|CA|NZ|HK|MX|[ACRS])?\$|[€£Ł¥￥₹₽₩₺₪₫₴₦₱฿¢元円]|zł|Kč|Ft|lei|(?:kr|Fr|Rs)\.?"
    r"|(?:USD|EUR|GBP|CHF|JPY|CNY|INR|CAD|AUD|NZD|BRL|MXN|ARS|COP|CLP|SEK|NOK|DKK|PLN|CZK|HUF|ZAR|TRY|AED)"
)
# Only after a space, because 5G and 3M are names.
_MEASURE = r"[mk]?g|lbs?|oz|[mc]?l|L|[mck]?m[²³]?|ft|h|hrs?|min|pcs|k?Wh?|°[CF]"
_NUMBER = re.compile(
    rf"(?P<open>\()?(?P<sign>[-+])? ?(?:(?P<before>{_UNIT}) ?(?P<inner>[-(])?)?"
    r"(?P<digits>[.,]?[0-9](?:[0-9.,' ]{0,40}[0-9])?)(?P<exponent>[eE][-+][0-9]{1,3})?(?:[.,]-)?"
    rf"(?P<trailing>-)?(?: ?(?P<after>{_UNIT})| (?P<measure>{_MEASURE}))?(?P<close>\))?"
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
EXACT_DIGITS = 15


class Number(NamedTuple):
    with_point: float | None  # its value if the decimal mark is a point; None if it cannot be
    with_comma: float | None
    unit: str = ""


def read(cell: Cell) -> Number | None:
    if isinstance(cell, Quantity):
        number = read(cell.value)
        return number and Number(number.with_point, number.with_comma, cell.unit)
    if isinstance(cell, float):
        value = float(f"{cell:.{EXACT_DIGITS}g}")  # as the spreadsheet shows it, without a formula's noise
        return Number(value, value) if math.isfinite(value) else None
    if len(cell) <= EXACT_DIGITS and cell.isascii() and cell.isdecimal():  # most are, and this is quick
        return Number(value := float(cell), value)
    found = _NUMBER.fullmatch(cell if cell.isascii() else cell.translate(_PLAIN_SIGNS))
    if not found or bool(found["close"]) != (bool(found["open"]) or found["inner"] == "("):
        return None
    unit = (found["before"] or found["after"] or found["measure"] or "").replace("Ł", "£")
    sign = "-" if found["sign"] == "-" or found["inner"] or found["trailing"] or found["close"] else ""
    exponent = int((found["exponent"] or "e0")[1:]) - 2 * (unit == "%")
    point, comma = (_value(sign, found["digits"], exponent, mark) for mark in ".,")
    return None if point is None and comma is None else Number(point, comma, unit)


def is_measure(unit: str) -> bool:
    return bool(unit) and bool(re.fullmatch(_MEASURE, unit))


def is_currency(unit: str) -> bool:
    return unit != "%" and bool(re.fullmatch(_UNIT, unit))


def _value(sign: str, digits: str, exponent: int, mark: str) -> float | None:
    found = _DIGITS[mark].fullmatch(digits)
    if not found or mark in found["whole"]:
        return None
    whole = found["whole"].replace(found["gap"] or ",", "")
    value = float(f"{sign}0{whole}.{found['fraction'] or 0}e{exponent}")
    return value if math.isfinite(value) else None
