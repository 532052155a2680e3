"""The table of unfinished root runs: for each, its lease and its mailbox, under one row lock.

`due_at` is when any replica may take the run: now if it is queued, the end of the lease if it is held, and its next
deadline, or never, if it is waiting. Every statement that takes several rows locks them in the order of their ids.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from sqlalchemy import bindparam, delete, extract, func, null, select, text, true, update

from sayso_agent.leases import Lease
from sayso_agent.loop.signals import Mail, dump_mail
from sayso_agent.tables import runs, schedule
from sayso_agent.work.checkpoints import STORED_RUN
from sayso_platform.postgres.database import Database, Row, Transaction, columns
from sayso_platform.postgres.sql import batch, matches, none_of, one_of, seconds
from sayso_platform.telemetry.metrics import MOST_COUNTED

# `_POST`, `_CLAIM` and `ADVANCE` are written by hand. Every run passes through them, and their speed and their order
# of locking depend on the exact SQL, so measure any change with `make bench`.
_LEASE_END = "clock_timestamp() + make_interval(secs => :seconds)"

_POST = text(f"""
    WITH locked AS (
        SELECT root_id FROM schedule WHERE root_id = ANY(CAST(:roots AS uuid[])) ORDER BY root_id FOR UPDATE)
    UPDATE schedule s SET
        mail = s.mail || posted.mail,
        token = coalesce(s.token, CAST(:token AS uuid)),
        due_at = CASE WHEN s.token IS NOT NULL THEN s.due_at WHEN :token IS NULL THEN now() ELSE {_LEASE_END} END
    FROM (SELECT root_id, array_agg(item ORDER BY n) AS mail
          FROM unnest(CAST(:roots AS uuid[]), CAST(:mail_items AS text[])) WITH ORDINALITY AS each (root_id, item, n)
          GROUP BY root_id) AS posted JOIN locked USING (root_id)
    WHERE s.root_id = posted.root_id
    RETURNING s.root_id, s.token, s.seq, s.mail
""")

# Claims each workspace's oldest due runs, starting with the workspace that has the fewest runs in this process.
_CLAIM = text(f"""
    WITH RECURSIVE spaces AS (
        SELECT min(workspace) AS workspace FROM schedule WHERE due_at IS NOT NULL
        UNION ALL
        SELECT (SELECT min(workspace) FROM schedule WHERE due_at IS NOT NULL AND workspace > spaces.workspace)
        FROM spaces WHERE workspace IS NOT NULL
    ), chosen AS (
        SELECT due.root_id
        FROM spaces
        LEFT JOIN unnest(CAST(:workspaces AS text[]), CAST(:held AS int[])) AS own (workspace, held) USING (workspace)
        CROSS JOIN LATERAL (
            SELECT root_id, row_number() OVER (ORDER BY due_at) AS place FROM schedule
            WHERE workspace = spaces.workspace AND due_at <= now() AND root_id <> ALL(CAST(:overdue AS uuid[]))
            ORDER BY due_at LIMIT :room) AS due
        WHERE due.place + coalesce(own.held, 0) <= :most_each
        ORDER BY due.place + coalesce(own.held, 0), random() LIMIT :room
    ), locked AS (
        SELECT root_id FROM schedule
        WHERE root_id = ANY(ARRAY(SELECT root_id FROM chosen)) AND due_at <= now() FOR UPDATE SKIP LOCKED
    )
    UPDATE schedule s SET token = :token, due_at = {_LEASE_END} FROM locked WHERE s.root_id = locked.root_id
    RETURNING s.root_id, s.token, s.seq, s.mail
""")

# This is the first part of a `Database.commit_at_once` statement. It allows the batch only if every run's lease is
# still held. A run is suspended only if its mailbox is empty, which is checked under the row lock, so no mail is
# missed.
ADVANCE = """
    held AS (
        SELECT c.*, s.mail[c.read + 1:] AS mail, c.suspends AND cardinality(s.mail) = c.read AS suspended
        FROM unnest(CAST(:root_id AS uuid[]), CAST(:token AS uuid[]), CAST(:seq AS int[]), CAST(:next_seq AS int[]),
                    CAST(:mail_read AS int[]), CAST(:suspends AS bool[]), CAST(:over AS bool[]),
                    CAST(:sleep_seconds AS float8[]))
             AS c (root_id, token, seq, next_seq, read, suspends, over, sleep)
        JOIN schedule s ON s.root_id = c.root_id AND s.token = c.token AND s.seq = c.seq
        WHERE s.root_id = ANY(:root_id) ORDER BY s.root_id FOR UPDATE OF s
    ), allowed AS (
        SELECT FROM held HAVING count(*) = cardinality(:root_id)
    ), advanced AS (
        UPDATE schedule s SET
            seq = held.next_seq,
            mail = held.mail,
            token = CASE WHEN suspended THEN NULL ELSE s.token END,
            due_at = CASE WHEN suspended THEN clock_timestamp() + make_interval(secs => sleep) ELSE s.due_at END
        FROM held, allowed
        WHERE s.root_id = held.root_id AND s.root_id = ANY(:root_id) AND NOT (suspended AND held.over)
    ), finished AS (
        DELETE FROM schedule USING allowed
        WHERE root_id = ANY(ARRAY(SELECT root_id FROM held WHERE suspended AND held.over))
    ), answer AS (
        SELECT root_id, token, mail FROM held
    )
"""

_row = schedule.c
_posted = _POST.columns(_row.root_id, _row.token, _row.seq, _row.mail).cte("changed")
# The limit makes Postgres look each run up by its id, whatever the size of the table was when it planned the statement.
_taken = STORED_RUN.where(runs.c.id == _posted.c.root_id, _posted.c.token == bindparam("token")).limit(1).lateral()
_POST_AND_READ = select(_posted, _taken).join_from(_posted, _taken, true(), isouter=True)

_in_order = select(_row.root_id).order_by(_row.root_id).with_for_update()

_held = batch(_row.root_id, _row.token)
_RENEW = (
    update(schedule)
    .where(one_of(_row.root_id, _in_order.where(one_of(_row.root_id, "root_id"))))
    .where(_row.root_id == _held.c.root_id, _row.token == _held.c.token)
    .values(due_at=func.clock_timestamp() + seconds(bindparam("seconds")))
    .returning(_row.root_id, _row.token, (func.cardinality(_row.mail) > 0).label("has_mail"))
)
_RELEASE = (
    update(schedule)
    .where(matches(_row.root_id), _row.token == bindparam("held_with"))
    .values(token=null(), due_at=func.now() + seconds(bindparam("seconds")))
)
_of_others = _in_order.where(matches(_row.workspace), _row.token.is_(None), none_of(_row.user_id, "user_ids"))
_WAKE_RUNS_OF_OTHERS = update(schedule).where(one_of(_row.root_id, _of_others)).values(due_at=func.now())
_REMOVE = delete(schedule).where(one_of(_row.root_id, _in_order.where(one_of(_row.root_id, "roots"))))
_LOCK_MAILBOX = select(_row.mail).where(matches(_row.root_id)).with_for_update()

_unstarted = select(1).where(matches(_row.workspace), _row.due_at.is_not(None), _row.token.is_(None), _row.seq == 0)
_COUNT_QUEUED = select(func.count().label("runs")).select_from(_unstarted.limit(bindparam("most")).subquery())
_workspaces = batch(_row.workspace)
_due = (
    select(_row.due_at)
    .where(_row.workspace == _workspaces.c.workspace, _row.due_at <= func.now())
    .order_by(_row.due_at)
    .limit(MOST_COUNTED)
    .lateral()
)
_COUNT_DUE = select(
    func.count().label("runs"), extract("epoch", func.now() - func.min(_due.c.due_at)).label("age")
).select_from(_workspaces, _due)


class Slot(NamedTuple):
    """A row of `schedule`, as returned by `claim` or `post`."""

    root_id: str
    token: str | None
    seq: int
    mail: list[str]


class Advance(NamedTuple):
    root_id: str
    token: str
    seq: int
    next_seq: int
    mail_read: int
    suspends: bool
    over: bool
    sleep_seconds: float | None


def _posting(mail_items: Sequence[tuple[str, Mail]]) -> dict[str, list[object]]:
    return columns([(root_id, dump_mail(mail_item)) for root_id, mail_item in mail_items], "roots", "mail_items")


async def post(db: Database | Transaction, mail_items: Sequence[tuple[str, Mail]]) -> list[Slot]:
    """Adds mail to runs' mailboxes. Mail for a run that has ended is dropped."""
    return [Slot(*row) for row in await db.rows(_POST, **_posting(mail_items), token=None, seconds=0)]


async def post_and_take(
    db: Database, mail_items: Sequence[tuple[str, Mail]], token: str, seconds: float
) -> tuple[list[Slot], dict[str, Row]]:
    """Like `post`, but also takes the leases that are free, and returns those runs' journals by run id.

    The journals are read as they were when the statement began. If it had to wait for a run's last holder to commit,
    that run's journal is out of date, and is left out.
    """
    rows = await db.rows(_POST_AND_READ, **_posting(mail_items), token=token, seconds=seconds)
    current = {
        row["id"]: row for row in rows if row["id"] and row["checkpoint_seq"] + len(row["entries"]) == row["seq"]
    }
    return [Slot(*row[:4]) for row in rows], current


async def claim(
    db: Database, token: str, seconds: float, room: int, most_each: int, held: Mapping[str, int], overdue: Sequence[str]
) -> list[Slot]:
    """Takes the leases of due runs, up to `most_each` for a workspace, counting the runs in `held`.

    `overdue` lists this process's runs whose leases it could not renew. They are skipped, because their drivers are
    still running here.
    """
    own = {"workspaces": list(held), "held": list(held.values()), "most_each": most_each, "overdue": overdue}
    return [Slot(*row) for row in await db.rows(_CLAIM, token=token, seconds=seconds, room=room, **own)]


async def renew(db: Database, leases: Sequence[Lease], seconds: float) -> dict[tuple[str, str], bool]:
    """Returns whether there is mail for each lease that is still held, keyed by run id and lease token."""
    held = columns([(lease.root_id, lease.token) for lease in leases], "root_id", "token")
    return {(row.root_id, row.token): row.has_mail for row in await db.rows(_RENEW, seconds=seconds, **held)}


async def release(db: Database, lease: Lease, after_seconds: float) -> None:
    await db.rows(_RELEASE, root_id=lease.root_id, held_with=lease.token, seconds=after_seconds)


async def wake_runs_of_others(db: Database, workspace: str, user_ids: Sequence[str]) -> None:
    await db.rows(_WAKE_RUNS_OF_OTHERS, workspace=workspace, user_ids=user_ids)


async def count_queued(db: Database, workspace: str, most: int) -> int:
    return int((await db.rows(_COUNT_QUEUED, workspace=workspace, most=most))[0].runs)


async def count_due(db: Database, workspaces: list[str]) -> Row:
    """Gives the number of `runs` that any replica may take now, and the `age` of the oldest in seconds."""
    return await db.one(_COUNT_DUE, workspace=workspaces)


async def remove(tx: Transaction, root_ids: Sequence[str]) -> None:
    await tx.rows(_REMOVE, roots=root_ids)


async def lock_mailbox(tx: Transaction, root_id: str) -> list[str] | None:
    row = await tx.one(_LOCK_MAILBOX, root_id=root_id)
    return row.mail if row else None
