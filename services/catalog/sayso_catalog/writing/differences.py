"""The fields that a write changes, with their values before and after, and never a secret's value."""

import re
from collections.abc import Iterator, Mapping
from typing import Any
from urllib.parse import urlsplit

from pydantic import BaseModel

from sayso.api.history import FieldChange, ItemChange
from sayso.catalog.document import WorkspaceSettings
from sayso.catalog.fields import ITEM_TYPES, briefly, is_default
from sayso.serialization import jsontext
from sayso.serialization.jsontext import Json
from sayso_catalog.writing.draft import Draft
from sayso_domain.catalog.records import KeyRecord, SkillRecord

HIDDEN = "(hidden)"

# These fields are hidden, because people type tokens straight into them instead of naming a secret.
_HOLD_TOKENS = frozenset({"headers", "env"})
_QUERY_VALUE = re.compile(r"=(?!\{[^&=]*\}(?:&|$))[^&]+")
_SKILL_CONTENT = {"description": "description", "instructions": "instructions_digest", "files": "files"}


def of_draft(draft: Draft, instructions: Mapping[str, bytes] | None = None) -> list[ItemChange]:
    """`instructions` holds skills' texts by their digests. Without it, a skill's content is given by its version."""
    return [
        ItemChange(
            list=change.list,
            name=change.name,
            change=change.change,
            fields=list(_fields(draft, change.list, change.name, instructions)),
        )
        for change in draft.changes
    ]


def _fields(draft: Draft, kind: str, name: str, instructions: Mapping[str, bytes] | None) -> Iterator[FieldChange]:
    old, new = draft.before(kind, name), draft.get(kind, name)
    if kind == "secrets":
        yield FieldChange(field="value", before=old and HIDDEN, after=new and HIDDEN)
    elif kind == "keys":
        yield from _between([], _key_facts(draft, old) if old else {}, _key_facts(draft, new) if new else {})
    else:
        model = WorkspaceSettings if kind == "settings" else ITEM_TYPES[kind]
        for field, info in type(old or new).model_fields.items():
            is_shown = field in model.model_fields or field == "vouched"
            if not is_shown or field == "name" or (kind == "skills" and field in _SKILL_CONTENT):
                continue
            if (old and new) or not is_default(getattr(old or new, field), info.default):
                yield from _between([str(info.alias)], old and getattr(old, field), new and getattr(new, field), kind)
        if kind == "skills":
            yield from _skill_content(old, new, instructions)


def _between(path: list[str], before: Any, after: Any, kind: str = "") -> Iterator[FieldChange]:
    if isinstance(before, BaseModel) and type(after) is type(before):
        for name, info in type(before).model_fields.items():
            yield from _between([*path, str(info.alias)], getattr(before, name), getattr(after, name), kind)
    elif isinstance(before, dict) and isinstance(after, dict):
        for key in {**before, **after}:
            place = [*path, key]
            if key in before and key in after:
                yield from _between(place, before[key], after[key], kind)
            else:
                yield _change(place, before.get(key), after.get(key), kind)
    elif not jsontext.equal(briefly(before), briefly(after)):
        yield _change(path, before, after, kind)


def _change(path: list[str], before: Any, after: Any, kind: str) -> FieldChange:
    before, after = (_masked(briefly(value), path, kind) for value in (before, after))
    return FieldChange(field=".".join(path), before=before, after=after)


def _masked(value: Any, path: list[str], kind: str) -> Any:
    if path[0].endswith("Schema"):  # A schema holds no secret values, whatever its properties are named.
        return value
    if isinstance(value, dict):
        return {key: _masked(each, [*path, key], kind) for key, each in value.items()}
    if not isinstance(value, str) or (path[-1] == "secret" and path[-2] not in _HOLD_TOKENS):
        return value
    if not _HOLD_TOKENS.isdisjoint(path[:-1]):
        return HIDDEN
    if kind == "notifications" and path == ["url"]:  # Whoever knows a webhook's address can post to it.
        parts = urlsplit(value)
        return f"{parts.scheme}://{parts.hostname}/{HIDDEN}"
    if path[-1].lower().endswith("url"):
        address, mark, query = value.partition("?")
        return address + mark + _QUERY_VALUE.sub(f"={HIDDEN}", query)
    return value


def _key_facts(draft: Draft, key: KeyRecord) -> Json:
    facts = {
        "user": draft.base.users_by_id.get(key.user_id, draft.actor).name,
        "name": key.name,
        "expiresAt": key.expires_at,
        "scopes": key.scopes,
        "agents": key.agents,
        "context": key.context and dict.fromkeys(key.context, HIDDEN),
    }
    return {name: value for name, value in facts.items() if value is not None}


def _skill_content(
    old: SkillRecord | None, new: SkillRecord | None, instructions: Mapping[str, bytes] | None
) -> Iterator[FieldChange]:
    """Auditors read the history and may not read a private skill, so the history only points to its versions."""

    def shown(skill: SkillRecord | None, field: str) -> Any:
        if skill is None:
            return None
        if instructions is None or field == "files":
            return f"(as in version {skill.version})"
        return instructions[skill.instructions_digest].decode() if field == "instructions" else skill.description

    for field, attribute in _SKILL_CONTENT.items():
        before, after = ((getattr(skill, attribute) or None) if skill else None for skill in (old, new))
        if before != after:
            yield FieldChange(field=field, before=shown(old, field), after=shown(new, field))
