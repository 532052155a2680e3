"""What in a published document would break those who rely on it: anything removed, changed or made stricter."""

from collections.abc import Iterator
from typing import Any

PROSE = {"description", "summary", "title", "info"}
MAPS_OF_NAMES = {"properties", "schemas", "$defs"}
CONSTRAINTS = {"type", "enum", "const", "pattern", "format", "minimum", "maximum", "exclusiveMinimum"}
CONSTRAINTS |= {"exclusiveMaximum", "minLength", "maxLength", "minItems", "maxItems", "additionalProperties"}


def breaks(old: Any, new: Any, path: str = "", *, names: bool = False) -> Iterator[str]:
    """With `names`, the keys are users' names for things, and not keywords."""
    if isinstance(old, dict) and isinstance(new, dict):
        for key, value in old.items():
            if not names and key in PROSE:
                continue
            if key in new:
                yield from breaks(value, new[key], f"{path}/{key}", names=not names and key in MAPS_OF_NAMES)
            else:
                yield f"{path}/{key} was removed"
        if not names:
            yield from (f"{path} now demands {demand}" for demand in sorted(_demands(new) - _demands(old)))
    elif isinstance(old, list) and isinstance(new, list):
        for item in old:
            if all(any(breaks(item, other)) for other in new):
                yield f"{path} no longer has {item!r}"
    elif old != new:
        yield f"{path} was {old!r}, and is {new!r}"


def _demands(node: dict[str, Any]) -> set[str]:
    found = CONSTRAINTS & node.keys()
    found |= {f"the parameter {each['name']}" for each in node.get("parameters", ()) if each.get("required")}
    if node.get("requestBody", {}).get("required"):
        found.add("a body")
    # Only what people write refuses unknown fields. In an answer, one more field that is always there is an addition.
    if node.get("additionalProperties") is False:
        found |= {f"the field {name}" for name in node.get("required", ())}
    return found
