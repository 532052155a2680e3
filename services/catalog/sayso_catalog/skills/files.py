"""Converts between SKILL.md files and skills.

An import changes a skill's content, and never its permissions or modes.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from sayso.api.catalog import Imported
from sayso.serialization import jsontext
from sayso.skillmd import SkillFile
from sayso_catalog.skills import edits, reimport
from sayso_catalog.skills.explaining import held_back
from sayso_catalog.writing.draft import Draft
from sayso_catalog.writing.preconditions import etag_of
from sayso_catalog.writing.references import some_of
from sayso_domain import checks
from sayso_domain.catalog.records import SkillRecord
from sayso_domain.rules.access import rights, rows_for

_MOST_WARNINGS = 100


def target(draft: Draft, file: SkillFile, skill_id: str | None, *, by_name: bool) -> SkillRecord | None:
    """Returns the skill that an import updates. A skill that the caller may not view is treated as a taken name."""
    if skill_id is not None:
        return edits.editable(draft.base, draft.actor, skill_id)
    namesake = draft.base.skills.get(file.name)
    if by_name and namesake and rights(draft.actor, namesake).can_view:
        return edits.editable(draft.base, draft.actor, namesake.id)
    return None


@dataclass(frozen=True)
class Options:
    zipped: bool = False
    source: str | None = None
    private: bool = False
    """Whether a skill that the import creates is private."""
    dry_run: bool = False

    @property
    def whole(self) -> bool:
        """Whether the file stands for a whole folder. If not, the skill keeps its bundled files.

        An import with a `source` is authoritative, so a SKILL.md alone means that the skill no longer has any.
        """
        return self.zipped or self.source is not None


def import_file(
    draft: Draft,
    old: SkillRecord | None,
    file: SkillFile,
    last_imports: Mapping[str, reimport.Values],
    options: Options,
) -> Imported:
    """Imports one file into an empty draft. `last_imports` is by the skill's id."""
    merged = reimport.merge(old, file, last_imports.get(old.id) if old else None)
    flagged = file.code_only_actions if file.code_only_actions is not None else old.code_only_actions if old else []
    bundled = dict.fromkeys(name for name in merged.values["actions"] if name in draft.base.actions)
    rows = {"permissions": rows_for("private", [], draft.actor.name)} if options.private and old is None else {}
    outline = edits.outline_with(
        old,
        name=file.name,
        description=file.description,
        category=next(iter(merged.values["category"]), None),
        actions=list(bundled),
        code_only_actions=[name for name in flagged if name in bundled],
        sub_agents=[name for name in merged.values["subAgents"] if name in draft.base.agents],
        **rows,
    )
    content = edits.Content(file.instructions, file.files if options.whole else None, file.extra, options.source)
    skill = edits.save(draft, old, outline, content)

    warnings = [
        f"This removes {what}, which was set by hand. To keep it, put it in the file." for what in merged.removed
    ]
    warnings += [*file.warnings, *_warnings(draft, skill, file)]
    if (more := len(warnings) - _MOST_WARNINGS) > 0:
        warnings[_MOST_WARNINGS:] = [f"{more} more warnings."]
    kept = [f"The skill keeps what the file does not mention: {some_of(merged.kept)}."] if merged.kept else []
    return Imported(
        skill_id=None if options.dry_run and old is None else skill.id,
        skill_name=skill.name,
        change="created" if old is None else "updated" if draft.edits else "unchanged",
        warnings=warnings,
        notes=[*kept, *file.notes],
        removed=merged.removed,
        replaces=etag_of(old) if old else None,
    )


def _warnings(draft: Draft, skill: SkillRecord, file: SkillFile) -> Iterator[str]:
    workspace = draft.base
    for noun, names, known in (
        ("action", file.actions, workspace.actions),
        ("agent", file.sub_agents, workspace.agents),
    ):
        for name in names:
            if name not in known:
                yield f"There is no {noun} named {name[:200]!r}, so it is left out."
            elif name not in skill.code_only_actions and (why := held_back(skill, known[name], draft.actor)):
                yield f"The {noun} {name!r} will not join your runs: {why}."
    yield from checks.agents.disabled_actions(workspace, skill)
    if skill.status != "Active":
        yield f"The skill is {skill.status}, and an import leaves it so."


def as_file(skill: SkillRecord, contents: Mapping[str, bytes], *, with_files: bool) -> SkillFile:
    return SkillFile(
        name=skill.name,
        description=skill.description,
        instructions=contents[skill.instructions_digest].decode(),
        category=skill.category,
        actions=skill.actions,
        code_only_actions=skill.code_only_actions,
        sub_agents=skill.sub_agents,
        extra=jsontext.loads(contents[skill.extra_digest]) if skill.extra_digest else {},
        files={path: contents[digest] for path, digest in skill.files.items()} if with_files else {},
    )
