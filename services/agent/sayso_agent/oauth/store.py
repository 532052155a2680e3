"""The tables of tokens, sign-ins and waiting calls."""

from collections.abc import Sequence
from datetime import timedelta
from typing import NamedTuple

from sqlalchemy import bindparam, delete, func, select, update
from sqlalchemy.dialects.postgresql import insert

from sayso_agent.tables import connection_waits, connections, sign_ins
from sayso_platform.postgres.database import Database, Row, Transaction
from sayso_platform.postgres.sql import matches, none_of, parameters, seconds, upsert


class Key(NamedTuple):
    workspace: str
    credential: str
    """A digest of the credential, so that a token is never used, or sent anywhere, after the credential has changed."""
    owner: str


_row, _wait = connections.c, connection_waits.c
_this = matches(*_row[Key._fields])
_if_unchanged = update(connections).where(_this, _row.tokens.is_not_distinct_from(bindparam("seen")))
_new = insert(connections).values(parameters(*Key._fields, "catalog_version"))

_READ = select(_row.tokens).where(_this)
_LIST = select(_row.credential, _row.connected_at).where(matches(_row.workspace, _row.owner), _row.tokens.is_not(None))
_LOCK = upsert(_new, "owner").returning(_row.tokens)
_CLAIM_RENEWAL = (
    _if_unchanged.where(func.coalesce(_row.renewing_until < func.now(), True))
    .values(renewing_until=func.now() + seconds(bindparam("seconds")))
    .returning(_row.owner)
)
_END_RENEWAL = _if_unchanged.values(
    tokens=bindparam("renewed"), renewing_until=None, connected_at=func.coalesce(_row.connected_at, func.now())
).returning(_row.owner)
_CONNECT = upsert(
    _new.values(tokens=bindparam("tokens"), connected_at=func.now()), "tokens", "connected_at", renewing_until=None
)
_DISCONNECT = (
    update(connections)
    .where(_this, _row.tokens.is_not(None))
    .values(tokens=None, connected_at=None, renewing_until=None)
).returning(_row.owner)
_ADD_WAIT = insert(connection_waits).values(parameters(*Key._fields, "attempt_id", "step_id", "root_id"))
_TAKE_WAITS = delete(connection_waits).where(matches(*_wait[Key._fields])).returning(connection_waits)

_WORKSPACES = select(_row.workspace).distinct()
_DELETE_OUTDATED = (
    delete(connections)
    # A row written under a newer catalog version than this replica has seen may look outdated when it is not.
    .where(matches(_row.workspace), _row.catalog_version <= bindparam("version"))
    .where(none_of(_row.credential, "credentials") | none_of(_row.owner, "owners"))
    .returning(*_row[Key._fields])
)

_ADD_SIGN_IN = insert(sign_ins).values(
    **parameters("state_hash", "user_id", "details"), expires_at=func.now() + timedelta(minutes=10)
)
_TAKE_SIGN_IN = (
    delete(sign_ins)
    .where(matches(sign_ins.c.state_hash, sign_ins.c.user_id), sign_ins.c.expires_at > func.now())
    .returning(sign_ins.c.details)
)
_DELETE_EXPIRED_SIGN_INS = delete(sign_ins).where(sign_ins.c.expires_at < func.now())


async def read(db: Database, key: Key) -> str | None:
    row = await db.one(_READ, **key._asdict())
    return row.tokens if row else None


async def connected(db: Database, workspace: str, owner: str) -> Sequence[Row]:
    return await db.rows(_LIST, workspace=workspace, owner=owner)


async def lock(tx: Transaction, key: Key, catalog_version: int) -> str | None:
    """Locks the connection's row, creating it if needed, and returns its tokens."""
    [row] = await tx.rows(_LOCK, **key._asdict(), catalog_version=catalog_version)
    tokens: str | None = row.tokens
    return tokens


async def claim_renewal(tx: Transaction, key: Key, seen: str | None, for_seconds: float) -> bool:
    """Claims the right to renew. Returns False if the tokens differ from `seen`, or another replica has the claim."""
    return bool(await tx.rows(_CLAIM_RENEWAL, **key._asdict(), seen=seen, seconds=for_seconds))


async def end_renewal(tx: Transaction, key: Key, seen: str | None, renewed: str | None) -> bool:
    """Stores the renewed tokens. Returns False if the connection was removed or replaced in the meantime."""
    return bool(await tx.rows(_END_RENEWAL, **key._asdict(), seen=seen, renewed=renewed))


async def connect(tx: Transaction, key: Key, catalog_version: int, tokens: str) -> None:
    await tx.rows(_CONNECT, **key._asdict(), catalog_version=catalog_version, tokens=tokens)


async def disconnect(tx: Transaction, key: Key) -> bool:
    return bool(await tx.rows(_DISCONNECT, **key._asdict()))


async def add_wait(tx: Transaction, key: Key, root_id: str, step_id: str, attempt_id: str) -> None:
    await tx.rows(_ADD_WAIT, **key._asdict(), root_id=root_id, step_id=step_id, attempt_id=attempt_id)


async def take_waits(tx: Transaction, key: Key) -> Sequence[Row]:
    return await tx.rows(_TAKE_WAITS, **key._asdict())


async def workspaces(db: Database) -> list[str]:
    return [row.workspace for row in await db.rows(_WORKSPACES)]


async def delete_outdated(
    tx: Transaction, workspace: str, version: int, credentials: list[str], owners: list[str]
) -> list[Key]:
    current = {"version": version, "credentials": credentials, "owners": owners}
    return [Key(*row) for row in await tx.rows(_DELETE_OUTDATED, workspace=workspace, **current)]


async def add_sign_in(db: Database, state_hash: str, user_id: str, details: str) -> None:
    await db.rows(_DELETE_EXPIRED_SIGN_INS)
    await db.rows(_ADD_SIGN_IN, state_hash=state_hash, user_id=user_id, details=details)


async def take_sign_in(db: Database, state_hash: str, user_id: str) -> str | None:
    """Removes and returns a pending sign-in. Only the user who started it can do so."""
    row = await db.one(_TAKE_SIGN_IN, state_hash=state_hash, user_id=user_id)
    return row.details if row else None
