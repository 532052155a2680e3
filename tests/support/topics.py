"""Reading and writing a deployment's Kafka topics from outside."""

import itertools
import json
import secrets
from collections.abc import Awaitable, Callable, Mapping
from contextlib import suppress
from typing import Any

from aiokafka import AIOKafkaConsumer, AIOKafkaProducer, ConsumerRecord, TopicPartition
from aiokafka.admin import AIOKafkaAdminClient, NewTopic, RecordsToDelete
from aiokafka.admin.config_resource import ConfigResource, ConfigResourceType
from aiokafka.errors import PolicyViolationError

from tests.support.background import complete
from tests.support.waiting import eventually

_THIS_TEST_RUN = f"test{secrets.token_hex(4)}-"
_numbers = itertools.count()


def new_prefix() -> str:
    """A topic prefix that nothing else has. `delete_this_runs_topics` finds the topics that are made under it."""
    return f"{_THIS_TEST_RUN}{next(_numbers)}"


def delete_this_runs_topics(servers: str) -> None:
    """For a broker that outlives the test run, and that other test runs may be using."""
    names = _ask_admin(servers, lambda admin: admin.list_topics())
    if own := [name for name in names if name.startswith(_THIS_TEST_RUN)]:
        _ask_admin(servers, lambda admin: admin.delete_topics(own))


def _ask_admin(servers: str, question: Callable[[AIOKafkaAdminClient], Awaitable[Any]]) -> Any:
    async def ask() -> Any:
        admin = AIOKafkaAdminClient(bootstrap_servers=servers)
        await admin.start()
        try:
            return await question(admin)
        finally:
            await admin.close()

    return complete(ask())


class Topics:
    """A deployment's topics. Names are given without the prefix: `topics.write("run-requests", {...})`."""

    def __init__(self, servers: str, prefix: str) -> None:
        self.servers = servers
        self.prefix = prefix

    def name(self, topic: str) -> str:
        return f"{self.prefix}.{topic}"

    def write(
        self,
        topic: str,
        *values: Any,
        key: bytes = b"test",
        headers: Mapping[str, bytes] = {},
        codec: str | None = None,
    ) -> None:
        """Append the values in order, to one partition. Bytes and None go as they are, the rest as JSON."""

        async def produce() -> None:
            async with AIOKafkaProducer(bootstrap_servers=self.servers, acks="all", compression_type=codec) as producer:
                sent = []
                for value in values:
                    raw = value if isinstance(value, bytes | None) else json.dumps(value).encode()
                    sent.append(await producer.send(self.name(topic), raw, key=key, headers=list(headers.items())))
                for acknowledgement in sent:
                    await acknowledgement

        complete(produce())

    def create(self, topic: str, partitions: int = 1, settings: Mapping[str, str] = {}) -> None:
        """Make the topic as someone other than sayso might."""
        wanted = NewTopic(self.name(topic), partitions, 1, topic_configs=dict(settings))
        [(_, code, *_)] = _ask_admin(self.servers, lambda admin: admin.create_topics([wanted])).topic_errors
        assert code == 0, f"Kafka refused to create {wanted.name}, with error {code}"
        eventually(lambda: self.exists(topic), "the broker to learn of the new topic")

    def delete(self, topic: str) -> None:
        """The topic may exist again on return, since a running catalog service creates what is missing."""
        _ask_admin(self.servers, lambda admin: admin.delete_topics([self.name(topic)]))

    def truncate(self, topic: str) -> None:
        """Delete every record, as retention does on a topic that is not compacted. The topic keeps its offsets."""
        not_compacted = ConfigResource(ConfigResourceType.TOPIC, self.name(topic), {"cleanup.policy": "delete"})
        everything = {TopicPartition(self.name(topic), r.partition): RecordsToDelete(-1) for r in self.records(topic)}

        def truncated() -> bool:
            _ask_admin(self.servers, lambda admin: admin.alter_configs([not_compacted]))
            # Kafka refuses while the topic is compacted: the change takes a moment, and sayso may undo it.
            with suppress(PolicyViolationError):
                _ask_admin(self.servers, lambda admin: admin.delete_records(everything))
                return True
            return False

        eventually(truncated)

    def exists(self, topic: str) -> bool:
        return self.name(topic) in _ask_admin(self.servers, lambda admin: admin.list_topics())

    def partitions(self, topic: str | None = None) -> list[dict[str, Any]]:
        """The `leader` and `isr` of each partition of the topic, or with none of every topic of the cluster."""
        described = _ask_admin(self.servers, lambda admin: admin.describe_topics(topic and [self.name(topic)]))
        return [partition for each in described for partition in each["partitions"]]

    def settings(self, topic: str) -> dict[str, str]:
        resource = ConfigResource(ConfigResourceType.TOPIC, self.name(topic))
        [answer] = _ask_admin(self.servers, lambda admin: admin.describe_configs([resource]))
        return {name: value for name, value, *_ in answer.resources[0][-1]}

    def records(self, topic: str) -> list[ConsumerRecord]:
        """All that the topic holds now, each partition in its order."""

        async def consume() -> list[ConsumerRecord]:
            found: list[ConsumerRecord] = []
            async with AIOKafkaConsumer(
                self.name(topic), bootstrap_servers=self.servers, auto_offset_reset="earliest", fetch_max_wait_ms=10
            ) as consumer:
                assert consumer.assignment(), f"There is no topic {self.name(topic)}"
                for partition, end in (await consumer.end_offsets(list(consumer.assignment()))).items():
                    while await consumer.position(partition) < end:
                        found += (await consumer.getmany(partition, timeout_ms=100)).get(partition, [])
            return found

        return complete(consume(), timeout=600)

    def events(self, topic: str, **attributes: Any) -> list[Any]:
        """The JSON values that have these attributes: `events("audit", subject=run.id)`. Repeats are kept."""
        values = (json.loads(record.value) for record in self.records(topic) if record.value)
        return [value for value in values if all(value.get(name) == wanted for name, wanted in attributes.items())]
