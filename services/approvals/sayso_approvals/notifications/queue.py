"""Deliveries that are still owed. A row goes when its receiver has taken it, or when it is given up."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from sayso.ids import new_id
from sayso.runtime.database import Database, Row, Transaction, columns

HINT = "notifications"

_ADD = """
    INSERT INTO notification_deliveries (id, receiver_id, workspace, root_run_id, notice)
    SELECT * FROM unnest(CAST(:ids AS uuid[]), CAST(:receivers AS uuid[]), CAST(:workspaces AS text[]),
                         CAST(:roots AS uuid[]), CAST(:notices AS text[]))
"""
_DROP = "DELETE FROM notification_deliveries WHERE root_run_id = ANY(:roots)"
# Hops from receiver to receiver along the index, so that a dead one's backlog costs the others nothing.
_RECEIVERS_DUE = """
    WITH RECURSIVE heads AS (
        (SELECT receiver_id, due_at FROM notification_deliveries ORDER BY receiver_id, due_at LIMIT 1)
        UNION ALL
        SELECT next.* FROM heads, LATERAL (
            SELECT receiver_id, due_at FROM notification_deliveries
            WHERE receiver_id > heads.receiver_id ORDER BY receiver_id, due_at LIMIT 1) next
    )
    SELECT receiver_id FROM heads WHERE due_at <= now()
"""
# Claiming puts a row off for longer than an attempt can take, so a dead process's claims come round again.
_CLAIM = """
    UPDATE notification_deliveries SET attempts = attempts + 1, due_at = now() + interval '30 seconds'
    WHERE id = ANY(ARRAY(SELECT id FROM notification_deliveries WHERE receiver_id = :receiver AND due_at <= now()
                         ORDER BY due_at LIMIT 16 FOR UPDATE SKIP LOCKED))
    RETURNING id, workspace, notice, attempts, created_at < now() - interval '24 hours' AS too_old
"""
_REPORT = """
    WITH done AS (DELETE FROM notification_deliveries WHERE id = ANY(:done))
    UPDATE notification_deliveries
    SET due_at = now() + make_interval(secs => least(4 ^ least(attempts - 1, 6), 3600))
    WHERE id = ANY(:failed)
"""


class Delivery(NamedTuple):
    receiver_id: str
    workspace: str
    root_run_id: str
    notice: str


async def add(tx: Transaction, deliveries: Sequence[Delivery]) -> None:
    if rows := [(new_id(), *delivery) for delivery in deliveries]:
        await tx.rows(_ADD, **columns(rows, "ids", "receivers", "workspaces", "roots", "notices"))


async def drop(tx: Transaction, root_run_ids: Collection[str]) -> None:
    await tx.rows(_DROP, roots=list(root_run_ids))


async def receivers_due(db: Database) -> list[str]:
    return [row.receiver_id for row in await db.rows(_RECEIVERS_DUE)]


async def claim(db: Database, receiver_id: str) -> Sequence[Row]:
    return await db.rows(_CLAIM, receiver=receiver_id)


async def report(db: Database, *, done: list[str], failed: list[str]) -> None:
    """The failed come due again after 1, 4, 16… seconds, and then hourly."""
    await db.rows(_REPORT, done=done, failed=failed)
