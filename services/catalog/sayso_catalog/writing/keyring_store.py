"""Which keyrings the catalog's replicas run with, by fingerprint. They differ while `SAYSO_SECRET` is rotated."""

from sqlalchemy import bindparam, delete, func, select, update
from sqlalchemy.dialects.postgresql import insert

from sayso_catalog.tables import keyrings, workspaces
from sayso_platform.postgres.database import Database
from sayso_platform.postgres.sql import parameters, seconds, upsert

_is_other = keyrings.c.fingerprint != bindparam("fingerprint")

_NOTE_RUNNING = upsert(insert(keyrings).values(parameters("fingerprint")), seen_at=func.now())
_ANY = select(keyrings).limit(1)
_OTHERS_RUNNING = select(1).where(_is_other, keyrings.c.seen_at > func.now() - seconds(20))
_gone = delete(keyrings).where(_is_other).returning(keyrings.c.fingerprint).cte("gone")
_FORGET_OTHERS = update(workspaces).where(select(_gone).exists()).values(keyring="")


async def note_running(db: Database, fingerprint: str) -> None:
    await db.rows(_NOTE_RUNNING, fingerprint=fingerprint)


async def has_run_with_kafka(db: Database) -> bool:
    """Only a replica that uses Kafka notes its keyring."""
    return bool(await db.rows(_ANY))


async def are_others_running(db: Database, fingerprint: str) -> bool:
    return bool(await db.rows(_OTHERS_RUNNING, fingerprint=fingerprint))


async def forget_others(db: Database, fingerprint: str) -> None:
    """Deletes the other keyrings. If there were any, every workspace is marked to be re-encrypted and republished."""
    await db.rows(_FORGET_OTHERS, fingerprint=fingerprint)
