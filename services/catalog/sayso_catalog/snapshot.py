"""Every workspace as the catalog's tables have it, for an operator's command that has no view."""

from sayso.catalog.workspace import Workspace
from sayso.runtime.database import Database
from sayso.runtime.schema import reaching_postgres
from sayso.settings import Settings
from sayso_catalog.writing import store


async def read_workspaces(settings: Settings) -> list[Workspace]:
    db = Database(settings, "catalog")
    try:
        with reaching_postgres():
            async with db.transaction() as tx:
                return [await store.load(tx, head) for head in await tx.rows("SELECT * FROM workspaces ORDER BY name")]
    finally:
        await db.close()
