"""Masks the values that a JSON Schema marks `writeOnly`. When it is unsure about a value, it masks it."""

from functools import lru_cache
from typing import Any

import jsonschema_rs

from sayso.catalog.schema_costs import matches_cheaply
from sayso.serialization.jsontext import MASK, Json

# This takes about 50 ms. The largest allowed input needs fewer steps under an ordinary schema.
_MOST_STEPS = 150_000


class _TooManySteps(Exception):
    pass


def masked(schema: Json, value: Any) -> Any:
    """Masks the value, which need not be valid. If the schema makes that take too long, everything is masked.

    If there is nothing to mask, it returns the same object, so callers can test with `is`.
    """
    try:
        shown = _Masker(schema).mask(value, [schema])
    except _TooManySteps:
        shown = MASK
    if shown == value:
        return value
    # An input stays an object, even if all of it is secret.
    return dict.fromkeys(value, MASK) if shown == MASK and isinstance(value, dict) else shown


class _Masker:
    def __init__(self, root: Json) -> None:
        self._root = root
        self._steps = 0
        self._known: dict[tuple[int, ...], list[Json] | None] = {}

    def mask(self, value: Any, schemas: list[Any]) -> Any:
        self._spend(1 + len(schemas))
        key = tuple(id(schema) for schema in schemas if isinstance(schema, dict))
        if key not in self._known:
            found = self._applicable(schemas)
            self._known[key] = None if any(map(_hides, found)) else found
        if (parts := self._known[key]) is None:
            return MASK
        if parts and isinstance(value, dict):
            return {key: self.mask(item, self._for_key(parts, key)) for key, item in value.items()}
        if parts and isinstance(value, list):
            return [self.mask(item, self._for_index(parts, index)) for index, item in enumerate(value)]
        return value

    def _spend(self, steps: int) -> None:
        self._steps += steps
        if self._steps > _MOST_STEPS:
            raise _TooManySteps

    def _applicable(self, schemas: list[Any]) -> list[Json]:
        """Every subschema that could apply at one place."""
        found: dict[int, Json] = {}
        while schemas:
            self._spend(1)
            schema = schemas.pop()
            if isinstance(schema, dict) and id(schema) not in found:
                found[id(schema)] = schema
                schemas += [part for key in ("allOf", "anyOf", "oneOf") for part in _listed(schema, key)]
                schemas += [*_members(schema, "dependentSchemas").values(), *_members(schema, "dependencies").values()]
                schemas += [*map(schema.get, ("if", "then", "else")), self._referred(schema.get("$ref"))]
        return list(found.values())

    def _referred(self, ref: Any) -> Any:
        if not isinstance(ref, str):
            return None
        target: Any = self._root
        try:
            for part in ref.split("/")[1:]:
                key = part.replace("~1", "/").replace("~0", "~")
                target = target[int(key) if isinstance(target, list) else key]
        except (LookupError, ValueError, TypeError):
            return _HIDDEN
        return target if ref == "#" or ref.startswith("#/") else _HIDDEN

    def _for_key(self, parts: list[Json], key: str) -> list[Any]:
        found = []
        for part in parts:
            named, patterns = _members(part, "properties").get(key), _members(part, "patternProperties")
            self._spend(1 + 100 * len(patterns))
            found += [part.get("additionalProperties"), part.get("unevaluatedProperties")] if named is None else [named]
            found += [schema for pattern, schema in patterns.items() if _may_match(pattern, key)]
        return [schema for schema in found if schema]

    def _for_index(self, parts: list[Json], index: int) -> list[Any]:
        self._spend(len(parts) - 1)
        found: list[Any] = []
        for part in parts:
            for keyword in ("prefixItems", "items", "additionalItems", "unevaluatedItems", "contains"):
                if schemas := part.get(keyword):
                    found += schemas[index : index + 1] if isinstance(schemas, list) else [schemas]
        return found


_HIDDEN: Json = {"writeOnly": True}


def _hides(schema: Json) -> bool:
    return schema.get("writeOnly") is True or "$dynamicRef" in schema or "$recursiveRef" in schema


def _members(schema: Json, keyword: str) -> Json:
    # A keyword that the schema's draft does not know may hold anything.
    return members if isinstance(members := schema.get(keyword), dict) else {}


def _listed(schema: Json, keyword: str) -> list[Any]:
    return parts if isinstance(parts := schema.get(keyword), list) else []


def _may_match(pattern: str, key: str) -> bool:
    return not matches_cheaply(pattern, key) or bool(_matcher(pattern).is_valid(key))


@lru_cache(maxsize=1024)
def _matcher(pattern: str) -> Any:
    try:
        return jsonschema_rs.validator_for({"pattern": pattern}, pattern_options=jsonschema_rs.RegexOptions())
    except ValueError:
        return jsonschema_rs.validator_for(True)
