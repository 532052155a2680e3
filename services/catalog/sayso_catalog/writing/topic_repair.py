"""Republishes a workspace from its tables when the topic is lost or damaged, or SAYSO_SECRET has changed."""

import logging
import time
from contextlib import suppress
from typing import NamedTuple

from sayso.errors import Unavailable
from sayso_catalog.writing import keyring_store, skill_store, store
from sayso_domain.catalog.records import COMPLETE
from sayso_platform.messaging.catalog import catalog_envelope
from sayso_platform.postgres.database import Row
from sayso_platform.service import Runtime

log = logging.getLogger(__name__)

_FIRST_PAUSE_SECONDS = 2
_LONGEST_PAUSE_SECONDS = 600
_MIN_INTERVAL_SECONDS = 30


class _Attempt(NamedTuple):
    pause: float
    again_at: float


class TopicRepair:
    def __init__(self, runtime: Runtime) -> None:
        self._runtime = runtime
        self._view = runtime.catalog.view
        self._fingerprint = runtime.keyring.fingerprint
        self._attempts: dict[str, _Attempt] = {}

    async def start(self) -> None:
        if self._runtime.settings.kafka:
            await keyring_store.note_running(self._runtime.db, self._fingerprint)
            # This runs before the process is ready, because the topic's latest writes may be signed with a secret that
            # it no longer has.
            with suppress(Unavailable):
                await self._runtime.bus.ensure_topics()
                await self._reseal()
                await self.repair()
            return
        # With local delivery there is no topic to replay, so the records are republished. Content stays in the tables.
        for head in await store.heads(self._runtime.db):
            await self._republish(head, with_content=False)
        await self._say_if_complete()

    async def repair(self) -> None:
        # The tables are read first, so that a view which has caught up is behind them only if records are missing.
        heads = await store.heads(self._runtime.db)
        try:
            await self._runtime.relay.flush()
            await self._runtime.catalog.catch_up()
        except Unavailable:
            await self._runtime.bus.ensure_topics()
            raise
        versions = {workspace.name: workspace.version for workspace in self._view}
        # A forged record may name any workspace.
        self._view.suspects.intersection_update({COMPLETE.workspace, *versions, *(head.name for head in heads)})
        for head in heads:
            seen = versions.get(head.name, 0)
            lost = seen < head.version or head.name in self._view.lost
            damaged = lost or head.name in self._view.suspects or await self._is_older(head, seen)
            if damaged and self._is_due(head.name):
                log.warning("The catalog of %s is not whole on its topic, and is published again.", head.name)
                await self._republish(head, with_content=lost and bool(self._runtime.settings.kafka), above=seen)
        if not self._view.complete or COMPLETE.workspace in self._view.suspects:
            await self._say_if_complete()

    async def _say_if_complete(self) -> None:
        """Publishes the marker that every workspace is on the topic.

        Until then, no process treats a workspace as missing.
        """
        runtime = self._runtime
        heads = await store.heads(runtime.db)
        await runtime.catalog.catch_up()
        if all(self._view.has_manifest_of(head.name) for head in heads):
            async with runtime.db.transaction() as tx:
                tx.publish(catalog_envelope(COMPLETE))
            await runtime.relay.flush()
            await runtime.catalog.catch_up()

    async def follow_rotation(self) -> None:
        """Republishes everything once the last replica with another signing secret has stopped.

        Such a replica may sign or encrypt anything with its secret, so republishing while it runs would never end.
        """
        db = self._runtime.db
        await keyring_store.note_running(db, self._fingerprint)
        if not await keyring_store.are_others_running(db, self._fingerprint):
            await keyring_store.forget_others(db, self._fingerprint)
            await self._reseal()

    async def _reseal(self) -> None:
        for head in await store.heads(self._runtime.db):
            if head.keyring != self._fingerprint:
                await self._republish(head, with_content=True)

    async def _is_older(self, head: Row, seen: int) -> bool:
        """Whether the tables are behind the topic, as they are after a restore from a backup."""
        if seen <= head.version:
            return False
        now = await store.head_of(self._runtime.db, head.name)
        return bool(now.version < seen)

    def _is_due(self, name: str) -> bool:
        """Whether a republish may be tried now. It backs off, because the fault may be in this process or may recur."""
        now, last = time.monotonic(), self._attempts.get(name)
        if last and now < last.again_at:
            return False
        recent = last is not None and now < last.again_at + _MIN_INTERVAL_SECONDS
        pause = min(last.pause * 2, _LONGEST_PAUSE_SECONDS) if last and recent else _FIRST_PAUSE_SECONDS
        self._attempts[name] = _Attempt(pause, now + pause)
        return True

    async def _republish(self, judged: Row, *, with_content: bool, above: int = 0) -> None:
        runtime = self._runtime
        async with runtime.db.transaction() as tx:
            head = await store.lock(tx, judged.name)
            if head.floor != judged.floor:
                return  # Another replica has done it since.
            await store.republish(tx, head, runtime.keyring, above=above)
            if with_content:
                await skill_store.mark_contents_for_republishing(tx, head.name)
        await runtime.relay.flush()
