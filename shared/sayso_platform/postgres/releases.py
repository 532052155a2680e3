"""Tells whether replicas of release 0.1.0 are still running, during an upgrade."""

from sayso_platform.postgres.database import Database

# That release names its connections `sayso-SERVICE`, and later ones `sayso SERVICE`. Its replicas poll, so each always
# has a connection. Postgres shows every role the names of all connections.
_CONNECTED = """
    SELECT FROM pg_stat_activity
    WHERE datname = current_database() AND application_name IN ('sayso-agent', 'sayso-approvals') LIMIT 1
"""


async def first_release_is_running(db: Database) -> bool:
    return bool(await db.rows(_CONNECTED))


async def may_seal(db: Database) -> bool:
    """Release 0.1.0 cannot read sealed `writeOnly` values, so they are sealed only once its last replica has gone."""
    return not await first_release_is_running(db)
