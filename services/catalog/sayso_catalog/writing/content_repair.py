"""Notices that `catalog-content` has lost skills' instructions and files, and sends them again from the tables."""

import logging
from collections.abc import Mapping

from sayso_catalog.writing import skill_store, store
from sayso_domain.messages import Topic
from sayso_platform.service import Runtime

log = logging.getLogger(__name__)

Offsets = Mapping[int, range]
"""The offsets that each partition of a topic holds."""


def has_lost_records(before: Offsets, now: Offsets, at_least: int) -> bool:
    """Whether the topic has lost records.

    Compaction moves neither end of a partition. Retention moves its start, and a recreated topic has an earlier end. A
    process that has just started has no earlier offsets, but it knows that the topic needs `at_least` records.
    """
    earlier = {partition: before.get(partition, range(0)) for partition in now}
    moved = any(now[each].start > was.start or now[each].stop < was.stop for each, was in earlier.items())
    return moved or sum(map(len, now.values())) < at_least


class ContentRepair:
    def __init__(self, runtime: Runtime) -> None:
        self._runtime = runtime
        self._offsets: Offsets = {}

    async def check_topic(self) -> None:
        runtime = self._runtime
        await runtime.bus.ensure_topics()
        # The view is read before the offsets, so all the content that is counted has been published by then.
        workspaces = [workspace for workspace in runtime.catalog.view if workspace.skills]
        skills = (skill for workspace in workspaces for skill in workspace.skills.values())
        digests = {digest for skill in skills for digest in skill_store.run_digests(skill)}
        if await skill_store.is_content_owed(runtime.db):
            return
        await runtime.relay.flush()
        offsets = await runtime.bus.offsets(Topic.CATALOG_CONTENT)
        if workspaces and has_lost_records(self._offsets, offsets, len(digests)):
            log.warning("The topic %s has lost records. Skills' content is sent again.", Topic.CATALOG_CONTENT)
            for workspace in workspaces:
                async with runtime.db.transaction() as tx:
                    await store.lock(tx, workspace.name)  # No skill may be deleted meanwhile.
                    await skill_store.mark_contents_for_republishing(tx, workspace.name)
        self._offsets = offsets

    async def send_owed_content(self) -> None:
        """Republishes one batch per transaction, since a workspace's files may not fit in memory.

        Any replica can continue.
        """
        while await self._send_slice():
            await self._runtime.relay.flush()

    async def _send_slice(self) -> bool:
        async with self._runtime.db.transaction() as tx:
            owed = await skill_store.take_owed(tx)
            for row in owed:
                for part in store.content_parts(row.workspace, row.digest, row.content):
                    tx.send(part)
        return bool(owed)
