"""The two ways in which things go wrong: a request is refused, or accepted work fails."""

from collections.abc import Mapping, Sequence
from difflib import get_close_matches
from typing import Any

from toolroll.domain.codes import BY_STATUS, ProblemCode

Params = dict[str, str | int | float]  # the facts in a refusal, for a client that has words of its own

# By the start of pydantic's own name for the fault.
_CODES: dict[ProblemCode, tuple[str, ...]] = {
    "unknown_field": ("extra_forbidden",),
    "required": ("missing", "union_tag_not_found"),
    "too_short": ("string_too_short", "too_short"),
    "too_long": ("string_too_long", "too_long"),
    "too_small": ("greater_than",),
    "too_big": ("less_than",),
    "not_a_number": ("int_", "float_", "decimal_", "finite_number"),
    "not_a_choice": ("literal_error", "enum", "union_tag_invalid"),
}


class Problem(Exception):
    """A refusal. The caller must act, and nothing was changed."""

    def __init__(
        self,
        status: int,
        detail: str,
        remedy: str,
        *,
        field: str | None = None,
        code: ProblemCode | None = None,
        params: Params | None = None,
        **extensions: object,
    ) -> None:
        super().__init__(f"{field}: {detail}" if field else detail)
        self.status, self.remedy, self.field, self.extensions = status, remedy, field, extensions
        self.code = code or BY_STATUS.get(status) or ("internal_error" if status >= 500 else "bad_request")
        self.params = params or {}


class Failure(Exception):
    """Why accepted work stopped. `code` is for programs, the message for people."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(message)
        self.code = code


class FieldError(ValueError):
    """Raised by a validator that knows the remedy."""

    def __init__(
        self,
        detail: str,
        remedy: str,
        *,
        field: str | None = None,
        code: ProblemCode = "invalid",
        params: Params | None = None,
    ) -> None:
        super().__init__(detail)
        self.remedy, self.field, self.code, self.params = remedy, field, code, params or {}


def not_found(kind: str, id: str, *, field: str | None = None, status: int = 404) -> Problem:
    detail = f"This project has no {kind} {id[:80]!r}."
    return Problem(
        status,
        detail,
        f"Check the id against the list of {kind}s.",
        field=field,
        code="not_found",
        params={"kind": kind},
    )


def unfinished(work: str) -> Problem:
    return Problem(
        503, f"The {work} has begun, and there is more to remove.", "Send it again.", code="unfinished"
    )


def did_you_mean(word: str, known: Sequence[str]) -> str:
    return "".join(f" Did you mean {match!r}?" for match in get_close_matches(word, known, n=1))


def invalid(errors: Sequence[Mapping[str, Any]], known_fields: Sequence[str] = ()) -> Problem:
    """Retell pydantic's errors. The input is never repeated, because it may be a secret."""
    explained = [_explain(error, known_fields) for error in errors[:20]]
    first = explained[0]
    return Problem(
        422,
        first["detail"],
        first["remedy"],
        field=first["field"],
        code=first["code"],
        params=first["params"],
        errors=explained,
    )


def _explain(error: Mapping[str, Any], known_fields: Sequence[str]) -> dict[str, Any]:
    path, context = [part for part in error["loc"] if part != "[key]"], error.get("ctx", {})
    if path[:1] == ["tools"]:
        del path[2:3]  # pydantic puts the tool's type in the path
    detail, remedy = f"{error['msg']}.", "Correct this value and send the request again."
    code = next((code for code, kinds in _CODES.items() if error["type"].startswith(kinds)), "invalid")
    bounds = [
        context[name] for name in ("min_length", "max_length", "ge", "gt", "le", "lt") if name in context
    ]
    params: Params = {"limit": _plain(bounds[0])} if bounds else {}
    match error["type"], context.get("error"):
        case _, FieldError() as cause:
            detail, remedy, code, params = str(cause), cause.remedy, cause.code, cause.params
            path += [cause.field] if cause.field else []
        case "extra_forbidden", _:
            detail, remedy = "Unknown field.", "Remove it." + did_you_mean(str(path[-1]), known_fields)
        case "missing", _:
            detail, remedy = "This is required.", "Add it."
        case "union_tag_invalid", _:
            path.append("type")
            detail, remedy = "Unknown type.", f"Use one of {context['expected_tags']}."
        case "union_tag_not_found", _:
            path.append("type")
            detail, remedy = "This is required.", "Add it."
        case "string_too_long" | "too_long", _:
            remedy = f"Shorten it to {context['max_length']:,} or fewer."
    field = "".join(f"[{part}]" if isinstance(part, int) else f".{part[:80]}" for part in path)
    return {
        "field": field.removeprefix(".") or "body",
        "detail": detail,
        "remedy": remedy,
        "code": code,
        "params": params,
    }


def _plain(bound: Any) -> int | float:
    return bound if isinstance(bound, int) else float(bound)
