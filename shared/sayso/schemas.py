"""Users' JSON Schemas: they fetch nothing, and their patterns run in linear time."""

from functools import lru_cache
from typing import Any

import jsonschema_rs

from sayso import jsontext
from sayso.errors import Invalid
from sayso.jsontext import Json

MASK = "••••••"


class Schema:
    def __init__(self, source: Json) -> None:
        self.source = source
        self._has_secrets = '"writeOnly":true' in jsontext.dumps(source)
        try:
            self._validator = jsonschema_rs.validator_for(
                source, offline=True, pattern_options=jsonschema_rs.RegexOptions(), mask="the value"
            )
        except (ValueError, jsonschema_rs.ReferencingError) as error:
            raise Invalid(
                f"not a usable JSON Schema ({str(error).splitlines()[0][:300]}); "
                "a $ref must stay inside the schema, and a pattern may not look around or refer back"
            ) from None

    def objection(self, value: Any, *, undecided: frozenset[str] | None = None) -> str | None:
        """Why the value is invalid. With `undecided`, it is only part of an input, and may lack keys."""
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
        return [
            str(error.kind.property)
            for error in self._validator.iter_errors(value)
            if not error.instance_path and isinstance(error.kind, jsonschema_rs.ValidationErrorKind.Required)
        ]

    def masked(self, value: Any) -> Any:
        """The value with all that the schema marks `writeOnly` hidden, whether or not it is valid."""
        return self._mask(value, [self.source]) if self._has_secrets else value

    def _mask(self, value: Any, schemas: list[Any]) -> Any:
        parts = self._applicable(schemas)
        if any(part.get("writeOnly") is True for part in parts):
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
                schemas += [schema.get("then"), schema.get("else"), self._referred(schema.get("$ref"))]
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


def _for_key(parts: list[Json], key: str) -> list[Any]:
    found = []
    for part in parts:
        named = part.get("properties", {}).get(key)
        others = [part.get("additionalProperties"), *part.get("patternProperties", {}).values()]
        found += others if named is None else [named]
    return found


def _for_index(parts: list[Json], index: int) -> list[Any]:
    return [schema for part in parts for schema in (part.get("items"), *part.get("prefixItems", [])[index : index + 1])]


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
