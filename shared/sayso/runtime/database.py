"""One service's schema in Postgres. A transaction carries its own messages."""

from collections import defaultdict
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import asynccontextmanager
from typing import Any

from pydantic_core import to_json

from sayso import jsontext, limits
from sayso.api.events import AuditData
from sayso.errors import TooLarge
from sayso.ids import new_id, utcnow
from sayso.jsontext import Json
from sayso.messages import AuditBatch, Message
from sayso.runtime import faults
from sayso.runtime.envelopes import Envelope
from sayso.runtime.faults import Fault
from sayso.runtime.postgres import Connection, Pool, outages, run
from sayso.runtime.postgres import Row as Row
from sayso.settings import Settings

_EVENTS_A_MESSAGE = 200

_TO_OUTBOX = """
    INSERT INTO outbox (topics, keys, payloads, headers) VALUES (:topics, :keys, :payloads, :headers) RETURNING id
"""


class Transaction:
    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self._envelopes: list[Envelope] = []
        self._events: defaultdict[str, list[Json]] = defaultdict(list)

    async def rows(self, sql: str, /, **parameters: Any) -> Sequence[Row]:
        return await run(self._connection, sql, parameters)

    async def one(self, sql: str, /, **parameters: Any) -> Row | None:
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
        self._pool = Pool(settings, service)
        self.on_outbox_row: Callable[[int, list[Envelope]], None] | None = None
        """How a commit wakes the relay."""
        self.on_audited: Callable[[list[Json]], None] | None = None
        """Gets audit events once they have committed."""

    async def rows(self, sql: str, /, **parameters: Any) -> Sequence[Row]:
        """One statement, as its own transaction."""
        connection = await self._pool.take()
        try:
            return await run(connection, sql, parameters)
        finally:
            await self._pool.give_back(connection)

    async def one(self, sql: str, /, **parameters: Any) -> Row | None:
        return next(iter(await self.rows(sql, **parameters)), None)

    @asynccontextmanager
    async def transaction(self) -> AsyncIterator[Transaction]:
        connection = await self._pool.take()
        try:
            with outages:
                await connection.execute("BEGIN")
            tx = Transaction(connection)
            yield tx
            row_id = await tx._fill_outbox()
            faults.reach(Fault.BEFORE_COMMIT, self.service)
            with outages:
                if await connection.execute("COMMIT") != "COMMIT":
                    raise RuntimeError("The transaction went on after an error, so Postgres rolled it back.")
        finally:
            await self._pool.give_back(connection)
        if row_id is not None and self.on_outbox_row:
            faults.reach(Fault.COMMITTED_BUT_NOT_PUBLISHED, self.service)
            self.on_outbox_row(row_id, tx._envelopes)
        if tx._events and self.on_audited:
            self.on_audited([event for events in tx._events.values() for event in events])

    async def close(self) -> None:
        self._pool.close()


def columns(rows: Sequence[Sequence[Any]], *names: str) -> dict[str, list[Any]]:
    """Rows as one array for each column, for a statement that takes a whole batch through `unnest`."""
    return {name: [row[n] for row in rows] for n, name in enumerate(names)}
