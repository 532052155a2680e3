"""People who ask for runs, decide on them and edit the catalog. They repeat a request until it is answered."""

import asyncio
import json
import random
import time
from collections import defaultdict
from collections.abc import Coroutine
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, Self

from aiokafka import AIOKafkaConsumer, AIOKafkaProducer
from aiokafka.errors import KafkaError

from tests.chaos.outside import OutsideAgent
from tests.chaos.proxy import Proxy
from tests.chaos.shop import ERRANDS, PROPOSED, RELEASED_ERRANDS, open_shop, widen_shop
from tests.chaos.spending import purse_of
from tests.chaos.trips import Trips
from tests.support import Caller, Workspace, step
from tests.support.api import FINAL_STATUSES
from tests.support.background import complete


@dataclass
class Decision:
    id: str
    gate: str  # plan, call or retry
    approved: bool
    input: Any
    sent_at: float
    accepted: bool = False


@dataclass
class Timeline:
    """One request, as the person who made it knows it."""

    request_id: str
    agent: str
    via_kafka: bool = False
    conversation_id: str | None = None
    accepted: bool = False
    run_id: str | None = None
    status: str | None = None
    decisions: list[Decision] = field(default_factory=list)
    answers: list[Any] = field(default_factory=list)
    """For an external agent: every answer that it got about its call."""


class Traffic:
    def __init__(self, ws: Workspace, seed: int = 0, *, as_released: bool = False, keep_alive: bool = False) -> None:
        """With `as_released`, it asks only for what release 0.1.0 has, until `widen` is called."""
        self.ws = ws
        self.trips: Trips | None = None
        self.ledger = open_shop(ws, seed)
        self.timelines: list[Timeline] = []
        self.roles: list[str] = []
        """Those whose creation was answered."""
        self._seed = seed
        self._as_released, self._keep_alive = as_released, keep_alive
        self._agents = RELEASED_ERRANDS
        self._proxies: list[Proxy] = []
        self._topics = ws.deployment.topics
        self._people: set[asyncio.Task[None]] = set()
        self._crashes: list[BaseException] = []
        self._announced: defaultdict[str, asyncio.Future[str]] = defaultdict(asyncio.Future)

    def __enter__(self) -> Self:
        complete(self._connect())
        if not self._as_released:
            self.widen()
        return self

    def widen(self, trips: Trips | None = None) -> None:
        widen_shop(self.ws)
        self._outside_proxy = complete(self._proxy_for(self.ws.key(scopes=["run"])))
        self._agents, self.trips = list(ERRANDS), trips
        if trips:
            trips.proxy = complete(self._proxy_for(trips.ws.admin))

    async def _proxy_for(self, caller: Caller) -> Proxy:
        """All of them count their failures together."""
        self._proxies.append(proxy := Proxy(caller, keep_alive=self._keep_alive))
        proxy.failures = self._proxies[0].failures
        return proxy

    def __exit__(self, *_: object) -> None:
        complete(self._close())

    def release(self, runs: int, *, over_seconds: float = 0) -> list[Timeline]:
        """Starts that many people, one change of the catalog, and a trip for every ten people."""
        first = len(self.timelines)
        work = [self._add_role(f"role-{first}")]
        for n in range(runs):
            chance = random.Random(f"{self._seed} {first + n}")
            agent, via_kafka = chance.choice(self._agents), chance.random() < 0.25
            via_kafka &= not ERRANDS[agent].external
            timeline = Timeline(
                f"request-{first + n}", agent, via_kafka, f"chat-{first + n}" if agent == "careful" else None
            )
            self.timelines.append(timeline)
            live = self._live_outside if ERRANDS[agent].external else self._live
            work.append(live(timeline, chance, over_seconds * n / runs))
        if self.trips:
            work += [self.trips.travel(self.trips.add(), over_seconds * n / runs) for n in range(0, runs, 10)]
        complete(self._spawn(work))
        return self.timelines[first:]

    @property
    def busy(self) -> int:
        if self._crashes:
            raise self._crashes[0]
        return len(self._people)

    def settle(self, patience: float = 90) -> None:
        """Returns when everyone is done, or when nobody has been for `patience` seconds."""
        busy, since = self.busy, time.monotonic()
        while busy and time.monotonic() - since < patience:
            time.sleep(0.1)
            if self.busy != busy:
                busy, since = self.busy, time.monotonic()

    async def _spawn(self, work: list[Coroutine[Any, Any, None]]) -> None:
        for person in map(asyncio.create_task, work):
            self._people.add(person)
            person.add_done_callback(self._leave)

    def _leave(self, person: asyncio.Task[None]) -> None:
        if not person.cancelled() and (error := person.exception()):
            self._crashes.append(error)
        self._people.discard(person)

    async def _connect(self) -> None:
        servers = self._topics.servers
        self.proxy = await self._proxy_for(self.ws.admin)
        self._producer = AIOKafkaProducer(bootstrap_servers=servers, acks="all", request_timeout_ms=10_000)
        self._updates = AIOKafkaConsumer(
            self._topics.name("run-updates"), bootstrap_servers=servers, auto_offset_reset="earliest"
        )
        await asyncio.gather(self._producer.start(), self._updates.start())
        self._listening = asyncio.create_task(self._listen())

    async def _close(self) -> None:
        for task in (self._listening, *self._people):
            task.cancel()
        await asyncio.gather(*(proxy.close() for proxy in self._proxies))
        with suppress(TimeoutError):
            await asyncio.wait_for(asyncio.gather(self._producer.stop(), self._updates.stop()), 10)

    async def _listen(self) -> None:
        while True:
            with suppress(KafkaError):
                update = json.loads((await self._updates.getone()).value)
                if update["source"] == f"/{self.ws.path}":
                    announced = self._announced[update["data"]["requestId"]]
                    if not announced.done():
                        announced.set_result(update["data"]["id"])

    async def _add_role(self, name: str) -> None:
        await self.proxy.insist("PUT", "/catalog", {"roles": [{"name": name}]})
        self.roles.append(name)

    async def _live(self, timeline: Timeline, chance: random.Random, delay: float) -> None:
        await asyncio.sleep(delay)
        timeline.run_id, version = await self._ask(timeline), -1
        while not timeline.status:
            _, run = await self.proxy.insist("GET", f"/runs/{timeline.run_id}?wait=20&after={version}")
            version = run["version"]
            if run["status"] in FINAL_STATUSES:
                timeline.status = run["status"]
            for wait in run["waitingOn"] or ():
                if all(wait["id"] != decision.id for decision in timeline.decisions):
                    await (self._decide_plan if wait["kind"] == "plan" else self._decide_call)(
                        timeline, wait["id"], chance
                    )

    async def _live_outside(self, timeline: Timeline, chance: random.Random, delay: float) -> None:
        async def decide(approval_id: str) -> None:
            if all(approval_id != decision.id for decision in timeline.decisions):
                await self._decide_call(timeline, approval_id, chance)

        await asyncio.sleep(delay)
        agent = OutsideAgent(self._outside_proxy, timeline.agent, timeline.request_id, chance, self.ledger)
        timeline.answers = agent.answers
        timeline.run_id, timeline.accepted = (await agent.begin())["runId"], True
        await agent.finish(decide)
        timeline.status = await agent.end()

    async def _ask(self, timeline: Timeline) -> str:
        body = {"agent": timeline.agent, "input": "Please help", "requestId": timeline.request_id}
        body["context"] = {"purse": purse_of(timeline.request_id)}
        body |= {"conversationId": timeline.conversation_id} if timeline.conversation_id else {}
        if not timeline.via_kafka:
            _, run = await self.proxy.insist("POST", "/runs", body)
            timeline.accepted = True
            return run["id"]
        value = json.dumps(body | {"org": self.ws.org, "workspace": self.ws.name, "user": "admin"}).encode()
        while not timeline.accepted:
            try:
                await self._producer.send_and_wait(self._topics.name("run-requests"), value)
                timeline.accepted = True
            except KafkaError:
                await asyncio.sleep(1)
        return await self._announced[timeline.request_id]

    async def _decide_plan(self, timeline: Timeline, plan_id: str, chance: random.Random) -> None:
        approved, input = chance.random() < 0.85, PROPOSED
        body: dict[str, Any] = {"planId": plan_id, "decision": "approve" if approved else "deny"}
        if approved and timeline.agent == "amended":
            input = {"cents": chance.randrange(100, 10**6)}
            body |= {"decision": "amend", "amendedSteps": [step("refund", **input)], "approve": True}
        await self._send(timeline, Decision(plan_id, "plan", approved, input, time.monotonic()), "plans", body)

    async def _decide_call(self, timeline: Timeline, approval_id: str, chance: random.Random) -> None:
        _, card = await self.proxy.insist("GET", f"/agent/approvals/{approval_id}")
        approved = chance.random() < (0.5 if card["kind"] == "retry" else 0.85)
        decision = Decision(approval_id, card["kind"], approved, card["input"], time.monotonic())
        body = {"approvalId": approval_id, "decision": "approved" if approved else "denied"}
        await self._send(timeline, decision, "approvals", body)

    async def _send(self, timeline: Timeline, decision: Decision, family: str, body: Any) -> None:
        timeline.decisions.append(decision)
        # A result that turns up late withdraws the question whether to repeat its call.
        final = [409] if decision.gate == "retry" else []
        status, _ = await self.proxy.insist("POST", f"/agent/{family}/resolve", body, final=final)
        decision.accepted = status < 300
