"""FastStream batch subscribers, one consumer group for each service and topic."""

import asyncio
import logging
import time
from contextlib import suppress
from typing import Any

from aiokafka import ConsumerRecord, TopicPartition
from aiokafka.errors import KafkaError
from faststream import AckPolicy, StreamMessage
from faststream.kafka import KafkaBroker
from faststream.security import BaseSecurity, SASLPlaintext, SASLScram256, SASLScram512
from tenacity import RetryCallState, retry, wait_fixed

from sayso.errors import Unavailable
from sayso_domain.messages import Topic
from sayso_platform.messaging.inbox import Inbox
from sayso_platform.messaging.kafka.connection import tls_context, topic_name
from sayso_platform.messaging.kafka.decoding import envelope_of
from sayso_platform.settings import Settings
from sayso_platform.tasks import Background, every, pause_under_load

log = logging.getLogger(__name__)
# A failed poll appears only in FastStream's log, so it needs a logger. Below this level it would log every batch.
_faststream_log = log.getChild("faststream")
_faststream_log.setLevel(logging.ERROR)

# After an empty poll, FastStream sleeps for as long as the poll's timeout. So the timeout must never be reached.
_FOR_EVER_MS = 50 * 365 * 86_400_000
_MOST_RECORDS = 500
_GATHERED_BYTES = 256 * 1024
_MECHANISMS: dict[str, Any] = {"PLAIN": SASLPlaintext, "SCRAM-SHA-256": SASLScram256, "SCRAM-SHA-512": SASLScram512}


async def _parse(records: Any) -> StreamMessage[Any]:
    # FastStream's own parser decodes the headers. If one could not be decoded, the whole batch would silently skip its
    # handler.
    return StreamMessage(raw_message=records, body=b"")


async def _decode(message: StreamMessage[Any]) -> Any:
    return message.raw_message


class _Subscriber:
    def __init__(self, broker: KafkaBroker, settings: Settings, inbox: Inbox) -> None:
        self._inbox = inbox
        # Delivery is retried for ever. If it gave up, committing the next batch's offsets would skip this batch.
        self._deliver = retry(wait=wait_fixed(5), before_sleep=self._log_failure)(inbox.deliver)
        self._handled: dict[TopicPartition, int] = {}
        self._in_progress = 0
        self._topic_name = topic_name(settings, inbox.topic)
        self._subscriber = broker.subscriber(
            self._topic_name,
            group_id=f"{settings.topic_prefix}.{inbox.service}.{inbox.topic}",
            batch=True,
            max_records=_MOST_RECORDS,
            batch_timeout_ms=_FOR_EVER_MS,
            fetch_max_wait_ms=int(inbox.gather_seconds * 1000) or 500,
            fetch_min_bytes=_GATHERED_BYTES if inbox.gather_seconds else 1,
            auto_offset_reset="earliest",
            isolation_level="read_committed",
            session_timeout_ms=int(max(6, min(settings.lease_seconds, 30)) * 1000),
            heartbeat_interval_ms=1000,
            ack_policy=AckPolicy.MANUAL,
            no_reply=True,
            parser=_parse,
            decoder=_decode,
        )
        self._subscriber(self._handle)

    async def start(self) -> None:
        await self._subscriber.start()

    async def _handle(self, records: tuple[ConsumerRecord, ...]) -> None:
        envelopes = [envelope_of(self._inbox.topic, record) for record in records]
        self._in_progress, began = len(records), time.monotonic()
        await self._deliver(envelopes)
        self._in_progress = 0
        for record in records:
            self._handled[TopicPartition(record.topic, record.partition)] = record.offset + 1
        if len(records) < _MOST_RECORDS and (pause := pause_under_load(len(records), time.monotonic() - began)):
            await asyncio.sleep(pause)

    def _log_failure(self, state: RetryCallState) -> None:
        error = state.outcome.exception() if state.outcome else None
        log.error("A batch from %s could be neither handled nor parked.", self._inbox.topic, exc_info=error)

    async def acknowledge(self) -> None:
        """Commits the offsets of handled messages.

        This runs once a second, because a commit for each batch would cost a round trip. After a crash, that last
        second's messages are delivered again.
        """
        handled, self._handled = self._handled, {}
        if handled and (consumer := self._subscriber.consumer):
            own = {partition: handled[partition] for partition in consumer.assignment() if partition in handled}
            if own:  # A rebalance may have taken them all.
                with suppress(KafkaError, TimeoutError):
                    await asyncio.wait_for(consumer.commit(own), 5)

    async def wait_until_handled(self) -> None:
        """Waits until the group's committed offsets reach the topic's present end, on every replica's partitions."""
        consumer = self._subscriber.consumer
        if not (consumer and (numbers := consumer.partitions_for_topic(self._topic_name))):
            raise Unavailable("This process is not connected to Kafka. Try again.")
        partitions = [TopicPartition(self._topic_name, number) for number in numbers]
        try:
            starts, ends = await asyncio.gather(
                consumer.beginning_offsets(partitions), consumer.end_offsets(partitions)
            )
            for partition, end in ends.items():
                while starts[partition] < end > (await consumer.committed(partition) or 0):
                    await asyncio.sleep(0.2)
        except KafkaError as error:
            raise Unavailable(f"Kafka is out of reach ({type(error).__name__}).") from error

    async def lag(self) -> tuple[str, str, int]:
        """Asks the broker for the end offsets, since a consumer whose handler is stuck no longer fetches them."""
        unread = 0
        if (consumer := self._subscriber.consumer) and (own := list(consumer.assignment())):
            try:
                async with asyncio.timeout(5):
                    for partition, end in (await consumer.end_offsets(own)).items():
                        unread += max(0, end - await consumer.position(partition))
            except (KafkaError, TimeoutError) as error:
                raise Unavailable(f"Kafka is out of reach ({type(error).__name__}).") from error
        return self._inbox.service, self._inbox.topic, unread + self._in_progress


class Subscribers:
    def __init__(self, settings: Settings, inboxes: list[Inbox]) -> None:
        context = tls_context(settings)
        security = BaseSecurity(ssl_context=context)
        if mechanism := settings.kafka_sasl_mechanism:
            security = _MECHANISMS[mechanism](settings.kafka_username, settings.kafka_password, ssl_context=context)
        self._broker = KafkaBroker(
            (settings.kafka or "").split(","),
            security=security,
            client_id="sayso",
            consumer_only=True,
            allow_auto_create_topics=False,
            apply_types=False,
            graceful_timeout=2,
            logger=_faststream_log,
        )
        self._subscribers = [_Subscriber(self._broker, settings, inbox) for inbox in inboxes]
        self._by_topic = dict(zip((inbox.topic for inbox in inboxes), self._subscribers, strict=True))
        self._periodic_tasks = Background()

    async def start(self) -> None:
        await self._broker.connect()
        await asyncio.gather(*(subscriber.start() for subscriber in self._subscribers))
        self._periodic_tasks.spawn(every(1, self._acknowledge))

    async def wait_until_handled(self, topic: Topic) -> None:
        await self._by_topic[topic].wait_until_handled()

    async def lag(self) -> list[tuple[str, str, int]]:
        return await asyncio.gather(*(subscriber.lag() for subscriber in self._subscribers))

    async def _acknowledge(self) -> None:
        await asyncio.gather(*(subscriber.acknowledge() for subscriber in self._subscribers))

    async def stop(self) -> None:
        await self._periodic_tasks.finish()
        await self._acknowledge()
        await self._broker.stop()
