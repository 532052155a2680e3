"""What holds for all the waits of a root run. Its row is also the lock that orders the commands about it."""

from collections.abc import Collection

from pydantic import BaseModel

from sayso import jsontext
from sayso.runtime.database import Transaction


class RootRun(BaseModel):
    id: str
    readers: list[str]
    erased: bool = False
    """The tombstone: a replayed request brings no contents back."""
    withdrawn_early: dict[str, str] = {}
    """Who withdrew each wait whose request had not arrived yet."""


_UPSERT = """
    INSERT INTO root_runs
    SELECT * FROM json_populate_recordset(CAST(NULL AS root_runs), CAST(CAST(:rows AS text) AS json)) ORDER BY id
    ON CONFLICT (id) DO UPDATE SET
"""
_LOCK = f"{_UPSERT} erased = root_runs.erased RETURNING CAST(to_json(root_runs) AS text) AS root"
_SAVE = f"{_UPSERT} erased = excluded.erased, readers = excluded.readers, withdrawn_early = excluded.withdrawn_early"


async def lock(tx: Transaction, if_new: Collection[RootRun]) -> dict[str, RootRun]:
    """Each as it is stored; one that was not is stored as given."""
    roots = (RootRun.model_validate_json(row.root) for row in await tx.rows(_LOCK, rows=jsontext.dumps(list(if_new))))
    return {root.id: root for root in roots}


async def save(tx: Transaction, roots: Collection[RootRun]) -> None:
    if roots:
        await tx.rows(_SAVE, rows=jsontext.dumps(list(roots)))
