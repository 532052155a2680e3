"""The queries on sessions and their calls."""

import hashlib
from collections.abc import Collection
from typing import NamedTuple

from sqlalchemy import bindparam, delete, false, func, null, select, update
from sqlalchemy.dialects import postgresql

from sayso.serialization import jsontext
from sayso_agent.leases import BatchWrite
from sayso_agent.loop.external import UNSENT_ANSWER_SECONDS
from sayso_agent.loop.records import Request, SessionOpened, dump_records
from sayso_agent.loop.session import EarlierCall
from sayso_agent.runs import store as run_store
from sayso_agent.tables import runs, session_calls, session_receipts, sessions
from sayso_platform.postgres.database import Database, Row
from sayso_platform.postgres.sql import matches, none_of, one_of, parameters, seconds

SENDING_SECONDS = 3
"""A replica that begins to send an answer has this long to confirm it. After that the answer counts as unsent."""
_FIRST_CALL_SECONDS = 5

# These four writes are part of the journal's commit statement, so they commit with the records that caused them.
WRITE_CALLS = BatchWrite(
    """calls_written AS (
        INSERT INTO session_calls
            (id, run_id, session_id, owner, call_id, fingerprint, was_taken, settled, unsent, body)
        SELECT * FROM allowed, unnest(
            CAST(:call AS uuid[]), CAST(:call_run AS uuid[]), CAST(:session_id AS bytea[]), CAST(:owner AS bytea[]),
            CAST(:call_id AS text[]), CAST(:fingerprint AS text[]), CAST(:was_taken AS bool[]),
            CAST(:settled AS bool[]), CAST(:unsent AS bool[]), CAST(:call_body AS text[]))
        ON CONFLICT (id) DO UPDATE
        SET was_taken = excluded.was_taken, settled = excluded.settled, unsent = excluded.unsent, body = excluded.body
    )"""
)
MARK_SENT = BatchWrite(
    """answers_sent AS (
        UPDATE session_calls SET unsent = false FROM allowed WHERE id = ANY(CAST(:sent_call AS uuid[]))
    )"""
)
WRITE_RECEIPTS = BatchWrite(
    """receipts_written AS (
        INSERT INTO session_receipts (request_id, run_id, body)
        SELECT * FROM allowed,
            unnest(CAST(:request_id AS uuid[]), CAST(:receipt_run AS uuid[]), CAST(:receipt_body AS text[]))
        ON CONFLICT DO NOTHING
    )"""
)
WRITE_CHECKPOINTS = BatchWrite(
    """checkpoints_written AS (
        UPDATE sessions s SET checkpoint_seq = c.seq, checkpoint_entries = CAST(c.entries AS int[]), checkpoint = c.body
        FROM allowed, unnest(CAST(:checkpoint_run AS uuid[]), CAST(:checkpoint_seq AS int[]),
                             CAST(:checkpoint_entries AS text[]), CAST(:checkpoint AS text[]))
             AS c (run_id, seq, entries, body)
        WHERE s.run_id = c.run_id AND s.run_id = ANY(:checkpoint_run)
    )"""
)


class CallRow(NamedTuple):
    call: str
    call_run: str
    session_id: bytes
    owner: bytes
    call_id: str | None
    fingerprint: str
    was_taken: bool
    settled: bool
    unsent: bool
    call_body: str


class SentRow(NamedTuple):
    sent_call: str


class ReceiptRow(NamedTuple):
    request_id: str
    receipt_run: str
    receipt_body: str


class CheckpointRow(NamedTuple):
    checkpoint_run: str
    checkpoint_seq: int
    checkpoint_entries: str
    checkpoint: str


_call = session_calls.c
_LATEST_RUN = (
    select(sessions.c.run_id, runs.c.finished_at.is_not(None).label("ended"))
    .join_from(sessions, runs, runs.c.id == sessions.c.run_id)
    .where(matches(sessions.c.id))
)
_named = postgresql.insert(sessions).values(parameters("id", "run_id"))
_NAME_RUN = _named.on_conflict_do_update(
    index_elements=[sessions.c.id],
    set_={"run_id": _named.excluded.run_id, "checkpoint_seq": 0, "checkpoint_entries": [], "checkpoint": null()},
    where=sessions.c.run_id == bindparam("ended_run"),
).returning(sessions.c.run_id)
# After a session that was cancelled, denied or failed, its caller may still be asking for an answer that it never got.
_is_closed = (runs.c.status == "succeeded") | (runs.c.finished_at < func.now() - seconds(UNSENT_ANSWER_SECONDS))
_DROP_OLD_ANSWERS = (
    update(session_calls)
    .where(_call.session_id == bindparam("session"), _call.unsent, _call.settled, runs.c.id == _call.run_id, _is_closed)
    .values(unsent=false())
)

_READ_CALL = select(*_call["run_id", "was_taken", "unsent", "body"]).where(matches(_call.id, _call.owner))
_is_being_sent = func.coalesce(_call.sending_at > func.now() - seconds(SENDING_SECONDS), false())
_earlier = select(_call.id, _call.fingerprint).where(matches(_call.session_id)).order_by(_call.id.desc()).limit(1)
_CALL_NAMED = _earlier.where(matches(_call.call_id), matches(_call.run_id) | _call.unsent)
_is_unsent = _call.unsent & none_of(_call.id, "sent")
_UNANSWERED = _earlier.add_columns(_is_being_sent).where(matches(_call.fingerprint), _is_unsent)
_UNSENT = select(*_call["id", "fingerprint"]).where(matches(_call.session_id), _is_unsent).limit(bindparam("most"))
_UNSENT_OF_RUN = _UNSENT.where(matches(_call.run_id))
_these_calls = update(session_calls).where(one_of(_call.id, "ids"))
_MARK_SENDING = _these_calls.values(sending_at=func.now())
_MARK_SENT = _these_calls.values(unsent=false())
_TAKE_RECEIPT = (
    delete(session_receipts).where(matches(session_receipts.c.request_id)).returning(session_receipts.c.body)
)


def owner_of(key_id: str | None, agent: str | None) -> bytes:
    """A call can be read only with the key that made it, and under its agent."""
    return hashlib.sha256(jsontext.dumps([key_id, agent]).encode()).digest()[:16]


def session_id(key_id: str | None, agent: str | None, name: str | None) -> bytes:
    return hashlib.sha256(jsontext.dumps([key_id, agent, name]).encode()).digest()


async def latest_run(db: Database, session: bytes) -> Row | None:
    """Returns the session's `run_id`, and whether that run has `ended`."""
    return await db.one(_LATEST_RUN, id=session)


async def begin_run(db: Database, session: bytes, run_id: str, request: Request, ended_run: str | None) -> bool:
    """Starts the session's next run; `ended_run` is its previous one.

    Returns False if another request has just done so.
    """
    async with db.transaction() as tx:
        if not await tx.one(_NAME_RUN, id=session, run_id=run_id, ended_run=ended_run):
            return False
        # The first call follows at once. If it never comes, the run starts without it and ends when it is idle.
        who, stored = (request.workspace, request.user_id), request.model_dump_json(exclude_defaults=True)
        await run_store.add(
            tx, [run_store.NewRun(run_id, *who, request.agent, None, stored, None, _FIRST_CALL_SECONDS)]
        )
        await run_store.add_first_entry(tx, run_id, dump_records([SessionOpened()]))
        if ended_run:
            await tx.rows(_DROP_OLD_ANSWERS, session=session)
    return True


async def read_call(db: Database, owner: bytes, call: str) -> Row | None:
    return await db.one(_READ_CALL, id=call, owner=owner)


async def call_named(db: Database, session: bytes, run_id: str, call_id: str) -> EarlierCall | None:
    row = await db.one(_CALL_NAMED, session_id=session, run_id=run_id, call_id=call_id)
    return EarlierCall(*row) if row else None


async def unanswered_call(db: Database, session: bytes, fingerprint: str, sent: Collection[str]) -> EarlierCall | None:
    """`sent` names calls whose answers are known to have been sent, although the table does not say so yet."""
    row = await db.one(_UNANSWERED, session_id=session, fingerprint=fingerprint, sent=list(sent))
    return EarlierCall(*row) if row else None


async def unsent_calls(db: Database, session: bytes, sent: Collection[str], most: int) -> dict[str, str]:
    """Returns the fingerprints of the calls whose answers have not been sent, by call id."""
    return {row.id: row.fingerprint for row in await db.rows(_UNSENT, session_id=session, sent=list(sent), most=most)}


async def has_unsent_calls(db: Database, session: bytes, run_id: str, sent: Collection[str]) -> bool:
    return bool(await db.rows(_UNSENT_OF_RUN, session_id=session, run_id=run_id, sent=list(sent), most=1))


async def mark_sending(db: Database, call: str) -> None:
    await db.rows(_MARK_SENDING, ids=[call])


async def mark_sent(db: Database, calls: Collection[str]) -> None:
    await db.rows(_MARK_SENT, ids=list(calls))


async def take_receipt(db: Database, request_id: str) -> str | None:
    row = await db.one(_TAKE_RECEIPT, request_id=request_id)
    return row.body if row else None
