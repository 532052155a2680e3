"""A skill's past versions: what each one changed, and bringing one back."""

from collections.abc import Iterator, Mapping

from pydantic.alias_generators import to_camel

from sayso.api.catalog import Restored, SkillVersionSummary, VersionChange
from sayso_catalog.skills import edits
from sayso_catalog.writing.draft import Draft
from sayso_catalog.writing.skill_store import Version
from sayso_domain.catalog.records import SkillRecord


def summary(version: Version, before: Version | None) -> SkillVersionSummary:
    more = {
        "files": list(version.skill.files),
        "created_at": version.created_at,
        "created_by": version.created_by,
        "changes": list(_changes(before.skill, version.skill)) if before else [],
    }
    return SkillVersionSummary(**dict(version.skill) | more)


def _changes(old: SkillRecord, new: SkillRecord) -> Iterator[VersionChange]:
    for field in edits.VERSIONED:
        if field != "files" and getattr(old, field) != getattr(new, field):
            yield VersionChange(kind="field", name=to_camel(field.removesuffix("_digest")), change="changed")
    for path in sorted(old.files | new.files):
        if old.files.get(path) != new.files.get(path):
            change = "added" if path not in old.files else "removed" if path not in new.files else "changed"
            yield VersionChange(kind="file", name=path, change=change)


def restore(draft: Draft, skill: SkillRecord, past: SkillRecord, contents: Mapping[str, bytes]) -> Restored:
    """Makes the content of a past version the newest. Whoever restores a member counts as having bundled it."""
    actions = [name for name in past.actions if name in draft.base.actions]
    sub_agents = [name for name in past.sub_agents if name in draft.base.agents]
    outline = edits.outline_with(
        skill,
        name=past.name,
        description=past.description,
        actions=actions,
        code_only_actions=[name for name in past.code_only_actions if name in actions],
        sub_agents=sub_agents,
    )
    files = {path: contents[digest] for path, digest in past.files.items()}
    saved = edits.save(draft, skill, outline, edits.Content(contents[past.instructions_digest].decode(), files))
    gone = [name for name in (*past.actions, *past.sub_agents) if name not in (*actions, *sub_agents)]
    warnings = [f"{name!r} no longer exists, so it is left out." for name in gone]
    return Restored(skill_id=saved.id, skill_name=saved.name, version=saved.version, warnings=warnings)
