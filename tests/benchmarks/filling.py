"""Fills the tables with copies of one real paused run and one real ended run, each copy under ids of its own."""

import uvloop

from tests.benchmarks.driver import driving
from tests.support import databases, eventually, propose, say

_TABLES = {
    "agent.runs": "id",
    "agent.journal": "root_id",
    "agent.schedule": "root_id",
    "approvals.agent_plans": "root_run_id",
}
_COLUMNS = """
    SELECT attname, format_type(atttypid, atttypmod) FROM pg_attribute
    WHERE attrelid = $1::text::regclass AND attnum > 0 AND attgenerated = '' ORDER BY attnum
"""


def fill(rig, *, paused, ended):
    """The audit is left alone, since copies would break its chain."""
    ws, url = rig.ws, rig.deployment.database_url
    ws.agent("brief", propose({"summary": "Think it over"}), say("done"))

    async def originals():
        async with driving(ws, "brief") as driver:
            await driver.one_run()
            driver.agent = "gated"
            return next(iter(driver.approved_at)), (await driver.pause())["id"]

    ended_id, paused_id = uvloop.run(originals())
    eventually(lambda: ws.admin.items("/agent/plans", runId=paused_id), "the paused run's plan")
    # Otherwise the agent service would be counting the copies' usage all through the study.
    eventually(lambda: rig.deployment.sql("SELECT counted FROM agent.runs WHERE id = $1", ended_id)[0][0], "its usage")
    for run_id, copies, first in ((ended_id, ended, 1), (paused_id, paused, 1 + ended)):
        for table, key in _TABLES.items():
            _copy(url, table, key, run_id, first, copies)
    databases.sql(url, "VACUUM ANALYZE")
    databases.sql(url, "CHECKPOINT")


def _copy(url, table, key, run_id, first, copies):
    # Ids sort by age, so the copies come before every real run.
    def fresh(column):
        return f"(lpad(to_hex(n), 8, '0') || substr({column}::text, 9))::uuid"

    own_ids = ("id", "root_id", "root_run_id", "run_id")
    names = [name for name, _ in databases.sql(url, _COLUMNS, table)]
    values = ", ".join(fresh(name) if name in own_ids else name for name in names)
    for start in range(first, first + copies, 100_000):
        numbers = f"generate_series({start}, {min(start + 100_000, first + copies) - 1}) AS n"
        statement = f"INSERT INTO {table} ({', '.join(names)}) SELECT {values} FROM {table}, {numbers} WHERE {key} = $1"
        databases.sql(url, statement, run_id)
