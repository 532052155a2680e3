"""The approvals service's gauges. Every replica gives the same."""

import time

from sayso.ids import made_at
from sayso.runtime.metrics import MOST_COUNTED, Gauge, Reading, workspace_names
from sayso.runtime.service import Runtime
from sayso_approvals.rules.waits import KINDS

_PENDING = Gauge("sayso_waits_pending", "Plans and approvals that wait for a decision.")
_OLDEST = Gauge("sayso_oldest_wait_seconds", "How long the oldest of them has waited.")

# Every wait is listed under exactly one of these two tags, and ids sort by age.
_COUNT = f"""
    SELECT count(*) AS waits, min(CAST(id AS text) COLLATE "C") AS oldest
    FROM unnest(CAST(:workspaces AS text[])) AS each (name), unnest(ARRAY['admins', 'others']) AS tags (wanted),
    LATERAL (
        SELECT id FROM listings WHERE workspace = name AND tag = wanted AND family = :family AND status = 'pending'
        ORDER BY id LIMIT {MOST_COUNTED}
    ) AS pending
"""


async def read_gauges(runtime: Runtime) -> list[Reading]:
    readings, workspaces = [], workspace_names(runtime.catalog)
    for kind in KINDS:
        [row] = await runtime.db.rows(_COUNT, workspaces=workspaces, family=kind.family)
        since = made_at(row.oldest or "")
        age = max(0, time.time() - since) if since else 0
        readings += [_PENDING.at(row.waits, kind=kind.family), _OLDEST.at(age, kind=kind.family)]
    return readings
