"""The state that all the waits of a root run share.

Its row is also the lock that orders the commands about that run.
"""

from collections.abc import Collection

from pydantic import BaseModel, Field
from sqlalchemy import func, select

from sayso.serialization import jsontext
from sayso_approvals.tables import root_runs
from sayso_platform.postgres.database import Transaction
from sayso_platform.postgres.sql import insert_from, json_batch, upsert


class RootRun(BaseModel):
    id: str
    readers: list[str]
    erased: bool = False
    """A tombstone, so that a replayed request cannot bring erased contents back."""
    withdrawn_early: dict[str, str] = Field(default_factory=dict)
    """Who withdrew each wait whose request had not arrived yet."""


_given = json_batch(root_runs)
_insert = insert_from(root_runs, select(_given).order_by(_given.c.id))
# The update changes nothing, but it locks and returns a row that exists.
_LOCK = upsert(_insert, erased=root_runs.c.erased).returning(func.to_json(root_runs.table_valued()).label("root"))
_SAVE = upsert(_insert, *(name for name in RootRun.model_fields if name != "id"))


async def lock(tx: Transaction, if_new: Collection[RootRun]) -> dict[str, RootRun]:
    """Locks and returns the root runs' rows, inserting those that are missing."""
    roots = (RootRun.model_validate_json(row.root) for row in await tx.rows(_LOCK, rows=jsontext.dumps(list(if_new))))
    return {root.id: root for root in roots}


async def save(tx: Transaction, roots: Collection[RootRun]) -> None:
    if roots:
        await tx.rows(_SAVE, rows=jsontext.dumps(list(roots)))
