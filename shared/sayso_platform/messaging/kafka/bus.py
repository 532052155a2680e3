"""The bus on Kafka: one producer, the catalog's follower, and the services' subscribers.

The subscribers are FastStream's, but the producer is aiokafka's own, because FastStream's `publish` costs more CPU.
These are microseconds of this process's CPU for each 450-byte message, the median of five rounds on a real broker:

    messages sent together     1    10   100
    aiokafka 0.14            269    48    14
    FastStream 0.7.8         321    75    36

FastStream would also add two headers to every record, and its `publish_batch` ignores keys when it picks a partition.
"""

import asyncio
import logging
from collections.abc import Awaitable, Sequence
from contextlib import suppress
from functools import lru_cache
from typing import TYPE_CHECKING, Any

from aiokafka import AIOKafkaProducer
from aiokafka.errors import KafkaError
from aiokafka.partitioner import DefaultPartitioner

from sayso.errors import SetupError, Unavailable
from sayso_domain.envelopes import Envelope
from sayso_domain.messages import Topic
from sayso_platform.messaging.bus import CatalogReader
from sayso_platform.messaging.inbox import Inbox
from sayso_platform.messaging.kafka.catalog import CatalogFollower
from sayso_platform.messaging.kafka.connection import (
    COMPACTED_TOPICS,
    admin_client,
    client_options,
    create_topics,
    missing_topics,
    topic_name,
)
from sayso_platform.messaging.kafka.decoding import envelope_of, tolerate_undecodable_batches
from sayso_platform.messaging.kafka.reading import open_topic
from sayso_platform.messaging.kafka.topic_settings import check_topic_settings
from sayso_platform.settings import Settings
from sayso_platform.tasks import Background, all_of, dismiss

if TYPE_CHECKING:
    from sayso_platform.messaging.kafka.subscribers import Subscribers

log = logging.getLogger(__name__)

_PUBLISH_SECONDS = 8
# Followers read one partition of the catalog's topic, which has more if the broker created it.
_FIXED_PARTITIONS: dict[str, int] = {Topic.CATALOG: 0}

_default_partitioner = DefaultPartitioner()


@lru_cache(maxsize=4096)
def _partition_of_key(key: bytes, partitions: tuple[int, ...]) -> int:
    return int(_default_partitioner(key, partitions, ()))


def _partition(key: bytes | None, partitions: list[int], available: list[int]) -> int:
    """Kafka's usual choice of partition, cached. Keys repeat, and aiokafka hashes them in pure Python."""
    if key is None:
        return int(_default_partitioner(key, partitions, available))
    return _partition_of_key(key, tuple(partitions))


class KafkaBus:
    def __init__(self, settings: Settings) -> None:
        tolerate_undecodable_batches()
        self._settings = settings
        self._producer: AIOKafkaProducer | None = None
        self._connecting = asyncio.Lock()
        self._follower: CatalogFollower | None = None
        self._subscribers: Subscribers | None = None
        self._inboxes: dict[Topic, Inbox] = {}
        self._logged_faults: set[str] = set()
        self._closing = Background()

    async def connect(self, catalog: CatalogReader | None = None) -> None:
        async with admin_client(self._settings) as admin:
            missing = await missing_topics(admin, self._settings)
        if missing := [topic for topic in missing if topic not in COMPACTED_TOPICS]:
            name = topic_name(self._settings, missing[0])
            raise SetupError(f"Kafka at SAYSO_KAFKA has no topic {name}. Run `sayso migrate`.")
        if catalog:
            self._follower = CatalogFollower(self._settings, catalog)
            await self._follower.start()

    async def subscribe(self, inboxes: Sequence[Inbox]) -> None:
        if inboxes:
            from sayso_platform.messaging.kafka.subscribers import (
                Subscribers,  # Imported late: `sayso init` and the catalog do not need FastStream.
            )

            self._inboxes = {inbox.topic: inbox for inbox in inboxes}
            self._subscribers = Subscribers(self._settings, list(inboxes))
            await self._subscribers.start()

    async def publish(self, envelopes: Sequence[Envelope]) -> None:
        producer: Any = self._producer
        sent: list[asyncio.Future[Any]] = []
        try:
            async with asyncio.timeout(_PUBLISH_SECONDS):
                producer = producer or await self._new_producer()
                for topic, key, value, headers in envelopes:
                    name, partition = topic_name(self._settings, topic), _FIXED_PARTITIONS.get(topic)
                    sent.append(await producer.send(name, value, key or None, partition, headers=list(headers)))
                    if len(sent) % 500 == 0:  # `send` only buffers, so a large write would hold the event loop.
                        await asyncio.sleep(0)
                await all_of(sent)
        except (KafkaError, TimeoutError) as error:
            dismiss(sent)
            # An idempotent producer can stay stuck after a failure, so the next attempt gets a new one.
            if self._producer and self._producer is producer:
                self._closing.spawn(_stop_with_timeout(self._producer.stop()))
                self._producer = None
            raise Unavailable(f"Kafka is out of reach ({type(error).__name__}). Try again.") from error

    async def _new_producer(self) -> AIOKafkaProducer:
        async with self._connecting:
            if self._producer is None:
                producer = AIOKafkaProducer(
                    **client_options(self._settings),
                    enable_idempotence=True,
                    acks="all",
                    max_batch_size=256 * 1024,
                    partitioner=_partition,
                )
                try:
                    await producer.start()
                except BaseException:
                    self._closing.spawn(_stop_with_timeout(producer.stop()))
                    raise
                self._producer = producer
            return self._producer

    async def reach_catalog_end(self) -> None:
        if self._follower:
            await self._follower.reach_end()

    async def reread_catalog(self) -> None:
        if self._follower:
            self._follower.rewind()

    async def wait_until_handled(self, topic: Topic) -> None:
        if not self._subscribers:
            raise Unavailable("This process is stopping. Try again.")
        await self._subscribers.wait_until_handled(topic)

    async def ensure_topics(self) -> None:
        try:
            faults, found_all = await check_topic_settings(self._settings, compact=True)
            if not found_all:  # Finding the missing ones lists every topic of the cluster, which can be slow.
                await create_topics(self._settings)
        except SetupError as error:
            raise Unavailable(str(error)) from error
        for fault in sorted({*faults} - self._logged_faults):
            log.error(fault)
        self._logged_faults = {*faults}

    async def offsets(self, topic: Topic) -> dict[int, range]:
        async with open_topic(self._settings, topic) as reader:
            return reader.offsets

    async def redeliver(self, topic: Topic) -> None:
        async with open_topic(self._settings, topic) as reader:
            for partition, offsets in reader.offsets.items():
                async for records in reader.read(partition, offsets):
                    await self._inboxes[topic].deliver([envelope_of(topic, record) for record in records])

    async def lag(self) -> list[tuple[str, str, int]]:
        return await self._subscribers.lag() if self._subscribers else []

    async def unsubscribe(self) -> None:
        if subscribers := self._subscribers:
            self._subscribers = None
            await _stop_with_timeout(subscribers.stop())

    async def close(self) -> None:
        await self.unsubscribe()
        await asyncio.gather(
            *(_stop_with_timeout(client.stop()) for client in (self._follower, self._producer) if client)
        )
        await self._closing.finish()


async def _stop_with_timeout(stopping: Awaitable[None]) -> None:
    """Waits at most 5 s for a client to stop. A stopping client waits for the cluster, which may be down."""
    with suppress(KafkaError, TimeoutError):
        await asyncio.wait_for(stopping, 5)
