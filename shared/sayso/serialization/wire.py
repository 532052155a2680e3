"""Bases for everything that travels as JSON: snake_case in Python, camelCase on the wire."""

import operator
from functools import partial
from typing import Annotated, Any, Generic, Self, TypeVar

from pydantic import AfterValidator, BaseModel, ConfigDict, Field
from pydantic.alias_generators import to_camel

from sayso.errors import SaysoError
from sayso.serialization.validation_messages import describe as describe

T = TypeVar("T")


def added(default: Any) -> Any:
    """The default of a field that release 0.1.0 does not have. While it has that value, the field is not written.

    Older replicas and clients refuse a catalog item that has an unknown field. With this, they go on reading every
    item that does not use the field, and the item's bytes stay as they were.
    """
    return Field(default=default, exclude_if=partial(operator.eq, default))


def empty(kind: type[list[Any] | dict[Any, Any]], *, is_added: bool = False) -> Any:
    """An empty default, for a model that is built in every run. Pydantic would make a deep copy of a plain `[]`.

    With `is_added`, the field is also left out while it is empty, as with `added`.
    """
    schema: dict[str, Any] = {"default": kind()}
    return Field(default_factory=kind, json_schema_extra=schema, exclude_if=operator.not_ if is_added else None)


class Wire(BaseModel):
    """The base of what sayso writes. Readers ignore fields that a later release adds."""

    model_config = ConfigDict(alias_generator=to_camel, validate_by_name=True, serialize_by_alias=True)


class Input(Wire):
    """The base of what people write. An unknown field is a mistake, and is refused."""

    model_config = ConfigDict(extra="forbid")


class Page(Wire, Generic[T]):
    items: list[T]
    next_cursor: str | None = None
    total: int | None = added(None)
    """How many items all the pages hold. Only some lists count them."""


class Problem(Wire):
    code: str
    message: str

    @classmethod
    def of(cls, error: SaysoError) -> Self:
        return cls(code=error.code, message=error.message)


class ErrorBody(Wire):
    error: Problem
    request_id: str


def _name(text: str) -> str:
    if text != text.strip() or not text.isprintable():
        raise ValueError("a name has no control or invisible characters, and no space at either end")
    return text


Name = Annotated[str, Field(min_length=1, max_length=200), AfterValidator(_name)]
Seconds = Annotated[float, Field(gt=0, le=10 * 365 * 86_400)]
