"""The routes under /catalog and /secrets."""

import asyncio
from typing import Annotated, NamedTuple

from fastapi import APIRouter, Path, Query, Response
from pydantic import ValidationError

from sayso import limits
from sayso.api.catalog import CatalogItem, Changes, ItemWarning, SecretName, SecretValue
from sayso.api.history import ItemChange, ItemSource
from sayso.catalog.document import Document
from sayso.errors import Invalid, NotFound
from sayso.serialization.jsontext import Json
from sayso.serialization.wire import Name, Page, Wire, describe
from sayso_catalog.document import merge, source_store, sources
from sayso_catalog.document.export import exported
from sayso_catalog.document.sources import Claim
from sayso_catalog.writing import costly_schemas, differences, skill_store
from sayso_catalog.writing.draft import Draft
from sayso_catalog.writing.preconditions import Conditional, Preconditions, etag_of, etag_of_all, header
from sayso_catalog.writing.references import NOUNS
from sayso_catalog.writing.writer import Admin, DryRun, outcome, write, write_in_transaction
from sayso_domain import checks
from sayso_domain.catalog.records import SecretRecord
from sayso_domain.catalog.workspace import Workspace
from sayso_platform.http.paging import Paging, converted
from sayso_platform.http.routing import Identity, api_router, intake, json_response
from sayso_platform.http.scopes import for_scopes
from sayso_platform.postgres.database import Transaction
from sayso_platform.service import Runtime

ListName = Annotated[str, Path(alias="list")]


class _ApplyOptions(NamedTuple):
    dry_run: bool
    diff: bool = False
    source: str | None = None
    prune: bool = False
    file: str | None = None


def router(runtime: Runtime) -> APIRouter:
    routes = api_router(runtime, tag="catalog", fresh_reads=True, scopes=for_scopes("manage"))
    registered = merge.Registered(runtime.plugins.actions, runtime.settings.mcp_commands, runtime.settings.mcp_env)

    async def apply(
        caller: Identity,
        document: Document,
        only_if: Preconditions,
        options: _ApplyOptions,
        item: tuple[str, str] | None = None,
    ) -> Changes:
        """The preconditions are about the `item`, or else about the whole document."""
        name = caller.workspace.name
        await costly_schemas.check_document(runtime.evaluator(name), document, caller.workspace)
        async with write_in_transaction(runtime, caller.workspace, caller.user, dry_run=options.dry_run) as (draft, tx):
            if item:
                only_if.check(item[0], draft.get(*item))
            elif only_if.are_given:
                only_if.check_tag("workspace document", await asyncio.to_thread(_document_etag, draft.base))
            draft.via = str(ItemSource(source=options.source, file=options.file)) or None
            claims = await source_store.claims(tx, name) if draft.via else set()
            new_claims = await asyncio.to_thread(_merge, draft, document, registered, claims, options)
            if draft.via and not options.dry_run:
                await source_store.replace(tx, name, claims, new_claims)
            # The diff is made before the commit, which deletes the instructions of removed skills.
            diff = await diff_of(draft, tx) if options.diff else None
        answer = await outcome(draft, merge.named_in(document))
        answer.diff, answer.source = diff, options.source
        return answer

    async def diff_of(draft: Draft, tx: Transaction) -> list[ItemChange]:
        edited = [draft.before(*place) for place in draft.edits if place[0] == "skills"]
        stored = await skill_store.contents(tx, ((skill.id, skill.instructions_digest) for skill in edited if skill))
        instructions = stored | {digest: content for (_, digest), content in draft.contents.items()}
        return await asyncio.to_thread(differences.of_draft, draft, instructions)

    async def instructions_in(workspace: Workspace) -> dict[str, bytes]:
        skills = workspace.skills.values()
        return await skill_store.contents(runtime.db, ((skill.id, skill.instructions_digest) for skill in skills))

    async def as_items(workspace: Workspace, kind: str, records: list[Wire]) -> list[CatalogItem]:
        skills = [workspace.skills[merge.name_of(record)] for record in records] if kind == "skills" else []
        contents = await skill_store.contents(runtime.db, ((skill.id, skill.instructions_digest) for skill in skills))
        claims = await source_store.claims_on(runtime.db, workspace.name, kind, list(map(merge.name_of, records)))
        sources_of = sources.by_item(workspace, claims)

        def as_item(record: Wire) -> CatalogItem:
            name = merge.name_of(record)
            warnings = [warning.message for warning in checks.warnings_about(workspace, kind, name)]
            item, etag = merge.written(record, contents), etag_of(record)
            return CatalogItem(name=name, etag=etag, item=item, warnings=warnings, sources=sources_of.get(name, []))

        return await asyncio.to_thread(list, map(as_item, records))

    @routes.put("/catalog")
    @intake(most_bytes=limits.DOCUMENT_BYTES, model=Document)
    async def apply_document(
        caller: Admin,
        document: Document,
        only_if: Conditional,
        dry_run: DryRun = False,
        diff: Annotated[bool, Query(description="Also answer with each changed field, before and after.")] = False,
        source: Annotated[Name | None, Query(description="Remember that this source applied the items.")] = None,
        prune: Annotated[bool, Query(description="Remove what the `source` once applied and no longer names.")] = False,
        file: Annotated[Name | None, Query(description="The file's name, which is shown with its items.")] = None,
    ) -> Changes:
        """Merges the document into the workspace, all or nothing."""
        if prune and not source:
            raise Invalid("prune: give the `source` whose items may be removed.")
        return await apply(caller, document, only_if, _ApplyOptions(dry_run, diff, source, prune, file))

    @routes.get("/catalog/export", response_model=Document)
    async def export_document(caller: Admin, source: Name | None = None) -> Response:
        """The document without defaults or live state, by name. With `source`, only what that source applied."""
        workspace, only = caller.workspace, None
        if source:
            claims = sources.in_force(workspace, await source_store.claims(runtime.db, workspace.name))
            if not (only := {claim.place for claim in claims if claim.source == source}):
                known = ", ".join(sorted({claim.source for claim in claims} - {""})) or "none"
                raise NotFound(f"The source {source!r} has applied nothing. The workspace's sources are: {known}.")
        return json_response(await asyncio.to_thread(exported, workspace, await instructions_in(workspace), only))

    @routes.get("/catalog", response_model=Document)
    async def read_document(caller: Admin) -> Response:
        contents = await instructions_in(caller.workspace)
        response = json_response(await asyncio.to_thread(merge.written_out, caller.workspace, contents))
        response.headers.update(header(await asyncio.to_thread(_document_etag, caller.workspace)))
        return response

    @routes.get("/catalog/warnings")
    async def list_warnings(caller: Admin, window: Paging) -> Page[ItemWarning]:
        """Lists the items that are valid but will not work as written."""
        workspace = caller.workspace
        found = await asyncio.to_thread(workspace.remember, "warnings", lambda: list(checks.all_warnings(workspace)))
        return converted(
            window.page_of_all(enumerate(found), lambda each: each[0], numbered=True), lambda each: each[1]
        )

    @routes.get("/catalog/{list}")
    async def list_items(caller: Admin, kind: ListName, window: Paging) -> Page[CatalogItem]:
        """Lists the items of one list of the document, by name."""
        page = window.page_sorted(_list(caller.workspace, kind).values(), lambda record: (merge.name_of(record),))
        items = await as_items(caller.workspace, kind, page.items)
        return Page(items=items, next_cursor=page.next_cursor, total=page.total)

    @routes.get("/catalog/{list}/{name:path}")
    async def read_item(caller: Admin, kind: ListName, name: str, response: Response) -> CatalogItem:
        if (record := _list(caller.workspace, kind).get(name)) is None:
            raise NotFound(f"There is no such {NOUNS[kind]}.")
        [item] = await as_items(caller.workspace, kind, [record])
        response.headers.update(header(item.etag))
        return item

    @routes.put("/catalog/{list}/{name:path}")
    @intake(most_bytes=limits.DOCUMENT_BYTES)
    async def apply_item(
        caller: Admin, kind: ListName, name: str, item: Json, only_if: Conditional, dry_run: DryRun = False
    ) -> Changes:
        """Applies a document that has only this item."""
        _list(caller.workspace, kind)
        if name != ("settings" if kind == "settings" else item.get("name", name)):
            raise Invalid("name: the item's name must be the one in the address.")
        try:
            document = _document_of(kind, name, item)
            return await apply(caller, document, only_if, _ApplyOptions(dry_run), (kind, name))
        except Invalid as error:
            raise Invalid(error.message.replace(f"{kind}[0].", "").replace(f"{kind}[0]: ", "")) from None

    @routes.delete("/catalog/{list}/{name:path}")
    async def delete_item(caller: Admin, kind: ListName, name: str, only_if: Conditional) -> Changes:
        """Removes an item that nothing refers to. A skill's grants and a user's keys go with them."""
        if kind not in merge.LISTS:
            raise NotFound(f"There is no such list. The lists are {', '.join(merge.LISTS)}.")
        async with write(runtime, caller.workspace, caller.user) as draft:
            only_if.check(kind, draft.get(kind, name))
            await asyncio.to_thread(merge.delete, draft, kind, name)
        return await outcome(draft)

    @routes.get("/secrets")
    async def list_secrets(caller: Admin, window: Paging) -> Page[SecretName]:
        """Lists the secrets' names, in order."""
        secrets = caller.workspace.secrets
        places = {name: n for n, name in enumerate(sorted(secrets))}
        page = window.page_of_all(places, places.__getitem__, numbered=True)
        return converted(page, lambda name: SecretName(name=name, etag=etag_of(secrets[name])))

    @routes.put("/secrets/{name:path}")
    async def set_secret(caller: Admin, name: Name, secret: SecretValue, only_if: Conditional) -> Changes:
        async with write(runtime, caller.workspace, caller.user) as draft:
            only_if.check("secrets", draft.get("secrets", name))
            # This is always reported as a change. Otherwise the answer would confirm a guess at the secret.
            draft.put("secrets", name, SecretRecord(name=name, sealed=runtime.keyring.seal(secret.value)))
        return Changes(changes=draft.changes)

    @routes.delete("/secrets/{name:path}")
    async def delete_secret(caller: Admin, name: str, only_if: Conditional) -> Changes:
        async with write(runtime, caller.workspace, caller.user) as draft:
            only_if.check("secrets", draft.get("secrets", name))
            await asyncio.to_thread(merge.delete, draft, "secrets", name)
        return Changes(changes=draft.changes)

    return routes


def _merge(
    draft: Draft, document: Document, registered: merge.Registered, claims: set[Claim], options: _ApplyOptions
) -> set[Claim]:
    """Applies the document to the draft, and gives the sources' claims as they are afterwards."""
    named, source = sources.places_in(document), options.source or ""
    merge.apply(
        draft, document, registered, sources.to_prune(draft.base, claims, source, named) if options.prune else ()
    )
    if not draft.via:
        return claims
    return sources.after_apply(draft.result(), claims, named, source, options.file, pruned=options.prune)


def _list(workspace: Workspace, kind: str) -> dict[str, Wire]:
    if kind != "settings" and kind not in merge.LISTS:
        raise NotFound(f"There is no such list. The lists are settings, {', '.join(merge.LISTS)}.")
    return dict(workspace.lists.get(kind, {}))


def _document_of(kind: str, name: str, item: Json) -> Document:
    try:
        return Document.model_validate({kind: item if kind == "settings" else [{"name": name} | item]})
    except ValidationError as error:
        raise Invalid(describe(error.errors())) from None


def _document_etag(workspace: Workspace) -> str:
    lists = (workspace.lists.get(kind, {}) for kind in ("settings", *merge.LISTS))
    return etag_of_all(records[name] for records in lists for name in sorted(records))
