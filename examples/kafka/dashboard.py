"""Follows the audit topic, checks each workspace's chain, and counts its events by type.

    python dashboard.py

It needs a Kafka client and nothing of sayso. SAYSO_KAFKA and SAYSO_TOPIC_PREFIX say where the topic is.
It prints a line for each event, and stops with status 1 where a chain breaks.
"""

import asyncio
import json
import os
import sys
from collections import Counter, defaultdict
from contextlib import suppress
from hashlib import sha256

from aiokafka import AIOKafkaConsumer

SERVERS = os.environ.get("SAYSO_KAFKA", "127.0.0.1:9092")
PREFIX = os.environ.get("SAYSO_TOPIC_PREFIX", "sayso")


class BrokenChain(Exception):
    pass


class Chain:
    def __init__(self) -> None:
        self.sequence, self.hash = 0, ""
        self.counts: Counter[str] = Counter()

    def add(self, sequence: int, hash: str, value: bytes) -> str | None:
        """The event's type and what is known of it, or None for a repeat."""
        if sequence <= self.sequence:
            return None
        # The topic's retention has dropped the start. GET /audit/verify?sequence=&hash= can vouch for this event.
        midway = self.sequence == 0 and sequence > 1
        if not midway and sequence != self.sequence + 1:
            raise BrokenChain(f"event {self.sequence + 1} is missing")
        if not midway and hash != sha256(self.hash.encode() + value).hexdigest():
            raise BrokenChain(f"event {sequence} does not match its hash")
        self.sequence, self.hash = sequence, hash
        kind = json.loads(value)["type"]
        self.counts[kind] += 1
        return f"{kind} ({self.counts[kind]} so far) {'taken on trust' if midway else 'checked'}"


async def main() -> None:
    chains: defaultdict[str, Chain] = defaultdict(Chain)
    async with AIOKafkaConsumer(f"{PREFIX}.audit", bootstrap_servers=SERVERS, auto_offset_reset="earliest") as records:
        async for record in records:
            source, headers = record.key.decode(), dict(record.headers)
            sequence, hash = int(headers["sayso-sequence"]), headers["sayso-hash"].decode()
            try:
                if line := chains[source].add(sequence, hash, record.value):
                    print(source, sequence, hash, line, flush=True)
            except BrokenChain as error:
                raise BrokenChain(f"{source} is broken: {error}") from None


if __name__ == "__main__":
    try:
        with suppress(KeyboardInterrupt):
            asyncio.run(main())
    except BrokenChain as error:
        sys.exit(str(error))
