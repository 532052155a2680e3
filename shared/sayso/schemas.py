"""Users' JSON Schemas: they fetch nothing, their patterns run in linear time, and no check takes long."""

from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache
from typing import Any, TypeVar

import jsonschema_rs

from sayso import jsontext
from sayso.contained import contained
from sayso.errors import Invalid
from sayso.jsontext import Json
from sayso.schema_costs import Costs

T = TypeVar("T")

MASK = "••••••"
_TOO_LONG = "checking it against its schema takes too long"


class Schema:
    def __init__(self, source: Json) -> None:
        self.source = source
        self._has_secrets = '"writeOnly":true' in jsontext.dumps(source)
        self._costs = Costs(source)
        if not (self._costs.compiles_cheaply or contained(lambda: _ends(source), False)):
            raise Invalid("not a usable JSON Schema (it takes too long to compile)")
        try:
            self._validator = _validator(source)
        except (ValueError, jsonschema_rs.ReferencingError) as error:
            raise Invalid(
                f"not a usable JSON Schema ({str(error).splitlines()[0][:300]}); "
                "a $ref must stay inside the schema, and a pattern may not look around or refer back"
            ) from None

    def objection(self, value: Any, *, undecided: frozenset[str] | None = None) -> str | None:
        """Why the value is invalid. With `undecided`, it is only part of an input, and may lack keys."""
        return self._in_time(value, lambda: self._objection(value, undecided), _TOO_LONG)

    def _in_time(self, value: Any, work: Callable[[], T], otherwise: Any) -> T:
        return work() if self._costs.checks_cheaply(value) else contained(work, otherwise)

    def _objection(self, value: Any, undecided: frozenset[str] | None) -> str | None:
        if self._validator.is_valid(value):
            return None
        causes = []
        for error in self._validator.iter_errors(value):
            if undecided is None or not _lacks_keys(error, undecided):
                path = ".".join(map(str, error.instance_path))
                causes.append(f"{path}: {error.message}"[:300] if path else error.message[:300])
            if len(causes) == 5:
                break
        return "; ".join(causes) or None

    def missing(self, value: Json) -> list[str]:
        """The required keys that the value lacks."""
        return self._in_time(value, lambda: self._missing(value), [])

    def _missing(self, value: Json) -> list[str]:
        return [
            str(error.kind.property)
            for error in self._validator.iter_errors(value)
            if not error.instance_path and isinstance(error.kind, jsonschema_rs.ValidationErrorKind.Required)
        ]

    def masked(self, value: Any) -> Any:
        """The value with all that the schema marks `writeOnly` hidden, whether or not it is valid."""
        if not self._has_secrets:
            return value
        masked = self._in_time(value, lambda: self._mask(value, [self.source]), MASK)
        # An input stays an object, even if all of it is secret.
        return dict.fromkeys(value, MASK) if masked == MASK and isinstance(value, dict) else masked

    def _mask(self, value: Any, schemas: list[Any]) -> Any:
        parts = self._applicable(schemas)
        if any(part.get("writeOnly") is True or "$dynamicRef" in part or "$recursiveRef" in part for part in parts):
            return MASK
        if isinstance(value, dict):
            return {key: self._mask(item, _for_key(parts, key)) for key, item in value.items()}
        if isinstance(value, list):
            return [self._mask(item, _for_index(parts, index)) for index, item in enumerate(value)]
        return value

    def _applicable(self, schemas: list[Any]) -> list[Json]:
        """Every subschema that could apply at one place. Hiding too much is the safer mistake."""
        found: dict[int, Json] = {}
        while schemas:
            schema = schemas.pop()
            if isinstance(schema, dict) and id(schema) not in found:
                found[id(schema)] = schema
                schemas += [part for key in ("allOf", "anyOf", "oneOf") for part in schema.get(key, ())]
                schemas += [*_members(schema, "dependentSchemas").values(), *_members(schema, "dependencies").values()]
                schemas += [*map(schema.get, ("if", "then", "else")), self._referred(schema.get("$ref"))]
        return list(found.values())

    def _referred(self, ref: Any) -> Any:
        if not isinstance(ref, str):
            return None
        target: Any = self.source
        try:
            for part in ref.split("/")[1:]:
                key = part.replace("~1", "/").replace("~0", "~")
                target = target[int(key) if isinstance(target, list) else key]
        except (LookupError, ValueError, TypeError):
            return {"writeOnly": True}
        return target if ref == "#" or ref.startswith("#/") else {"writeOnly": True}


def _validator(source: Json) -> Any:
    options = jsonschema_rs.RegexOptions()
    return jsonschema_rs.validator_for(source, offline=True, pattern_options=options, mask="the value")


def _ends(source: Json) -> bool:
    with suppress(ValueError, jsonschema_rs.ReferencingError):
        _validator(source)
    return True


def _members(schema: Json, keyword: str) -> Json:
    # A keyword that the schema's draft does not know may hold anything.
    return members if isinstance(members := schema.get(keyword), dict) else {}


def _for_key(parts: list[Json], key: str) -> list[Any]:
    found = []
    for part in parts:
        named = _members(part, "properties").get(key)
        found += [part.get("additionalProperties"), part.get("unevaluatedProperties")] if named is None else [named]
        patterns = _members(part, "patternProperties").items()
        found += [schema for pattern, schema in patterns if _matcher(pattern).is_valid(key)]
    return found


@lru_cache(maxsize=1024)
def _matcher(pattern: str) -> Any:
    try:
        return jsonschema_rs.validator_for({"pattern": pattern}, pattern_options=jsonschema_rs.RegexOptions())
    except ValueError:
        return jsonschema_rs.validator_for(True)


def _for_index(parts: list[Json], index: int) -> list[Any]:
    found: list[Any] = []
    for part in parts:
        for keyword in ("prefixItems", "items", "additionalItems", "unevaluatedItems", "contains"):
            schemas = part.get(keyword)
            found += schemas[index : index + 1] if isinstance(schemas, list) else [schemas]
    return found


def _lacks_keys(error: jsonschema_rs.ValidationError, undecided: frozenset[str]) -> bool:
    """Whether keys that are decided later could mend the error. The whole input is checked when it is called."""
    kinds = jsonschema_rs.ValidationErrorKind
    about_the_whole = (kinds.Required, kinds.MinProperties, kinds.AnyOf, kinds.OneOfNotValid)
    return bool(undecided) and not error.instance_path and isinstance(error.kind, about_the_whole)


def compile_schema(source: Json) -> Schema:
    return _compile(jsontext.dumps(source))


@lru_cache(maxsize=4096)
def _compile(text: str) -> Schema:
    return Schema(jsontext.loads(text))
