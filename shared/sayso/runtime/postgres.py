"""Connections to one service's schema, and running statements on them.

SQLAlchemy Core compiles each statement once, and asyncpg runs it. Going through SQLAlchemy's engine each time costs
three to five times as much CPU as the driver does, and CPU for each statement is most of what a run costs.
"""

from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache
from types import TracebackType
from typing import Any

import asyncpg
from sqlalchemy import text
from sqlalchemy.dialects.postgresql.asyncpg import PGDialect_asyncpg

from sayso.errors import SetupError, Unavailable
from sayso.jsontext import Json
from sayso.settings import Settings

Connection = Any
Row = Any
"""A mapping whose columns are also attributes. A `uuid` is text, in parameters too, and so is `json`."""

# Connection lost, deadlock, out of resources, shutting down, idle too long, read-only after a fail-over.
_PASSING_STATES = ("08", "40", "53", "57", "25P03", "25006")
_DIALECT = PGDialect_asyncpg(paramstyle="numeric_dollar")  # type: ignore[no-untyped-call]


class _Record(asyncpg.Record):
    def __getattr__(self, name: str) -> Any:
        try:
            return self[name]
        except KeyError:
            raise AttributeError(name) from None


def database_url(settings: Settings) -> str:
    if not settings.database_url:
        raise SetupError("SAYSO_DATABASE_URL is not set. Set it to postgresql://…, or use `sayso up`.")
    return settings.database_url


def connection_options(settings: Settings, schema: str) -> Json:
    return {
        "dsn": database_url(settings),
        "timeout": 10,
        "server_settings": {
            "search_path": schema,
            "application_name": f"sayso-{schema}",
            "jit": "off",
            # Queues are tiny when a statement is first planned, and then fill with dead rows.
            "enable_seqscan": "off",
            # A frozen process must not hold its locks for longer than its leases.
            "idle_in_transaction_session_timeout": f"{max(settings.lease_seconds, 10):.0f}s",
        },
    }


class Pool:
    """Making one connects to nothing."""

    def __init__(self, settings: Settings, schema: str) -> None:
        self._options: Json = connection_options(settings, schema) | {"max_size": settings.database_pool}
        self._pool: Any = None

    async def take(self) -> Connection:
        if self._pool is None:
            self._pool = asyncpg.create_pool(
                **self._options, min_size=0, command_timeout=120, record_class=_Record, init=_set_up, reset=_as_it_is
            )
            await self._pool
        with outages:
            return await self._pool.acquire()

    async def give_back(self, connection: Connection) -> None:
        """An open transaction is rolled back. A connection that cannot do that is dropped."""
        with suppress(Unavailable), outages:
            try:
                if connection.is_in_transaction():
                    await connection.execute("ROLLBACK", timeout=5)
            finally:
                await self._pool.release(connection, timeout=5)

    def close(self) -> None:
        if self._pool is not None:
            self._pool.terminate()


async def _set_up(connection: Connection) -> None:
    await connection.set_type_codec("uuid", schema="pg_catalog", encoder=str, decoder=str)


async def _as_it_is(_connection: Connection) -> None:
    """Nothing here changes a session, so the pool need not spend a round trip on resetting it."""


class _Outages:
    """Turns the errors that pass with time into Unavailable."""

    def __enter__(self) -> None:
        pass

    def __exit__(self, kind: object, error: BaseException | None, traceback: TracebackType | None) -> None:
        if error is None:
            return
        # The driver's own word for a connection that has gone, as opposed to a bad argument, which is a ValueError.
        gone = isinstance(error, asyncpg.InterfaceError | asyncpg.InternalClientError) and not isinstance(
            error, ValueError
        )
        if gone or isinstance(error, OSError) or str(getattr(error, "sqlstate", "")).startswith(_PASSING_STATES):
            raise Unavailable(f"Postgres is out of reach ({type(error).__name__}). Try again.") from error


outages = _Outages()


@lru_cache(maxsize=1024)
def _compiled(sql: str) -> tuple[str, Sequence[str]]:
    compiled = text(sql).compile(dialect=_DIALECT)
    return compiled.string, compiled.positiontup or ()


async def run(connection: Connection, sql: str, parameters: Json) -> Sequence[Row]:
    """`sql` names its parameters as `:name`."""
    statement, names = _compiled(sql)
    with outages:
        rows: Sequence[Row] = await connection.fetch(statement, *[parameters[name] for name in names])
    return rows
