"""A skill's versions, and the bundled files of each."""

import asyncio
from typing import Annotated

from fastapi import APIRouter, Path, Response

from sayso.api.catalog import Restored, SkillVersion, SkillVersionSummary
from sayso.errors import NotFound
from sayso.serialization.wire import Page
from sayso_catalog.skills import edits, versions
from sayso_catalog.writing import skill_store
from sayso_catalog.writing.preconditions import Conditional
from sayso_catalog.writing.writer import write
from sayso_domain.catalog.records import SkillRecord
from sayso_domain.rules.access import may_audit
from sayso_platform.http.paging import Paging
from sayso_platform.http.routing import Caller, Identity, api_router
from sayso_platform.http.scopes import for_scopes
from sayso_platform.service import Runtime

Number = Annotated[int, Path(ge=1, lt=2**31)]

_BYTES = "application/octet-stream"
_FILE = {"content": {_BYTES: {"schema": {"type": "string", "format": "binary"}}}}


def router(runtime: Runtime) -> APIRouter:
    routes = api_router(runtime, tag="skills", fresh_reads=True, scopes=for_scopes("manage"))

    async def stored(skill: SkillRecord, number: int) -> tuple[skill_store.Version, skill_store.Version | None]:
        """The version, and the one before it."""
        found = await skill_store.versions(runtime.db, skill.id, number - 1, number)
        if number not in found:
            raise NotFound("The skill has no such version.")
        return found[number], found.get(number - 1)

    @routes.get("/skills/{skill}/versions")
    async def list_versions(caller: Caller, skill: str, window: Paging) -> Page[SkillVersionSummary]:
        found = edits.visible(caller.workspace, caller.user, skill)
        page = window.page_of_all(range(1, found.version + 1), int, numbered=True)
        past = await skill_store.versions(
            runtime.db, found.id, min(page.items, default=0) - 1, max(page.items, default=0)
        )
        items = [versions.summary(past[number], past.get(number - 1)) for number in page.items if number in past]
        return Page(items=items, next_cursor=page.next_cursor)

    @routes.get("/skills/{skill}/versions/{version}")
    async def read_version(caller: Caller, skill: str, version: Number) -> SkillVersion:
        """Reads one version. An auditor may read any skill's versions, using the id from a run's step."""
        past, before = await stored(_readable(caller, skill), version)
        instructions = await skill_store.instructions(runtime.db, past.skill)
        return SkillVersion(**dict(versions.summary(past, before)), instructions=instructions)

    @routes.get("/skills/{skill}/versions/{version}/files/{path:path}", response_class=Response, responses={200: _FILE})
    async def read_file(caller: Caller, skill: str, version: Number, path: str) -> Response:
        past, _ = await stored(_readable(caller, skill), version)
        if (digest := past.skill.files.get(path)) is None:
            raise NotFound("That version of the skill has no such file.")
        content = (await skill_store.contents(runtime.db, [(past.skill.id, digest)]))[digest]
        headers = {"Content-Disposition": "attachment", "X-Content-Type-Options": "nosniff"}
        return Response(content, media_type=_BYTES, headers=headers)

    @routes.post("/skills/{skill}/versions/{version}/restore")
    async def restore_version(caller: Caller, skill: str, version: Number, only_if: Conditional) -> Restored:
        """Makes a new version with that one's content. Status, modes, grants and permissions stay as they are."""
        past = (await stored(edits.editable(caller.workspace, caller.user, skill), version))[0].skill
        contents = await skill_store.contents(
            runtime.db, ((past.id, digest) for digest in skill_store.run_digests(past))
        )
        async with write(runtime, caller.workspace, caller.user) as draft:
            current = edits.editable(draft.base, draft.actor, past.id)
            only_if.check("skills", current)
            return await asyncio.to_thread(versions.restore, draft, current, past, contents)

    return routes


def _readable(caller: Identity, id_or_name: str) -> SkillRecord:
    # An auditor must be able to see what a run was told. The id is required, so that they cannot browse restricted
    # skills.
    if may_audit(caller.workspace, caller.user) and (skill := caller.workspace.skills_by_id.get(id_or_name)):
        return skill
    return edits.visible(caller.workspace, caller.user, id_or_name)
