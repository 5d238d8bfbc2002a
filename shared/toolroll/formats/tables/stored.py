"""What a loaded table's SQLite file holds, for its writer and for those who query it."""

Value = str | int | float | bytes | None

# What a database file holds. The space keeps the table's name from being one that an owner chooses.
TABLE = "loaded rows"
ANY_CASE = "any_case"

_SHOWN_CHARS = 4_000
_DIGITS = 15


def compare_any_case(left: str, right: str) -> int:
    """Stored indexes are sorted by this, so its order must never change."""
    if left == right:
        return 0
    left, right = left.casefold(), right.casefold()
    return (left > right) - (left < right)


def literal(value: Value, max_chars: int = _SHOWN_CHARS) -> str:
    match value:
        case None:
            return "NULL"
        case str():
            text = value[:max_chars].replace("'", "''").replace("\n", "\\n").replace("\r", "\\r")
            return f"'{text}'" + "[cut]" * (len(value) > max_chars)
        case bytes():
            return f"[{len(value):,} bytes]"
        case float():
            return f"{value + 0.0:.{_DIGITS}g}"
        case _:
            return str(value)
