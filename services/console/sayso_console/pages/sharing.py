"""Who may use a skill: its visibility and permissions, what is shared with whom, and which agents have it."""

import hashlib
from collections.abc import Awaitable, Sequence
from typing import TypeVar

from fastapi import Response

from sayso.api.catalog import Grantees, Skill
from sayso.catalog.document import Permission
from sayso.errors import Conflict, Forbidden, Invalid, NotFound
from sayso.serialization import jsontext
from sayso.serialization.jsontext import Json
from sayso_console.pages.skills import read_skill
from sayso_console.web.forms import Form
from sayso_console.web.visit import Routes, Visit

T = TypeVar("T")

routes = Routes()

_FLAGS = ("canView", "canRun", "canEdit", "canDelete")
_SAVED = {
    "private": "Saved. Only its owner and admins may use the skill.",
    "shared": "Saved. The skill is shared with the people in the list.",
    "everyone": "Saved. Everyone may view and run the skill.",
}


@routes.get("/shared-skills")
async def shared(visit: Visit) -> Response:
    asked = visit.client.skills.shared.page(limit=100, **visit.filters("user", "cursor"))
    page, problem = await or_why_not(asked)
    return visit.show("skills/shared.html", page=page, problem=problem, grantees=await grantees_of(visit))


@routes.get("/skills/{id}/permissions")
async def grid(visit: Visit) -> Response:
    skill = await read_skill(visit)
    asked = visit.client.skills.access(skill.id, user=visit.optional("user"))
    access, problem = await or_why_not(asked)
    return visit.show(
        "skills/permissions.html",
        skill=skill,
        rows=shares_of(skill),
        seen=_stamp(skill.permissions),
        grantees=await grantees_of(visit),
        access=access,
        problem=problem,
    )


@routes.post("/skills/{id}/permissions")
async def share(visit: Visit) -> Response:
    skill, visibility = await read_skill(visit), visit.form["visibility"] or "shared"
    # The rows replace the skill's, so an old page would bring back what someone has taken away.
    if visit.form["seen"] != _stamp(skill.permissions):
        raise Conflict("Someone has changed these permissions since the page was loaded. Reload it.")
    change = {"visibility": visibility, "permissions": rows_from(visit.form) if visibility == "shared" else []}
    saved = await visit.client.skills.update(skill.id, change, if_match=skill.etag)
    return visit.go(visit.url("skills", skill.id, "permissions"), _SAVED.get(saved.visibility or ""))


@routes.get("/skills/{id}/agents")
async def agents(visit: Visit) -> Response:
    skill = await read_skill(visit)
    page = await visit.client.skills.agents.page(skill.id, limit=100, cursor=visit.query("cursor"))
    return visit.show("skills/agents.html", skill=skill, page=page)


@routes.post("/skills/{id}/agents")
async def set_grant(visit: Visit) -> Response:
    agent, given = visit.form["agent"], visit.form["status"] == "Active"
    skill_id, grant = visit.params["id"], visit.client.skills.grant
    answer = await grant(skill_id, agent, status="Active" if given else "Revoked", accept_skills=given)
    notice = f"{agent} has been given the skill." if given else f"{agent} no longer has the skill."
    return visit.go(visit.url("skills", skill_id, "agents"), " ".join([notice, *answer.warnings]))


def shares_of(skill: Skill) -> list[Permission]:
    """Returns the skill's permission rows, without the one that only marks it as private."""
    return (
        [row for row in skill.permissions if row != Permission(user=skill.owner)] if skill.owner else skill.permissions
    )


def rows_from(form: Form) -> list[Json]:
    rows = []
    for index, grantee in enumerate(form.all("grantee")):
        kind, _, name = grantee.partition(":")
        if name and f"{index}.remove" not in form:
            rows.append({kind: name, **{flag: f"{index}.{flag}" in form for flag in _FLAGS}})
    return rows


async def grantees_of(visit: Visit) -> Grantees:
    may = visit.me.admin or visit.me.can_share_skills
    return await visit.client.catalog.grantees() if may else Grantees(users=[], roles=[])


async def or_why_not(asked: Awaitable[T]) -> tuple[T | None, str | None]:
    """Returns the result or the error's message, so that a mistyped name can be shown beside its field."""
    try:
        return await asked, None
    except (Forbidden, NotFound, Invalid) as error:
        return None, error.message


def _stamp(rows: Sequence[Permission]) -> str:
    return hashlib.sha256(jsontext.dumps(rows).encode()).hexdigest()
