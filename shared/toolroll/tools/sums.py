"""Exact `sum` and `avg` for SQLite, so that cents add up and text is never counted as a number."""

import math
import sqlite3
from functools import partial
from typing import Any

_DIGITS = 15
_TERMS = 50_000  # held at once by one sum


class Sums:
    """The sums of one statement."""

    def __init__(self) -> None:
        self.not_numbers: list[Any] = []
        self.open: set[_Sum] = set()

    def install(self, connection: sqlite3.Connection) -> None:
        for function in ("sum", "avg"):
            # The stubs allow an aggregate nothing but integers.
            connection.create_aggregate(function, 1, partial(_Sum, self, function == "avg"))  # type: ignore[arg-type]

    def fold_the_long(self) -> bool:
        """For a progress handler, to bound memory. An error here stops the statement."""
        for each in self.open:
            if len(each.terms) > _TERMS:
                each.fold()
        return False


class _Sum:
    def __init__(self, sums: Sums, average: bool) -> None:
        self._sums, self._average = sums, average
        self._total: float = 0
        self._count = 0
        self.terms: list[Any] = []
        self.step = self.terms.append  # Called once a row, and so with no Python frame.
        sums.open.add(self)

    def fold(self) -> None:
        terms = [self._total, *(term for term in self.terms if term is not None)]
        self.terms.clear()
        self._count += len(terms) - 1
        if not set(map(type, terms)) <= {int, float}:
            terms = [self._number(term) for term in terms]
        self._total = sum(terms)
        if isinstance(self._total, float) and math.isfinite(self._total):
            size = sum(map(abs, terms)) or 1
            self._total = round(math.fsum(terms), _DIGITS - 1 - math.floor(math.log10(size)))

    def finalize(self) -> float | None:
        self._sums.open.discard(self)
        self.fold()
        if not self._count:
            return None
        return self._total / self._count if self._average else self._total

    def _number(self, term: Any) -> float:
        try:
            return float(term)
        except ValueError:  # SQLite would count it as 0, or as whatever digits it starts with.
            self._sums.not_numbers.append(term)
            raise
