"""Users' JSON Schemas. They fetch nothing, and whatever could take long is a job for an evaluator."""

from collections.abc import Callable, Iterable
from functools import lru_cache
from typing import Any, TypeVar

import jsonschema_rs

from sayso.catalog.schema_costs import Costs
from sayso.catalog.schemas import compile_validator
from sayso.errors import Invalid
from sayso.serialization import jsontext
from sayso.serialization.jsontext import Json
from sayso_domain.expressions.evaluation import Evaluator, Job
from sayso_domain.schemas import masking

T = TypeVar("T")

_TOO_LONG = "checking it against its schema takes too long"


class Schema:
    """A user's schema.

    The constructor raises Invalid if it is unusable, but for a costly one only `check` finds that out.
    """

    def __init__(self, source: Json) -> None:
        self.source = source
        self._text = jsontext.dumps(source)
        self._costs = Costs(source)
        self.has_secrets = '"writeOnly":true' in self._text
        if self._costs.compiles_cheaply and (fault := _fault(compile_validator(self._text))):
            raise Invalid(fault)

    async def check(self, evaluator: Evaluator, place: str) -> None:
        """Raises Invalid, naming the place, if the schema is unusable."""
        too_long: str | None = "not a usable JSON Schema (it takes too long to compile)"
        if fault := await evaluator.run(
            Job(compile_validator, self._text, _fault, (), too_long, self._costs.compiles_cheaply)
        ):
            raise Invalid(f"{place}: {fault}")

    async def validation_error(
        self, evaluator: Evaluator, value: Any, *, undecided: frozenset[str] = frozenset()
    ) -> str | None:
        """Why the value is invalid. With `undecided`, it is only part of an input, and may lack those keys."""
        return await evaluator.run(self._job(_validation_error, _TOO_LONG, value, undecided))

    async def check_part(
        self, evaluator: Evaluator, value: Json, *, undecided: frozenset[str] = frozenset()
    ) -> tuple[list[str], str | None]:
        """Returns the required keys that a part of an input lacks, and why it is invalid even with those left open."""
        fallback: tuple[list[str], str | None] = ([], _TOO_LONG)
        return await evaluator.run(self._job(_check_part, fallback, value, undecided))

    async def unexpected_keys(self, evaluator: Evaluator, value: Json) -> list[str]:
        """The value's keys that the schema does not allow."""
        return await evaluator.run(self._job(_unexpected_keys, [], value)) if value else []

    def masked(self, value: Any) -> Any:
        """The value with all that the schema marks `writeOnly` hidden, whether or not it is valid."""
        return masking.masked(self.source, value) if self.has_secrets else value

    def _job(self, function: Callable[..., T], fallback: T, value: Any, *more: Any) -> Job[T]:
        return Job(compile_validator, self._text, function, (value, *more), fallback, self._costs.checks_cheaply(value))


def compile_schema(source: Json) -> Schema:
    return _schema(jsontext.dumps(source))


@lru_cache(maxsize=4096)
def _schema(text: str) -> Schema:
    return Schema(jsontext.loads(text))


def _fault(validator: Any) -> str | None:
    return validator if isinstance(validator, str) else None


def _validation_error(validator: Any, value: Any, undecided: frozenset[str]) -> str | None:
    if fault := _fault(validator):
        return f"its schema is {fault}"
    return None if validator.is_valid(value) else _describe(validator.iter_errors(value), undecided)


def _check_part(validator: Any, value: Json, undecided: frozenset[str]) -> tuple[list[str], str | None]:
    if fault := _fault(validator):
        return [], f"its schema is {fault}"
    errors = list(validator.iter_errors(value))
    missing = [
        str(error.kind.property)
        for error in errors
        if not error.instance_path and isinstance(error.kind, jsonschema_rs.ValidationErrorKind.Required)
    ]
    return missing, _describe(errors, undecided.union(missing)) if len(errors) > len(missing) else None


def _describe(errors: Iterable[jsonschema_rs.ValidationError], undecided: frozenset[str]) -> str | None:
    causes = []
    for error in errors:
        if not (undecided and _is_about_missing_keys(error)):
            path = ".".join(map(str, error.instance_path))
            causes.append(f"{path}: {error.message}"[:300] if path else error.message[:300])
        if len(causes) == 5:
            break
    return "; ".join(causes) or None


def _unexpected_keys(validator: Any, value: Json) -> list[str]:
    return [
        key
        for error in (() if _fault(validator) else validator.iter_errors(value))
        if not error.instance_path and isinstance(error.kind, jsonschema_rs.ValidationErrorKind.AdditionalProperties)
        for key in error.kind.unexpected
    ]


def _is_about_missing_keys(error: jsonschema_rs.ValidationError) -> bool:
    """Whether keys that are filled in later could fix the error. The whole input is checked when the call is made."""
    kinds = jsonschema_rs.ValidationErrorKind
    about_the_whole = (kinds.Required, kinds.MinProperties, kinds.AnyOf, kinds.OneOfNotValid)
    return not error.instance_path and isinstance(error.kind, about_the_whole)
