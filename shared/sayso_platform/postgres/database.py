"""One service's schema in Postgres. A change commits together with the messages that it causes."""

from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import asynccontextmanager
from functools import cache
from typing import Any

from sqlalchemy import insert

from sayso.errors import Unavailable
from sayso.serialization.jsontext import Json
from sayso_domain.envelopes import Envelope
from sayso_domain.outgoing import Outgoing
from sayso_platform import faults
from sayso_platform.faults import Fault
from sayso_platform.postgres import sql
from sayso_platform.postgres.connector import Connection
from sayso_platform.postgres.pool import Pool, Statement, outages, run
from sayso_platform.postgres.pool import Row as Row
from sayso_platform.postgres.tables import outbox
from sayso_platform.settings import Settings

_TO_OUTBOX = insert(outbox).values(sql.parameters("topics", "keys", "payloads", "headers")).returning(outbox.c.id)


@cache
def _with_outbox(change: str) -> str:
    """Written by hand, like the `change` that it completes. See `Database.commit_at_once`."""
    return f"""
        WITH {change}, sent AS (
            INSERT INTO outbox (topics, keys, payloads, headers)
            SELECT CAST(:topics AS text[]), CAST(:keys AS bytea[]), CAST(:payloads AS bytea[]), CAST(:headers AS text)
            FROM allowed WHERE :sends RETURNING id
        )
        SELECT answer.*, EXISTS (SELECT FROM allowed) AS allowed, (SELECT id FROM sent) AS outbox_id FROM answer
    """


class Transaction(Outgoing):
    def __init__(self, connection: Connection) -> None:
        super().__init__()
        self._connection = connection

    async def rows(self, statement: Statement, /, **parameters: Any) -> Sequence[Row]:
        return await run(self._connection, statement, parameters)

    async def one(self, statement: Statement, /, **parameters: Any) -> Row | None:
        return next(iter(await self.rows(statement, **parameters)), None)


class Database:
    def __init__(self, settings: Settings, service: str) -> None:
        self.service = service
        self._pool = Pool(settings, service)
        self.on_outbox_row: Callable[[int, list[Envelope]], None] | None = None
        """Called after a commit that wrote an outbox row. The relay sets it."""
        self.on_audited: Callable[[list[Json]], None] | None = None
        """Called with a transaction's audit events after it has committed."""

    async def rows(self, statement: Statement, /, **parameters: Any) -> Sequence[Row]:
        """One statement, as its own transaction."""
        connection = await self._pool.take()
        try:
            if self._pool.has_sessions:
                return await run(connection, statement, parameters)
            with outages:
                await connection.execute(self._pool.begin)
                rows = await run(connection, statement, parameters)
                await connection.execute("COMMIT")
            return rows
        except Unavailable as error:
            await self._pool.reconnect_if_read_only(error)
            raise
        finally:
            await self._pool.give_back(connection)

    async def one(self, statement: Statement, /, **parameters: Any) -> Row | None:
        return next(iter(await self.rows(statement, **parameters)), None)

    @asynccontextmanager
    async def transaction(self) -> AsyncIterator[Transaction]:
        connection = await self._pool.take()
        try:
            with outages:
                await connection.execute(self._pool.begin)
            tx = Transaction(connection)
            yield tx
            outbox_row = tx.to_outbox_row()
            sent = await tx.one(_TO_OUTBOX, **outbox_row) if tx.envelopes else None
            faults.reach(Fault.BEFORE_COMMIT, self.service)
            with outages:
                if await connection.execute("COMMIT") != "COMMIT":
                    raise RuntimeError("The transaction went on after an error, so Postgres rolled it back.")
        except Unavailable as error:
            await self._pool.reconnect_if_read_only(error)
            raise
        finally:
            await self._pool.give_back(connection)
        if sent:
            self._committed(tx, sent.id)

    async def commit_at_once(self, change: str, outgoing: Outgoing, /, **parameters: Any) -> Sequence[Row]:
        """Commits a change and its messages in one round trip, where a transaction takes four or more.

        `change` is a list of WITH queries, and must define two. `allowed` has one row if the write may go ahead, and
        none otherwise; every write in `change` must depend on it. `answer` holds the rows to return, and has at least
        one if the write is allowed. Each returned row also has a boolean column `allowed`.
        """
        outbox_row = outgoing.to_outbox_row()
        faults.reach(Fault.BEFORE_COMMIT, self.service)
        rows = await self.rows(_with_outbox(change), **parameters, **outbox_row, sends=bool(outgoing.envelopes))
        if rows and rows[0].outbox_id:
            self._committed(outgoing, rows[0].outbox_id)
        return rows

    def _committed(self, outgoing: Outgoing, outbox_id: int) -> None:
        if self.on_outbox_row:
            faults.reach(Fault.COMMITTED_BUT_NOT_PUBLISHED, self.service)
            self.on_outbox_row(outbox_id, outgoing.envelopes)
        if outgoing.events and self.on_audited:
            self.on_audited([event for events in outgoing.events.values() for event in events])

    async def close(self) -> None:
        self._pool.close()


def columns(rows: Sequence[Sequence[Any]], *names: str) -> dict[str, list[Any]]:
    """Rows as one array for each column, for a statement that takes them as a `sql.batch` or through `unnest`."""
    return {name: [row[n] for row in rows] for n, name in enumerate(names)}
