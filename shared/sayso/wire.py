"""Bases for everything that travels as JSON: snake_case in Python, camelCase on the wire."""

from collections.abc import Iterable, Mapping
from typing import Annotated, Any, Generic, TypeVar

from pydantic import AfterValidator, BaseModel, ConfigDict, Field
from pydantic.alias_generators import to_camel

T = TypeVar("T")


class Wire(BaseModel):
    """What sayso writes. Readers pass over fields that a later release adds."""

    model_config = ConfigDict(alias_generator=to_camel, validate_by_name=True, serialize_by_alias=True)


class Input(Wire):
    """What people write. An unknown field is a mistake, and is refused."""

    model_config = ConfigDict(extra="forbid")


class Page(Wire, Generic[T]):
    items: list[T]
    next_cursor: str | None = None


class Problem(Wire):
    code: str
    message: str


class ErrorBody(Wire):
    error: Problem
    request_id: str


def _name(text: str) -> str:
    if text != text.strip() or not text.isprintable():
        raise ValueError("a name has no control or invisible characters, and no space at either end")
    return text


Name = Annotated[str, Field(min_length=1, max_length=200), AfterValidator(_name)]
Seconds = Annotated[float, Field(gt=0, le=10 * 365 * 86_400)]


def describe(errors: Iterable[Mapping[str, Any]], most: int = 5) -> str:
    """Pydantic's errors as `agents[0].model: Field required`. Values are left out, since one may be a secret."""
    lines = []
    for error in errors:
        path = "".join(f"[{part}]" if isinstance(part, int) else f".{part}" for part in error["loc"])
        cause = "unknown field" if error["type"] == "extra_forbidden" else error["msg"].removeprefix("Value error, ")
        lines.append(f"{path.lstrip('.')[:300]}: {cause}" if path else cause)
    return "; ".join(lines[:most]) + (f"; and {len(lines) - most} more" if len(lines) > most else "")
