"""GET /catalog/history."""

from typing import Annotated

from fastapi import APIRouter, Query

from sayso.api.history import HistoryEntry
from sayso.errors import Forbidden, Invalid
from sayso.serialization.wire import Page
from sayso_catalog.writing import history_store
from sayso_domain.catalog.records import RECORD_TYPES
from sayso_domain.rules.access import may_audit
from sayso_platform.http.paging import Paging
from sayso_platform.http.routing import Caller, api_router
from sayso_platform.http.scopes import for_scopes
from sayso_platform.http.times import UtcTime
from sayso_platform.service import Runtime


def router(runtime: Runtime) -> APIRouter:
    routes = api_router(runtime, tag="catalog", fresh_reads=True, scopes=for_scopes("manage"))

    @routes.get("/catalog/history")
    async def list_history(
        caller: Caller,
        window: Paging,
        kind: Annotated[str | None, Query(alias="list")] = None,
        name: str | None = None,
        actor: str | None = None,
        since: UtcTime | None = None,
        until: UtcTime | None = None,
    ) -> Page[HistoryEntry]:
        """Who changed which item, with each field before and after. For admins and auditors."""
        if not may_audit(caller.workspace, caller.user):
            raise Forbidden("Only admins, and users whose role has canAudit, may read the catalog's history.")
        if kind and kind not in RECORD_TYPES:
            raise Invalid(f"list: there is no such list. The lists are {', '.join(RECORD_TYPES)}.")
        filters = history_store.Filters(kind or None, name or None, actor or None, since, until)
        return await history_store.page(runtime.db, caller.workspace.name, filters, window)

    return routes
