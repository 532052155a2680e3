"""The routes that list and write skills."""

import asyncio
from collections.abc import Iterable
from typing import Annotated, Literal

from fastapi import APIRouter, Query, Response
from pydantic.alias_generators import to_camel

from sayso.api.catalog import Changes, Skill, SkillChange, SkillSummary
from sayso.catalog import document
from sayso.errors import Forbidden, Invalid, NotFound
from sayso.plugins import RunContext
from sayso.serialization.wire import Page
from sayso_catalog import search
from sayso_catalog.skills import edits, views
from sayso_catalog.writing import skill_store
from sayso_catalog.writing.preconditions import Conditional, etag_of, header
from sayso_catalog.writing.writer import write
from sayso_domain.catalog.records import AgentRecord, SkillRecord, UserRecord
from sayso_domain.rules.access import rights
from sayso_domain.rules.skills import available_skills
from sayso_platform.http.paging import Paging, converted
from sayso_platform.http.routing import Caller, Identity, api_router
from sayso_platform.http.scopes import for_scopes
from sayso_platform.service import Runtime

_CLEARABLE = ("category", "icon_class", "color", "search_scope_access")


def router(runtime: Runtime) -> APIRouter:
    routes = api_router(runtime, tag="skills", fresh_reads=True, scopes=for_scopes("manage"))

    @routes.get("/skills")
    async def list_skills(
        caller: Caller,
        window: Paging,
        agent: str | None = None,
        q: Annotated[str, Query(max_length=500)] = "",
        source: str | None = None,
        sort: Literal["created", "name", "category", "owner"] = "created",
    ) -> Page[SkillSummary]:
        """Lists the skills that the caller may view, or with `agent` those that they may request in its runs."""
        workspace, user = caller.workspace, caller.user
        skills: Iterable[SkillRecord]
        if agent is None:
            skills = (skill for skill in workspace.skills.values() if rights(user, skill).can_view)
        else:
            available = available_skills(workspace, visible_agent(caller, agent), user)
            run = RunContext(agent, user.name, {}, [], workspace.name)
            skills = await runtime.plugins.keep(available, "requested", run)
        found = [skill for skill in skills if source in (None, skill.source)]
        if q.strip():
            found = await asyncio.to_thread(views.matching, workspace, found, q)
        return converted(search.page_of(window, found, sort), lambda skill: views.summary(skill, user))

    @routes.post("/skills", status_code=201)
    async def create_skill(caller: Caller, skill: document.Skill, response: Response) -> Skill:
        async with write(runtime, caller.workspace, caller.user) as draft:
            saved = edits.save(draft, None, edits.outline_of(skill, draft.actor), edits.Content(skill.instructions))
        return _answer(saved, draft.actor, skill.instructions, response)

    @routes.get("/skills/{skill}")
    async def read_skill(caller: Caller, skill: str, response: Response) -> Skill:
        found = edits.visible(caller.workspace, caller.user, skill)
        return _answer(found, caller.user, await skill_store.instructions(runtime.db, found), response)

    @routes.patch("/skills/{skill}")
    async def change_skill(
        caller: Caller, skill: str, change: SkillChange, only_if: Conditional, response: Response
    ) -> Skill:
        fields = {name: getattr(change, name) for name in change.model_fields_set - {"visibility"}}
        # Treating null as the default would open a restricted skill, or reactivate a deprecated one.
        if nulls := sorted(name for name, value in fields.items() if value is None and name not in _CLEARABLE):
            raise Invalid(f"{to_camel(nulls[0])}: may not be null. To keep it as it is, leave it out.")
        content = edits.Content(fields.pop("instructions", None))
        async with write(runtime, caller.workspace, caller.user) as draft:
            old = edits.editable(draft.base, draft.actor, skill)
            only_if.check("skills", old)
            if change.actions is not None:
                fields.setdefault("code_only_actions", [a for a in old.code_only_actions if a in change.actions])
            owner = change.owner or old.owner or draft.actor.name
            fields["permissions"] = edits.changed_rows(old, owner, change.visibility, change.permissions)
            saved = edits.save(draft, old, edits.outline_with(old, **fields), content)
        return _answer(saved, draft.actor, await skill_store.instructions(runtime.db, saved), response)

    @routes.delete("/skills/{skill}")
    async def delete_skill(caller: Caller, skill: str, only_if: Conditional) -> Changes:
        """Deletes a skill with its versions and its grants."""
        async with write(runtime, caller.workspace, caller.user) as draft:
            old = edits.visible(draft.base, draft.actor, skill)
            if not rights(draft.actor, old).can_delete:
                raise Forbidden(f"This takes the right to delete the skill {old.name!r}.")
            only_if.check("skills", old)
            edits.delete(draft, old)
        # The caller may not be able to see the agents that lost a grant.
        return Changes(changes=[change for change in draft.changes if change.list == "skills"])

    return routes


def visible_agent(caller: Identity, name: str) -> AgentRecord:
    agent = caller.workspace.agents.get(name)
    if agent is None or not rights(caller.user, agent).can_view:
        raise NotFound("There is no such agent.")
    return agent


def _answer(skill: SkillRecord, user: UserRecord, instructions: str, response: Response) -> Skill:
    response.headers.update(header(etag_of(skill)))
    return Skill(**views.shown(skill, user), instructions=instructions)
