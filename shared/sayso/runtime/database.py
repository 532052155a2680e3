"""One service's schema in Postgres, through SQLAlchemy Core. A transaction carries its own messages."""

from collections import defaultdict
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import asynccontextmanager
from functools import lru_cache
from types import TracebackType
from typing import Any

import asyncpg
from pydantic_core import to_json
from sqlalchemy import Executable, text
from sqlalchemy import exc as sql_errors
from sqlalchemy.ext.asyncio import AsyncConnection, AsyncEngine, create_async_engine

from sayso import jsontext, limits
from sayso.api.events import AuditData
from sayso.errors import SetupError, TooLarge, Unavailable
from sayso.ids import new_id, utcnow
from sayso.jsontext import Json
from sayso.messages import AuditBatch, Message
from sayso.runtime import faults
from sayso.runtime.envelopes import Envelope
from sayso.runtime.faults import Fault
from sayso.settings import Settings

Row = Any
"""Columns are attributes. A `uuid` is text, in parameters too."""

_EVENTS_A_MESSAGE = 200
# Connection lost, deadlock, out of resources, shutting down, idle too long, read-only after a fail-over.
_PASSING_STATES = ("08", "40", "53", "57", "25P03", "25006")

_TO_OUTBOX = """
    INSERT INTO outbox (topics, keys, payloads, headers) VALUES (:topics, :keys, :payloads, :headers) RETURNING id
"""


def database_url(settings: Settings) -> str:
    if not settings.database_url:
        raise SetupError("SAYSO_DATABASE_URL is not set. Set it to postgresql://…, or use `sayso up`.")
    return settings.database_url


def make_engine(settings: Settings, schema: str) -> AsyncEngine:
    url = database_url(settings)

    async def connect() -> "asyncpg.Connection[Any]":
        connection = await asyncpg.connect(
            url,
            timeout=10,
            command_timeout=120,
            server_settings={
                "search_path": schema,
                "application_name": f"sayso-{schema}",
                "jit": "off",
                # Queues are tiny when a statement is first planned, and then fill with dead rows.
                "enable_seqscan": "off",
                # A frozen process must not hold its locks for longer than its leases.
                "idle_in_transaction_session_timeout": f"{max(settings.lease_seconds, 10):.0f}s",
            },
        )
        await connection.set_type_codec("uuid", schema="pg_catalog", encoder=str, decoder=str)
        return connection

    return create_async_engine(
        "postgresql+asyncpg://",
        async_creator=connect,
        pool_size=settings.database_pool,
        max_overflow=0,
        hide_parameters=True,
    )


class _Outages:
    """Turns the errors that pass with time into Unavailable."""

    def __enter__(self) -> None:
        pass

    def __exit__(self, kind: object, error: BaseException | None, traceback: TracebackType | None) -> None:
        cause = error.orig if isinstance(error, sql_errors.DBAPIError) else error
        if (
            isinstance(error, OSError | sql_errors.TimeoutError | asyncpg.ConnectionDoesNotExistError)
            or getattr(error, "connection_invalidated", False)
            or str(getattr(cause, "sqlstate", "")).startswith(_PASSING_STATES)
        ):
            raise Unavailable(f"Postgres is out of reach ({type(cause).__name__}). Try again.") from error


outages = _Outages()
_statement = lru_cache(maxsize=1024)(text)


async def _run(connection: AsyncConnection, sql: str | Executable, parameters: Json) -> Sequence[Row]:
    with outages:
        result = await connection.execute(_statement(sql) if isinstance(sql, str) else sql, parameters)
    return result.all() if result.returns_rows else ()


class Transaction:
    def __init__(self, connection: AsyncConnection) -> None:
        self._connection = connection
        self._envelopes: list[Envelope] = []
        self._events: defaultdict[str, list[Json]] = defaultdict(list)

    async def rows(self, sql: str | Executable, /, **parameters: Any) -> Sequence[Row]:
        return await _run(self._connection, sql, parameters)

    async def one(self, sql: str | Executable, /, **parameters: Any) -> Row | None:
        return next(iter(await self.rows(sql, **parameters)), None)

    def send(self, message: Message) -> None:
        self.publish(Envelope(message.topic, message.key.encode(), to_json(message)))

    def publish(self, envelope: Envelope) -> None:
        if len(envelope.value) > limits.MESSAGE_BYTES:
            raise TooLarge(f"A message of {len(envelope.value)} bytes does not fit the topic {envelope.topic}.")
        self._envelopes.append(envelope)

    def audit(self, workspace: str, type: str, data: AuditData, *, root_run_id: str | None = None) -> None:
        """`type` is given without `sayso.`."""
        event: Json = {"specversion": "1.0", "id": new_id(), "source": f"/{workspace}", "type": f"sayso.{type}"}
        if root_run_id:
            event["subject"] = root_run_id
        event |= {"time": utcnow(), "datacontenttype": "application/json", "data": data.model_dump(exclude_none=True)}
        self._events[workspace].append(event)

    def _send_events(self, workspace: str, events: list[Json]) -> None:
        try:
            self.send(AuditBatch(workspace=workspace, events=events))
        except TooLarge:
            if not (half := len(events) // 2):
                raise
            self._send_events(workspace, events[:half])
            self._send_events(workspace, events[half:])

    async def _fill_outbox(self) -> int | None:
        for workspace, events in self._events.items():
            for start in range(0, len(events), _EVENTS_A_MESSAGE):
                self._send_events(workspace, events[start : start + _EVENTS_A_MESSAGE])
        if not self._envelopes:
            return None
        # One row for the whole transaction: a row a message would cost more than all the rest of it.
        topics, keys, payloads, headers = zip(*self._envelopes, strict=True)
        packed = pack_headers(headers)
        [row] = await self.rows(_TO_OUTBOX, topics=topics, keys=keys, payloads=payloads, headers=packed)
        return int(row.id)


def pack_headers(headers: Sequence[Sequence[tuple[str, bytes]]]) -> str:
    return jsontext.dumps([[(name, value.decode("latin-1")) for name, value in each] for each in headers])


def unpack_headers(packed: str) -> list[tuple[tuple[str, bytes], ...]]:
    return [tuple((name, value.encode("latin-1")) for name, value in each) for each in jsontext.loads(packed)]


class Database:
    def __init__(self, settings: Settings, service: str) -> None:
        self.service = service
        self._engine = make_engine(settings, service)
        self._autocommit = self._engine.execution_options(isolation_level="AUTOCOMMIT")
        self.on_outbox_row: Callable[[int, list[Envelope]], None] | None = None
        """How a commit wakes the relay."""
        self.on_audited: Callable[[list[Json]], None] | None = None
        """Gets audit events once they have committed."""

    async def rows(self, sql: str | Executable, /, **parameters: Any) -> Sequence[Row]:
        """One statement, as its own transaction."""
        with outages:
            async with self._autocommit.connect() as connection:
                return await _run(connection, sql, parameters)

    async def one(self, sql: str | Executable, /, **parameters: Any) -> Row | None:
        return next(iter(await self.rows(sql, **parameters)), None)

    @asynccontextmanager
    async def transaction(self) -> AsyncIterator[Transaction]:
        with outages:
            connection = await self._engine.connect()
        try:
            tx = Transaction(connection)
            yield tx
            row_id = await tx._fill_outbox()
            faults.reach(Fault.BEFORE_COMMIT, self.service)
            with outages:
                await connection.commit()
        finally:
            with outages:
                await connection.close()
        if row_id is not None and self.on_outbox_row:
            faults.reach(Fault.COMMITTED_BUT_NOT_PUBLISHED, self.service)
            self.on_outbox_row(row_id, tx._envelopes)
        if tx._events and self.on_audited:
            self.on_audited([event for events in tx._events.values() for event in events])

    async def close(self) -> None:
        await self._engine.dispose()


def columns(rows: Sequence[Sequence[Any]], *names: str) -> dict[str, list[Any]]:
    """Rows as one array for each column, for a statement that takes a whole batch through `unnest`."""
    return {name: [row[n] for row in rows] for n, name in enumerate(names)}
