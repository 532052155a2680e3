"""The client library against a real 4.x broker, which the library's own tests do not cover."""

import secrets

import pytest
from aiokafka import AIOKafkaConsumer, AIOKafkaProducer, TopicPartition
from aiokafka.admin import AIOKafkaAdminClient, NewTopic
from aiokafka.admin.config_resource import ConfigResource, ConfigResourceType

from tests.support.topics import Topics


@pytest.fixture
async def admin(kafka):
    admin = AIOKafkaAdminClient(bootstrap_servers=kafka)
    await admin.start()
    yield admin
    await admin.close()


@pytest.fixture
def topics(kafka):
    return Topics(kafka, f"test{secrets.token_hex(4)}")


async def test_a_compacted_topic_is_created_and_keeps_tombstones(admin, topics):
    name = topics.name("compacted")
    created = await admin.create_topics([NewTopic(name, 1, 1, topic_configs={"cleanup.policy": "compact"})])
    assert [error[1] for error in created.topic_errors] == [0]

    topics.write("compacted", {"n": 1}, {"n": 2}, None)

    [described] = await admin.describe_configs([ConfigResource(ConfigResourceType.TOPIC, name)])
    assert {entry[0]: entry[1] for entry in described.resources[0][4]}["cleanup.policy"] == "compact"
    assert [record.value for record in topics.records("compacted")] == [b'{"n": 1}', b'{"n": 2}', None]
    assert topics.events("compacted", n=2) == [{"n": 2}]


async def test_a_group_carries_on_from_its_commit(kafka, admin, topics):
    name = topics.name("work")
    await admin.create_topics([NewTopic(name, 1, 1)])
    async with AIOKafkaProducer(bootstrap_servers=kafka, enable_idempotence=True) as producer:
        for value in (b"first", b"second"):
            await producer.send_and_wait(name, value)

    seen = []
    for _ in range(2):
        async with AIOKafkaConsumer(
            name, bootstrap_servers=kafka, group_id=name, auto_offset_reset="earliest", enable_auto_commit=False
        ) as member:
            record = await member.getone()
            await member.commit({TopicPartition(name, 0): record.offset + 1})
            seen.append(record.value)

    assert seen == [b"first", b"second"]
