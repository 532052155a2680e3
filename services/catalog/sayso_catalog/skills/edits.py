"""All writes to a skill come through here. It decides who may change what, who bundled each member, and versions."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from pydantic import ValidationError

from sayso import limits
from sayso.api.catalog import GrantChange
from sayso.catalog.document import Permission, Skill, SkillGrant, SkillOutline, Visibility
from sayso.errors import Conflict, Forbidden, Invalid, NotFound, TooLarge
from sayso.serialization import jsontext
from sayso.serialization.jsontext import Json
from sayso.serialization.wire import describe
from sayso_catalog.writing.draft import Draft, fields_of
from sayso_catalog.writing.references import dangling, some_of
from sayso_domain.catalog.records import AgentRecord, SkillRecord, UserRecord, content_digest
from sayso_domain.catalog.workspace import Workspace
from sayso_domain.ids import is_id, new_id
from sayso_domain.rules.access import may_share, rights, rows_for, visibility

INSTRUCTIONS_BYTES = limits.MB
_OUTLINE = tuple(SkillOutline.model_fields)
VERSIONED = ("name", "description", "instructions_digest", "actions", "code_only_actions", "sub_agents", "files")


@dataclass(frozen=True)
class Content:
    """A skill's new content. A field that is None is left unchanged."""

    instructions: str | None = None
    files: Mapping[str, bytes] | None = None
    extra: Json | None = None
    source: str | None = None


def visible(workspace: Workspace, user: UserRecord, id_or_name: str) -> SkillRecord:
    skill = workspace.skill(id_or_name)
    if skill is None or not rights(user, skill).can_view:
        raise NotFound("There is no such skill.")
    return skill


def editable(workspace: Workspace, user: UserRecord, id_or_name: str) -> SkillRecord:
    skill = visible(workspace, user, id_or_name)
    if not rights(user, skill).can_edit:
        raise Forbidden(f"This takes the right to edit the skill {skill.name!r}.")
    return skill


def outline_with(old: SkillOutline | None, **fields: Any) -> SkillOutline:
    kept = {name: getattr(old, name) for name in _OUTLINE} if old else {}
    try:
        return SkillOutline.model_validate(kept | fields)
    except ValidationError as error:
        raise Invalid(describe(error.errors())) from None


def outline_of(skill: Skill, actor: UserRecord) -> SkillOutline:
    """Returns the skill's outline, with its `visibility` converted to permission rows."""
    if skill.visibility is None:
        return skill
    return outline_with(skill, permissions=rows_for(skill.visibility, skill.permissions, skill.owner or actor.name))


def changed_rows(
    old: SkillRecord, owner: str, wanted: Visibility | None, given: list[Permission] | None
) -> list[Permission]:
    """The rows after a change that gives `visibility`, `permissions`, both or neither."""
    if wanted is None and given is not None:
        return given
    if wanted is None:
        # A private skill's row follows its owner, so that the former owner can be deleted.
        stays_private = owner != old.owner and old.permissions == rows_for("private", [], old.owner or owner)
        return rows_for("private", [], owner) if stays_private else old.permissions
    if given is None and wanted == visibility(old):
        return old.permissions
    return rows_for(wanted, given or [], owner)


def save(draft: Draft, old: SkillRecord | None, outline: SkillOutline, content: Content) -> SkillRecord:
    """Writes one skill on its own, with every check."""
    skill = put(draft, old, outline, content)
    if problems := list(dangling(draft, skill)):
        raise Invalid(some_of(problems))
    return skill


def put(draft: Draft, old: SkillRecord | None, outline: SkillOutline, content: Content) -> SkillRecord:
    """Writes a skill without checking its references, because the caller's other edits may supply them."""
    _must_be_allowed(draft, old, outline)
    if old is None or old.name != outline.name:
        _must_be_free(draft, outline.name)
    fields: Json = fields_of(old) if old else {"id": new_id(), "version": 1}
    fields |= {name: getattr(outline, name) for name in _OUTLINE}
    fields |= {"owner": outline.owner or draft.actor.name, "vouched": vouched(old, outline, draft.actor)}
    skill = SkillRecord(**fields | _keep_content(draft, fields["id"], old, outline.name, content))
    if old is None:
        draft.new_versions.append(skill)
    elif any(getattr(old, name) != getattr(skill, name) for name in VERSIONED):
        skill.version += 1
        draft.new_versions.append(skill)
    if old and old.name != skill.name:
        draft.remove("skills", old.name)
        _move_grants(draft, old.name, skill.name)
    draft.put("skills", skill.name, skill)
    return skill


def delete(draft: Draft, skill: SkillRecord) -> None:
    draft.remove("skills", skill.name)
    draft.deleted_skill_ids.append(skill.id)
    # Otherwise whoever next took the name would inherit the grants.
    _move_grants(draft, skill.name, None)


def vouch(draft: Draft, skill: SkillRecord, member: str) -> None:
    if member not in (*skill.actions, *skill.sub_agents):
        raise NotFound("The skill has no such action or sub-agent.")
    draft.put("skills", skill.name, SkillRecord(**fields_of(skill) | {"vouched": sorted({*skill.vouched, member})}))


def vouched(old: SkillRecord | None, new: SkillOutline, editor: UserRecord) -> list[str]:
    """Returns the actions and sub-agents that an admin added. Removing the code-only mark counts as adding."""
    members = {*new.actions, *new.sub_agents}
    if old is None:
        return sorted(members) if editor.admin else []
    freed = set(old.code_only_actions) - set(new.code_only_actions)
    kept = members & ({*old.actions, *old.sub_agents} - freed)
    return sorted(kept.intersection(old.vouched) | (members - kept if editor.admin else set()))


def _must_be_allowed(draft: Draft, old: SkillRecord | None, new: SkillOutline) -> None:
    user = draft.actor
    if user.admin:
        return
    before = old or SkillOutline(name=new.name, owner=user.name)
    if (new.owner or user.name) != before.owner:
        raise Forbidden("owner: only an admin may set it.")
    if (new.search_scope_access, new.search_scopes) != (before.search_scope_access, before.search_scopes):
        raise Forbidden("searchScopeAccess, searchScopes: only an admin may set them.")
    keeps_it_private = before.owner == user.name and new.permissions == rows_for("private", [], user.name)
    if new.permissions != before.permissions and not keeps_it_private:
        must_share(draft.base, user, "Changing a skill's permissions")
    if new.activation_mode == "Auto" != before.activation_mode:
        must_share(draft.base, user, "Setting a skill to Auto")


def must_share(workspace: Workspace, user: UserRecord, doing: str) -> None:
    if not may_share(workspace, user):
        raise Forbidden(f"{doing} takes a role with canShareSkills.")


def _must_be_free(draft: Draft, name: str) -> None:
    if is_id(name):
        raise Invalid(f"name: {name!r} looks like an id, and could be taken for another skill's.")
    if draft.get("skills", name):
        raise Conflict(f"The name {name!r} is taken by another skill.", code="name_taken")


def _keep_content(draft: Draft, skill_id: str, old: SkillRecord | None, name: str, content: Content) -> Json:
    """Adds the content to the draft, and returns the record's fields that refer to it."""
    held = {old.instructions_digest, *old.files.values()} if old else set()

    def keep(raw: bytes) -> str:
        if (digest := content_digest(raw)) not in held:
            draft.contents[skill_id, digest] = raw
        return digest

    fields: Json = {}
    if content.instructions is not None:
        if not content.instructions.strip():
            raise Invalid(f"instructions: the skill {name!r} needs some.")
        if len(raw := content.instructions.encode()) > INSTRUCTIONS_BYTES:
            raise TooLarge(f"The instructions of {name!r} are larger than 1 MB. Move long parts into bundled files.")
        fields["instructions_digest"] = keep(raw)
    if content.files is not None:
        fields["files"] = {path: keep(content.files[path]) for path in sorted(content.files)}
    if content.extra is not None:
        fields["extra_digest"] = keep(jsontext.dumps(content.extra).encode()) if content.extra else None
    if content.source is not None:
        fields["source"] = content.source
    return fields


def _move_grants(draft: Draft, name: str, new_name: str | None) -> None:
    for agent in draft.records("agents"):
        if any(grant.skill == name for grant in agent.skill_grants):
            moved = ((new_name if grant.skill == name else grant.skill, grant.status) for grant in agent.skill_grants)
            kept = [SkillGrant(skill=skill, status=status) for skill, status in moved if skill]
            _change_agent(draft, agent, skill_grants=kept)


def grant(draft: Draft, agent: AgentRecord, skill: SkillRecord, change: GrantChange) -> None:
    grants = {each.skill: each for each in agent.skill_grants}
    grants[skill.name] = SkillGrant(skill=skill.name, status=change.status)
    accepts = "Limited" if change.accept_skills and agent.accepts_skills == "None" else agent.accepts_skills
    _change_agent(draft, agent, skill_grants=list(grants.values()), accepts_skills=accepts)


def _change_agent(draft: Draft, agent: AgentRecord, **fields: Any) -> None:
    draft.put("agents", agent.name, AgentRecord(**fields_of(agent) | fields))
