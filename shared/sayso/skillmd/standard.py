"""The header that the Agent Skills standard allows: six keys, all text, three of them with a maximum length."""

import hashlib
import json
import re
import unicodedata
from typing import Any

MAX_NAME = 64
MAX_DESCRIPTION = 1024
MAX_COMPATIBILITY = 500


def slug(name: str) -> str:
    """The standard's form of a name, which is also the name of the skill's folder."""
    letters = "".join(c for c in unicodedata.normalize("NFKD", name.casefold()) if not unicodedata.combining(c))
    words = "-".join(re.findall(r"[a-z0-9]+", letters))
    if words and len(words) <= MAX_NAME and not re.search(r"[^\W_\x00-\x7f]", letters):
        return words
    # Part of the name is lost, so a digest keeps two such skills out of one folder.
    digest = hashlib.sha256(name.encode()).hexdigest()[:8]
    return f"{words[: MAX_NAME - len(digest) - 1].rstrip('-') or 'skill'}-{digest}"


def standard_fields(native: dict[str, Any], instructions: str) -> dict[str, Any]:
    """The standard's header for a native one. Keys that it has no place for move under `metadata`."""
    rest = dict(native)
    name = slug(rest.pop("name"))
    description = rest.pop("description").strip() or _first_line(instructions) or name
    fields: dict[str, Any] = {"name": name, "description": _cut(description, MAX_DESCRIPTION)}
    if terms := rest.pop("license", None):
        fields["license"] = _as_text(terms)
    if compatibility := rest.pop("compatibility", None):
        fields["compatibility"] = _cut(_as_text(compatibility), MAX_COMPATIBILITY)
    if tools := rest.pop("allowed-tools", None):
        fields["allowed-tools"] = " ".join(map(_as_text, tools)) if isinstance(tools, list) else _as_text(tools)
    own = rest.pop("metadata") if isinstance(rest.get("metadata"), dict) else {}
    if metadata := own | {key: value for key, value in rest.items() if key not in own}:
        fields["metadata"] = {key: _as_text(value) for key, value in metadata.items()}
    return fields


def _first_line(instructions: str) -> str:
    return instructions.strip().partition("\n")[0].lstrip("#").strip()


def _cut(text: str, limit: int) -> str:
    return text if len(text) <= limit else text[: limit - 1].rstrip() + "…"


def _as_text(value: Any) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
