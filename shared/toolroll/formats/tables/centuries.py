"""Which century a two-digit year belongs to. No one rule fits both birthdays and expiry dates."""

from datetime import date

from toolroll.formats.tables import header_words

# Where the header does not tell, a year is taken to be at most this far ahead, or this far back.
_YEARS_AHEAD = 15
_YEARS_BACK = 57
_YEARS_TO_EXPIRY = 50


class Centuries:
    def __init__(self, header: str, today: date) -> None:
        past, future = header_words.is_past(header), header_words.is_future(header)
        self._past, self._future, self._today = past and not future, future and not past, today
        # A birthday cannot lie ahead, but a contract may be signed for next year.
        self._last_day = today if header_words.is_birth(header) else date(today.year + 1, 12, 31)

    def settle(self, day: str) -> str | None:
        """The ISO day, read as 20xx, in the century that it belongs to. None if that could be either."""
        ahead, earlier = int(day[:4]) - self._today.year, f"19{day[2:]}"
        if self._past:
            return day if day[:10] <= self._last_day.isoformat() else earlier
        if self._future:
            return day if ahead <= _YEARS_TO_EXPIRY else None
        return day if ahead <= _YEARS_AHEAD else earlier if 100 - ahead <= _YEARS_BACK else None
