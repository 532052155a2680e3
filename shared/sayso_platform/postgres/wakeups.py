"""Wakes long polls and streams after a commit, in this process and, through LISTEN/NOTIFY, in other replicas.

A wake-up can be lost, so whoever waits for one also polls now and then.
"""

import asyncio
import logging
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any

from sayso.serialization import jsontext
from sayso_platform.postgres.connector import CONNECTION_ERRORS, Connection, Connector, is_read_only

Listener = Callable[[Any], None]

log = logging.getLogger(__name__)

_PAUSE_SECONDS = 0.02
_COALESCE_SECONDS = 0.1
_CHECK_SECONDS = 3
_PAYLOAD_BYTES = 7000  # NOTIFY takes 8,000.
_NOTIFY = "SELECT pg_notify($1, payload) FROM unnest($2::text[]) AS payload"


class Watch:
    def __init__(self) -> None:
        self._heard: list[Any] = []
        self._woken = asyncio.Event()

    def receive(self, detail: Any) -> None:
        self._heard.append(detail)
        self._woken.set()

    async def wait(self, seconds: float) -> list[Any]:
        """Returns the details of the wake-ups since the last call, or an empty list if the time runs out."""
        if not self._heard:
            timer = asyncio.get_running_loop().call_later(seconds, self._woken.set)
            try:
                await self._woken.wait()
            finally:
                timer.cancel()
        return self.take()

    def take(self) -> list[Any]:
        """As `wait`, without waiting."""
        self._woken.clear()
        heard, self._heard = self._heard, []
        return heard


class Wakeups:
    def __init__(self, service: str, connector: Connector | None) -> None:
        """`connector` is None if there are no other replicas to notify."""
        self._channel = f"sayso_{service}"
        self._connector = connector
        self._listeners: defaultdict[str, set[Listener]] = defaultdict(set)
        self._outgoing: list[tuple[str, str | None]] = []
        self._pending = asyncio.Event()

    def send(self, key: str, detail: Any = None, *, urgent: bool = True) -> None:
        """Wakes the key's listeners. Only those in this process get the detail, and the others get None.

        If the wake-up is not urgent, other replicas get it a little later, together with others.
        """
        self.send_locally(key, detail)
        self._forward(key, None, urgent=urgent)

    def broadcast(self, key: str, text: str) -> None:
        """Listeners everywhere get the text, which is at most a few kilobytes."""
        self.send_locally(key, text)
        self._forward(key, text)

    @contextmanager
    def listening(self, key: str, listener: Listener) -> Iterator[None]:
        self._listeners[key].add(listener)
        try:
            yield
        finally:
            self._listeners[key].discard(listener)
            if not self._listeners[key]:
                del self._listeners[key]

    @contextmanager
    def watch(self, key: str) -> Iterator[Watch]:
        """Collects the key's wake-ups. Enter it before you read the state, so that no change is missed in between."""
        watch = Watch()
        with self.listening(key, watch.receive):
            yield watch

    def wake_all(self) -> None:
        for key in list(self._listeners):
            self.send_locally(key, None)

    def send_locally(self, key: str, detail: Any = None) -> None:
        """Wakes the key's listeners in this process only."""
        for listener in self._listeners.get(key, ()):
            listener(detail)

    def _forward(self, key: str, text: str | None, *, urgent: bool = True) -> None:
        if self._connector and len(self._outgoing) < 10_000:
            self._outgoing.append((key, text))
            if urgent:
                self._pending.set()
            elif len(self._outgoing) == 1:
                asyncio.get_running_loop().call_later(_COALESCE_SECONDS, self._pending.set)

    async def carry(self) -> None:
        """Exchanges wake-ups with other replicas, until the connection is lost.

        NOTIFY is sent from here and not inside the transactions, because it takes a lock that would serialise commits.
        """
        if not self._connector:
            return await asyncio.Future()
        with suppress(*CONNECTION_ERRORS):
            connection = await self._connector.connect("sayso-listener", command_timeout=10)
            try:
                await self._listen(connection)
                while not await is_read_only(connection):
                    await self._send_for(connection, _CHECK_SECONDS)
            finally:
                connection.terminate()

    async def _listen(self, connection: Connection) -> None:
        # Ask the server for the pid, because a pooler announces a made-up one. It identifies our own notifications.
        own_pid = await connection.fetchval("SELECT pg_backend_pid()")

        def received(_connection: object, pid: int, _channel: str, payload: object) -> None:
            if pid != own_pid:
                for key, text in jsontext.loads(str(payload)):
                    self.send_locally(key, text)

        connection.add_termination_listener(lambda _: self._pending.set())
        await connection.add_listener(self._channel, received)

    async def _send_for(self, connection: Connection, seconds: float) -> None:
        loop = asyncio.get_running_loop()
        until = loop.time() + seconds
        loop.call_at(until, self._pending.set)
        while loop.time() < until and not connection.is_closed():
            await self._pending.wait()
            self._pending.clear()
            # Each commit of a run adds the same wake-up, and one of them is enough.
            outgoing, self._outgoing = list(dict.fromkeys(self._outgoing)), []
            if outgoing:
                await connection.execute(_NOTIFY, self._channel, list(_payloads(outgoing)))
            await asyncio.sleep(_PAUSE_SECONDS)


def _payloads(wakeups: list[tuple[str, str | None]]) -> Iterator[str]:
    parts: list[str] = []
    size = 0
    for part in map(jsontext.dumps, wakeups):
        length = len(part.encode()) + 1
        if parts and size + length > _PAYLOAD_BYTES:
            yield f"[{','.join(parts)}]"
            parts, size = [], 0
        if length <= _PAYLOAD_BYTES:
            parts.append(part)
            size += length
    if parts:
        yield f"[{','.join(parts)}]"
