"""Kafka and Postgres as production runs them: three brokers, and a primary with a synchronous standby."""

import json
import shutil
import subprocess
from collections import Counter
from contextlib import suppress
from pathlib import Path
from typing import Self

import psutil
from aiokafka.errors import KafkaError

from sayso_host.embedded.postgres import EmbeddedPostgres
from tests.support import databases, eventually, race
from tests.support.kafka import Broker
from tests.support.topics import Topics

# The time-outs are Kafka's defaults again, which the single test broker shortens.
_REPLICATED = {
    "offsets.topic.replication.factor": "3",
    "offsets.topic.num.partitions": "6",
    "min.insync.replicas": "2",
    "broker.heartbeat.interval.ms": "2000",
    "broker.session.timeout.ms": "9000",
}
# `fsync` is on, as in production.
_POSTGRES = {"max_connections": "300", "shared_buffers": "512MB", "max_wal_size": "4GB"}


class KafkaCluster:
    """Each node is a broker and a controller. They need Java, since containers would not share a loopback."""

    def __init__(self, folder: Path) -> None:
        self.nodes = {number: Broker(folder / f"kafka-{number}") for number in (1, 2, 3)}
        voters = ",".join(f"{number}@127.0.0.1:{node.controller_port}" for number, node in self.nodes.items())
        for number, node in self.nodes.items():
            node.properties = _REPLICATED | {"node.id": str(number), "controller.quorum.voters": voters}
        self.address = ",".join(node.address for node in self.nodes.values())

    def __enter__(self) -> Self:
        try:
            race(*(node.start for node in self.nodes.values()))
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_: object) -> None:
        for node in self.nodes.values():
            node.kill()

    def controller(self) -> Broker:
        """A client is told of a random node as the controller, so this reads each node's own record of the vote."""
        states = (node.folder / "data/__cluster_metadata-0/quorum-state" for node in self.nodes.values())
        [(number, _)] = Counter(json.loads(state.read_text())["leaderId"] for state in states).most_common(1)
        return self.nodes[number]

    def leader(self, topics: Topics, topic: str) -> Broker:
        return self.nodes[topics.partitions(topic)[0]["leader"]]

    def bring_back(self, node: Broker, topics: Topics) -> None:
        """Returns once every partition is on all three nodes again, so that another node may fail."""

        def is_whole() -> bool:
            with suppress(KafkaError, OSError):
                return all(len(partition["isr"]) == 3 for partition in topics.partitions())
            return False

        node.start()
        eventually(is_whole, "the broker to catch up", timeout=300)


class PostgresPair:
    def __init__(self, folder: Path) -> None:
        self.primary, self.standby = (EmbeddedPostgres(folder / name, _POSTGRES) for name in ("one", "two"))

    @property
    def url(self) -> str:
        return self.primary.url.replace(
            f":{self.primary.port}/", f":{self.primary.port},127.0.0.1:{self.standby.port}/"
        )

    def __enter__(self) -> Self:
        try:
            self._start()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_: object) -> None:
        for server in (self.primary, self.standby):
            server.stop(immediate=True)

    def _start(self) -> None:
        primary, standby = self.primary, self.standby
        primary.start()
        backup = [primary.binaries / "pg_basebackup", "--checkpoint=fast", "--no-sync", "--write-recovery-conf"]
        slot = ["--create-slot", "--slot=standby"]
        subprocess.run([*backup, *slot, "--dbname", primary.url, "--pgdata", standby.folder / "data"], check=True)
        shutil.copy(primary.folder / "password", standby.folder)
        standby.start()
        # After the copy was made, so that the standby will not wait for a standby of its own once it is promoted.
        databases.sql(primary.url, "ALTER SYSTEM SET synchronous_standby_names = '*'")
        databases.sql(primary.url, "SELECT pg_reload_conf()")
        synchronous = "SELECT FROM pg_stat_replication WHERE sync_state = 'sync'"
        eventually(lambda: len(databases.sql(primary.url, synchronous)) == 1, "the standby to be synchronous")

    def fail_over(self) -> None:
        """kill -9 of every process of the primary, and then the promotion that a cluster manager would make."""
        server = psutil.Process(int((self.primary.folder / "data/postmaster.pid").read_text().split()[0]))
        server.suspend()  # It must not start new processes meanwhile.
        for process in (*server.children(recursive=True), server):
            with suppress(psutil.NoSuchProcess):
                process.kill()
        assert databases.sql(self.standby.url, "SELECT pg_promote(wait_seconds => 300)")[0][0]
