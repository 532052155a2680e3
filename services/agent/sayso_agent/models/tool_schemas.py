"""Rewrites a tool's JSON Schema in the subset that providers accept. It does no I/O.

A provider refuses the whole request for one tool's schema. What cannot be sent as a keyword is sent as text in a
description, so the model still reads it. The gate checks each call against the original.
"""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import Any
from urllib.parse import unquote

from sayso.serialization import jsontext
from sayso.serialization.jsontext import Json

_NUMBER = (int, float)
# Keywords that hold no schema, with the types that draft 2020-12 wants. In an older draft some may hold anything.
_PLAIN: dict[str, tuple[type, ...]] = {
    **dict.fromkeys(["title", "description", "format", "pattern"], (str,)),
    **dict.fromkeys(["minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf"], _NUMBER),
    **dict.fromkeys(["minLength", "maxLength", "minItems", "maxItems", "minProperties", "maxProperties"], (int,)),
    **dict.fromkeys(["uniqueItems", "deprecated", "readOnly", "writeOnly"], (bool,)),
    **dict.fromkeys(["enum", "examples", "required"], (list,)),
    **dict.fromkeys(["const", "default"], (str, *_NUMBER, bool, list, dict, type(None))),
    "type": (str, list),
}
_AS_TEXT = frozenset(
    {"not", "if", "then", "else", "dependencies", "dependentRequired", "dependentSchemas", "contains", "minContains"}
    | {"maxContains", "propertyNames", "patternProperties", "unevaluatedProperties", "unevaluatedItems"}
    | {"contentEncoding", "contentMediaType"}
)
_AS_TEXT_AT_THE_TOP = _AS_TEXT | {"enum", "const", "minProperties", "maxProperties"}
# llama.cpp compiles each schema into a grammar. It fails on long repetitions, and on a pattern that is not anchored
# or has a class such as \S or a lookahead. OpenAI refuses a pattern that Python's `re` cannot compile.
_REPETITIONS = ("minLength", "maxLength", "minItems", "maxItems")
_MOST_REPETITIONS = 1000
_ADVANCED_PATTERN = re.compile(r"\\[A-Za-z0-9]|\(\?(?!:)|\[\[|\d{4}\}")
_ANTHROPIC_KEY = re.compile(r"[a-zA-Z0-9_.-]{1,64}")
# Google refuses most schemas that refer to themselves. For open models, the provider library would send such a schema
# with `$ref` at the top.
_WITHOUT_RECURSION = ("google", "ollama", "vllm")
_MOST_DEPTH = 100


def for_provider(schema: Json, provider: str) -> tuple[Json, str]:
    """Returns an object schema with no top-level union, and the sentences to add to the tool's description."""
    return _for_provider(jsontext.dumps(schema), provider)


@lru_cache(maxsize=4096)
def _for_provider(text: str, provider: str) -> tuple[Json, str]:
    source = jsontext.loads(text)
    rewriter = _Rewriter(source, recursive=provider not in _WITHOUT_RECURSION)
    top = _Top()
    required = top.gather(source, rewriter, always=True)
    properties = {key: _any_of([rewriter.rewrite(each) for each in schemas]) for key, schemas in top.properties.items()}
    properties = _with_required(properties, required)
    notes = [f"The arguments must also match {jsontext.dumps(rule)}." for rule in top.rules]
    refused = [key for key in properties if provider == "anthropic" and not _ANTHROPIC_KEY.fullmatch(key)]
    for key in refused:
        kind = "required" if key in required else "optional"
        notes.append(f"It also takes the {kind} argument {jsontext.dumps(key)}: {jsontext.dumps(properties.pop(key))}.")
    required = [key for key in required if key not in refused]
    offered: Json = {"type": "object", "properties": properties}
    if top.description:
        offered["description"] = top.description
    if required:
        offered["required"] = required
    if top.others is not None and not refused:
        offered["additionalProperties"] = rewriter.rewrite(top.others) if isinstance(top.others, dict) else top.others
    return offered | rewriter.definitions, " ".join(notes)


def as_only_argument(schema: Json, key: str) -> Json:
    """Wraps a schema in an object with one property, and keeps its references valid."""
    rewriter = _Rewriter(schema, recursive=True)
    return {"type": "object", "properties": {key: rewriter.rewrite(schema)}, "required": [key]} | rewriter.definitions


def describes_an_object(schema: Json) -> bool:
    """Returns False if the top of the schema names another type, or lists a value that is not an object."""
    rewriter, waiting, seen = _Rewriter(schema, recursive=True), [schema], set()
    while waiting:
        if isinstance(each := waiting.pop(), dict) and id(each) not in seen:
            seen.add(id(each))
            if "type" in each:
                if each["type"] not in ("object", ["object"]):
                    return False
                continue
            values = [each["const"]] if "const" in each else _list(each, "enum")
            if not all(isinstance(value, dict) for value in values) or each.keys() & {"items", "prefixItems"}:
                return False
            waiting += [rewriter.target(each), *_list(each, "allOf"), *_list(each, "anyOf"), *_list(each, "oneOf")]
    return True


class _Rewriter:
    """Rewrites the parts of one schema, and collects whatever they refer to under `$defs`."""

    def __init__(self, root: Json, *, recursive: bool) -> None:
        self._root, self._recursive = root, recursive
        self._names: dict[int, str] = {}
        self._definitions: dict[str, Json | None] = {}  # None while that definition is being rewritten.

    @property
    def definitions(self) -> Json:
        return {"$defs": self._definitions} if self._definitions else {}

    def rewrite(self, schema: Any, depth: int = 0) -> Json:
        # Ollama refuses `true` and `false` in the place of a schema.
        if not isinstance(schema, dict) or depth > _MOST_DEPTH:
            return {}
        made = {key: value for key, value in schema.items() if type(value) in _PLAIN.get(key, ())}
        for bound, exclusive in (("minimum", "exclusiveMinimum"), ("maximum", "exclusiveMaximum")):
            if schema.get(exclusive) is True and bound in made:  # This is draft 4's form of an exclusive bound.
                made[exclusive] = made.pop(bound)
        rest = {key: value for key, value in schema.items() if key in _AS_TEXT}
        rest |= {key: made.pop(key) for key in _REPETITIONS if made.get(key, 0) > _MOST_REPETITIONS}
        if "pattern" in made and not _is_simple(made["pattern"]):
            rest["pattern"] = made.pop("pattern")
        if isinstance(target := self.target(schema), dict):
            # Google allows only these two beside a reference.
            beside = {key: made[key] for key in ("description", "default") if key in made}
            rest = {key: schema[key] for key in schema if key not in beside and key != "title" and key[:1] != "$"}
            return _with_rule(self._reference(target, schema["$ref"], beside, depth), rest)
        return _with_rule(made | self._children(schema, depth + 1), rest)

    def _children(self, schema: Json, depth: int) -> Json:
        made: Json = {}
        types = _list(schema, "type") or [schema.get("type")]
        if "properties" in schema or "required" in schema or "object" in types:
            allowed = {key: each for key, each in _members(schema, "properties").items() if each is not False}
            properties = {key: self.rewrite(each, depth) for key, each in allowed.items()}
            made["properties"] = _with_required(properties, _list(schema, "required"))
        if (others := schema.get("additionalProperties")) is not None and "patternProperties" not in schema:
            made["additionalProperties"] = self.rewrite(others, depth) if isinstance(others, dict) else others
        items: Any = schema.get("items")
        first = _list(schema, "prefixItems")
        if isinstance(items, list):  # This is how drafts before 2020-12 write a tuple.
            items, first = schema.get("additionalItems"), items
        if first:
            made["prefixItems"] = [self.rewrite(each, depth) for each in first]
        if items is not None or first or "array" in types:  # OpenAI refuses an array that has no `items`.
            made["items"] = self.rewrite(items, depth)
        for keyword, sent_as in (("allOf", "allOf"), ("oneOf", "anyOf"), ("anyOf", "anyOf")):
            if members := [each for each in _list(schema, keyword) if each is not False]:
                made[sent_as] = [self.rewrite(each, depth) for each in members]
        return made

    def _reference(self, target: Json, reference: str, beside: Json, depth: int) -> Json:
        if id(target) not in self._names:
            name = re.sub(r"[^A-Za-z0-9_]+", "_", reference.rpartition("/")[2]).strip("_") or "root"
            while name in self._definitions:
                name += f"_{len(self._definitions)}"
            self._names[id(target)], self._definitions[name] = name, None
            self._definitions[name] = self.rewrite(target, depth + 1)
        name = self._names[id(target)]
        if self._recursive or self._definitions[name] is not None:
            return {"$ref": f"#/$defs/{name}"} | beside
        description = f"{beside.get('description', '')} It has the same form as the {name} that holds it.".strip()
        return {"description": description} | (
            {"type": "object", "properties": {}} if target.get("type") == "object" else {}
        )

    def target(self, schema: Json) -> Any:
        """What the schema's `$ref` refers to, or None."""
        if not isinstance(reference := schema.get("$ref"), str):
            return None
        base, _, fragment = unquote(reference).partition("#")
        if fragment and not fragment.startswith("/"):
            return self._labelled.get(f"#{fragment}")
        found: Any = self._labelled.get(base) if base else self._root
        with suppress(LookupError, ValueError, TypeError):
            for part in fragment.split("/")[1:]:
                key = part.replace("~1", "/").replace("~0", "~")
                found = found[int(key) if isinstance(found, list) else key]
            return found
        return None

    @cached_property
    def _labelled(self) -> dict[str, Json]:
        return {
            prefix + each[keyword]: each
            for each in _objects_in(self._root)
            for keyword, prefix in (("$id", ""), ("$anchor", "#"))
            if isinstance(each.get(keyword), str)
        }


@dataclass
class _Top:
    """The parts that apply to the arguments as a whole, merged into one object."""

    properties: dict[str, list[Any]] = field(default_factory=dict)
    rules: list[Json] = field(default_factory=list)
    description: str = ""
    others: Any = None
    _required: dict[tuple[int, bool], list[str]] = field(default_factory=dict)

    def gather(self, schema: Any, rewriter: _Rewriter, *, always: bool, depth: int = 0) -> list[str]:
        """Merges a part in, and returns the keys that it requires. `always` is false inside one branch of a union."""
        if not isinstance(schema, dict) or depth > _MOST_DEPTH:
            return []
        if (visit := (id(schema), always)) in self._required:
            return self._required[visit]
        self._required[visit] = []

        def inner(part: Any, *, always: bool) -> list[str]:
            return self.gather(part, rewriter, always=always, depth=depth + 1)

        for key, each in _members(schema, "properties").items():
            if each is not False:
                self.properties.setdefault(key, []).append(each)
        rule = {key: value for key, value in schema.items() if key in _AS_TEXT_AT_THE_TOP}
        required = list(_list(schema, "required"))
        if always:
            self.description = self.description or schema.get("description", "")
            if self.others is None and "patternProperties" not in schema:
                self.others = schema.get("additionalProperties")
        for part in (rewriter.target(schema), *_list(schema, "allOf")):
            required += inner(part, always=always)
        for keyword in ("anyOf", "oneOf"):
            if choices := _list(schema, keyword):
                first, *later = (inner(choice, always=False) for choice in choices)
                required += [key for key in first if all(key in keys for keys in later)]
                rule[keyword] = [(isinstance(each, dict) and rewriter.target(each)) or each for each in choices]
        for part in (schema.get("then"), schema.get("else"), *_members(schema, "dependentSchemas").values()):
            inner(part, always=False)
        if always and rule:
            self.rules.append(rule)
        self._required[visit] = list(dict.fromkeys(required))
        return self._required[visit]


def _any_of(schemas: list[Json]) -> Json:
    distinct = list({jsontext.dumps(each): each for each in schemas if each}.values())
    return {"anyOf": distinct} if len(distinct) > 1 else distinct[0] if distinct else {}


def _with_required(properties: Json, required: list[str]) -> Json:
    """Google refuses a required key that has no schema."""
    return properties | {key: {} for key in required if key not in properties}


def _with_rule(schema: Json, rule: Json) -> Json:
    if rule:
        schema["description"] = f"{schema.get('description', '')} It must also match {jsontext.dumps(rule)}.".strip()
    return schema


def _is_simple(pattern: str) -> bool:
    with suppress(re.error, RecursionError):
        if pattern.startswith("^") and pattern.endswith("$") and not _ADVANCED_PATTERN.search(pattern):
            return bool(re.compile(pattern))
    return False


def _list(schema: Json, keyword: str) -> list[Any]:
    return value if isinstance(value := schema.get(keyword), list) else []


def _members(schema: Json, keyword: str) -> Json:
    return value if isinstance(value := schema.get(keyword), dict) else {}


def _objects_in(value: Any) -> Iterator[Json]:
    if isinstance(value, dict):
        yield value
    for item in value.values() if isinstance(value, dict) else value if isinstance(value, list) else ():
        yield from _objects_in(item)
