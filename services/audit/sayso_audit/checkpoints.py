"""The checkpoint that takes the place of a chain's oldest events.

It is signed, since otherwise whoever can write to the tables could remove recent events and call that retention.
"""

from collections.abc import Sequence
from datetime import datetime

from sqlalchemy import bindparam, delete, select, update

from sayso.api.audit import Checkpoint
from sayso_audit.tables import chains, events, minutes
from sayso_domain.keyring import Keyring
from sayso_platform.postgres.database import Database, Row, Transaction
from sayso_platform.postgres.sql import matches, parameters

_PURPOSE = "audit checkpoint"
COLUMNS = tuple(chains.c[f"checkpoint_{name}"] for name in Checkpoint.model_fields)

_next_time = select(events.c.time).where(
    events.c.chain == chains.c.id, events.c.sequence == chains.c.checkpoint_sequence + 1
)
_ALL = select(chains.c.id, chains.c.workspace, *COLUMNS, _next_time.label("next_time"))
_OF_ONE = _ALL.where(matches(chains.c.workspace))
_SIGNED = _ALL.where(chains.c.checkpoint_sequence > 0)
_MOVE = (
    update(chains)
    .where(chains.c.id == bindparam("chain"), chains.c.checkpoint_sequence == bindparam("earlier"))
    .values(parameters(*(column.name for column in COLUMNS)))
    .returning(chains.c.id)
)
_REMOVE_EVENTS = delete(events).where(
    matches(events.c.chain), events.c.sequence > bindparam("earlier"), events.c.sequence <= bindparam("last")
)
_REMOVE_MINUTES = delete(minutes).where(
    matches(minutes.c.chain), minutes.c.minute <= bindparam("time"), minutes.c.last_sequence <= bindparam("last")
)


class Overtaken(Exception):
    """Another replica has moved the checkpoint meanwhile. The transaction must be rolled back."""


def checkpoint_in(row: Row | None) -> Checkpoint:
    return Checkpoint(**{name: row[f"checkpoint_{name}"] for name in Checkpoint.model_fields}) if row else Checkpoint()


def signed(keyring: Keyring, workspace: str, sequence: int, hash: str, time: datetime | None) -> Checkpoint:
    checkpoint = Checkpoint(sequence=sequence, hash=hash, time=time)
    checkpoint.signature = keyring.sign(_PURPOSE, workspace.encode(), _text(checkpoint)).decode()
    return checkpoint


def is_genuine(keyring: Keyring, workspace: str, checkpoint: Checkpoint) -> bool:
    """A chain from which nothing has been removed needs no signature."""
    signature = checkpoint.signature.encode()
    return checkpoint == Checkpoint() or keyring.verifies(_PURPOSE, workspace.encode(), _text(checkpoint), signature)


def _text(checkpoint: Checkpoint) -> bytes:
    return f"{checkpoint.sequence} {checkpoint.hash} {checkpoint.time and checkpoint.time.timestamp()}".encode()


async def read(db: Database, workspace: str) -> Row | None:
    """Returns the chain's `id`, its checkpoint, and its oldest event's time as `next_time`."""
    return await db.one(_OF_ONE, workspace=workspace)


async def read_signed(db: Database) -> Sequence[Row]:
    return await db.rows(_SIGNED)


async def save(db: Database | Transaction, chain: int, earlier: Checkpoint, new: Checkpoint) -> bool:
    """False if another replica has moved the checkpoint since `earlier` was read."""
    values = {f"checkpoint_{name}": value for name, value in new}
    return bool(await db.rows(_MOVE, chain=chain, earlier=earlier.sequence, **values))


async def advance(tx: Transaction, chain: int, earlier: Checkpoint, new: Checkpoint) -> None:
    """Removes the events between the two checkpoints. Raises Overtaken."""
    # The events go first, so that the chain's row, which every new event needs, is locked only for a moment.
    await tx.rows(_REMOVE_EVENTS, chain=chain, earlier=earlier.sequence, last=new.sequence)
    if not await save(tx, chain, earlier, new):
        raise Overtaken
    await tx.rows(_REMOVE_MINUTES, chain=chain, time=new.time, last=new.sequence)
