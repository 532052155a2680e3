"""Local delivery is no broker, so only one process may serve a database that way."""

import logging
from collections.abc import Callable
from typing import Any

import asyncpg

from sayso.errors import SetupError
from sayso.runtime.schema import reaching_postgres

log = logging.getLogger(__name__)


class OnlyProcess:
    def __init__(self, database_url: str, on_replaced: Callable[[], None]) -> None:
        self._url = database_url
        self._on_replaced = on_replaced
        self._connection: asyncpg.Connection[Any] | None = None

    async def _lock(self) -> bool:
        with reaching_postgres():
            # The wait covers the moment that Postgres takes to notice a killed predecessor.
            self._connection = await asyncpg.connect(self._url, timeout=10, server_settings={"lock_timeout": "2s"})
            try:
                await self._connection.execute("SELECT pg_advisory_lock(hashtext('sayso local delivery'))")
            except asyncpg.LockNotAvailableError:
                await self.release()
                return False
        return True

    async def claim(self) -> None:
        if not await self._lock():
            raise SetupError("Another sayso serves this database with local delivery. To run several, set SAYSO_KAFKA.")

    async def keep(self) -> None:
        """A restart of Postgres frees the lock."""
        try:
            if self._connection and self._connection.is_closed() and not await self._lock():
                log.error("Another process took this database over while Postgres was away. Stopping.")
                self._on_replaced()
        except SetupError:
            pass

    async def release(self) -> None:
        if self._connection:
            self._connection.terminate()
