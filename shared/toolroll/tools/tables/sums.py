"""Exact `sum` and `avg` for SQLite, so that cents add up and text is never counted as a number."""

import math
import sqlite3
from decimal import Decimal
from functools import lru_cache, partial
from typing import Any

from toolroll.tools.tables.sql_tokens import closing_bracket, following

_DIGITS = 15
_TERMS = 50_000  # held at once by one sum
_DECIMALS = 9  # so many can be added as whole numbers, over millions of rows, without a float rounding them
_STATEMENT_CHARS = 1_000_000


class Sums:
    """The sums of one statement."""

    def __init__(self) -> None:
        self.not_numbers: list[Any] = []
        self.open: set[_Sum] = set()
        self._windows: list[tuple[str, str]] = []  # each as it is run, and as it was written

    def install(self, connection: sqlite3.Connection) -> None:
        for function in ("sum", "avg"):
            # The stubs allow an aggregate nothing but integers.
            connection.create_aggregate(function, 1, partial(_Sum, self, function == "avg"))  # type: ignore[arg-type]
        connection.create_function("part_of_term", 2, self._part, deterministic=True)
        connection.create_function("sum_of_parts", 5, _sum_of_parts, deterministic=True)

    def with_exact_windows(self, tokens: list[str]) -> str:
        """The statement, with each `sum(x) OVER w` spelt out as totals that SQLite cannot get wrong.

        A window function written in Python would be simpler, but crashes the process on an empty frame.
        """
        tokens = list(tokens)
        for start in reversed(range(len(tokens))):  # Inner ones first.
            function = tokens[start].lower()
            if function not in ("sum", "avg", "total") or not (call := _window_call(tokens, start)):
                continue
            term, window, end = call
            parts = ", ".join(f"total(part_of_term({term}, {index})){window}" for index in range(3))
            exact = f"sum_of_parts('{function}', count({term}){window}, {parts})"
            if len(exact) > _STATEMENT_CHARS:  # Each level of nesting multiplies it.
                raise MemoryError
            self._windows.insert(0, (exact, "".join(tokens[start:end])))
            tokens[start:end] = [exact]
        return "".join(tokens)

    def as_written(self, heading: str) -> str:
        for exact, written in self._windows:
            heading = heading.replace(exact, written)
        return heading

    def number(self, term: Any) -> float:
        try:
            return float(term)
        except ValueError:  # SQLite would count it as 0, or as whatever digits it starts with.
            self.not_numbers.append(term)
            raise

    def fold_the_long(self) -> bool:
        """For a progress handler, to bound memory. An error here stops the statement."""
        for each in self.open:
            if len(each.terms) > _TERMS:
                each.fold()
        return False

    def _part(self, term: Any, index: int) -> float | None:
        if term is None:
            return None
        return _parts(term if isinstance(term, int | float) else self.number(term))[index]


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
            terms = [self._sums.number(term) for term in terms]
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


def _window_call(tokens: list[str], function: int) -> tuple[str, str, int] | None:
    """Its argument, its FILTER and OVER clauses, and where it ends. None if it has no OVER."""
    opening, word = following(tokens, function)
    if word != "(":
        return None
    closing = closing_bracket(tokens, opening)
    place, word = following(tokens, closing)
    if word == "filter":
        place, word = following(tokens, closing_bracket(tokens, following(tokens, place)[0]))
    if word != "over":
        return None
    end = closing_bracket(tokens, following(tokens, place)[0]) + 1  # A window's name ends where it starts.
    return "".join(tokens[opening + 1 : closing]), "".join(tokens[closing + 1 : end]), end


@lru_cache(maxsize=1024)
def _parts(term: float) -> tuple[float, float, float]:
    """The whole number, the first decimals as a whole number, and the rest, which for money is 0."""
    if not math.isfinite(term) or term == int(term):
        return term, 0, 0
    short = Decimal(f"{term:.{_DIGITS}g}").scaleb(_DECIMALS)
    scaled = short if short == int(short) else Decimal(term).scaleb(_DECIMALS)
    whole, decimals = divmod(int(scaled), 10**_DECIMALS)
    return whole, decimals, float(scaled - int(scaled))


def _sum_of_parts(function: str, count: int, whole: float, decimals: float, rest: float) -> float | None:
    if not count:
        return 0.0 if function == "total" else None
    if decimals or rest:
        total = float(
            f"{Decimal(whole) + (Decimal(decimals) + Decimal(rest)).scaleb(-_DECIMALS):.{_DIGITS}g}"
        )
    else:
        total = int(whole) if function == "sum" and abs(whole) < 2**53 else whole
    return total / count if function == "avg" else total
