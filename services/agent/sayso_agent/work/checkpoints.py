"""Rebuilds a run's state from its journal. For a session, only the records that its checkpoint lists are read."""

from collections.abc import Sequence

from sqlalchemy import any_, func, select

from sayso_agent.loop.forgetting import Checkpoint, Placed, restore
from sayso_agent.loop.records import Request, load_records
from sayso_agent.loop.state import RunTree, evolve
from sayso_agent.tables import journal, runs, sessions
from sayso_agent.work.sealing import unsealed_request
from sayso_domain.keyring import Keyring
from sayso_platform.postgres.database import Database, Row
from sayso_platform.postgres.sql import one_of
from sayso_platform.timeslice import yield_if_due

_checkpoint_seq = func.coalesce(sessions.c.checkpoint_seq, 0)
_entries = select(journal.c.records).where(journal.c.root_id == runs.c.id).order_by(journal.c.seq)
STORED_RUN = select(
    runs.c.id,
    runs.c.request,
    sessions.c.checkpoint,
    _checkpoint_seq.label("checkpoint_seq"),
    func.array(_entries.where(journal.c.seq == any_(sessions.c.checkpoint_entries)).scalar_subquery()).label("needed"),
    func.array(_entries.where(journal.c.seq > _checkpoint_seq).scalar_subquery()).label("entries"),
).join_from(runs, sessions, sessions.c.run_id == runs.c.id, isouter=True)
"""All that `fold_from_checkpoint` needs."""
_LOAD = STORED_RUN.where(one_of(runs.c.id, "ids"))


async def read_from_checkpoints(db: Database, root_ids: Sequence[str]) -> dict[str, Row]:
    return {row.id: row for row in await db.rows(_LOAD, ids=root_ids)}


async def fold_from_checkpoint(keyring: Keyring, stored: Row) -> tuple[RunTree, list[Placed]]:
    """Returns the tree and, for a session, the records that it was built from."""
    tree, history = RunTree(stored.id, unsealed_request(keyring, Request.model_validate_json(stored.request))), []

    async def fold_entry(seq: int, text: str, positions: Sequence[int] | None = None) -> None:
        await yield_if_due()
        records = list(load_records(text, keyring.unseal))
        for position in range(len(records)) if positions is None else positions:
            evolve(tree, records[position])
            if tree.session:
                history.append(Placed(seq, position, records[position]))

    if stored.checkpoint:
        checkpoint = Checkpoint.model_validate_json(keyring.unsealed_object(stored.checkpoint))
        for seq, text in zip(sorted(checkpoint.needed), stored.needed, strict=True):
            await fold_entry(seq, text, checkpoint.needed[seq])
        restore(tree, checkpoint)
    for seq, text in enumerate(stored.entries, stored.checkpoint_seq + 1):
        await fold_entry(seq, text)
    return tree, history
