"""What one cell could mean as a date."""

import re
from datetime import date, time, timedelta
from functools import lru_cache
from typing import NamedTuple

from anyascii import anyascii

from toolroll.formats.tables.grid import Cell

# English, German, French, Spanish, Italian, Portuguese and Dutch. Three letters or more will do.
_MONTHS = (
    "january januar janner janvier enero gennaio janeiro januari",
    "february februar fevrier febrero febbraio fevereiro februari",
    "march marz mrz mars marzo marco maart mrt",
    "april avril abril aprile",
    "may mai mayo maggio maio mei",
    "june juni juin junio giugno junho",
    "july juli juillet julio luglio julho",
    "august aout agosto augustus",
    "september septembre septiembre settembre setembro",
    "october oktober octobre octubre ottobre outubro",
    "november novembre noviembre novembro",
    "december dezember decembre diciembre dicembre dezembro",
)
_YEAR = r"(?P<year>[0-9]{4}|[0-9]{2})"
_DAY = r"(?P<day>[0-9]{1,2})(?:st|nd|rd|th|er)?"
_NAME = r"(?P<month>[^\W\d]{3,10})\.?"
_WEEKDAY = r"(?:[^\W\d]{2,10}\.?, )?"
_TIME = (
    r"(?:(?:T|,? +)(?P<hour>[0-9]{1,2}):(?P<minute>[0-9]{2})(?::(?P<second>[0-9]{2})(?P<part>\.[0-9]+)?)?"
    r"\s?(?:(?P<half>[ap])\.?m\.?)? ?(?P<zone>Z|UTC|[-+][0-9]{2}(?::?[0-9]{2})?)?)?"
)
_SPELLINGS = [
    re.compile(spelling + _TIME, re.IGNORECASE)
    for spelling in (
        r"(?P<year>[12][0-9]{3})[-/.年] ?(?P<month>[0-9]{1,2})[-/.月] ?(?P<day>[0-9]{1,2})[日.]?",
        # 1.2.10 is a version, not a date.
        r"(?![0-9]{1,2}\.[0-9]\.[0-9]{2}$|[0-9]\.[0-9]{2}\.[0-9]{2}$)"
        rf"(?P<day>[0-9]{{1,2}})(?P<mark>[-/.]) ?(?P<month>[0-9]{{1,2}})(?P=mark) ?{_YEAR}",
        rf"{_WEEKDAY}{_DAY}\.?[-/ ]?(?:de )?{_NAME},?[-/ ]?(?:de )?{_YEAR}",
        rf"{_WEEKDAY}{_NAME}[- ]{_DAY},?[- ]{_YEAR}",
    )
]
_CLOCK = re.compile(r"([0-9]{1,2})((?::[0-5][0-9]){1,2})(?:\s?([ap])\.?m\.?)?", re.IGNORECASE)
MIDNIGHT = " 00:00:00"


class Date(NamedTuple):
    day_first: str | None  # as ISO text with a time; None if it cannot be read in this order
    month_first: str | None
    dotted: bool = False
    short_year: bool = False  # it has two digits, and was read as 20xx for now


def read(cell: Cell) -> Date | None:
    if not isinstance(cell, str) or not 6 <= len(cell) <= 60:
        return None
    found = next(filter(None, (spelling.fullmatch(cell) for spelling in _SPELLINGS)), None)
    if not found:
        return None
    year, day, clock = int(found["year"]), int(found["day"]), _clock(found)
    if short_year := len(found["year"]) == 2:
        year += 2000
    month = int(found["month"]) if found["month"].isdecimal() else _month(found["month"])
    mark = found.groupdict().get("mark")
    written = _iso(year, month, day, clock)
    swapped = _iso(year, day, month, clock) if mark else written
    return Date(written, swapped, mark == ".", short_year) if written or swapped else None


def from_day_number(number: float) -> Date:
    """Spreadsheets count the days since 1900, and give the time as a fraction."""
    days, seconds = divmod(round(number * 86_400), 86_400)
    clock = time(seconds // 3_600, seconds // 60 % 60, seconds % 60)
    iso = f"{date(1899, 12, 30) + timedelta(days)} {clock}"
    return Date(iso, iso)


def is_month(text: str) -> bool:
    """As a title spells it: in full, and perhaps with its year."""
    name = anyascii(text).lower().rstrip("0123456789 ")
    return any(name in names.split() for names in _MONTHS)


def as_clock(text: str) -> str | None:
    """A time or duration with two digits for the hour and no AM or PM, so that it sorts."""
    found = _CLOCK.fullmatch(text)
    if not found:
        return None
    hour = int(found[1]) % 12 + 12 * (found[3].lower() == "p") if found[3] else int(found[1])
    return f"{hour:02}{found[2]}"


@lru_cache(maxsize=1024)
def _month(name: str) -> int:
    start = f" {anyascii(name).lower()}"
    months = [number for number, names in enumerate(_MONTHS, 1) if start in f" {names}"]
    return months[0] if len(months) == 1 else 0


def _clock(found: re.Match[str]) -> str | None:
    if not found["hour"]:
        return MIDNIGHT
    hour, zone = int(found["hour"]), found["zone"] or ""
    if found["half"]:
        hour = hour % 12 + 12 * (found["half"].lower() == "p")
    if zone:
        zone = "Z" if zone.isalpha() else f"{zone[:3]}:{zone[3:].lstrip(':') or '00'}"
    try:
        clock = time(hour, int(found["minute"]), int(found["second"] or 0))
    except ValueError:
        return None
    return f" {clock}{(found['part'] or '').rstrip('0').rstrip('.')}{zone}"


def _iso(year: int, month: int, day: int, clock: str | None) -> str | None:
    try:
        return f"{date(year, month, day)}{clock}" if clock and year > 999 else None
    except ValueError:
        return None
