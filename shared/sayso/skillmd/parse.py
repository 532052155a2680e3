"""Parses the bytes of a SKILL.md into a skill."""

import json
import re
from collections.abc import Mapping
from typing import Any

from sayso.errors import Invalid
from sayso.serialization.yamltext import decode, located
from sayso.skillmd.header import Header
from sayso.skillmd.scripts import script_warnings
from sayso.skillmd.skill import SKILL_MD, SkillFile, check_markdown_size
from sayso.skillmd.standard import LIST_KEYS, native_fields

_KNOWN_KEYS = ("name", "description", "category", *LIST_KEYS)
# Keys on which other tools act, and fields of a skill that no file may set.
_INERT = {
    "allowed-tools": "grants nothing; list the skill's tools under 'actions'",
    **dict.fromkeys(("hooks", "model", "context", "disable-model-invocation"), "sayso does not act on it"),
    **dict.fromkeys(
        ("activationMode", "activationScope", "status", "owner", "permissions", "visibility", "searchScopes"),
        "an import does not set it; change the skill afterwards",
    ),
}
_MAX_WARNINGS = 50
_OPENING = re.compile(r"\s*---[ \t]*(?P<newline>\r\n|\n|\r)")
_CLOSING = re.compile(r"^---[ \t]*\r?(\n|\Z)", re.MULTILINE)


def parse_markdown(raw: bytes, source: str = SKILL_MD, files: Mapping[str, bytes] = {}) -> SkillFile:
    """Read a SKILL.md in either dialect. `source` names it in errors and warnings, and `files` are bundled with it."""
    check_markdown_size(len(raw), source)
    header, body = _split(decode(raw, source), source)
    header.values = native_fields(header.values, body)
    name = _text(header, "name").strip()
    if not name:
        raise Invalid(header.about("name", "the skill has no name. Add 'name: ...' to the header."))
    skill = SkillFile(
        name=name,
        description=_text(header, "description"),
        instructions=body,
        category=_text(header, "category") or None,
        actions=_names(header, "actions"),
        code_only_actions=_names(header, "codeOnlyActions") if "codeOnlyActions" in header.values else None,
        sub_agents=_names(header, "subAgents"),
        extra={key: value for key, value in header.values.items() if key not in _KNOWN_KEYS},
        files=dict(files),
        warnings=header.warnings,
        notes=[
            header.about(key, f"{key!r} is kept, but {why}.") for key, why in _INERT.items() if key in header.values
        ],
        stated=frozenset(header.values),
    )
    skill.warnings[:0] = script_warnings(skill, source)
    skill.warnings.extend(_warnings_about(skill, header))
    if (more := len(skill.warnings) - _MAX_WARNINGS) > 0:
        skill.warnings[_MAX_WARNINGS:] = [f"{source}: {more} more warnings."]
    return skill


def _split(text: str, source: str) -> tuple[Header, str]:
    opening = _OPENING.match(text)
    if not opening:
        raise Invalid(located(source, 1, "there is no header. Start with '---', 'name: ...' and '---' on three lines."))
    first_line = opening[0].count(opening["newline"]) + 1
    # The first line shows how the file was saved. In a file saved with LF, a CR in the body is content.
    rest = text[opening.end() :].replace(opening["newline"], "\n")
    closing = _CLOSING.search(rest)
    if not closing:
        raise Invalid(located(source, first_line - 1, "the header never ends. Close it with a line of '---'."))
    head = rest[: closing.start()].replace("\r\n", "\n")
    # Only the two newlines that an export adds are dropped, so any instructions come back exactly.
    body = rest[closing.end() :].removeprefix("\n").removesuffix("\n")
    if not body.strip():
        raise Invalid(located(source, first_line + head.count("\n"), "there are no instructions after the header."))
    return Header(head, source, first_line), body


def _spelled(value: Any) -> str:
    return value if isinstance(value, str) else json.dumps(value)


def _is_scalar(value: Any) -> bool:
    return not isinstance(value, list | dict)


def _text(header: Header, key: str) -> str:
    value = header.values.get(key)
    if value is None:
        return ""
    if _is_scalar(value):
        return _spelled(value)
    if key == "category" and isinstance(value, list) and all(map(_is_scalar, value)):
        return ", ".join(map(_spelled, value))
    # Prose such as `[draft]` or an indented `Use when: ...` happens to be YAML for a collection.
    if key == "name" or key not in header.entries:
        raise Invalid(header.about(key, f"{key!r} must be text. Put it in quotes."))
    return header.entries[key].text


def _names(header: Header, key: str) -> list[str]:
    value = header.values.get(key)
    if value is None:
        return []
    if isinstance(value, str) and value.startswith("["):
        raise Invalid(header.about(key, f"the list of {key!r} is not closed, or is in quotes. Write [one, two]."))
    items = _spelled(value).split(",") if _is_scalar(value) else value if isinstance(value, list) else [value]
    if not all(map(_is_scalar, items)):
        # Dropping a code-only name would hand that action to the model.
        if key == "codeOnlyActions":
            raise Invalid(header.about(key, f"{key!r} must be a list of names."))
        header.warnings.append(header.about(key, f"entries of {key!r} that are not names are left out."))
    names = (_spelled(item).strip() for item in items if _is_scalar(item))
    return list(dict.fromkeys(filter(None, names)))


def _warnings_about(skill: SkillFile, header: Header) -> list[str]:
    """Returns warnings about values that were read correctly but are probably not what the author meant."""
    actions = set(skill.actions)
    doubts = [
        header.about("codeOnlyActions", f"the code-only action {name!r} is not among 'actions'.")
        for name in skill.code_only_actions or []
        if name not in actions
    ]
    spellings = {key.lower(): key for key in _KNOWN_KEYS if key not in header.values and key != "category"}
    for key in skill.extra:
        if meant := spellings.get(re.sub(r"[-_ ]", "", key).lower()):
            doubts.append(header.about(key, f"the key {key!r} has no effect. Did you mean {meant!r}?"))
    for key, value in (("name", skill.name), ("description", skill.description)):
        if key in header.entries and header.entries[key].rest.startswith(f"{value} #"):
            doubts.append(header.about(key, f"' #' starts a comment, which cuts the {key} short. Put it in quotes."))
    return doubts
