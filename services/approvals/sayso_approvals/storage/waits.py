"""Writing waits, a batch to a statement. Rows travel as JSON, which Postgres and pydantic both read natively."""

from collections.abc import Collection, Sequence
from datetime import datetime
from functools import cache

from sayso.runtime.database import Database, Transaction
from sayso_approvals.rules.waits import KINDS, CallWait, PlanWait, W, Wait, of_kind

TABLES: dict[type[Wait], str] = {PlanWait: "agent_plans", CallWait: "approval_requests"}
STATE = frozenset({"status", "revision", "votes", "note", "expires_at", "resolved_at", "resolved_by_user_id"})

_ROWS = "json_populate_recordset(CAST(NULL AS {table}), CAST(CAST(:rows AS text) AS json))"
_INSERT = f"INSERT INTO {{table}} ({{columns}}) SELECT {{columns}} FROM {_ROWS} ON CONFLICT DO NOTHING RETURNING id"
_UPDATE = f"UPDATE {{table}} w SET {{changes}} FROM {_ROWS} new WHERE w.id = new.id AND w.id = ANY(:ids)"
_LOCK = "SELECT CAST(to_json(w) AS text) AS wait FROM (SELECT {columns} FROM {table} WHERE {which}) w"
_BY_ID = "id = ANY(:ids) ORDER BY id FOR UPDATE"
_BY_ID_OR_RUN = "id = ANY(:ids) OR root_run_id = ANY(:roots) ORDER BY id FOR UPDATE"
_OVERDUE = "status = 'pending' AND expires_at <= :now"
_NEXT_OVERDUE = f"{_OVERDUE} ORDER BY expires_at LIMIT 200 FOR UPDATE SKIP LOCKED"
_ANY_OVERDUE = " UNION ALL ".join(
    f"(SELECT '{kind.family}' AS family FROM {TABLES[kind]} WHERE {_OVERDUE} ORDER BY expires_at LIMIT 1)"
    for kind in KINDS
)


@cache
def _insert(kind: type[Wait]) -> str:
    return _INSERT.format(table=TABLES[kind], columns=", ".join(kind.model_fields))


@cache
def _update(kind: type[Wait], columns: frozenset[str]) -> str:
    return _UPDATE.format(table=TABLES[kind], changes=", ".join(f"{name} = new.{name}" for name in sorted(columns)))


@cache
def _lock(kind: type[Wait], which: str) -> str:
    # A run may wait on a thousand large calls, and nothing that changes one needs its input.
    columns = [name for name in kind.model_fields if kind is PlanWait or name not in ("input", "context")]
    return _LOCK.format(table=TABLES[kind], columns=", ".join(columns), which=which)


def _as_json(waits: Sequence[Wait], columns: set[str] | None = None) -> str:
    return f"[{','.join(wait.model_dump_json(include=columns) for wait in waits)}]"


async def insert_new(tx: Transaction, waits: Collection[Wait]) -> list[Wait]:
    """Gives those that were not there yet."""
    new_ids: set[str] = set()
    for kind in KINDS:
        if some := of_kind(kind, waits):
            new_ids.update(row.id for row in await tx.rows(_insert(kind), rows=_as_json(some)))
    return [wait for wait in waits if wait.id in new_ids]


async def save(tx: Transaction, waits: Collection[Wait], columns: frozenset[str]) -> None:
    for kind in KINDS:
        if some := of_kind(kind, waits):
            ids = [wait.id for wait in some]
            await tx.rows(_update(kind, columns), rows=_as_json(some, {"id", *columns}), ids=ids)


async def lock(tx: Transaction, kind: type[W], ids: Collection[str], roots: Collection[str] = ()) -> list[W]:
    """Those with these ids, and all of these root runs. A call comes without its input and context."""
    if roots:
        rows = await tx.rows(_lock(kind, _BY_ID_OR_RUN), ids=list(ids), roots=list(roots))
    else:
        rows = await tx.rows(_lock(kind, _BY_ID), ids=list(ids))
    return [kind.model_validate_json(row.wait) for row in rows]


async def kinds_overdue(db: Database, now: datetime) -> list[type[Wait]]:
    families = {row.family for row in await db.rows(_ANY_OVERDUE, now=now)}
    return [kind for kind in KINDS if kind.family in families]


async def lock_overdue(tx: Transaction, kind: type[W], now: datetime) -> list[W]:
    """The next few that no other replica holds."""
    return [kind.model_validate_json(row.wait) for row in await tx.rows(_lock(kind, _NEXT_OVERDUE), now=now)]
