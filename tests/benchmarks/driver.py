"""Drives sayso from outside, as its users do: over HTTP, or with requests and updates on Kafka."""

import asyncio
import json
import time
import uuid
from collections import defaultdict
from contextlib import AsyncExitStack, asynccontextmanager

import aiohttp
from aiokafka import AIOKafkaConsumer, AIOKafkaProducer

from tests.benchmarks import workload


class HttpDriver:
    def __init__(self, ws, session, agent):
        self.ws, self.agent = ws, agent
        self.approved_at = {}
        self.reads_plans = False
        self._session = session

    async def send(self, method, url, body=None):
        async with self._session.request(method, url, json=body) as response:
            assert response.ok, await response.text()
            return json.loads(await response.read())

    async def approve(self, run):
        assert run["status"] == "waiting", run
        decision = {"planId": run["waitingOn"][0]["id"], "decision": "approve"}
        if self.reads_plans:
            await self.send("GET", self.ws.admin.url(f"/agent/plans/{decision['planId']}"))
        self.approved_at[run["id"]] = time.monotonic()
        await self.send("POST", self.ws.admin.url("/agent/plans/resolve"), decision)

    async def pause(self):
        run = await self.send("POST", self.ws.admin.url("/runs?wait=60"), workload.request(self.agent))
        return run if run["status"] == "waiting" else await self._next(run)

    async def _next(self, run):
        url = self.ws.admin.url(f"/runs/{run['id']}?wait=60&after={run['version']}")
        while (run := await self.send("GET", url))["status"] in ("queued", "running"):
            pass
        return run

    async def one_run(self):
        run = await self.pause()
        await self.approve(run)
        assert (ended := await self._next(run))["output"] == "done", ended

    async def audited(self):
        newest = (await self.send("GET", self.ws.admin.url("/audit?order=desc&limit=1")))["items"]
        return newest[0]["sequence"] if newest else 0


class KafkaDriver(HttpDriver):
    """Decisions still go over HTTP, since that is the only way to make one."""

    async def connect(self, stack):
        topics = self.ws.deployment.topics
        self._topic = topics.name("run-requests")
        self._updates = defaultdict(asyncio.Queue)
        self._producer = await stack.enter_async_context(AIOKafkaProducer(bootstrap_servers=topics.servers, acks="all"))
        consumer = AIOKafkaConsumer(topics.name("run-updates"), bootstrap_servers=topics.servers)
        await stack.enter_async_context(consumer)
        await consumer.seek_to_end()
        stack.callback(asyncio.create_task(self._listen(consumer)).cancel)

    async def _listen(self, consumer):
        while True:
            for records in (await consumer.getmany(timeout_ms=1000)).values():
                for run in (json.loads(record.value)["data"] for record in records):
                    self._updates[run["requestId"]].put_nowait(run)

    async def one_run(self):
        request_id = uuid.uuid4().hex
        sender = {"org": self.ws.org, "workspace": self.ws.name, "user": "admin", "requestId": request_id}
        await self._producer.send(self._topic, json.dumps(workload.request(self.agent) | sender).encode(), key=b"bench")
        await self.approve(await self._updates[request_id].get())
        while (run := await self._updates[request_id].get())["status"] == "waiting":
            pass
        assert run["output"] == "done", run
        del self._updates[request_id]


@asynccontextmanager
async def driving(ws, agent, *, over_kafka=False):
    async with AsyncExitStack() as stack:
        session = aiohttp.ClientSession(headers=ws.admin.headers, connector=aiohttp.TCPConnector(limit=0))
        driver = (KafkaDriver if over_kafka else HttpDriver)(ws, await stack.enter_async_context(session), agent)
        if over_kafka:
            await driver.connect(stack)
        yield driver


async def keep_in_flight(one_run, runs, concurrency):
    """Starts a run as one ends."""
    remaining = iter(range(runs))

    async def slot():
        for _ in remaining:
            await one_run()

    await asyncio.gather(*(slot() for _ in range(concurrency)))


async def at_rate(one_run, runs, per_second):
    """Starts runs on a clock, whether or not the earlier ones have ended."""
    began = time.monotonic()
    async with asyncio.TaskGroup() as tasks:
        for n in range(runs):
            await asyncio.sleep(began + n / per_second - time.monotonic())
            tasks.create_task(one_run())
