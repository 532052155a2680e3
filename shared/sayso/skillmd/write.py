"""Writes a skill as a SKILL.md. The same skill always gives the same bytes."""

import re
import sys
from typing import Any

import yaml

from sayso.serialization.yamlwriting import PlainDumper
from sayso.skillmd.skill import SKILL_MD, Dialect, SkillFile, safe_path
from sayso.skillmd.standard import standard_fields

# YAML parsers disagree on whether these characters end a line, unless they are escaped.
_NEEDS_ESCAPES = re.compile(r"---|[\x85\u2028\u2029]")


class _Dumper(PlainDumper):
    pass


def _represent_text(dumper: yaml.SafeDumper, text: str) -> yaml.ScalarNode:
    # A block that starts or ends with blank lines needs indicators and an end marker that not every reader knows.
    fits_a_block = text.removesuffix("\n") == text.strip() != ""
    style = '"' if _NEEDS_ESCAPES.search(text) else None if "\n" not in text else "|" if fits_a_block else '"'
    return dumper.represent_scalar("tag:yaml.org,2002:str", text, style)


_Dumper.add_representer(str, _represent_text)


def to_markdown(skill: SkillFile, dialect: Dialect = "native") -> bytes:
    fields = _native_fields(skill)
    if dialect == "standard":
        fields = standard_fields(fields, skill.instructions)
    header = yaml.dump(fields, Dumper=_Dumper, sort_keys=False, allow_unicode=True, width=sys.maxsize)
    # The standard's own reader ends the header at any `---`, even inside a value. All such values are double-quoted.
    header = header.replace("---", r"--\x2d")
    return f"---\n{header}---\n\n{skill.instructions}\n".encode()


def to_files(skill: SkillFile, dialect: Dialect = "native") -> dict[str, bytes]:
    """Every file of the skill's folder, by a path that is safe to write under it."""
    bundled = {safe_path(path, skill.name): skill.files[path] for path in sorted(skill.files)}
    return bundled | {SKILL_MD: to_markdown(skill, dialect)}


def _native_fields(skill: SkillFile) -> dict[str, Any]:
    optional = {
        "category": skill.category,
        "actions": skill.actions,
        "codeOnlyActions": skill.code_only_actions,
        "subAgents": skill.sub_agents,
    }
    fields: dict[str, Any] = {"name": skill.name, "description": skill.description}
    unknown = {key: value for key, value in skill.extra.items() if key not in fields and key not in optional}
    return fields | {key: value for key, value in optional.items() if value} | unknown
