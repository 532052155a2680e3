"""Importing and exporting SKILL.md files and zips."""

import asyncio
from typing import Annotated, Literal
from urllib.parse import quote

from fastapi import APIRouter, Query, Request, Response

from sayso import limits, skillmd
from sayso.api.catalog import Imported, ImportResult, ImportResults, SkillUploads
from sayso.errors import Invalid
from sayso.serialization.wire import Name
from sayso_catalog.skills import batches, edits, files, reimport
from sayso_catalog.writing import skill_store
from sayso_catalog.writing.preconditions import Conditional
from sayso_catalog.writing.writer import DryRun, write_in_transaction
from sayso_platform.http.routing import Caller, api_router, intake
from sayso_platform.http.scopes import for_scopes
from sayso_platform.service import Runtime

_MARKDOWN, _ZIP = "text/markdown", "application/zip"
_EITHER = {"content": {kind: {"schema": {"type": "string", "format": "binary"}} for kind in (_MARKDOWN, _ZIP)}}


def router(runtime: Runtime) -> APIRouter:
    routes = api_router(runtime, tag="skills", fresh_reads=True, scopes=for_scopes("manage"))

    # This is a separate route, because an older replica would ignore a query parameter and create an open skill.
    @routes.post("/skills/import/private", openapi_extra={"requestBody": _EITHER}, name="import_private_skill")
    @routes.post("/skills/import", openapi_extra={"requestBody": _EITHER})
    @intake(most_bytes=skillmd.MAX_ZIP_BYTES, raw=True)
    async def import_skill(
        caller: Caller,
        request: Request,
        only_if: Conditional,
        skill_id: Annotated[str | None, Query(alias="skillId")] = None,
        update: bool = False,
        source: Name | None = None,
        dry_run: DryRun = False,
    ) -> Imported:
        """Creates a skill, or updates the one with `skillId`, or with `update` the one of the same name."""
        kind = request.headers.get("content-type", "").partition(";")[0].strip().lower()
        if kind not in (_MARKDOWN, _ZIP):
            raise Invalid(f"Send the skill with `Content-Type: {_MARKDOWN}` or `{_ZIP}`.")
        parse = skillmd.parse_zip if kind == _ZIP else skillmd.parse_markdown
        file = await asyncio.to_thread(parse, await request.body())
        options = files.Options(kind == _ZIP, source, private=request.url.path.endswith("/private"), dry_run=dry_run)
        async with write_in_transaction(runtime, caller.workspace, caller.user, dry_run=dry_run) as (draft, tx):
            old = files.target(draft, file, skill_id, by_name=update)
            only_if.check("skills", old)
            last_imports = await skill_store.last_imports(tx, [old.id] if old else [])
            imported = files.import_file(draft, old, file, last_imports, options)
            if imported.skill_id and not dry_run:
                await skill_store.note_imports(tx, {imported.skill_id: reimport.values_of(file)})
        return imported

    @routes.post("/skills/import-many")
    @intake(most_bytes=limits.SKILLS_REQUEST_BYTES, model=SkillUploads)
    async def import_skills(
        caller: Caller,
        body: SkillUploads,
        update: bool = False,
        source: Name | None = None,
        private: bool = False,
        dry_run: DryRun = False,
    ) -> ImportResults:
        """Imports many skills, each as `import` would.

        The answers are in the same order, and a refusal affects only its skill.
        """
        options = files.Options(source=source, private=private, dry_run=dry_run)
        results: list[ImportResult] = []
        for batch in batches.split(await asyncio.to_thread(batches.read, body.items)):
            async with write_in_transaction(runtime, caller.workspace, caller.user, dry_run=dry_run) as (draft, tx):
                last_imports = await skill_store.last_imports(tx, batches.namesake_ids(draft.base, batch))
                answers, given = await asyncio.to_thread(
                    batches.import_all, draft, batch, last_imports, options, update=update
                )
                if not dry_run:
                    await skill_store.note_imports(tx, given)
            results += answers
        return ImportResults(items=results)

    @routes.get("/skills/{skill}/export", response_class=Response, responses={200: _EITHER})
    async def export_skill(
        caller: Caller, skill: str, dialect: skillmd.Dialect = "native", format: Literal["markdown", "zip"] = "markdown"
    ) -> Response:
        found, zipped = edits.visible(caller.workspace, caller.user, skill), format == "zip"
        digests = {found.instructions_digest, found.extra_digest, *(found.files.values() if zipped else ())}
        contents = await skill_store.contents(runtime.db, ((found.id, digest) for digest in digests if digest))
        file = files.as_file(found, contents, with_files=zipped)
        body = await asyncio.to_thread(skillmd.to_zip if zipped else skillmd.to_markdown, file, dialect)
        file_name = f"{quote(skillmd.slug(found.name))}.zip" if zipped else "SKILL.md"
        headers = {"Content-Disposition": f'attachment; filename="{file_name}"', "X-Content-Type-Options": "nosniff"}
        return Response(body, media_type=_ZIP if zipped else _MARKDOWN, headers=headers)

    return routes
